// Apps with a tree, with only the stock tools. Their elements have no live handles.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Cli, type Data, itemIn, namesOf, refIn } from '../rig/cli.ts';
import type { Bench } from './rig/bench.ts';
import { FORM, type Phone, SETTINGS } from './rig/phone.ts';
import { onePhone } from './rig/suite.ts';

let bench: Bench;
let phone: Phone;
let cli: Cli;
onePhone((rig) => ({ bench, phone, cli } = rig));

const deleteButtons = (look: Data): string[] =>
  look.items.flatMap((item: Data) => (item.name === 'Delete' ? item.ref : []));

describe('an element', () => {
  test('is checked by its pixels, with no dump before the tap and one after', async () => {
    const form = await phone.launch(cli, FORM);
    const dumps = phone.calls('uiautomator').length;
    const { changes, guard } = await cli.ok('tap', refIn(form.look, 'Save'));
    expect(changes).toMatchObject({ settled: true, changed: [{ name: 'Saved', was: { name: 'Ready' } }] });
    expect(guard.verdict).toBe('passed');
    expect(phone.calls('uiautomator')).toHaveLength(dumps + 1);
    expect(phone.leftovers()).toEqual([]);
  });

  test('that moves just before the tap is followed, and one that is renamed is refused', async () => {
    const form = await phone.launch(cli, FORM);
    await phone.order({ after: { tool: 'screencap', app: { slide: 60 } } });
    await cli.ok('tap', refIn(form.look, 'Save'), '--no-report');
    expect(await form.hits()).toEqual(['Save']);

    await phone.order({ after: { tool: 'uiautomator', app: { rename: 'Erase' } } });
    expect(await cli.refused('tap', refIn(form.look, 'Save'))).toMatchObject({
      code: 'STALE_REF',
      delivery: 'not_delivered',
    });
    expect(await form.hits()).toEqual(['Save']);
  });

  test('in a list keeps to its row through scrolling, and not through recycling', async () => {
    const list = await phone.launch(cli, SETTINGS);
    const [first, , , , fifth] = deleteButtons(list.look);
    const { changes } = await cli.ok('scroll', 'down', '--amount', 3);
    expect(namesOf(changes.disappeared)).toContain('Guest 1');
    await cli.ok('tap', fifth ?? '', '--no-report');
    expect((await cli.refused('tap', first ?? '')).code).toBe('STALE_REF');
    await list.order({ recycle: 20 });
    expect((await cli.refused('tap', fifth ?? '')).code).toBe('STALE_REF');

    await cli.ok('scroll-to', '--text', 'Guest 36');
    const opened = await cli.ok('tap', '--text', 'Guest 36');
    expect(namesOf(opened.changes.appeared)).toEqual(['About Guest 36']);
    expect(await list.hits()).toEqual(['Delete Guest 5', 'Guest 36']);
  });

  test('under the keyboard is not tapped until Back has closed that', async () => {
    const form = await phone.launch(cli, FORM);
    await cli.ok('tap', refIn(form.look, 'Name'), '--no-report');
    expect(await cli.refused('tap', refIn(form.look, 'Send'))).toMatchObject({
      code: 'TARGET_COVERED',
      message: expect.stringContaining('keyboard'),
    });
    await cli.ok('press', 'Back', '--no-report');
    await cli.ok('tap', refIn(form.look, 'Send'), '--no-report');
    expect(await form.hits()).toEqual(['Send']);
  });
});

describe('text', () => {
  test('stays text, and a password stays unseen', async () => {
    const form = await phone.launch(cli, FORM);
    const trap = join(phone.folder, 'tmp', 'ran');
    const text = `-n 'a' "b"; touch ${trap} $(touch ${trap}) \`touch ${trap}\` %s 100%%s \\n *\n&& second\tline`;
    expect((await cli.ok('fill', '--', refIn(form.look, 'Serial'), text)).value).toBe(text);
    expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Serial', text });
    expect(existsSync(trap)).toBe(false);

    // A keyboard app leaves the keys of a password alone.
    await phone.order({ language: 'ko' });
    const { stdout, stderr } = await cli.run(['fill', refIn(form.look, 'Password'), '--stdin', '--json'], 'hunter2');
    expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Password', text: 'hunter2' });
    expect(`${stdout}${stderr}${await cli.text('snapshot')}`).not.toMatch(/hunter2|•/);
  });

  test('that cannot be typed is refused before the field is touched', async () => {
    const form = await phone.launch(cli, FORM);
    expect(await cli.refused('fill', refIn(form.look, 'Serial'), 'A-한')).toMatchObject({
      code: 'NOT_SUPPORTED',
      delivery: 'not_delivered',
      hint: expect.stringContaining('android install'),
    });
    await phone.order({ language: 'ko' });
    expect(await cli.refused('fill', refIn(form.look, 'Serial'), 'abc')).toMatchObject({
      delivery: 'not_delivered',
      message: expect.stringContaining('Korean'),
    });
    expect((await cli.refused('hover', refIn(form.look, 'Serial'))).code).toBe('NOT_SUPPORTED');
    expect(await cli.refused('pinch', refIn(form.look, 'Serial'), '--scale', 2)).toMatchObject({
      code: 'NOT_SUPPORTED',
      delivery: 'not_delivered',
    });
    expect(phone.calls('input')).toEqual([]);
  });

  test('is replaced on Android 9, which has no chords and no held touch', async () => {
    await phone.order({ sdk: 28 });
    await using old = bench.cli();
    const form = await phone.launch(old, FORM);
    expect((await old.ok('fill', refIn(form.look, 'Serial'), 'B-2')).value).toBe('B-2');
    expect(await old.refused('mouse-down', refIn(form.look, 'Save'))).toMatchObject({
      code: 'NOT_SUPPORTED',
      delivery: 'not_delivered',
    });
  });
});

