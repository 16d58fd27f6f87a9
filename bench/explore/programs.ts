// `explore` on real programs, beside as many random taps. Its findings have to be judged by eye, in the reports.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sleep } from '../../src/core/time.ts';
import { Cli, type Data } from '../../test/rig/cli.ts';
import { PYTHON } from '../../test/rig/fixture.ts';
import { diceOf } from '../dice.ts';
import { type Row, scratchFolder } from '../measure.ts';
import { explored } from './games.ts';

const SITE = '127.0.0.1:8931';
const PASSWORD = 'only-for-the-benchmark';

const PROGRAMS: Readonly<Record<string, readonly string[]>> = {
  'Pingus (SDL)': ['pingus', '--disable-sound', '--disable-music', '--geometry', '800x600'],
  "The Question (Ren'Py)": [PYTHON, fileURLToPath(new URL('the_question.py', import.meta.url))],
  'Mr. Rescue (LÖVE)': ['mrrescue'],
  'Sudoku (GTK)': ['gnome-sudoku'],
  'Django admin (web)': [`http://${SITE}/admin/`],
};

const SIGN_IN = `version: 1
inputs: { password: { secret: true } }
steps:
  - { set-value: { role: textbox, text: Username }, value: admin }
  - { set-value: { role: textbox, text: Password }, value: "\${password}" }
  - click: { role: button, text: Log in }
`;

/** A new Django project, whose admin site has one user. */
async function serveAdmin(): Promise<Disposable> {
  const cwd = scratchFolder();
  const env = { ...process.env, DJANGO_SUPERUSER_PASSWORD: PASSWORD };
  const run = (...args: string[]): unknown =>
    execFileSync(PYTHON, args, { cwd, env, stdio: 'ignore', timeout: 60_000 });
  run('-m', 'django', 'startproject', 'site_', '.');
  run('manage.py', 'migrate');
  run('manage.py', 'createsuperuser', '--noinput', '--username', 'admin', '--email', 'admin@example.com');
  const server = spawn(PYTHON, ['manage.py', 'runserver', '--noreload', SITE], { cwd, stdio: 'ignore' });
  await sleep(3000);
  return { [Symbol.dispose]: () => server.kill() };
}

/** Screens are told apart by the explorer's map, so one that only these taps reach counts as a look off the map. */
async function tapAtRandom(cli: Cli, start: () => Promise<unknown>, taps: number): Promise<Row> {
  const dice = diceOf(1);
  const names: (string | undefined)[] = [];
  await start();
  for (let tap = 0; tap < taps; tap += 1) {
    const look: Data = await cli.ok('snapshot', '--map', 'run').catch(() => undefined);
    if (!look) await start();
    else {
      names.push(look.screen);
      const point = `${dice.between(0, look.frame.width - 1)},${dice.between(0, look.frame.height - 1)}`;
      await cli.run(['tap', `@${look.id}:${point}`, '--force', '--no-report']);
    }
  }
  return {
    'random taps reach': new Set(names.filter(Boolean)).size,
    'their looks off the map': names.filter((name) => !name).length,
  };
}

export async function benchPrograms(minutes: number, only = ''): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, command] of Object.entries(PROGRAMS).filter(([each]) => each.includes(only))) {
    const [target = ''] = command;
    const isPage = target.startsWith('http');
    using _site = isPage ? await serveAdmin() : undefined;
    const cli = new Cli({
      SDL_AUDIODRIVER: 'dummy',
      ALSOFT_DRIVERS: 'null',
      GSK_RENDERER: 'cairo',
      TAPSIGHT_INPUT_PASSWORD: PASSWORD,
    });
    // A random tap on a link must not start a browser.
    mkdirSync(join(cli.folder, 'bin'));
    writeFileSync(join(cli.folder, 'bin', 'xdg-open'), '#!/bin/sh\n', { mode: 0o755 });
    cli.env.PATH = [join(cli.folder, 'bin'), cli.env.PATH].join(delimiter);
    writeFileSync(join(cli.folder, 'sign-in.yaml'), SIGN_IN);
    async function start(): Promise<void> {
      await cli.ok(...(isPage ? ['open', '--device', 'browser'] : ['launch']), '--private', '--', ...command);
      if (isPage) await cli.ok('flow', 'run', 'sign-in.yaml', '--restart');
    }
    try {
      await cli.ok('session', 'start', '--virtual');
      const options = ['--minutes', minutes, '--out', 'run', ...(isPage ? ['--start', 'sign-in.yaml'] : [])];
      const { screens, actions, ms, findings, heldBack, report } = await explored(cli, ...options, '--', ...command);
      console.log(`${name}: ${report}`);
      rows.push({
        program: name,
        minutes: Math.round(ms / 6000) / 10,
        actions,
        'actions a minute': Math.round((60_000 * actions) / ms),
        screens: screens.length,
        ...(await tapAtRandom(cli, start, actions)),
        'held back': heldBack.length,
        findings: findings.length,
      });
    } finally {
      await cli.run(['session', 'stop']);
    }
  }
  return rows;
}
