// A command stays with its app: when that ends, nothing goes to the window behind.
import { expect, test } from 'vitest';
import { refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';

const cli = useDesktop();

test('after a crash every command is APP_EXITED, until another app is named', async () => {
  const behind = await Fixture.launch(cli, 'captions_gtk.py', 'Behind');
  const app = await Fixture.launch(cli, 'captions_gtk.py', 'Doomed');
  await app.order({ say: 'about to fall', scene: { items: [{ text: 'Loading', x: 20, y: 20 }] } });
  const waiting = cli.refused('wait', '--text', 'Loading', '--gone', '--timeout', 60_000);
  await cli.ok('expect', '--text', 'Loading');
  process.kill(app.look.pid, 'SIGSEGV');
  const crash = {
    code: 'APP_EXITED',
    details: { exit: 'signal SIGSEGV', lines: expect.arrayContaining(['about to fall']) },
  };
  expect(await waiting).toMatchObject(crash);

  const typed = await cli.run(['--json', 'type', '--stdin', '--enter'], 'hunter2');
  expect(JSON.parse(typed.stdout).error).toMatchObject({ ...crash, delivery: 'not_delivered' });
  for (const words of [
    ['snapshot'],
    ['click', '--text', 'Start'],
    ['click', refIn(app.look, 'Start')],
    ['expect', refIn(app.look, 'Start'), '--gone'],
    ['expect', '--log', 'never printed'],
    ['snapshot', '--app', 'Doomed'],
    ['press', 'a', '--device', 'desktop'],
  ]) {
    expect(await cli.refused(...words), words.join(' ')).toMatchObject(crash);
  }
  await cli.ok('expect', '--log', 'about to fall');
  expect(await behind.received('key', 'click')).toEqual([]);

  await cli.ok('click', '--text', 'Start', '--app', 'behind', '--no-report');
  await cli.ok('click', '--text', 'Start', '--no-report');
  await expect.poll(() => behind.hits()).toEqual(['start', 'start']);
});

test('after a launch that failed or has no window yet, nothing goes to the app before', async () => {
  const before = await Fixture.launch(cli, 'captions_gtk.py');
  await cli.refused('launch', 'no-such-program');
  expect(await cli.refused('press', 'a')).toMatchObject({ code: 'APP_NOT_FOUND', details: { reason: 'start-failed' } });
  await cli.refused('open', 'http://localhost/', '--device', 'android');
  expect((await cli.refused('press', 'a')).code).toBe('DEVICE_NOT_FOUND');
  await cli.ok('snapshot', '--app', 'Captions');

  const { pid } = await cli.ok('launch', '--no-wait', '--', 'sleep', '600');
  expect((await cli.refused('press', 'a')).code).toBe('WINDOW_NOT_FOUND');
  process.kill(pid, 'SIGKILL');
  expect(await cli.refused('wait', '--text', 'Start')).toMatchObject({
    code: 'APP_EXITED',
    details: { exit: 'signal SIGKILL' },
  });

  const late = new Fixture(cli.folder);
  await cli.ok('launch', '--no-wait', '--', PYTHON, fixturePath('captions_gtk.py'), late.folder, 'Late');
  await cli.ok('click', '--text', 'Start', '--timeout', 60_000, '--no-report');
  await expect.poll(() => late.hits()).toEqual(['start']);
  expect(await before.received('key', 'click')).toEqual([]);
});
