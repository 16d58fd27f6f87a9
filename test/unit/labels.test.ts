import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Item } from '../../src/core/look/look.ts';
import { explainMiss } from '../../src/core/select/miss.ts';
import { matches, type Selector } from '../../src/core/select/selector.ts';
import type { Role } from '../../src/core/vocabulary.ts';
import { box, layout, region, SEEDED } from './support.ts';

/** Each match as its line and column. */
const placesOf = (items: Item[], selector: Selector) =>
  matches(items, selector).map(({ bounds }) => `${(bounds?.y ?? 0) / 30}:${(bounds?.x ?? 0) / 10}`);

const ROWS = `
Key Speed      550
Mouse Speed    120
Volume`;
const PAIRS = `
Min  10      Max  120
Mode  Easy       Level  Hard`;
const TABLE = `
Name    City     Age   Action
Alice   Paris    30
Bruno   Lima     41    [Delete]
Chiara  Rome     30    [Delete]`;
const CARDS = `
Sword       Shield      Bow
120 gold    80 gold     95 gold
[Buy]       [Sold]      [Buy]`;
const GRID = `
Sword       Shield
120 gold    80 gold
[Buy]       [Buy]

Bow         Helm
95 gold     60 gold
[Buy]       Sold out`;
const STACKED = `
Min
10
Max
120`;
const DIALOG = `
        Erase the game?

[Yes]                     [No]`;
const BOXES = `
[] Music      [] Sound`;
const FORM = `
Name      [          ]
Amount
Memo      [          ]`;
const TILES = `
120        550
Speed      Power`;

test.each([
  [ROWS, { text: '550', near: 'Key Speed' }, ['1:15']],
  [ROWS, { text: '120', near: 'Key Speed' }, []],
  [ROWS, { text: '550', near: 'Mouse Speed' }, []],
  [ROWS, { text: '120', near: 'Volume' }, []],
  [ROWS, { text: '550', near: 'Speed' }, []],
  [GRID, { text: 'Buy', near: 'Helm' }, []],
  [GRID, { text: 'Buy', near: 'Bow' }, ['7:0']],
  [PAIRS, { text: '120', near: 'Max' }, ['1:18']],
  [PAIRS, { text: '120', near: 'Min' }, []],
  [PAIRS, { text: '10', near: 'Max' }, []],
  [PAIRS, { text: 'Hard', near: 'Mode' }, []],
  [PAIRS, { text: 'Easy', near: 'Level' }, []],
  [PAIRS, { text: 'Hard', near: 'Level' }, ['2:24']],
  [TABLE, { text: 'Delete', near: 'Bruno' }, ['3:23']],
  [TABLE, { text: 'Delete', near: 'Alice' }, []],
  [TABLE, { text: '30', near: 'Chiara' }, ['4:17']],
  [TABLE, { text: '30', near: 'Bruno' }, []],
  [TABLE, { text: 'Bruno', near: 'Lima' }, ['3:0']],
  [TABLE, { text: 'Rome', near: 'Bruno' }, []],
  [CARDS, { text: 'Buy', near: 'Bow' }, ['3:24']],
  [CARDS, { text: 'Buy', near: 'Shield' }, []],
  [CARDS, { text: '80 gold', near: 'Shield' }, ['2:12']],
  [CARDS, { text: '80 gold', near: 'Sword' }, []],
  [STACKED, { text: '10', near: 'Min' }, ['2:0']],
  [STACKED, { text: '120', near: 'Min' }, []],
  [STACKED, { text: '10', near: 'Max' }, []],
  [DIALOG, { text: 'No', near: 'Erase the game?' }, ['3:26']],
  [BOXES, { near: 'Music' }, ['1:0']],
  [BOXES, { near: 'Sound' }, ['1:14']],
  [FORM, { near: 'Memo' }, ['3:10']],
  [FORM, { near: 'Amount' }, []],
  [TILES, { text: '550', near: 'Power' }, ['1:11']],
  [TILES, { text: '120', near: 'Power' }, []],
  ['Score: 120', { text: '120', near: 'Score' }, ['0:0']],
])('in %s\n%j is at %j', (picture, selector, expected) =>
  expect(placesOf(layout(picture), selector)).toEqual(expected),
);

test('a miss says whose the value is', () =>
  expect(explainMiss(layout(ROWS), { text: '120', near: 'Key Speed' }).why).toContain('"Mouse Speed"'));

test('in any grid of labels and values, a value is near its own label and no other', () =>
  fc.assert(
    fc.property(
      fc.record({
        rows: fc.integer({ min: 1, max: 5 }),
        columns: fc.integer({ min: 1, max: 3 }),
        pitch: fc.integer({ min: 22, max: 70 }),
        indent: fc.integer({ min: 130, max: 400 }),
        gutter: fc.integer({ min: 20, max: 200 }),
        widths: fc.array(fc.integer({ min: 30, max: 120 }), { minLength: 15, maxLength: 15 }),
        isStacked: fc.boolean(),
        role: fc.constantFrom<Role>('text', 'control'),
      }),
      ({ rows, columns, pitch, indent, gutter, widths, isStacked, role }) => {
        const cells = widths.slice(0, rows * columns).map((width, index) => {
          const x = (index % columns) * (indent + 40 + gutter);
          const y = Math.floor(index / columns) * (isStacked ? 24 + pitch : pitch);
          const value = isStacked ? box(x, y + 22, 40, 16) : box(x + indent, y, 40, 16);
          return [
            region(2 * index + 1, role, `Label ${'ABCDEFGHIJKLMNO'[index]}`, box(x, y, width, 16)),
            region(2 * index + 2, role, String(100 + index), value),
          ] as const;
        });
        const items = cells.flat();
        for (const [label, own] of cells) {
          const near = cells.flatMap(([, value]) => matches(items, { text: value.name, near: label.name }));
          expect(near).toEqual([own]);
        }
      },
    ),
    { ...SEEDED, numRuns: 100 },
  ));

test("a tree's rows and headings go before places", () => {
  const item = (number: number, role: Role, name: string, parent?: number): Item => ({
    ...region(number, role, name, box(0, 0, 1, 1)),
    ...{ handle: String(number), parent, bounds: undefined, visible: undefined },
  });
  const items = [
    ...[item(1, 'heading', 'Admins'), item(2, 'listitem', ''), item(3, 'text', 'Alice', 2)],
    ...[
      item(4, 'heading', 'Guests'),
      item(5, 'listitem', ''),
      item(6, 'text', 'Bruno', 5),
      item(7, 'button', 'Delete', 5),
    ],
  ];
  const near = (anchor: string) => matches(items, { text: 'Delete', near: anchor }).length;
  expect(['Alice', 'Admins', 'Bruno', 'Guests'].map(near)).toEqual([0, 0, 1, 1]);
});
