// The parts of recording and replaying that need no app.
import { tmpdir } from 'node:os';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { withNamesOfApps } from '../../adapters/linux/x11/windows.ts';
import { compose } from '../../src/compose.ts';
import { groupOf, textShownBy, valuesOf } from '../../src/core/check/shown-text.ts';
import { drawnMessageIn } from '../../src/core/layout/dialogs.ts';
import type { Item } from '../../src/core/look/look.ts';
import { chooseWindow } from '../../src/core/look/window-choice.ts';
import { cut } from '../../src/core/pictures.ts';
import { Namer } from '../../src/flows/record/places.ts';
import { withOtherNumbers, wordsFor } from '../../src/flows/record/words.ts';
import { growthOf, movedWith } from '../../src/flows/run/scale.ts';
import { Secrets } from '../../src/session/secrets.ts';
import { withValuesInside } from '../../vision/classify/appearances.ts';
import { box, lookOf, region, SEEDED, windowOf } from './support.ts';

const line = (name: string, more: Partial<Item> = {}, at = 0): Item => ({
  ...region(at + 1, 'text', name, box(10, 10 + 60 * at, 120, 20)),
  ...more,
});

describe('distances', () => {
  const size = fc.record({ width: fc.integer({ min: 40, max: 400 }), height: fc.integer({ min: 14, max: 60 }) });
  const factor = fc.constantFrom(0.5, 0.75, 1.25, 1.5, 2, 3);

  test('grow with the density, and not with a window that only stretches the anchor', () => {
    const property = fc.property(size, factor, ({ width, height }, by) => {
      const grown = { width: Math.round(width * by), height: Math.round(height * by) };
      expect(growthOf({ width, height }, grown)).toBeCloseTo(by, 1);
      expect(growthOf({ width, height }, { width: 2 * width, height })).toBe(1);
      expect(growthOf({ width, height }, { width: width + 2, height: height - 1 })).toBe(1);
    });
    fc.assert(property, SEEDED);
  });

  test('take a region along with its anchor, and keep it in the frame', () => {
    const [area, anchor, frame] = [box(100, 10, 80, 20), box(20, 10, 60, 20), { width: 1000, height: 600 }];
    expect(movedWith(area, anchor, box(40, 20, 120, 40), frame)).toEqual(box(200, 20, 160, 40));
    expect(movedWith(area, anchor, box(880, 10, 60, 20), frame)).toEqual(box(960, 10, 40, 20));
  });
});

test.each([
  ['/36 OPTIONS', {}, { contains: 'OPTIONS' }],
  ['|Load game _', {}, { contains: 'Load game' }],
  ['O 설정', { otherReadings: ['0 설정'] }, { contains: '설정' }],
  ['2 Players', {}, { text: '2 Players' }],
  ['Slot 8', { otherReadings: ['Slot B'] }, { text: 'Slot 8' }],
  ['3/36', {}, { text: '3/36' }],
])('the caption %j is saved without what an icon was read as', (name, more, selector) => {
  const item = line(name, more);
  expect(wordsFor({ items: [item] }, item)).toEqual(selector);
});

test('an icon that shows twice identifies no screen, even if the detector has found only one', async () => {
  const arrows = [40, 240].map((x) => `<path d="M${x} 20l36 18l-36 18z" fill="#fc3"/>`).join('');
  const svg = `<svg width="400" height="400"><rect width="400" height="400" fill="#235"/>${arrows}<circle cx="160" cy="38" r="14" fill="none" stroke="#e55" stroke-width="7"/></svg>`;
  const picture = { width: 400, height: 400, data: await sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer() };
  const [arrow, ring] = [region(1, 'control', '', box(36, 16, 44, 44)), region(2, 'control', '', box(138, 16, 44, 44))];
  const { vision } = compose(tmpdir());
  const signAmong = async (...items: Item[]) => {
    const [seen, namer] = [lookOf(items, { picture }), new Namer(vision, new Secrets())];
    await namer.checked(() => namer.place({ kind: 'point', seen, point: { x: 200, y: 350 } }, seen));
    return [...namer.crops.values()];
  };
  expect(await signAmong(arrow, ring)).toEqual([cut(picture, box(138, 16, 44, 44))]);
  await expect(signAmong(arrow)).rejects.toThrow('no caption or icon identifies the screen');
});

