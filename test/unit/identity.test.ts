import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fateOf } from '../../src/core/identity/fate.ts';
import { MAX_ABSENT_ITEMS, MAX_WINDOWS, Tracker } from '../../src/core/identity/tracker.ts';
import type { Item } from '../../src/core/look/look.ts';
import type { Picture } from '../../src/core/vision.ts';
import type { Role } from '../../src/core/vocabulary.ts';
import { box, region, SEEDED, windowOf } from './support.ts';

const inOrder = (items: readonly Item[]): Item[] => items.map((item, index) => ({ ...item, number: index + 1 }));

/** Numbers one list after another, as looks that the caller is given. */
function looker(window = windowOf(), tracker = new Tracker()) {
  return (items: readonly Item[], more: { picture?: Picture; hasPositionalHandles?: boolean } = {}): number[] => {
    const numbered = tracker.number(window, { items: inOrder(items), ...more });
    tracker.keep({ window, items: numbered });
    return numbered.map(({ number }) => number);
  };
}

const menu = (captions: readonly string[], top = 0, role: Role = 'control'): Item[] =>
  captions.map((caption, row) => region(0, role, caption, box(100, top + 50 * row, 160, 40)));

const shop = (goods: readonly string[]): Item[] =>
  goods.flatMap((name, row) => [
    region(0, 'text', name, box(20, 50 * row + 10, 90, 20)),
    region(0, 'control', 'Buy', box(200, 50 * row, 80, 40)),
  ]);

test('a radio button keeps its number when the dot moves to another', () => {
  const look = looker();
  const pictureWithDotIn = (row: number): Picture => ({
    width: 200,
    height: 90,
    data: Uint8Array.from({ length: 72_000 }, (_, at) => {
      const [x, y] = [(at >> 2) % 200, Math.floor(at / 800)];
      const fromMiddle = Math.hypot(x - 10, (y % 30) - 10);
      return Math.abs(fromMiddle - 8) < 1 || (fromMiddle < 6 && Math.floor(y / 30) === row) ? 0 : 255;
    }),
  });
  const items = ['Slow', 'Normal', 'Fast'].flatMap((name, row) => [
    region(0, 'control', '', box(0, 30 * row, 20, 20)),
    region(0, 'text', name, box(26, 30 * row, 60, 20)),
  ]);
  const first = look(items, { picture: pictureWithDotIn(0) });
  const second = look(items, { picture: pictureWithDotIn(1) });
  expect([second[0] === first[2], second[2] === first[0]]).toEqual([false, false]);
});

const asElement = (item: Item, handle: string): Item => ({ ...item, handle, role: 'button' });

const WORDS = [
  'Adventure',
  'The Fen',
  'Options',
  'Quit',
  'Slot A',
  'Slot B',
  '이어하기',
  '설정',
  'はじめから',
  'Karte',
];
const screens = fc.array(fc.shuffledSubarray(WORDS, { minLength: 1, maxLength: 6 }), { minLength: 2, maxLength: 5 });
const walks = fc.array(fc.record({ screen: fc.nat(), jitter: fc.integer({ min: -3, max: 3 }) }), { maxLength: 14 });

describe.each([
  ['regions', (items: Item[]) => items, {}],
  ['rebuilt elements', (items: Item[], step: number) => items.map((item, at) => asElement(item, `${step}.${at}`)), {}],
  [
    'elements with weak handles',
    (items: Item[]) => items.map((item, at) => asElement(item, `${at}`)),
    { hasPositionalHandles: true },
  ],
])('on any walk through screens of %s', (kind, build, more) => {
  test('a number never means two captions', () => {
    fc.assert(
      fc.property(screens, walks, (all, walk) => {
        const look = looker();
        const meanings = new Map<number, string>();
        for (const [step, { screen, jitter }] of walk.entries()) {
          const captions = all[screen % all.length] ?? [];
          const numbers = look(build(menu(captions, jitter), step), more);
          expect(new Set(numbers).size).toBe(numbers.length);
          for (const [index, number] of numbers.entries()) {
            expect(meanings.get(number) ?? captions[index]).toBe(captions[index]);
            meanings.set(number, captions[index] ?? '');
          }
        }
      }),
      SEEDED,
    );
  });

  test('a screen that comes back has the numbers that it had', () => {
    fc.assert(
      fc.property(screens, walks, (all, walk) => {
        const look = looker();
        const first = new Map<string[], number[]>();
        for (const [step, { screen, jitter }] of walk.entries()) {
          const captions = all[screen % all.length] ?? [];
          const numbers = look(build(menu(captions, kind === 'regions' ? jitter : 0), step), more);
          expect(numbers).toEqual(first.get(captions) ?? numbers);
          first.set(captions, numbers);
        }
      }),
      SEEDED,
    );
  });
});

