// Passwords, once the app shows them, after a crash, and in the environment.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Secrets } from '../../src/session/secrets.ts';
import { Cli } from '../rig/cli.ts';
import { guestOf, useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { isRunning, named } from '../rig/processes.ts';
import { flowOf, write } from './support.ts';

const host = useDesktop();
const PASSWORD = 'Tr0ub4dor&3';

const filesIn = (folder: string) =>
  (readdirSync(folder, { recursive: true }) as string[])
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

test('a password that the app reveals is not printed or stored, also after a crash', async () => {
  await using cli = await guestOf(host);
  const form = await Fixture.launch(cli, 'form.py');
  const { pid } = await cli.ok('session', 'status');
  expect((await cli.run(['fill', '--text', 'Password', '--stdin'], `${PASSWORD}\n`)).status).toBe(0);
  await form.order({ status: `Welcome, ${PASSWORD}`, title: PASSWORD, say: `password=${PASSWORD}` });
  const printed = async (...words: string[]) => {
    const { stdout, stderr } = await cli.run(words);
    expect(stdout + stderr).not.toContain('ub4dor');
    return stdout + stderr;
  };
  expect(await printed('logs')).toContain('password=[withheld]');
  expect(await printed('expect', '--text', 'Welcome', '--timeout', '0')).toContain('Welcome, [withheld]');

  await using outsider = new Cli();
  for (const words of [['screenshot'], ['snapshot', '--mode', 'vision']]) {
    const { stdout } = await outsider.run(['detect', (await cli.ok(...words)).image]);
    expect([stdout.includes('Discard'), /Welcome|ub4d/.test(stdout)]).toEqual([true, false]);
  }

  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(await printed('--json', 'snapshot', '--app', 'form')).toContain('Welcome, [withheld]');
  expect(await printed('click', '--text', 'Save')).toContain('was "Welcome, [withheld]"');
  await cli.refused('expect', '--text', 'Password', '--value', 'ub4dor-guess', '--timeout', 0);
  await cli.refused('expect', '--text', 'Serial', '--value', 'B-2', '--timeout', 0);
  expect((await cli.ok('trace', 'show')).entries.slice(-2)).toMatchObject([
    { args: { value: '[withheld]' } },
    { args: { value: 'B-2' } },
  ]);
  expect(filesIn(join(cli.folder, 'state')).filter((file) => readFileSync(file).includes('ub4dor'))).toEqual([]);

  const keepers = named((await cli.ok('session', 'status')).pid, /tapsight keeper/);
  expect(keepers).toHaveLength(1);
  await cli.ok('session', 'stop');
  await expect.poll(() => keepers.filter(isRunning)).toEqual([]);
});

test('the secrets of a flow are in no process that tapsight starts, and what it stores is private', async () => {
  await using cli = new Cli({ TAPSIGHT_INPUT_PASSWORD: PASSWORD });
  const { pid } = await cli.ok('session', 'start', '--virtual');
  await cli.ok('trace', 'start', '--frames');
  await Fixture.launch(cli, 'form.py');
  write(cli.folder, { 'a.yaml': flowOf(['click: Nowhere\ntimeout: 0'], 'app: form'), 'a.csv': 'name\nAda' });
  const { id } = await cli.ok('job', 'new', 'Try it', '--each', 'a.csv');
  await cli.ok('job', 'bind', id, 'a.yaml');
  await cli.refused('job', 'run', id);

  const family = named(pid, /./).map((member) => `/proc/${member}/environ`);
  expect(family.length).toBeGreaterThan(3);
  expect(family.filter((file) => existsSync(file) && readFileSync(file).includes(PASSWORD))).toEqual([]);
  const stored = filesIn(join(cli.folder, 'state')).filter((file) => /jobs|traces|\.log$|\.key$/.test(file));
  expect(stored.join()).toMatch(/failure-1\.png.*\.jpg|\.jpg.*failure-1\.png/);
  expect(stored.filter((file) => statSync(file).mode & 0o077)).toEqual([]);
});

test.each([
  ['Tr0ub4dor&3', 'text "TrOub4dor & 3"', 'text "[withheld]"'],
  ['a b&c=d', '/login?p=a+b%26c%3Dd', '/login?p=[withheld]'],
  ['correct-horse', `"${'x'.repeat(52)} correct" is gone`, `"${'x'.repeat(52)} [withheld]" is gone`],
  ['Password1', 'textbox "Password"', 'textbox "Password"'],
  ['e', 'Save e', 'Save [withheld]'],
  ['held', 'held [withheld]', '[withheld] [withheld]'],
])('the secret %s in %s', (secret, text, shown) => {
  const secrets = new Secrets();
  secrets.add(secret);
  expect(secrets.withhold(text)).toBe(shown);
});
