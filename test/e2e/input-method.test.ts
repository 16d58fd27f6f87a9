import { expect, test } from 'vitest';
import { Cli } from '../rig/cli.ts';
import { beside } from '../rig/desktop.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';

test('with a Hangul input method on, Latin text arrives as it was meant', async () => {
  await using cli = await Cli.virtual();
  const daemon = ['ibus-daemon', '--panel=disable', '--config=/usr/libexec/ibus-memconf'];
  const form = new Fixture(cli.folder);
  // One launch, so that the daemon ends with the desktop. The form starts once the engine is on.
  const script = `${daemon.join(' ')} & until [ "$(ibus engine)" = hangul ]; do ibus engine hangul; sleep 0.1; done; exec "$@"`;
  const app = ['env', 'GTK_IM_MODULE=ibus', PYTHON, fixturePath('entries.py'), form.folder];
  await cli.ok('launch', '--timeout', 50_000, '--', 'sh', '-c', script, 'sh', ...app);
  const held = async () => (await form.received('text')).at(-1)?.text ?? '';
  // Shift+Space turns Hangul on, once the app has connected to the engine.
  await expect
    .poll(async () => {
      await beside(cli, 'xdotool', 'key', '--delay', '50', 'shift+space', 'r', 'k', 'space');
      return held();
    })
    .toMatch(/가 $/);
  const before = await held();
  expect((await cli.ok('type', 'hello world')).delivery).toBe('delivered_verified');
  expect(await held()).toBe(`${before}hello world`);
});