test("a name finds the app's dialog that has another name", () => {
  const main = windowOf({ id: '1', pid: 7, appNames: ['ledger'], focused: false });
  const dialog = windowOf({ id: '2', pid: 7, appNames: ['Dialog'], isDialog: true, focused: true });
  const chosen = (pid: number) => chooseWindow(withNamesOfApps([{ ...dialog, pid }, main]), { app: 'ledger' });
  expect([chosen(7), chosen(8)]).toMatchObject([{ id: '2', app: 'ledger' }, { id: '1' }]);
});

describe('read', () => {
  const readLabel = (items: Item[], label: string) => {
    const { items: found, part } = valuesOf(items, label);
    return found.map((item) => textShownBy(items, item, part));
  };
  const beside = (name: string, at: number): Item => region(9 + at, 'text', name, box(160, 10 + 60 * at, 40, 20));

  test("takes a label's own value, and never that of another row", () => {
    const items = [
      line('Gold'),
      beside('308', 0),
      line('Gems:', {}, 1),
      line('Keys', {}, 2),
      beside('2', 2),
      line('Level 12', {}, 3),
    ];
    expect(['Gold', 'Gems', 'Level'].map((label) => readLabel(items, label))).toEqual([
      [{ text: '308' }],
      [],
      [{ text: '12' }],
    ]);
  });

  test('takes the value under a label that stands in a row of labels, or nothing if that could be a label too', () => {
    const tiles = (...values: string[]) => [
      ...['Open', 'Closed'].map((name, at) => region(at + 1, 'text', name, box(10 + 150 * at, 10, 60, 20))),
      ...values.map((name, at) => region(at + 3, 'text', name, box(10 + 150 * at, 44, 40, 20))),
    ];
    expect([readLabel(tiles('17', '4'), 'Open'), readLabel(tiles('Ann', 'Bo'), 'Open')]).toEqual([
      [{ text: '17' }],
      [],
    ]);
  });

  test.each<[string, Partial<Item>]>([
    ['Order 118', { states: ['doubtful'] }],
    ['Order 118', { otherReadings: ['Order 113'] }],
    ['Order 1O8', {}],
    ['Order 118…', {}],
  ])('refuses %j, which may be wrong', (name, more) => {
    const item = line(name, more);
    expect(textShownBy([item], item, groupOf('Order (.+)'))).toHaveProperty('doubt');
  });
});

test('a few new lines with an OK are a message, and a page of settings is none', () => {
  const button = (name: string, at: number) => line(name, { role: 'control' }, at);
  expect(drawnMessageIn([line('골드가 부족합니다'), button('확인', 1)])?.sign.name).toBe('확인');
  expect(
    drawnMessageIn([line('Options'), ...['Video', 'Audio', 'Keys', 'OK'].map((name, at) => button(name, at + 1))]),
  ).toBeUndefined();
});

test("a drop-down's value that was boxed by itself is its value, and no second control", () => {
  const field = { kind: 'control', role: 'combobox', text: '', bounds: box(100, 10, 200, 24), score: 1 } as const;
  const value = { kind: 'control', text: 'Food', bounds: box(102, 12, 50, 20), score: 1 } as const;
  expect(withValuesInside([field, value])).toEqual([{ ...field, text: 'Food' }]);
});

test.each([
  ['1 saved, 0 failed', '12 saved, 0 failed', true],
  ['1 saved, 0 failed', '0 saved, 1 failed', false],
  ['Total 12', 'Total 0.50', true],
  ['Age 30', 'Age 0', true],
  ['Due 2026-01-05 at 9:05', 'Due 2027-10-30 at 0:00', true],
])('a check that was saved for %j takes %j: %s', (recorded, later, fits) =>
  expect(new RegExp(`^${withOtherNumbers(recorded, { typed: ['30'] })}$`).test(later)).toBe(fits),
);
