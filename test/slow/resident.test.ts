// The resident process and its clients, when one of them dies, freezes or is of another release.
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Cli, ROOT } from '../rig/cli.ts';
import { guestOf } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { familyOf, frozen, isRunning } from '../rig/processes.ts';

const pidOf = async (cli: Cli): Promise<number> => (await cli.ok('session', 'status')).pid;

// Most of their time is the wait for a heartbeat that does not come.
describe.concurrent('a resident process', () => {
  test.for([
    ['died', 'SIGKILL'],
    ['froze', 'SIGSTOP'],
  ] as const)(
    'that %s with a key down is reported, replaced, and the key let go',
    async ([reason, signal], { expect }) => {
      await using host = await Cli.virtual();
      await using cli = await guestOf(host);
      const game = await Fixture.launch(host, 'game.py');
      await game.order({ animate: false });
      const { pid } = await cli.ok('session', 'start');
      const pressing = cli.refused('press', 'w', '--hold', 60_000);
      await expect.poll(() => game.keys()).toEqual(['+w']);
      process.kill(pid, signal);
      expect(await pressing).toMatchObject({
        code: 'SESSION_LOST',
        delivery: 'delivery_uncertain',
        details: { reason },
      });
      expect(isRunning(pid)).toBe(false);
      await expect.poll(() => game.keys()).toEqual(['+w', '-w']);
      await cli.ok('press', 'a', '--no-report');
      await expect.poll(() => game.keys()).toEqual(['+w', '-w', '+a', '-a']);
    },
  );

  test('that computes for longer than it may be silent is left to finish', async ({ expect }) => {
    await using cli = new Cli();
    // It works for a tenth of each moment and never lets its timers run, so that the test loads the machine little.
    const busy = `process.on('SIGUSR2', () => {
      const [end, nap] = [Date.now() + 21_000, new Int32Array(new SharedArrayBuffer(4))];
      while (Date.now() < end) {
        for (const start = process.cpuUsage(); process.cpuUsage(start).user < 10_000; ) Math.random();
        Atomics.wait(nap, 0, 0, 90);
      }
    });`;
    writeFileSync(join(cli.folder, 'busy.cjs'), busy);
    cli.env.NODE_OPTIONS = `--require ${join(cli.folder, 'busy.cjs')}`;
    const { pid } = await cli.ok('session', 'start');
    process.kill(pid, 'SIGUSR2');
    expect(await pidOf(cli)).toBe(pid);
  });

  test('that is frozen has delivered nothing for a look, and can be stopped', async ({ expect }) => {
    await using cli = new Cli();
    const { pid } = await cli.ok('session', 'start');
    await using other = new Cli();
    const { pid: otherPid } = await other.ok('session', 'start');
    using _ = frozen(pid, otherPid);
    const [looked, stopped] = await Promise.all([cli.refused('snapshot'), other.ok('session', 'stop')]);
    expect(looked).toMatchObject({ code: 'SESSION_LOST', delivery: 'not_delivered' });
    expect(stopped).toMatchObject({ running: false });
    expect([pid, otherPid].filter(isRunning)).toEqual([]);
  });
});

test('a killed session takes its virtual desktop with it, and the next one is virtual too', async () => {
  await using cli = await Cli.virtual();
  const { look } = await Fixture.launch(cli, 'form.py');
  // Neither of these would notice that the display has gone.
  await cli.ok('launch', '--no-wait', 'sleep', 600);
  using _ = frozen(look.pid);
  const { pid, env } = await cli.ok('session', 'status');
  const family = familyOf(pid);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => family.filter(isRunning)).toEqual([]);
  expect(existsSync(env.XDG_RUNTIME_DIR)).toBe(false);
  expect(await cli.ok('list-windows')).toEqual({ windows: [] });
});

