import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { itemIn, namesOf, refIn } from '../rig/cli.ts';
import { pointerOf, useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();
const launch = (kind = 'form') => Fixture.launch(cli, 'form.py', kind);

test('a GTK app is read and operated through its tree, with no inference and no pointer', async () => {
  const pointer = await pointerOf(cli);
  const form = await launch();
  expect(form.look).toMatchObject({ mode: 'tree', complete: true, app: 'form', frame: { width: 640 } });
  expect(form.look.image).toBeUndefined();

  const { via, changes } = await cli.ok('click', refIn(form.look, 'Save'));
  expect(via).toBe('accessibility');
  expect(changes).toMatchObject({ settled: true, changed: [{ name: 'Saved', was: { name: 'Ready' } }] });
  expect(await cli.ok('set-value', refIn(form.look, 'Name', 'textbox'), '김하늘 😀')).toMatchObject({
    via: 'accessibility',
    value: '김하늘 😀',
  });

  expect(await form.hits()).toEqual(['Save']);
  expect(form.events('text').at(-1).text).toBe('김하늘 😀');
  expect(await pointerOf(cli)).toBe(pointer);
  const { pid } = await cli.ok('session', 'status');
  expect(readFileSync(`/proc/${pid}/maps`, 'utf8')).not.toContain('onnxruntime');
});

test('buttons around a canvas give one hybrid list, and both kinds of ref work', async () => {
  const form = await launch('canvas');
  const canvas = form.look.items.find(({ role }) => role === 'canvas');
  expect(form.look).toMatchObject({ mode: 'hybrid', reason: expect.stringContaining('is a canvas') });
  expect(itemIn(form.look, 'Defend')).toMatchObject({ source: 'vision', parent: canvas.ref });
  expect(namesOf(form.look.items)).toEqual(['Save', 'Undo', 'Attack', 'Defend']);
  await cli.ok('click', refIn(form.look, 'Defend'));
  await cli.ok('click', refIn(form.look, 'Undo'));
  expect(await form.hits()).toEqual(['Defend', 'Undo']);
});

describe('a change report', () => {
  test('waits for a slow reaction, says when there is none, and counts text that only vanished', async () => {
    await launch();
    expect(namesOf((await cli.ok('click', '--text', 'Slow')).changes.changed)).toEqual(['Finished']);
    expect(await cli.text('click', '--text', 'Idle')).toMatch(/^no change \(waited \d+ ms\)$/m);
    expect(namesOf((await cli.ok('click', '--text', 'Hush')).changes.disappeared)).toEqual(['Finished']);
  });

  test('lists an open menu, with refs that work and that cover what is under them', async () => {
    const form = await launch();
    const { changes } = await cli.ok('click', '--text', 'File');
    expect(namesOf(changes.appeared)).toEqual(['New', 'Export']);
    expect(await cli.refused('click', '--text', 'Name', '--role', 'text', '--via', 'pointer')).toMatchObject({
      code: 'TARGET_COVERED',
      message: expect.stringContaining('an open menu'),
    });
    await cli.ok('click', refIn({ items: changes.appeared }, 'Export'), '--via', 'pointer');
    expect(await form.hits()).toEqual(['Export']);
  });

  test('follows a modal dialog, which blocks the window behind it', async () => {
    const form = await launch();
    const { changes } = await cli.ok('click', '--text', 'Discard');
    expect(changes.outcome).toBe('opened');
    expect(namesOf(changes.appeared)).toContain('Discard it?');
    expect(await cli.refused('click', refIn(form.look, 'Save'))).toMatchObject({
      code: 'NOT_ACTIONABLE',
      details: { reason: 'modal' },
    });
    expect((await cli.ok('click', refIn({ items: changes.appeared }, 'Yes'))).changes).toMatchObject({
      outcome: 'closed',
      window: { title: 'Form' },
    });
    expect(await form.received('click', 'answer')).toMatchObject([{ on: 'Discard' }, { on: 'Yes' }]);
  });
});

describe('an element', () => {
  test('that is gone is stale, and the error holds a fresh look', async () => {
    const form = await launch();
    await form.order({ remove: true });
    const { code, details } = await cli.refused('click', refIn(form.look, 'Save'));
    expect(code).toBe('STALE_REF');
    expect(namesOf(details.look.items)).toEqual(expect.not.arrayContaining(['Save']));
    expect(itemIn(details.look, 'Idle').ref.split(':')[1]).toBe(refIn(form.look, 'Idle').split(':')[1]);
  });

  test('is told from its doubles by its row, and is stale once that row is recycled', async () => {
    const form = await launch('rows');
    const deletes = form.look.items.filter(({ name }) => name === 'Delete');
    expect(deletes).toHaveLength(40);
    expect((await cli.refused('click', '--text', 'Delete')).code).toBe('AMBIGUOUS_TARGET');
    await cli.ok('click', deletes[2].ref, '--no-report');
    await form.order({ recycle: 1 });
    expect(await cli.refused('click', deletes[3].ref)).toMatchObject({
      code: 'STALE_REF',
      details: { reason: 'recycled' },
    });
    expect(await form.hits()).toEqual(['Delete Guest 3']);
  });

  test('that is off screen is marked, scrolled to and measured again', async () => {
    const form = await launch('rows');
    expect(itemIn(form.look, 'Guest 35').states).toContain('offscreen');
    await cli.ok('click', '--text', 'Delete', '--near', 'Guest 35', '--via', 'pointer');
    expect(await form.hits()).toEqual(['Delete Guest 35']);
    await cli.ok('scroll-to', refIn(form.look, 'Guest 1'));
    expect((await cli.ok('is', refIn(form.look, 'Guest 1'), 'visible')).result).toBe(true);
  });
});

describe('a dense app', () => {
  test('lists only the rows in view of 50,000, and searches the rest by scrolling', async () => {
    const form = await launch('long');
    const table = form.look.items.find(({ role }) => role === 'table');
    const rows = form.look.items.filter(({ role }) => role === 'row').length;
    expect(form.look.complete).toBe(false);
    expect(rows).toBeLessThan(30);
    expect(table.unread + rows).toBe(50_000);
    expect((await cli.refused('expect', '--text', 'Row 900', '--gone', '--timeout', 0)).details.reason).toBe('unknown');
    await cli.ok('scroll-to', '--text', 'Row 70');
    await cli.ok('click', '--text', 'Row 70', '--via', 'pointer');
    expect((await form.received('row')).at(-1).on).toBe('Row 70');
  });

  test('says what a budget left out, and gives it under --root', async () => {
    await launch('rows');
    const skeleton = await cli.ok('snapshot', '--skeleton');
    expect(skeleton).toMatchObject({
      complete: false,
      items: [{ role: 'group' }],
      notes: [expect.stringContaining('--root')],
    });
    expect(namesOf((await cli.ok('snapshot', '--root', skeleton.items[0].ref)).items)).toContain('Guest 40');
    expect((await cli.ok('snapshot', '--max-items', 5)).items).toHaveLength(5);
  });
});

test('a frozen app gives pixels and says why, and nothing is known to be absent', async () => {
  const form = await launch();
  process.kill(form.look.pid, 'SIGSTOP');
  const look = await cli.ok('snapshot');
  expect(look).toMatchObject({ mode: 'vision', complete: false, reason: expect.stringContaining('not responding') });
  expect(namesOf(look.items)).toContain('Discard');
  expect((await cli.refused('expect', '--text', 'Nowhere', '--gone', '--timeout', 0)).details.reason).toBe('unknown');
  expect((await cli.refused('is', refIn(form.look, 'Save'), 'visible')).code).toBe('APP_UNRESPONSIVE');
  expect(await cli.refused('click', refIn(form.look, 'Save'))).toMatchObject({
    code: 'APP_UNRESPONSIVE',
    delivery: 'not_delivered',
  });
  process.kill(form.look.pid, 'SIGCONT');
  expect(await form.hits()).toEqual([]);
  expect((await cli.ok('snapshot')).mode).toBe('tree');
});

test('an option that is disabled or has a double is not chosen, and a far column is not gone', async () => {
  const form = await launch('traps');
  expect(await cli.refused('expect', '--text', 'Entry 2-69', '--gone', '--timeout', 0)).toMatchObject({
    details: { reason: 'unmet' },
  });
  expect((await cli.refused('select', '--role', 'combobox', 'Other')).code).toBe('AMBIGUOUS_TARGET');
  expect((await cli.refused('select', '--role', 'combobox', 'Premium')).details.reason).toBe('disabled');
  expect(await form.received('choice')).toEqual([]);
});
