// Parents, labels, ids, counts and texts: a selector must never take a match from another row, or pass on a part of a look.
import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { parseCommandLine } from '../../src/commands/command-line.ts';
import type { Element } from '../../src/core/adapter.ts';
import { judgeAbsence } from '../../src/core/check/absence.ts';
import { judgeCount } from '../../src/core/check/count.ts';
import { judgeText } from '../../src/core/check/has-text.ts';
import { numberHolders } from '../../src/core/check/shown-number.ts';
import { type Rect, shareInside } from '../../src/core/geometry.ts';
import { flatten, hiddenItemsOf } from '../../src/core/look/flatten.ts';
import type { Item, Look } from '../../src/core/look/look.ts';
import type { Vision } from '../../src/core/operation.ts';
import { doubtAbout } from '../../src/core/select/doubts.ts';
import { compile, patternOf } from '../../src/core/select/pattern.ts';
import { type MatchOptions, matches, type Selector } from '../../src/core/select/selector.ts';
import { selectorOf } from '../../src/library/query.ts';
import { Secrets } from '../../src/session/secrets.ts';
import { checkCall } from '../../src/syntax/check-call.ts';
import { box, element, layout, lookOf, region } from './support.ts';

const FRAME = box(0, 0, 800, 600);
const rooted = (...children: Element[]) => [element('window', '', FRAME, ...children)];
const treeOf = (...children: Element[]) => flatten(rooted(...children), FRAME, new Set());

/** Each match as its line and its name. */
const found = (items: readonly Item[], selector: Selector, options?: MatchOptions) =>
  matches(items, selector, options).map(({ bounds, name }) => `${(bounds?.y ?? 0) / 30} ${name}`);

const row = (line: number, ...names: string[]): Element =>
  element(
    'row',
    '',
    box(0, 30 * line, 600, 20),
    ...names.map((name, column) =>
      element(name === 'Delete' ? 'button' : 'cell', name, box(150 * column, 30 * line, 100, 20)),
    ),
  );
const TABLE = element(
  'table',
  '',
  FRAME,
  row(0, 'Alice', 'Paid', '12'),
  row(1, 'Bruno', 'Due', 'Delete'),
  row(2, 'Chiara', 'Due', '7', 'Delete'),
);

describe('a parent in a tree', () => {
  const items = treeOf(TABLE);

  test.each<[Selector, string[]]>([
    [{ text: 'Delete', within: 'Bruno' }, ['1 Delete']],
    [{ text: 'Delete', within: 'Alice' }, []],
    [{ text: 'Due', within: { role: 'row', regex: '^chi' } }, ['2 Due']],
    [{ role: 'cell', nth: -1, within: { role: 'row', nth: 1, within: { role: 'table' } } }, ['0 12']],
    [{ text: 'Paid', within: { role: 'cell', text: 'Alice' } }, []],
    [{ text: 'Bruno', within: 'Due' }, []],
  ])('%j', (selector, wanted) => expect(found(items, selector)).toEqual(wanted));

  test('several parents are a doubt, however deep they are', () => {
    expect(doubtAbout(lookOf(items), { text: 'x', within: { role: 'button', within: 'Due' } })?.parents).toHaveLength(
      2,
    );
  });

  test('a number comes from its own row', () => {
    const holders = (within: string) => numberHolders(items, [], { near: 'Due', within }, {}).map(({ name }) => name);
    expect([holders('Chiara'), holders('Bruno')]).toEqual([['7'], []]);
  });

  test('a covered child is not gone', () => {
    const covered = { ...element('button', 'Delete', box(300, 0, 100, 20)), cover: 'a toast', isCoverTemporary: true };
    const roots = rooted({ ...row(0, 'Alice'), children: [...row(0, 'Alice').children, covered] });
    const look = lookOf(flatten(roots, FRAME, new Set()), { hiddenItems: hiddenItemsOf(roots, FRAME) });
    expect(judgeAbsence({} as Vision, { text: 'Delete', within: 'Alice' }, look, undefined).kind).toBe('present');
  });
});