describe('what cannot be read', () => {
  test('a screen with no idle state is unknown, read from pixels, and waited for once', async () => {
    await phone.launch(cli, FORM);
    await phone.order({ restless: true });
    const look = await cli.ok('snapshot');
    expect(look).toMatchObject({ cause: 'tree-failed', complete: false, reason: expect.stringContaining('idle') });
    expect(itemIn(look, 'Save').source).toBe('vision');

    // A look that waited for a dump now would never end.
    await phone.order({ stalled: 'uiautomator' });
    const dumps = phone.calls('uiautomator').length;
    const lookAndCount = async (): Promise<number> => {
      expect((await cli.ok('snapshot', '--mode', 'tree')).complete).toBe(false);
      return phone.calls('uiautomator').length;
    };
    await expect.poll(lookAndCount, { interval: 500 }).toBe(dumps + 1);
    expect(await lookAndCount()).toBe(dumps + 1);
    expect((await cli.refused('expect', '--text', 'Nowhere', '--gone', '--timeout', 0)).code).toBe(
      'EXPECTATION_FAILED',
    );

    await phone.order({ stalled: null, restless: false });
    await expect.poll(async () => (await cli.ok('snapshot', '--mode', 'tree')).complete, { interval: 500 }).toBe(true);
  });

  test('a secure window says so, refuses points, and works by its tree', async () => {
    // The launch meets a black capture, and the rest a `screencap` that fails, as it does before Android 12.
    await phone.order({ secure: true });
    const form = await phone.launch(cli, FORM);
    expect(form.look.notes.join()).toContain('FLAG_SECURE');
    await phone.order({ sdk: 30 });
    const shot = await cli.ok('screenshot');
    expect(shot.complete).toBe(false);
    expect(shot.notes.join()).toContain('FLAG_SECURE');
    expect(await cli.refused('tap', `@${shot.id}:80,415`)).toMatchObject({
      code: 'PERM_DENIED',
      delivery: 'not_delivered',
    });
    await cli.ok('tap', refIn(form.look, 'Idle'), '--no-report');
    // The pixels are as black as before, so only a new dump shows this.
    await form.order({ rename: 'Erase' });
    expect((await cli.refused('tap', refIn(form.look, 'Save'))).code).toBe('STALE_REF');
    expect(await form.hits()).toEqual(['Idle']);
  });

  test('a screen that is off or locked says so and gets no text, and `launch` opens a lock with no PIN', async () => {
    await phone.order({ awake: false, lock_kind: 'swipe' });
    await phone.launch(cli, FORM);
    await phone.order({ lock_kind: 'pin' });
    const LOCKED = { delivery: 'not_delivered', details: { reason: 'locked' } };
    expect(await cli.refused('type', '1234')).toMatchObject(LOCKED);

    await phone.order({ awake: false });
    expect(await cli.text('screenshot')).toContain('press WakeUp');
    expect((await cli.refused('type', '1234')).details.reason).toBe('screen-off');
    await cli.ok('press', 'WakeUp', '--no-report');
    expect((await cli.ok('screenshot')).notes).toEqual([expect.stringContaining('lock screen')]);
    expect(await cli.refused('launch', FORM)).toMatchObject(LOCKED);
    expect(phone.calls('input').map(([command]) => command)).not.toContain('text');
  });
});

test('the self-check passes, and names the step that fails', async () => {
  const { checks } = await cli.ok('android', 'self-check');
  expect(checks.filter(({ ok }: Data) => !ok)).toEqual([]);
  expect(checks.at(-1).name).toBe('close');

  await phone.order({ injects: false });
  const { code, details } = await cli.refused('android', 'self-check');
  expect(code).toBe('EXPECTATION_FAILED');
  expect(details.checks.at(-1)).toMatchObject({ name: 'tap', ok: false, fix: expect.stringContaining('Security') });
  expect(await cli.refused('press', 'Back')).toMatchObject({ code: 'PERM_DENIED', delivery: 'not_delivered' });
});
