// An app dies or loses the focus during input, in front of a window that logs whatever reaches it.
import { beforeEach, expect, test } from 'vitest';
import type { Word } from '../rig/cli.ts';
import { guestOf, useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();
let witness: Fixture;
let app: Fixture;
const input = () => app.events('key', 'button').length;

beforeEach(async () => {
  witness = await Fixture.launch(cli, 'notes.py', 'Witness', '900x700+0+0');
  app = await Fixture.launch(cli, 'notes.py');
});

test.each<Word[]>([
  ['press', 'Delete', '--repeat', 500],
  ['press', 'x', '--hold', 30_000],
  ['type', 'secret '.repeat(2000), '--enter'],
])('%s stops when its app dies', async (...words) => {
  const sending = cli.refused(...words);
  // For a held key, the second event is the X server's own repeat.
  await expect.poll(input).toBeGreaterThan(1);
  process.kill(app.look.pid, 'SIGSEGV');
  expect(await sending).toMatchObject({ code: 'APP_EXITED', delivery: 'delivered_unverified' });
  expect(await witness.received('key', 'button')).toEqual([]);
});

test('a key that was left down is let go when another window takes the focus', async () => {
  await cli.ok('key-down', 'w', '--no-report');
  await expect.poll(input).toBeGreaterThan(1);
  await witness.order({ focus: 'Remark' });
  await expect.poll(async () => (await cli.ok('session', 'status')).held).toEqual([]);
  expect(await witness.received('key')).toEqual([]);
});

test('a key of a text is let go after a crash of the process that typed it', async () => {
  await using guest = await guestOf(cli);
  const { pid } = await guest.ok('session', 'start');
  const typing = guest.refused('type', 'abcdefghij'.repeat(15));
  await expect.poll(input).toBeGreaterThan(1);
  process.kill(pid, 'SIGKILL');
  await typing;
  await guest.ok('list-windows');
  const down = async () => (await app.received('key')).length - app.events('key-up').length;
  await expect.poll(down).toBe(0);
});
