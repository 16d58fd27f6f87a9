import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Rect } from '../../src/core/geometry.ts';
import { contextChange } from '../../src/core/guard/element.ts';
import { tickBetween } from '../../src/core/guard/timers.ts';
import { contextOf } from '../../src/core/layout/context.ts';
import { piecesOf } from '../../src/core/layout/pieces.ts';
import type { Item } from '../../src/core/look/look.ts';
import type { Role } from '../../src/core/vocabulary.ts';
import { box, lookOf, region, SEEDED } from './support.ts';

type Entry = [role: Role, name: string, bounds: Rect];

const itemsOf = (entries: readonly Entry[]): Item[] => entries.map((entry, index) => region(index + 1, ...entry));

function cluesAt(entries: readonly Entry[], index: number, outlines: Rect[] = []): string[] {
  const pieces = piecesOf(itemsOf(entries));
  const { clues } = contextOf(pieces[index] ?? expect.unreachable(), { pieces, outlines, size: box(0, 0, 800, 600) });
  return clues.map(({ text }) => text).sort();
}

const GOLD: Entry = ['text', 'Gold 120', box(700, 14, 80, 18)];

describe("a target's context", () => {
  test('is its own row of a list, whatever the buttons say', () =>
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom('Drop', 'Equip', '30', '버리기', 'Надеть'), { minLength: 2, maxLength: 6 }),
        fc.integer({ min: 36, max: 70 }),
        fc.nat(),
        (captions, pitch, pick) => {
          const rows = captions.flatMap((caption, row): Entry[] => [
            ['text', `Item ${'ABCDEF'[row]}`, box(60, 126 + row * pitch, 70 + 9 * row, 18)],
            ['text', `${row + 3}0 gold`, box(330, 126 + row * pitch, 70, 18)],
            ['control', caption, box(500, 120 + row * pitch, 100, 30)],
          ]);
          const row = pick % captions.length;
          expect(cluesAt([...rows, GOLD], 3 * row + 2)).toEqual([`${row + 3}0 gold`, `Item ${'ABCDEF'[row]}`]);
        },
      ),
      SEEDED,
    ));

  test('is its own card of a grid, above and below it, with no outline to go by', () => {
    const cards = ['Axe', 'Bow', 'Cap', 'Dart'].flatMap((name, card): Entry[] => {
      const [x, y] = [100 + 200 * (card % 2), 120 + 150 * (card >> 1)];
      return [
        ['text', name, box(x + 35, y, 50, 18)],
        ['control', 'Unlock', box(x, y + 28, 120, 36)],
        ['text', `${card + 1}5`, box(x + 48, y + 74, 24, 16)],
      ];
    });
    expect([1, 4, 7, 10].map((index) => cluesAt(cards, index))).toEqual([
      ['15', 'Axe'],
      ['25', 'Bow'],
      ['35', 'Cap'],
      ['45', 'Dart'],
    ]);
  });

  test("is all of its dialog's text, and nothing outside the outline", () => {
    const dialog: Entry[] = [
      ['control', 'Spend', box(480, 330, 110, 40)],
      ['control', 'Later', box(350, 330, 110, 40)],
      ['text', 'Slot 3', box(190, 205, 60, 20)],
      ['text', 'This will cost 30 gems.', box(190, 250, 130, 20)],
      ['text', 'Alice', box(636, 340, 50, 16)],
    ];
    expect(cluesAt(dialog, 0, [box(170, 190, 440, 200)])).toEqual(['Slot 3', 'This will cost 30 gems.']);
  });

  test('leaves out a counter in a far corner, and the other lines of a menu', () => {
    expect(cluesAt([['control', 'Shop', box(20, 8, 100, 32)], GOLD], 0)).toEqual([]);
    const menu = ['Music 3', 'Speed 4', 'Zoom 5'].map(
      (name, line): Entry => ['text', name, box(300, 200 + 30 * line, 90, 16)],
    );
    expect([0, 1, 2].flatMap((line) => cluesAt(menu, line))).toEqual([]);
  });

  test("leaves out the value of a slider's neighbour", () => {
    const line: Entry[] = [
      ['control', '', box(440, 350, 210, 26)],
      ['text', 'Strong', box(235, 352, 138, 22)],
      ['text', 'Medium', box(660, 352, 138, 22)],
    ];
    expect(cluesAt(line, 0)).toEqual(['Medium']);
  });
});

test.each([
  ['Closes in 18s', 'Closes in 15s', 'timer'],
  ['18초 후 닫힘', '15초 후 닫힘', 'timer'],
  ['Ends in 1:01', 'Ends in 0:58', 'timer'],
  ['30 gems, 18s', '30 gems, 15s', 'timer'],
  ['Offer ends: 18', 'Offer ends: 15', 'maybe'],
  ['30 gems, 18s', '80 gems, 15s', undefined],
  ['Boost 60s', 'Boost 30s', undefined],
  ['Departs 12:15', 'Departs 12:45', undefined],
  ['Sword 18s', 'Torch 15s', undefined],
  ['30 gems', '32 gems', undefined],
])('%j and, 3 s later, %j are a %s', (was, is, verdict) => expect(tickBetween(was, is, 3000)).toBe(verdict));

describe("a tree's button", () => {
  function changeOf(entries: (text: string) => Entry[], from: string, to: string, parent?: number) {
    const [seen, fresh] = [from, to].map((text) =>
      lookOf(itemsOf(entries(text)).map((item) => ({ ...item, parent: item.number === parent ? undefined : parent }))),
    );
    const [was, now] = [seen?.items[0], fresh?.items[0]];
    return was && now && seen && fresh ? contextChange(was, seen, now, fresh) : expect.unreachable();
  }
  const dialog = (text: string): Entry[] => [
    ['button', 'Spend', box(300, 300, 100, 30)],
    ['text', text, box(200, 240, 300, 20)],
    ['dialog', '', box(180, 200, 340, 150)],
  ];
  const rows = (text: string): Entry[] => [
    ['button', 'Buy', box(500, 120, 100, 30)],
    ['text', text, box(300, 126, 70, 18)],
    ['button', 'Buy', box(500, 170, 100, 30)],
    ['text', '45 gold', box(300, 176, 70, 18)],
  ];

  test("is stale when its dialog's message or its row's price has changed", () => {
    expect(changeOf(dialog, 'It costs 30 gems.', 'It costs 80 gems.', 3)).toContain('30 gems');
    expect(changeOf(rows, '30 gold', '80 gold')).toContain('30 gold');
  });

  test('is not stale after a countdown, progress or a new status', () => {
    expect(changeOf(dialog, 'Closes in 18s', 'Closes in 17s', 3)).toBeUndefined();
    expect(changeOf(rows, 'Done 30%', 'Done 80%')).toBeUndefined();
    expect(changeOf(rows, 'Waiting', 'Ready')).toBeUndefined();
  });
});

test('a wordless box that cuts through the name of a row is no control of its own, so a change in it counts', () => {
  const foreignWith = (width: number) => {
    const pieces = piecesOf([
      region(1, 'control', 'Buy', box(400, 100, 100, 30)),
      region(2, 'text', 'Ice ring', box(170, 106, 60, 18)),
      region(3, 'control', '', box(130, 100, width, 30)),
    ]);
    const screen = { pieces, size: { width: 640, height: 480 }, outlines: [] };
    return contextOf(pieces[0] ?? expect.unreachable(), screen).foreign.length;
  };
  expect([30, 75].map(foreignWith)).toEqual([1, 0]);
});