describe('a parent in pixels', () => {
  const drawn = (...rects: Rect[]): MatchOptions => ({
    outlines: (place) => rects.filter((rect) => shareInside(place, rect) === 1),
  });
  const LIST = layout('Alice   Paid\nBruno   Due    [Delete]\nChiara  Due    [Delete]');
  const CARDS = layout('Sword       Shield\n120 gold    80 gold\n[Buy]       [Sold]');
  const cards = drawn(box(0, 0, 100, 85), box(115, 0, 100, 85));

  test.each([{}, drawn(box(0, 0, 300, 90))])('a row of a list is its line', (options) => {
    expect(found(LIST, { text: 'Delete', within: 'Chiara' }, options)).toEqual(['2 Delete']);
    for (const text of ['Delete', 'Due', 'Bruno']) {
      expect(found(LIST, { text, within: 'Alice' }, options)).toEqual([]);
      expect(found(LIST, { text, within: 'Alice' }, { ...options, strictness: 'loose' })).toEqual([]);
    }
  });

  test('a card is its outline', () => {
    expect(found(CARDS, { regex: 'gold|Buy|Sold|Shield', within: 'Sword' }, cards)).toEqual(['1 120 gold', '2 Buy']);
    expect(found(CARDS, { text: 'Buy', within: 'Shield' }, { ...cards, strictness: 'loose' })).toEqual([]);
  });

  test("with no outline, a card's button is neither taken nor gone", () => {
    expect(found(CARDS, { text: 'Buy', within: 'Sword' })).toEqual([]);
    expect(found(CARDS, { text: 'Buy', within: 'Sword' }, { strictness: 'loose' })).toEqual(['2 Buy']);
  });

  test.each([[CARDS], [layout('Sword  (2)  Shield  (5)\n[Buy]       [Buy]')]])(
    'with no outline, the title of the next card is not a part of this one',
    (items) => {
      expect(found(items, { regex: 'Shield|5', within: 'Sword' })).toEqual([]);
      expect(found(items, { regex: 'Sword|2\\)', within: 'Shield' })).toEqual([]);
    },
  );

  test('the last row of a list keeps its line above the buttons of its dialog', () => {
    const items = layout('Alice   Paid\nBruno   Due\n[OK]    [Cancel]');
    expect(found(items, { text: 'Due', within: 'Bruno' })).toEqual(['1 Due']);
  });

  test('what may be a subtitle or the next row is neither taken nor gone', () => {
    const [items, panel] = [layout('Alice\nBruno\n[Delete]'), drawn(box(0, 0, 200, 90))];
    const selector = { text: 'Delete', within: 'Alice' };
    expect(found(items, selector, panel)).toEqual([]);
    expect(found(items, selector, { ...panel, strictness: 'loose' })).toEqual(['2 Delete']);
  });
});

test('a label names its field, and a value or a plain text is no label', () => {
  const field = (name: string, line: number, value = '') => ({
    ...element('textbox', name, box(100, 30 * line, 200, 20)),
    value,
  });
  const label = (name: string, line: number) => element('text', name, box(0, 30 * line, 80, 20));
  const items = treeOf(label('Name:', 0), field('Name', 0), label('City', 1), field('', 1, 'Name'), label('Note', 2));
  expect(['Name', 'City', 'Note'].map((label) => found(items, { label }))).toEqual([['0 Name'], ['1 '], []]);
  expect(found(layout('Name:  [        ]\nCity:  [        ]'), { label: { regex: '^cit' } })).toEqual(['1 ']);
});

test('a plain box is listed only for a selector with its id, and pixels cannot show that an id is gone', () => {
  const roots = rooted({ ...element('generic', '', FRAME, row(0, 'Alice')), id: 'cart' }, row(1, 'Alice'));
  expect(flatten(roots, FRAME, new Set())).toHaveLength(4);
  const items = flatten(roots, FRAME, new Set(), ['cart']);
  expect(['cart', 'Cart', 'car'].map((id) => found(items, { text: 'Alice', within: { id } }))).toEqual([
    ['0 Alice'],
    [],
    [],
  ]);
  const pixels = lookOf(layout('Alice'), { mode: 'vision', silent: [FRAME] });
  expect(judgeAbsence({} as Vision, { id: 'cart' }, pixels, undefined).kind).toBe('unknown');
});

