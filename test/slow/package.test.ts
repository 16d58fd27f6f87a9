// The package as a user gets it: installed outside the checkout, by the README's own command.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { Cli, ROOT } from '../rig/cli.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';

const cli = new Cli();
afterAll(() => cli.close());

/** Nothing that `npm test` or the checkout's .npmrc has set may help the install along. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(onnx|local_prefix|prefix))/i.test(name),
  ),
);

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 26 })).stdout;
}

async function install(source: string): Promise<string> {
  const command =
    /^ {4}(.*npm install .*)$/m.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))?.[1] ?? expect.unreachable();
  const project = join(cli.folder, 'project');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await run(project, 'sh', '-c', command.replace(/\S+$/, '"$0"'), source);
  return project;
}

/** In a network namespace with no interface up, so that any call out would fail. */
async function expectMainJob(project: string): Promise<void> {
  const game = new Fixture(cli.folder);
  const script = `set -e; trap 'tapsight session stop' EXIT
    tapsight session start --virtual; tapsight launch -- "$@"; tapsight tap --text 설정; tapsight guide
    node -e "import('tapsight').then(({ connect }) => console.log(typeof connect))"`;
  const variables = [`PATH=${project}/node_modules/.bin:${env.PATH}`, `TAPSIGHT_HOME=${project}/state`];
  const offline = ['--net', ...(process.getuid?.() === 0 ? [] : ['--map-current-user'])];
  const output = await run(
    project,
    'unshare',
    ...offline,
    'env',
    ...variables,
    'sh',
    '-c',
    script,
    'sh',
    PYTHON,
    fixturePath('game.py'),
    game.folder,
  );
  expect(output).toMatch(/vision: .*# tapsight.*function/s);
  expect(game.events('press')).toMatchObject([{ on: '설정' }]);
}

test('the tarball has the models, and no tests or training code', async () => {
  const [{ files }] = JSON.parse(await run(ROOT, 'npm', 'pack', '--json', '--ignore-scripts', '--dry-run'));
  const paths: string[] = files.map(({ path }) => path);
  expect(paths).toEqual(
    expect.arrayContaining(['models/detector.onnx', 'dist/src/index.d.ts', 'skills/tapsight/SKILL.md']),
  );
  expect(paths.filter((path) => /^(test|bench|src|models\/train)\/|\.py$/.test(path))).toEqual([]);
});

// npm packs the clone and installs that tarball, so this covers both ways to install.
test('a git URL builds on install, and does the main job offline', async () => {
  const repository = join(cli.folder, 'repository');
  const tracked = (await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of tracked.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(repository, file));
  await run(
    repository,
    'sh',
    '-c',
    'git init -q && git add -A && git -c user.name=test -c user.email=test@localhost commit -qm all',
  );
  await expectMainJob(await install(`git+file://${repository}`));
}, 300_000);