test('a session whose state folder was deleted ends, and leaves its successor alone', async () => {
  await using cli = await Cli.virtual();
  const family = familyOf(await pidOf(cli));
  rmSync(join(cli.folder, 'state'), { recursive: true });
  const { pid } = await cli.ok('session', 'start');
  await expect.poll(() => family.filter(isRunning)).toEqual([]);
  expect(await pidOf(cli)).toBe(pid);
});

describe('a client', () => {
  test.each(['SIGINT', 'SIGKILL'] as const)('that ends on %s takes its input with it', async (signal) => {
    await using cli = await Cli.virtual();
    const game = await Fixture.launch(cli, 'game.py');
    let interrupt = (): unknown => undefined;
    const steps = ['press Shift+w --hold 60000', 'press x'].flatMap((step) => ['--steps', step]);
    const running = cli.run(['batch', ...steps], '', (client) => {
      interrupt = () => client.kill(signal);
    });
    await expect.poll(() => game.keys()).toEqual(['+left shift', '+w']);
    interrupt();
    await running;
    await cli.ok('press', 'a', '--no-report');
    await expect.poll(() => game.keys().slice(2).sort()).toEqual(['+a', '-a', '-left shift', '-w']);
  });

  test('waits its turn, so that the text of two does not interleave', async () => {
    await using cli = await Cli.virtual();
    const game = await Fixture.launch(cli, 'game.py');
    await game.order({ scene: 'name' });
    const { id } = await cli.ok('screenshot');
    const texts = ['a', 'b', 'c'].map((letter) => letter.repeat(12));
    await Promise.all(texts.map((text) => cli.ok('type', `@${id}:400,266`, text, '--force', '--no-report')));
    const { text } = (await game.received('text')).at(-1);
    expect(text.match(/.{12}/g).sort()).toEqual(texts);
  });
});

describe('a new client that meets an old resident process', () => {
  /** Runs `start` with a copy of the build, then leaves `cli` with the build that is under test. */
  async function startOld(cli: Cli, start: string[]): Promise<number> {
    const [old, current] = [join(cli.folder, 'old'), cli.command];
    for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(old, name), { recursive: true });
    for (const name of ['node_modules', 'models']) symlinkSync(join(ROOT, name), join(old, name));
    writeFileSync(join(old, 'dist/src/version.js'), "export const VERSION = '0.0.1';");
    cli.command = [process.execPath, join(old, 'dist/tapsight.cjs')];
    const { pid } = await cli.ok('session', 'start', ...start);
    cli.command = current;
    return pid;
  }

  test('replaces it, and keeps its policy', async () => {
    await using cli = new Cli();
    const old = await startOld(cli, ['--read-only']);
    expect((await cli.refused('press', 'a')).code).toBe('POLICY_DENIED');
    expect(await pidOf(cli)).not.toBe(old);
    await expect.poll(() => isRunning(old)).toBe(false);
  });

  test('leaves it to the user to end one that has a desktop', async () => {
    await using cli = new Cli();
    const family = familyOf(await startOld(cli, ['--virtual']));
    expect(await cli.refused('press', 'a')).toMatchObject({
      code: 'SESSION_LOST',
      message: expect.stringContaining('0.0.1'),
      hint: expect.stringContaining('session stop'),
      delivery: 'not_delivered',
    });
    await cli.ok('session', 'stop');
    await expect.poll(() => family.filter(isRunning)).toEqual([]);
    expect((await cli.ok('session', 'start')).running).toBe(true);
  });

  test('replaces one whose files have been replaced under the same version', async () => {
    await using cli = new Cli();
    const old = await startOld(cli, []);
    cli.command = [process.execPath, join(cli.folder, 'old/dist/tapsight.cjs')];
    expect(await pidOf(cli)).toBe(old);
    const script = join(cli.folder, 'old/dist/src/resident.js');
    writeFileSync(script, readFileSync(script));
    expect((await cli.ok('session', 'start')).pid).not.toBe(old);
  });
});