test('a digit is not gone while a wordless region has its shape', () => {
  const verdict = (width: number) => {
    const look = lookOf([region(1, 'control', '', box(0, 0, width, 12))], { mode: 'vision', silent: [FRAME] });
    return judgeAbsence({} as Vision, { text: '6' }, look, undefined).kind;
  };
  expect([8, 60].map(verdict)).toEqual(['unknown', 'absent']);
});

test("a secret in an item's id is withheld", () => {
  const secrets = new Secrets();
  secrets.add('abc234');
  expect(secrets.withhold({ id: 'abc234', items: [{ role: 'text', id: 'key-abc234' }] })).toEqual({
    id: 'abc234',
    items: [{ role: 'text', id: 'key-[withheld]' }],
  });
});

test('a count and the last match need a complete look', () => {
  const verdict = (look: Look, selector: Selector, count: number) =>
    judgeCount(look, selector, matches(look.items, selector), count).verdict;
  const [rows, whole, long] = [
    { role: 'row' } as const,
    lookOf(treeOf(TABLE)),
    lookOf(treeOf({ ...TABLE, unread: 9 })),
  ];
  expect([2, 3, 4].map((count) => verdict(whole, rows, count))).toEqual(['unmet', 'met', 'unmet']);
  expect([2, 3, 4].map((count) => verdict(long, rows, count))).toEqual(['unmet', 'unknown', 'unknown']);
  expect(verdict({ ...whole, unknown: 'the tree was cut' }, rows, 3)).toBe('unknown');
  expect(verdict(long, { role: 'cell', within: 'Bruno' }, 2)).toBe('met');
  expect(doubtAbout(long, { text: 'Due', within: { ...rows, nth: -1 } })?.why).toContain('9 rows');
  expect(doubtAbout(whole, { ...rows, nth: -1 })).toBeUndefined();

  const misread = layout('[Delete]\n\n[Delate]').map(
    (item, at): Item => (at ? { ...item, states: ['doubtful'] } : item),
  );
  expect(verdict(lookOf(misread, { silent: [FRAME] }), { text: 'Delete' }, 1)).toBe('unknown');
});

test("an item's text takes in its descendants, by whole words and with their case", () => {
  const look = lookOf(treeOf({ ...TABLE, unread: 9 }));
  const [table, first] = look.items as [Item, Item];
  const conditions = [
    { hasText: 'Alice  Paid 12' },
    { hasWords: 'Paid' },
    { hasRegex: '12$' },
    { hasText: 'Alice' },
    { hasWords: 'paid' },
    { hasWords: '2' },
    { hasWords: 'Due' },
  ];
  expect(conditions.map((each) => judgeText(look, first, each).verdict).join()).toBe(
    'met,met,met,unmet,unmet,unmet,unmet',
  );
  expect(judgeText(look, table, { hasRegex: 'Delete$' }).verdict).toBe('unknown');
});

test.each([/save/, /SAVE/i, /^b$/m, /^b$/, /a.b/s, /\p{Lu}/u, /b/y, /a/gy, /a\/b/])(
  '%s keeps its meaning',
  (pattern) => {
    const texts = ['save', 'Save', 'a\nb', 'b', 'a/b'];
    const own = compile(patternOf(pattern));
    expect(texts.map((text) => own.test(text))).toEqual(texts.map((text) => new RegExp(pattern).test(text)));
  },
);

test('a selector that cannot be meant is refused', () => {
  const click = (args: Record<string, unknown>) => () => checkCall(COMMANDS, { command: 'click', args });
  expect(click({ text: 'a', nth: 0 })).toThrow('counts from 1');
  expect(click({ text: 'a', within: { image: 'a.png' } })).toThrow('no region or image');
  expect(click({ text: 'a', within: {} })).toThrow('--within');
  expect(() => selectorOf({ text: /a/, regex: 'b' })).toThrow('one pattern');
  expect(parseCommandLine(COMMANDS, ['click', '--nth', '-1', '--within', '{"id":"cart"}'])).toMatchObject({
    call: { args: { nth: -1, within: { id: 'cart' } } },
  });
});
