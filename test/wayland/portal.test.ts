// GNOME's real portal and its dialog. The person who answers it is a second session, which began while nobody was there.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Bus, DAEMON } from '../../adapters/linux/dbus/bus.ts';
import { type Cli, refIn } from '../rig/cli.ts';
import { startMutter, startPortal } from './compositors.ts';
import { launch, NATIVE, useCompositor } from './shared.ts';

const desktop = useCompositor('GNOME', (started) => startMutter(started, { flags: ['--no-x11'] }));
let person: Cli;
let shell: Bus;

beforeAll(async () => {
  await startPortal(desktop);
  person = desktop.cli();
  await person.ok('list-windows');
  shell = new Bus(desktop.env.DBUS_SESSION_BUS_ADDRESS);
  await shell.call(DAEMON, 'org.freedesktop.DBus.RequestName', 'su', ['org.gnome.Shell', 0]);
});
afterAll(async () => {
  shell?.close();
  await person?.close();
});

async function answer(...captions: string[]): Promise<void> {
  const dialogs = async () => (await person.ok('list-windows', '--app', 'xdg-desktop-portal-gnome')).windows;
  await expect.poll(dialogs).toMatchObject([{ focused: true }]);
  for (const caption of captions) {
    const role = caption.startsWith('Allow') ? 'checkbox' : 'text';
    await person.ok(
      'click',
      '--app',
      'xdg-desktop-portal-gnome',
      '--role',
      role,
      '--text',
      caption,
      '--via',
      'pointer',
    );
  }
}

test.each([['Cancel'], ['Share']])('%s alone allows too little, and no other way in is tried', async (caption) => {
  await using cli = desktop.cli();
  const [error] = await Promise.all([cli.refused('list-windows'), answer(caption)]);
  expect(error).toMatchObject({ code: 'PERM_DENIED', details: { reason: 'consent-refused' } });
});

test('consent is asked once, and then an app is seen, pressed and typed into', async () => {
  await using cli = desktop.cli();
  const [checks] = await Promise.all([cli.text('doctor'), answer('Allow remote interaction', 'Share')]);
  expect(checks).toContain('input: the desktop portal');
  const form = await launch(cli, NATIVE, 'form.py');
  await cli.ok('type', 'Ab#', '--no-report');
  await cli.ok('tap', refIn(await cli.ok('snapshot', '--mode', 'vision'), 'Idle'), '--no-report');
  await expect.poll(() => form.hits()).toEqual(['Idle']);
  expect(form.events('text').at(-1).text).toBe('Ab#');
  await cli.ok('close-app', '--force');
});
