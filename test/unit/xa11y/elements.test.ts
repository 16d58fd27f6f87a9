// Elements shaped as xa11y gives them on Windows and macOS, which the contract suite on Linux never sees.
import type { Element as Live } from '@crowecawcaw/xa11y';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callFor } from '../../../adapters/xa11y/actions.ts';
import { carryHandles, type Named } from '../../../adapters/xa11y/lineage.ts';
import { type Facts, idOf, type Node } from '../../../adapters/xa11y/node.ts';
import { looksSecret, roleOf, statesOf, textsOf } from '../../../adapters/xa11y/vocabulary.ts';
import { type Source, Walk } from '../../../adapters/xa11y/walk.ts';
import { matchWindow } from '../../../adapters/xa11y/window-match.ts';

const PLAIN: Facts = {
  ...{ role: 'group', name: null, value: null, description: null, numericValue: null, stableId: null, actions: [] },
  ...{ bounds: { x: 0, y: 0, width: 100, height: 100 }, raw: {}, enabled: true, visible: true, focused: false },
  ...{ checked: null, selected: false, expanded: null, editable: false, modal: false },
};
const node = (facts: Partial<Facts>, ...children: Node[]): Node => ({
  ...PLAIN,
  ...facts,
  index: 0,
  children,
  unread: 0,
});

type Fake = Source<Fake>;
const live = (facts: Partial<Facts>, ...children: Fake[]): Fake => ({
  ...PLAIN,
  ...facts,
  children: async () => children,
});

/** Each call is a further read. */
function reader(): (nodes: Node[]) => Named[] {
  let [last, count]: [Named[], number] = [[], 0];
  return (nodes) => (last = carryHandles(last, nodes, () => String(++count)));
}

test('a button keeps the handle of its own row through any removal, insertion and reordering', () => {
  const label = (guest: number): Node => node({ role: 'static_text', name: `Guest ${guest}` });
  const button = (): Node => node({ role: 'button', name: 'Delete', stableId: 'delete' });
  const guests = fc.uniqueArray(fc.nat(12), { maxLength: 8 });
  const follows = fc.property(guests, guests, (before, after) => {
    const read = reader();
    const handlesOf = (list: number[]): (string | undefined)[] =>
      read(list.map((guest) => node({ role: 'list_item' }, label(guest), button()))).map(
        (row) => row.children[1]?.handle,
      );
    const [old, now] = [handlesOf(before), handlesOf(after)];
    expect(new Set(now).size).toBe(after.length);
    for (const [at, guest] of after.entries())
      if (before.includes(guest)) expect(now[at]).toBe(old[before.indexOf(guest)]);
  });
  fc.assert(follows, { seed: 7, numRuns: 300 });
});

test('a renamed element keeps its handle, and doubles with nothing to tell them apart lose theirs when one goes', () => {
  const read = reader();
  const handlesOf = (status: string, doubles: number): string[] =>
    read([
      node({ role: 'static_text', name: status }),
      node({ role: 'separator' }),
      ...Array.from({ length: doubles }, () => node({ role: 'button' })),
    ]).map(({ handle }) => handle);
  const first = handlesOf('Ready', 3);
  expect(handlesOf('Saved', 3)).toEqual(first);
  expect(handlesOf('Saved', 2).filter((handle) => first.includes(handle))).toEqual(first.slice(0, 2));
});

test('a walk leaves out the title bar, an owned dialog and what is hidden, and counts the rows out of view', async () => {
  const row = (at: number): Fake =>
    live({ role: 'list_item', visible: at < 5, bounds: { x: 0, y: 20 * at, width: 100, height: 20 } });
  const window = live(
    { role: 'window' },
    live({ name: 'title bar', raw: { control_type_id: 50_037 } }),
    live({ name: 'dialog', role: 'window', stableId: 'hwnd:0x2a' }),
    live({ name: 'hidden', visible: false }),
    live({ name: 'short', raw: { control_type_id: 50_008 } }, ...[0, 9].map(row)),
    live({ name: 'long', raw: { ax_role: 'AXScrollArea' } }, ...Array.from({ length: 500 }, (_, at) => row(at))),
  );
  const walk = new Walk<Fake>([42]);
  const [root] = await walk.read([window], 60_000);
  expect(root?.children.map(({ name, children, unread }) => [name, children.length, unread])).toEqual([
    ['short', 2, 0],
    ['long', 5, 495],
  ]);
  expect(walk.cut).toBeUndefined();
});

test('a branch that fails, or a tree without end, makes the read incomplete', async () => {
  const endless: Fake = { ...PLAIN, children: async () => [endless, endless] };
  const failing: Fake = { ...PLAIN, children: () => Promise.reject(new Error('the provider is busy')) };
  for (const [root, why] of [
    [endless, 'was cut'],
    [failing, 'is busy'],
  ] as const) {
    const walk = new Walk<Fake>([]);
    await walk.read([root], 60_000);
    expect(walk.cut).toContain(why);
  }
});

test.each([
  { raw: { ax_role: 'AXTextField', ax_subrole: 'AXSecureTextField' }, value: 'hunter2' },
  { raw: { class_name: 'PasswordBox' }, value: 'hunter2' },
  { raw: { control_type_id: 50_004 }, value: '•••••••' },
])('a password field gives no value: $raw', (facts) => {
  const field = node({ role: 'text_field', editable: true, ...facts });
  expect(statesOf(field, 'textbox', looksSecret(field))).toEqual(['password']);
  expect(textsOf(field, 'textbox', looksSecret(field)).value).toBeUndefined();
});

test("Notepad's document is a field that can be written, with plain line ends", () => {
  const text = node({
    role: 'web_area',
    value: 'a\rb\r\nc',
    raw: { control_type_id: 50_030, class_name: 'RichEditD2DPT' },
  });
  expect([roleOf(text), textsOf(text, 'textbox', false).value]).toEqual(['textbox', 'a\nb\nc']);
  expect(statesOf(text, 'textbox', false)).not.toContain('readonly');
});

test('a window is known by its handle, else by its place before its title, and is never guessed', () => {
  const place = { x: -900, y: 40, width: 600, height: 400 };
  const [namesake, there] = [
    node({ name: 'Notes', stableId: 'hwnd:0x10' }),
    node({ name: 'Notes, edited', bounds: place }),
  ];
  const site = { pid: 1, title: 'Notes', place };
  expect(matchWindow([there, namesake], { ...site, handle: 16 })).toBe(namesake);
  expect(matchWindow([namesake], { ...site, handle: 17 })).toBeUndefined();
  expect(matchWindow([namesake, there], site)).toBe(there);
  expect(matchWindow([namesake], { ...site, title: 'Game' })).toBeUndefined();
});

test("an id is the developer's own, and never a window handle", () => {
  const raws = [{ automation_id: 'send' }, { ax_identifier: 'save' }, { automation_id: '' }, {}];
  expect(raws.map((raw) => idOf(node({ raw, stableId: 'hwnd:0x10' })))).toEqual(['send', 'save', undefined, undefined]);
});

test.each([true, false])('text is added with real keys on Windows alone, where the field is focused: %s', (focused) => {
  const insertIn = (raw: Facts['raw']): unknown =>
    callFor(live({ role: 'text_field', focused, raw }) as Live, { kind: 'insert', text: 'b' }, false);
  expect(insertIn({ control_type_id: 50_004 })).toBeUndefined();
  expect(insertIn({ ax_role: 'AXTextField' })).toBeTypeOf('function');
});
