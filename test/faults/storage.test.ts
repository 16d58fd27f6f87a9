// The state folder when it is full, read-only, oddly named, damaged or coveted.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addressOf } from '../../src/session/address.ts';
import { Cli, refIn } from '../rig/cli.ts';
import { Fixture } from '../rig/fixture.ts';
import { isRunning } from '../rig/processes.ts';

const IS_ROOT = process.getuid?.() === 0;
const NOBODY = 65_534;
const NO_ROOM = { code: 'STORAGE_FAILED', hint: expect.stringContaining('space'), delivery: 'not_delivered' };

const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

/** Past this size a file takes no more, as on a full disk. Unlike a small disk, it needs no privilege. */
const limitFiles = (pid: number, bytes: number | 'unlimited'): unknown =>
  execFileSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]);

describe('a full disk', () => {
  test('stops a session from starting', async () => {
    await using cli = new Cli();
    const { command } = cli;
    cli.command = ['prlimit', '--fsize=0:', ...command];
    expect(await cli.refused('session', 'start')).toMatchObject(NO_ROOM);
    cli.command = command;
    expect((await cli.ok('session', 'start')).running).toBe(true);
  });

  test('refuses a key that it could not record, lets go of one that is down, and spoils no file', async () => {
    await using cli = await Cli.virtual();
    const game = await Fixture.launch(cli, 'game.py');
    const { pid } = await cli.ok('session', 'status');
    for (const key of ['a', 'b']) await cli.ok('key-down', key, '--no-report');
    const log = join((await cli.ok('trace')).folder, 'trace.jsonl');

    limitFiles(pid, 0);
    expect(await cli.refused('press', 'c')).toMatchObject(NO_ROOM);
    expect(await cli.refused('screenshot')).toMatchObject(NO_ROOM);
    expect(await cli.refused('trace', 'export', 'bug.html')).toMatchObject(NO_ROOM);
    await cli.ok('key-up', 'a', '--no-report');
    limitFiles(pid, statSync(log).size + 10);
    await cli.ok('key-up', 'b', '--no-report');

    limitFiles(pid, 'unlimited');
    await cli.ok('tap', refIn(game.look, 'Play'));
    expect([game.keys(), await game.hits()]).toEqual([['+a', '+b', '-a', '-b'], ['Play']]);
    const { entries, warnings } = await cli.ok('trace');
    expect(entries.at(-1).command).toBe('click');
    expect(warnings).toEqual([expect.stringContaining('`key-up` was not recorded')]);
    expect(filesIn(cli.folder).filter((file) => /partial|bug/.test(file))).toEqual([]);
  });
});

describe('a state folder', () => {
  test('that is read-only is named, with the way to choose another', async () => {
    await using cli = new Cli();
    // Root would write there all the same.
    if (IS_ROOT) cli.command = ['setpriv', '--bounding-set=-dac_override', ...cli.command];
    const state = join(cli.folder, 'state');
    mkdirSync(state, { mode: 0o555 });
    expect(await cli.refused('snapshot')).toMatchObject({
      code: 'STORAGE_FAILED',
      message: expect.stringContaining(state),
      hint: expect.stringContaining('TAPSIGHT_HOME'),
    });
    chmodSync(state, 0o755);
    expect((await cli.ok('session', 'start')).running).toBe(true);
  });

  test('may have a very long path, in Korean and with spaces', async () => {
    await using cli = new Cli({ TAPSIGHT_SESSION: '게임-시험' });
    cli.env.TAPSIGHT_HOME = join(cli.folder, ...Array(12).fill('아주 긴 폴더 이름 (사본)'));
    await cli.ok('session', 'start', '--virtual');
    const game = await Fixture.launch(cli, 'game.py');
    expect(statSync(game.look.image).size).toBeGreaterThan(1000);
    await cli.ok('tap', refIn(game.look, 'Play'));
    expect(await game.hits()).toEqual(['Play']);
    expect((await cli.ok('session', 'list')).sessions).toEqual(['게임-시험']);
  });

  test('whose files were cut off does not lose its policy, and starts afresh when told to', async () => {
    await using cli = await Cli.virtual();
    await Fixture.launch(cli, 'form.py');
    await cli.ok('key-down', 'a', '--no-report');
    const { pid } = await cli.ok('session', 'start', '--read-only');
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => isRunning(pid)).toBe(false);
    for (const file of filesIn(join(cli.folder, 'state'))) truncateSync(file, Math.max(0, statSync(file).size - 9));
    expect(await cli.refused('press', 'a')).toMatchObject({
      code: 'INVALID_FILE',
      hint: expect.stringContaining('session stop'),
      delivery: 'not_delivered',
    });
    await cli.ok('session', 'stop');
    await cli.ok('session', 'start', '--virtual');
    const [cutOff] = (await cli.ok('trace', 'list')).traces;
    expect((await cli.ok('trace', '--trace', cutOff)).entries[0].command).toBe('launch');
  });

  test('cannot be left by way of a name or an id', async () => {
    await using cli = new Cli();
    const outside = join(cli.folder, 'outside.json');
    writeFileSync(outside, '{}');
    for (const name of ['..', '../../outside', '/tmp/outside', 'a\\..\\..\\outside']) {
      for (const words of [
        ['session', 'start', '--session', name],
        ['get', `@${name}:e1`],
        ['job', 'run', name],
        ['models', 'remove', name],
      ]) {
        expect((await cli.refused(...words)).code, words.join(' ')).toMatch(/^INVALID_(ARGS|FILE)$/);
      }
    }
    expect(filesIn(cli.folder).filter((file) => !file.includes('/state/sessions/default/'))).toEqual([outside]);
  });
});

// Only root can be somebody else, and CI is root.
describe.runIf(IS_ROOT || process.env.CI)('another user', () => {
  const canRead = (path: string): boolean =>
    spawnSync('/usr/bin/test', ['-r', path, '-o', '-w', path], { uid: NOBODY, gid: NOBODY }).status === 0;

  test("reaches neither the socket, the frames nor the traces, whatever the user's umask", async () => {
    await using cli = new Cli();
    cli.command = ['sh', '-c', 'umask 0; exec "$@"', 'sh', ...cli.command];
    const { folder, socket } = addressOf(undefined, cli.env);
    mkdirSync(folder, { recursive: true });
    for (const open of [cli.folder, folder]) chmodSync(open, 0o755);
    await cli.ok('session', 'start', '--virtual');
    const trace = await cli.ok('trace', 'start', '--frames');
    const { look } = await Fixture.launch(cli, 'game.py');
    const { env } = await cli.ok('session', 'status');
    expect(canRead(dirname(folder))).toBe(true);
    expect([socket, look.image, env.XAUTHORITY, ...filesIn(trace.folder)].filter(canRead)).toEqual([]);
  });

  test("is not sent the caller's environment by putting a socket in the session's place", async () => {
    await using cli = new Cli();
    const { folder, socket } = addressOf(undefined, cli.env);
    mkdirSync(folder, { recursive: true });
    chownSync(folder, NOBODY, NOBODY);
    let callers = 0;
    const impostor = createServer((caller) => caller.end(String(++callers)));
    await once(impostor.listen(socket), 'listening');
    expect((await cli.refused('snapshot')).code).toBe('PERM_DENIED');
    impostor.close();
    expect(callers).toBe(0);
    rmSync(folder, { recursive: true });
    expect((await cli.ok('session', 'start')).running).toBe(true);
  });
});
