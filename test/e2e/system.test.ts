import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { beside, envOf, useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { isRunning } from '../rig/processes.ts';

const cli = useDesktop('--size', '1400x900');

test('windows are listed, moved, resized, minimized and restored', async () => {
  const { look } = await Fixture.launch(cli, 'form.py', 'rows');
  const window = async () => (await cli.ok('list-windows', '--app', 'FORM')).windows[0];
  expect((await cli.ok('list-apps')).apps).toMatchObject([{ name: 'form', pid: look.pid, windows: 1 }]);
  expect((await cli.ok('list-displays')).displays).toMatchObject([{ width: 1400, height: 900 }]);

  await cli.ok('move-window', 30, 60);
  await cli.ok('resize-window', 500, 400);
  const seen = await beside(cli, 'xdotool', 'getwindowgeometry', '--shell', look.window.id);
  expect(seen).toContain('WIDTH=500\nHEIGHT=400');
  expect((await window()).bounds).toEqual({ x: 30, y: 60, width: 500, height: 400 });
  expect((await cli.refused('resize-window', 1, 1)).code).toBe('WRITE_IGNORED');

  await cli.ok('maximize');
  expect(await window()).toMatchObject({ maximized: true, bounds: { width: 1400 } });
  await cli.ok('minimize');
  expect((await cli.refused('screenshot')).details.reason).toBe('minimized');
  await cli.ok('restore');
  expect(await window()).toMatchObject({ minimized: false, maximized: true });

  expect(await cli.ok('close-app')).toMatchObject({ exited: true });
  expect(isRunning(look.pid)).toBe(false);
});

test('two processes of one name must be told apart, and focus-window picks between them', async () => {
  const first = await Fixture.launch(cli, 'form.py');
  await Fixture.launch(cli, 'form.py', 'rows');
  expect((await cli.refused('snapshot', '--app', 'form')).code).toBe('AMBIGUOUS_TARGET');
  await cli.ok('focus-window', '--pid', first.look.pid);
  expect((await beside(cli, 'xdotool', 'getactivewindow')).trim()).toBe(first.look.window.id);
});

test('the clipboard is shared with other programs, both ways', async () => {
  await cli.ok('clipboard-set', '복사 😀\nsecond line');
  expect(await beside(cli, 'xclip', '-o', '-selection', 'clipboard')).toBe('복사 😀\nsecond line');
  const owner = spawn('xclip', ['-quiet', '-selection', 'clipboard'], {
    env: await envOf(cli),
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  owner.stdin.end('from outside');
  await expect.poll(async () => (await cli.ok('clipboard-get')).text).toBe('from outside');
  const ended = once(owner, 'exit');
  await cli.ok('clipboard-clear');
  await ended;
  expect((await cli.ok('clipboard-get')).text).toBeNull();
});

test('notifications are listed since the session began, dismissed and answered', async () => {
  await beside(cli, 'notify-send', '--app-name', 'mail', 'New mail', '안녕');
  const answer = beside(cli, 'notify-send', '--action', 'yes=Accept', 'Invitation');
  await expect.poll(async () => (await cli.ok('list-notifications')).notifications).toHaveLength(2);
  expect(await cli.text('list-notifications')).toContain('since the session began');
  const [mail, invitation] = (await cli.ok('list-notifications')).notifications;
  expect(mail).toMatchObject({ app: 'mail', title: 'New mail', body: '안녕', open: true });
  await cli.ok('dismiss-notification', mail.id);
  expect((await cli.refused('dismiss-notification', mail.id)).code).toBe('ELEMENT_NOT_FOUND');
  await cli.ok('notification-action', invitation.id, 'accept');
  expect((await answer).trim()).toBe('yes');
});

test('doctor finds nothing wrong on a virtual desktop', async () => {
  const { healthy, checks } = await cli.ok('doctor');
  expect(checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(healthy).toBe(true);
  expect(checks.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['capture', 'input', 'accessibility', 'vision']),
  );
});