test('in a list that scrolls, each "Buy" keeps the number of its row', () => {
  const offsets = fc.array(fc.integer({ min: 0, max: WORDS.length - 4 }), { maxLength: 10 });
  fc.assert(
    fc.property(offsets, (walk) => {
      const look = looker();
      const [rows, buttons] = [new Map<number, string>(), new Map<string, number>()];
      for (const offset of walk) {
        const goods = WORDS.slice(offset, offset + 4);
        const numbers = look(shop(goods));
        for (const [row, name] of goods.entries()) {
          const number = numbers[2 * row + 1] ?? 0;
          expect([rows.get(number) ?? name, buttons.get(name) ?? number]).toEqual([name, number]);
          rows.set(number, name);
          buttons.set(name, number);
        }
      }
    }),
    SEEDED,
  );
});

test('a recycled button takes the number of its new row', () => {
  const rows = (names: string[]) =>
    shop(names).map((item, at) => ({ ...item, handle: `${at}`, role: at % 2 ? 'button' : 'text' }) as Item);
  const look = looker();
  expect(look(rows(['Ada', 'Bob']))).toEqual([1, 2, 3, 4]);
  expect(look(rows(['Bob', 'Cy']))).toEqual([1, 4, 3, 5]);
});

test('a value may change, and a plate may come, under one number', () => {
  const look = looker();
  const hud = (time: string, sound: string, gold: string) => menu([time, sound, gold], 0, 'text');
  const numbers = look(hud('Time 0:41', 'Sound: On', '120'));
  const [, ...rest] = hud('', 'Sound: Off', '95');
  expect(look([region(0, 'control', 'Time 0:42', box(60, -20, 240, 70)), ...rest])).toEqual(numbers);
});

test.each([
  ['regions', (item: Item) => item],
  ['doubtful readings', (item: Item): Item => ({ ...item, states: ['doubtful'] })],
  ['elements with weak handles', (item: Item, at: number) => asElement(item, `${at}`)],
])('the next page of numbered buttons has new numbers, as %s', (_, build) => {
  const numbers = looker();
  const picture = { width: 1, height: 1, data: new Uint8Array(4) };
  const look = (items: Item[]) => numbers(items.map(build), { picture, hasPositionalHandles: true });
  const page = (from: number) => menu(['Back', ...[0, 1, 2].map((index) => `Level ${from + index}`)]);
  expect([look(page(1)), look(page(4)), look(page(1))]).toEqual([
    [1, 2, 3, 4],
    [1, 5, 6, 7],
    [1, 2, 3, 4],
  ]);
});

describe('an icon', () => {
  const icon = region(0, 'control', '', box(0, 0, 32, 32));
  const pictureOf = (isInk: (x: number, y: number) => boolean): Picture => ({
    width: 32,
    height: 32,
    data: Uint8Array.from({ length: 4 * 32 * 32 }, (_, at) => (isInk((at >> 2) % 32, at >> 7) ? 20 : 230)),
  });
  const [bar, pole] = [pictureOf((_, y) => y > 12 && y < 20), pictureOf((x) => x > 12 && x < 20)];

  test('is another one on another screen, and itself again when its screen is back', () => {
    const look = looker();
    const home = () => look([icon, ...menu(['Play', 'Quit'])], { picture: bar });
    expect([home(), look([icon, ...menu(['Sound', 'Video'])], { picture: pole }), home()]).toEqual([
      [1, 2, 3],
      [4, 5, 6],
      [1, 2, 3],
    ]);
  });

  test('keeps its number when it alone is redrawn', () => {
    const [look, items] = [looker(), [icon, ...menu(['Play', 'Quit'])]];
    expect(look(items, { picture: bar })).toEqual(look(items, { picture: pole }));
  });
});

