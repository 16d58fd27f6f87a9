// Controls whose handlers wait for a modal dialog.
import { expect, test } from 'vitest';
import type { Cli, Word } from '../rig/cli.ts';
import { beside, guestOf, useDesktop } from '../rig/desktop.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';

const cli = useDesktop();

const STEPS: Record<string, Word[][]> = {
  menu: [
    ['click', '--text', 'File'],
    ['click', '--text', 'Save As'],
  ],
  button: [['click', '--text', 'Rename']],
  checkbox: [['check', '--text', 'Protect']],
  combobox: [['select', '--role', 'combobox', 'Custom']],
};
/** GTK 3 makes its own socket in this folder. */
const NO_SOCKET = 'XDG_RUNTIME_DIR=/dev/null';

async function launch(session: Cli, toolkit: string, ...env: string[]): Promise<Fixture> {
  const app = new Fixture(cli.folder);
  app.look = await session.ok('launch', '--', 'env', ...env, PYTHON, fixturePath('dialogs.py'), app.folder, toolkit);
  return app;
}

/** Opens the dialog from each control in turn, by the route given for it, and answers the dialog with a real key. */
async function expectAnswered(session: Cli, app: Fixture, routes: Record<string, string>): Promise<void> {
  for (const [control, via] of Object.entries(routes)) {
    for (const step of STEPS[control] ?? [])
      expect(await session.ok(...step, '--timeout', 15_000, '--no-report')).toMatchObject({ via });
    await session.ok('fill', '--role', 'textbox', control, '--enter', '--timeout', 15_000, '--no-report');
    await expect.poll(() => app.events('named').at(-1)).toMatchObject({ on: control, text: control });
  }
  expect(await app.received('named')).toHaveLength(Object.keys(routes).length);
}

test('in GTK 3, each kind of control can open a dialog that takes keys', async () => {
  const via = 'accessibility';
  await expectAnswered(cli, await launch(cli, 'gtk'), { menu: via, button: via, checkbox: via, combobox: via });
});

test('in Qt, a menu item and a checkbox can', async () => {
  await expectAnswered(cli, await launch(cli, 'qt'), { menu: 'accessibility', checkbox: 'pointer' });
});

test('a GTK 3 app with no socket of its own gets the pointer, or keys where the pointer is forbidden', async () => {
  const app = await launch(cli, 'gtk', NO_SOCKET);
  await expectAnswered(cli, app, { menu: 'pointer', combobox: 'pointer' });
  await using guest = await guestOf(cli);
  await guest.ok('session', 'start', '--no-pointer');
  await expectAnswered(guest, await launch(guest, 'gtk', NO_SOCKET), { menu: 'keyboard', button: 'keyboard' });
});

test('a dialog still takes keys after the session that opened it has ended', async () => {
  const app = await launch(cli, 'gtk');
  {
    await using guest = await guestOf(cli);
    expect((await guest.ok('click', '--text', 'Rename')).via).toBe('accessibility');
    await guest.ok('wait', '--role', 'textbox', '--state', 'focused');
  }
  await beside(cli, 'xdotool', 'key', 'o', 'k', 'Return');
  await expect.poll(() => app.events('named')).toMatchObject([{ on: 'button', text: 'ok' }]);
});
