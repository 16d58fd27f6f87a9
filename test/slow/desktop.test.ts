// The app, the display or the bus dies or freezes under a command.
import { describe, expect, test } from 'vitest';
import { Cli, refIn } from '../rig/cli.ts';
import { guestOf } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { familyOf, frozen, isRunning, named } from '../rig/processes.ts';

const serversOf = async (cli: Cli, pattern: RegExp): Promise<number[]> =>
  named((await cli.ok('session', 'status')).pid, pattern);

describe('an app', () => {
  test('that dies with a key down is reported, and the next one finds no key down', async () => {
    await using cli = await Cli.virtual();
    const game = await Fixture.launch(cli, 'game.py');
    const pressing = cli.refused('press', 'Shift+w', '--hold', 30_000);
    await expect.poll(() => game.keys()).toContain('+w');
    process.kill(game.look.pid, 'SIGKILL');
    expect((await pressing).delivery).toBe('delivered_unverified');
    expect(await cli.refused('tap', refIn(game.look, 'Play'))).toMatchObject({
      code: 'APP_EXITED',
      delivery: 'not_delivered',
    });
    const next = await Fixture.launch(cli, 'game.py');
    await cli.ok('press', 'a', '--no-report');
    await expect.poll(() => next.keys()).toEqual(['+a', '-a']);
  });

  test('that is frozen is sent nothing that it would act on when it wakes', async () => {
    await using cli = await Cli.virtual();
    const form = await Fixture.launch(cli, 'form.py');
    {
      using _ = frozen(form.look.pid);
      expect(await cli.refused('click', refIn(form.look, 'Save'))).toMatchObject({
        code: 'APP_UNRESPONSIVE',
        delivery: 'not_delivered',
      });
    }
    expect(await form.hits()).toEqual([]);
    await cli.ok('click', refIn(form.look, 'Save'));
    expect(await form.hits()).toEqual(['Save']);
  });
});

describe('a display', () => {
  test('that dies in mid-press is reported, and a virtual one is started again', async () => {
    await using cli = await Cli.virtual();
    const game = await Fixture.launch(cli, 'game.py');
    const [, ...servers] = familyOf((await cli.ok('session', 'status')).pid);
    const xvfb = await serversOf(cli, /Xvfb/);
    const pressing = cli.refused('press', 'w', '--hold', 3000);
    await expect.poll(() => game.keys()).toEqual(['+w']);
    for (const pid of xvfb) process.kill(pid, 'SIGTERM');
    expect(await pressing).toMatchObject({ code: 'DEVICE_NOT_FOUND', delivery: 'delivery_uncertain' });
    expect(await cli.ok('list-windows')).toEqual({ windows: [] });
    await expect.poll(() => servers.filter(isRunning)).toEqual([]);
    expect((await cli.ok('session', 'status')).held).toEqual([]);
  });

  test('that freezes in mid-press is reported, and has the keys let go when it is back', async () => {
    await using host = await Cli.virtual();
    await using cli = await guestOf(host);
    const game = await Fixture.launch(host, 'game.py');
    const xvfb = await serversOf(host, /Xvfb/);
    const pressing = cli.refused('press', 'Shift+w', '--hold', 3000);
    await expect.poll(() => game.keys()).toContain('+w');
    {
      using _ = frozen(...xvfb);
      expect(await pressing).toMatchObject({ code: 'DEVICE_NOT_FOUND', delivery: 'delivery_uncertain' });
      expect(await cli.refused('press', 'b')).toMatchObject({ code: 'DEVICE_NOT_FOUND', delivery: 'not_delivered' });
    }
    await cli.ok('press', 'a', '--no-report');
    await expect.poll(() => game.keys().slice(2).sort()).toEqual(['+a', '-a', '-left shift', '-w']);
  });

  test('that is frozen does not keep a session from ending', async () => {
    await using host = await Cli.virtual();
    await using cli = await guestOf(host);
    using _ = frozen(...(await serversOf(host, /Xvfb/)));
    const { pid } = await cli.ok('session', 'start');
    await cli.ok('session', 'stop');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });
});

describe('the accessibility bus', () => {
  const BUS = /dbus-daemon.*accessibility/;

  test('when it freezes, leaves pixels to work with, and is used again when it is back', async () => {
    await using cli = await Cli.virtual();
    const form = await Fixture.launch(cli, 'form.py');
    {
      using _ = frozen(...(await serversOf(cli, BUS)));
      expect(await cli.refused('click', refIn(form.look, 'Save'))).toMatchObject({
        code: 'APP_UNRESPONSIVE',
        delivery: 'not_delivered',
      });
      expect(await cli.ok('snapshot')).toMatchObject({ mode: 'vision', cause: 'tree-failed', complete: false });
    }
    await cli.ok('click', refIn(form.look, 'Save'));
    expect(await form.hits()).toEqual(['Save']);
  });

  test('when it dies, leaves pixels to work with', async () => {
    await using host = await Cli.virtual();
    await using cli = await guestOf(host);
    const form = await Fixture.launch(host, 'form.py');
    const look = await cli.ok('snapshot');
    for (const pid of await serversOf(host, BUS)) process.kill(pid, 'SIGKILL');
    expect((await cli.refused('click', refIn(look, 'Save'))).delivery).toBe('not_delivered');
    await cli.ok('click', '--text', 'Save');
    expect(await form.hits()).toEqual(['Save']);
  });
});