describe('memory', () => {
  const crowd = (name: string, count: number) =>
    menu(Array.from({ length: count }, (_, index) => `${name} ${index}`)).map((item) => asElement(item, item.name));

  test('numbers that the caller never saw are given out again', () => {
    const [window, tracker] = [windowOf(), new Tracker()];
    for (let step = 0; step < 200; step += 1) {
      expect(tracker.number(window, { items: inOrder(crowd(`Cloud ${step}`, 1)) })[0]?.number).toBeLessThan(12);
    }
  });

  test('is bounded, and never reuses a number of the last look', () => {
    const look = looker();
    const size = MAX_ABSENT_ITEMS + 100;
    let last = new Set<number>();
    for (const name of ['a', 'b', 'c', 'd', 'e']) {
      const numbers = look(crowd(name, size));
      expect(numbers.filter((number) => last.has(number))).toEqual([]);
      expect(Math.max(...numbers)).toBeLessThanOrEqual(3 * size + MAX_ABSENT_ITEMS);
      last = new Set(numbers);
    }
  });

  test('is kept for each window, and for the last windows only', () => {
    const tracker = new Tracker();
    const look = (id: number, caption: string) => looker(windowOf({ id: `${id}` }), tracker)(menu([caption]));
    expect([look(0, 'Play'), look(1, 'Quit'), look(0, 'Quit')]).toEqual([[1], [1], [2]]);
    for (let id = 1; id <= MAX_WINDOWS; id += 1) look(id, 'Quit');
    expect(look(0, 'Quit')).toEqual([1]);
  });
});

describe('the fate of a region', () => {
  const seen = { items: inOrder(menu(['Play', 'Gold 10', 'Quit'])) };
  test.each([
    ['same', 0, menu(['Play', 'Gold 10', 'Quit'], 2), undefined],
    ['moved', 0, menu(['Play', 'Gold 10', 'Quit'], 50), undefined],
    ['changed', 1, menu(['Play', 'Gold 12', 'Quit']), 'renamed'],
    ['changed', 0, menu(['Erase', 'Gold 10', 'Quit']), 'replaced'],
    ['gone', 2, menu(['Play', 'Gold 10']), undefined],
  ])('%s', (kind, index, items, change) => {
    const fate = fateOf(seen.items[index] as Item, seen, { items: inOrder(items) });
    expect(fate).toMatchObject({ kind, ...(change && { change }) });
  });

  test('unknown, and not gone, where the window could not be read', () => {
    expect(fateOf(seen.items[0] as Item, seen, { items: [], unknown: 'blank' }).kind).toBe('unknown');
  });
});

test('a doubtful caption gives its number to a misreading, and not to another caption on a like plate', () => {
  const picture = { width: 400, height: 200, data: Uint8Array.from({ length: 320_000 }, (_, at) => (at >> 7) % 200) };
  const keeps = (was: string, is: string): boolean => {
    const look = looker();
    const [first] = look([{ ...region(0, 'control', was, box(100, 50, 160, 40)), states: ['doubtful'] }], { picture });
    return look([region(0, 'control', is, box(100, 50, 160, 40))], { picture })[0] === first;
  };
  expect(keeps('Level Rack', 'Level Pack')).toBe(true);
  expect([keeps('Volume VIII', 'Back'), keeps('Volume IV', 'Volume l')]).toEqual([false, false]);
});

test('the same value after another name is another control', () => {
  const look = looker();
  const setting = (name: string) => [
    region(0, 'text', name, box(0, 10, 90, 20)),
    region(0, 'control', '10', box(100, 0, 160, 40)),
  ];
  const [sound, music, again] = ['Sound:', 'Music:', 'Sound:'].map((name) => look(setting(name))[1]);
  expect([music === sound, again === sound]).toEqual([false, true]);
});
