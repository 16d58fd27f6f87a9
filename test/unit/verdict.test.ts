// The verdict on drawn frames. The items are given, so no model runs.
import { describe, expect, test } from 'vitest';
import { grow, type Rect } from '../../src/core/geometry.ts';
import { aimAtItem, type PixelLook } from '../../src/core/guard/aim.ts';
import { findAgain, judge } from '../../src/core/guard/verdict.ts';
import type { Role } from '../../src/core/vocabulary.ts';
import { comparer } from '../../vision/compare/comparer.ts';
import { button, draw, iconButton, plate, scenery, words } from '../vision/support/scenes.ts';
import { box, region } from './support.ts';

interface Thing {
  readonly svg: string;
  readonly item?: [Role, string, Rect];
}

const panel = (bounds: Rect): Thing => ({ svg: plate(bounds, '#30384c') });
const text = (name: string, x: number, y: number): Thing => ({
  svg: words(name, x, y + 14),
  item: ['text', name, box(x, y - 1, 11 * name.length, 19)],
});
const control = (name: string, bounds: Rect, recolour = (svg: string) => svg): Thing => ({
  svg: recolour(button(bounds, name)),
  item: ['control', name, bounds],
});

async function lookAt(things: readonly Thing[], seconds: number): Promise<PixelLook> {
  const items = things.flatMap(({ item }, index) => (item ? region(index + 1, ...item) : []));
  const picture = await draw([scenery(seconds), ...things.map(({ svg }) => svg)]);
  return { picture, items, pointer: { x: 630, y: 390 }, takenAt: 1000 * seconds };
}

/** The target is the first control. The scenery moves between the frames. */
async function verdictOn(was: readonly Thing[], is: readonly Thing[], { later = is, strict = false } = {}) {
  const [before, after, next] = await Promise.all([lookAt(was, 0), lookAt(is, 3), lookAt(later, 4)]);
  const target = before.items.find(({ role }) => role === 'control');
  const aim = target?.bounds ? aimAtItem(target, target.bounds) : expect.unreachable();
  const evidence = { before, after, nearby: [next.picture], later: [next] };
  const objection = judge(comparer, evidence, aim, strict);
  return objection && { ...objection, found: findAgain(comparer, evidence, aim, objection)?.bounds };
}

const SPEND = box(240, 180, 130, 40);
const dialog = (above: string, below: string, target = control('Spend', SPEND)): Thing[] => [
  panel(box(150, 110, 320, 160)),
  text(above, 180, 135),
  target,
  text(below, 235, 236),
];
const OFFER = dialog('This will cost 30 gems.', 'Closes in 18s');
const list = (names: readonly string[]): Thing[] => [
  panel(box(100, 80, 440, 180)),
  ...names.flatMap((name, row) => [text(name, 120, 108 + 52 * row), control('Drop', box(420, 98 + 52 * row, 100, 36))]),
];

describe('a stack of new lines under another control', () => {
  const screen = [control('Start', box(10, 350, 100, 30)), control('Options', box(380, 60, 200, 36))];
  const withLines = (...lines: string[]) => [...screen, ...lines.map((line, row) => text(line, 390, 104 + 24 * row))];

  test('is an open menu, which would take the press', async () => {
    expect(await verdictOn(screen, withLines('General', 'Video', 'Key Bindings'))).toMatchObject({ check: 'panel' });
  });

  test('is only a tooltip if it is a sentence or has figures', async () => {
    expect(await verdictOn(screen, withLines('Sets the sound,', 'the video and', 'the keys.'))).toBeUndefined();
    expect(await verdictOn(screen, withLines('Iron Sword', 'Damage 12', 'Weight 3'))).toBeUndefined();
  });
});

test('a tick that is read as a letter of its label does not stop the OK button', async () => {
  const tick = (mark: string) => ({
    ...text(`${mark}Show hints`, 180, 135),
    svg: words(mark, 180, 149) + words('Show hints', 200, 149),
  });
  const [was, is] = ['', 'v '].map((mark) => [panel(box(150, 110, 320, 160)), tick(mark), control('OK', SPEND)]);
  expect(await verdictOn(was ?? [], is ?? [])).toBeUndefined();
});

test('a word in the scenery below a long form may pass by, and a price there may not', async () => {
  const form = [
    { svg: '<rect width="640" height="290" fill="#30384c"/>' },
    ...['Flat', 'Smooth', 'Medium', 'Manual', 'Normal', 'Water', 'Random', 'Low', 'None'].map((name, row) =>
      control(name, box(260, 40 + 27 * row, 120, 22)),
    ),
  ];
  const below = (name: string) => ({ ...text(name, 290, 322), svg: words(name, 290, 336, 18, 'fill="#222"') });
  expect(await verdictOn([...form, below('Stunt')], form)).toBeUndefined();
  expect(await verdictOn([...form, below('30 gems')], form)).toMatchObject({ check: 'context' });
});

test('a ticker under a menu may run on, and a line that has changed once may not', async () => {
  const NEWS = 'Welcome to the harbour and mind the tide at noon today my friends';
  const menu = (from: number) => [
    { svg: '<rect width="640" height="400" fill="#30384c"/>' },
    ...['Play', 'Scores', 'Help'].toReversed().map((name, row) => control(name, box(250, 200 - 50 * row, 140, 36))),
    text(NEWS.slice(from, from + 36).trim(), 120, 270),
  ];
  const [before, after, ...later] = await Promise.all([0, 8, 15, 24].map((from, at) => lookAt(menu(from), at)));
  const [target] = before.items;
  const verdict = (nearby) => judge(comparer, { before, after, nearby }, aimAtItem(target, target.bounds));
  expect(verdict(later.map(({ picture }) => picture))).toBeUndefined();
  expect(verdict([after.picture, after.picture])).toMatchObject({ check: 'context', doubt: 'ticking' });
  expect(verdict([later[0].picture, later[0].picture])).toMatchObject({ check: 'context' });
});

test('a list that changes or comes behind a dialog does not stop its button', async () => {
  const behind = (name: string): Thing[] => [
    { svg: '<rect x="140" y="30" width="340" height="330" fill="#777"/>' },
    text(name, 170, 60),
    { svg: button(box(350, 50, 100, 36), 'Drop'), item: ['control', 'Drop', box(350, 50, 100, 36)] },
  ];
  const front = dialog('Save the game?', 'Slot A');
  // The dialog's button is the first control among the items, and is drawn last.
  const screen = (back: Thing[]): Thing[] => [
    ...back.map(({ svg }) => ({ svg })),
    ...front,
    ...back.map((each) => ({ ...each, svg: '' })),
  ];
  expect(await verdictOn(screen(behind('Dmitri')), screen(behind('Alice')))).toBeUndefined();
  expect(await verdictOn(screen([]), screen(behind('Alice')))).toBeUndefined();
});

test('new words with no straight outline are a dialog if they are a question and two answers, and not if they are figures', async () => {
  const screen = [control('Start', box(10, 350, 100, 30))];
  const cloud = { svg: '<ellipse cx="340" cy="160" rx="210" ry="120" fill="#30384c"/>' };
  const withAnswers = (left: string, right: string) => [
    ...screen,
    cloud,
    text('Open a level', 274, 90),
    text(left, 230, 200),
    text(right, 385, 200),
  ];
  expect(await verdictOn(screen, withAnswers('OK', 'Cancel'))).toMatchObject({ check: 'panel' });
  expect(await verdictOn(screen, withAnswers('HP 3', 'MP 12'))).toBeUndefined();
});

test('another name on a card is refused, though the card is detected as one control around its button', async () => {
  const card = (name: string): Thing[] => [
    { svg: plate(box(230, 90, 150, 140), '#30384c') + words(name, 250, 150) },
    control('Unlock', SPEND),
    { svg: '', item: ['control', name, box(230, 90, 190, 140)] },
  ];
  expect(await verdictOn(card('Red Potion'), card('Boots'))).toMatchObject({ check: 'context' });
});

test('the lines of a dialog are no menu, though they stand at nearly even steps around its button', async () => {
  const screen = (name: string): Thing[] => [
    panel(box(150, 100, 320, 170)),
    text(name, 305 - 5.5 * name.length, 116),
    text('The fee is 19 coins', 200, 149),
    control('Use', SPEND),
    text('Ends soon', 255, 231),
  ];
  expect(await verdictOn(screen('Shield'), screen('Helmet'))).toMatchObject({ check: 'context' });
});

describe('the verdict refuses', () => {
  test('one digit above or below the target', async () => {
    expect(await verdictOn(OFFER, dialog('This will cost 80 gems.', 'Closes in 15s'))).toMatchObject({
      check: 'context',
    });
    expect(await verdictOn(dialog('Iron Sword', '30 gold'), dialog('Iron Sword', '38 gold'))).toMatchObject({
      check: 'context',
    });
  });

  test('a price that has fallen as fast as a countdown, and then stays', async () => {
    expect(await verdictOn(dialog('Iron Sword', '38 gold'), dialog('Iron Sword', '35 gold'))).toMatchObject({
      doubt: 'counting',
    });
  });

  test('a price on moving scenery that has fallen as fast as a countdown', async () => {
    const row = (price: string): Thing[] => [text('Torch', 60, 191), text(price, 200, 191), control('Swap', SPEND)];
    expect(await verdictOn(row('4'), row('1'))).toMatchObject({ doubt: 'counting' });
  });

  test('a new panel whose button the detector has missed', async () => {
    const modal = [panel(box(20, 285, 230, 105)), text('Connection lost', 50, 300)];
    const retry = { svg: button(box(80, 335, 110, 36), 'Retry') };
    expect(await verdictOn(OFFER, [...OFFER, ...modal, retry])).toMatchObject({ check: 'panel' });
    expect(await verdictOn(OFFER, [...OFFER, ...modal])).toBeUndefined();
  });

  test('rows that have shifted, and finds where the target went', async () => {
    const verdict = await verdictOn(list(['Sword', 'Torch', 'Rope']), list(['Helmet', 'Sword', 'Torch']));
    expect(verdict).toMatchObject({ check: 'context', found: box(420, 150, 100, 36) });
  });

  test('another picture on a card, though no item shows it', async () => {
    const card = (symbol: 'star' | 'bolt'): Thing[] => [
      panel(box(220, 70, 170, 170)),
      { svg: iconButton(box(280, 85, 50, 50), symbol) },
      text('30 gold', 268, 150),
      control('Unlock', SPEND),
    ];
    expect(await verdictOn(card('star'), card('bolt'))).toMatchObject({ check: 'context' });
    expect(await verdictOn(card('star'), card('star'))).toBeUndefined();
  });

  test.each([
    ['plate', '#2f6fd0', '#787878'],
    ['caption', 'fill="#fff"', 'fill="#b8b8b8"'],
  ])('a button whose %s alone has turned grey', async (_, from, to) => {
    const greyed = control('Spend', SPEND, (svg) => svg.replace(from, to));
    expect(await verdictOn(OFFER, dialog('This will cost 30 gems.', 'Closes in 18s', greyed))).toMatchObject({
      check: 'target',
    });
  });

  test('a new panel with a button, and gives the target again', async () => {
    const modal = [
      panel(box(20, 285, 230, 105)),
      text('Connection lost', 50, 300),
      control('Retry', box(80, 335, 110, 36)),
    ];
    expect(await verdictOn(OFFER, [...OFFER, ...modal])).toMatchObject({ check: 'panel', found: SPEND });
  });
});

describe('the verdict lets through', () => {
  test('a countdown, and a counter in a corner', async () => {
    const later = [...dialog('This will cost 30 gems.', 'Closes in 15s'), text('Gold 95', 540, 14)];
    expect(await verdictOn([...OFFER, text('Gold 12', 540, 14)], later)).toBeUndefined();
  });

  test('a countdown with no unit, once it is seen to tick', async () => {
    const at = (seconds: number) => dialog('Iron Sword', `Restam ${seconds}`);
    expect(await verdictOn(at(18), at(15), { later: at(14) })).toBeUndefined();
  });

  test('another page number in the top bar, but not another quantity further down', async () => {
    const bar = (y: number, page: string): Thing[] => [
      panel(box(10, y - 6, 300, 44)),
      control('Back', box(20, y, 80, 32)),
      { svg: iconButton(box(130, y, 32, 32), 'star'), item: ['control', '', box(130, y, 32, 32)] },
      text(page, 172, y + 7),
      { svg: iconButton(box(215, y, 32, 32), 'bolt'), item: ['control', '', box(215, y, 32, 32)] },
    ];
    expect(await verdictOn(bar(12, '1/2'), bar(12, '2/2'))).toBeUndefined();
    expect(await verdictOn(bar(200, '1/2'), bar(200, '2/2'))).toMatchObject({ check: 'context' });
  });

  test("a change in a neighbour's row", async () => {
    expect(await verdictOn(list(['Sword', 'Torch', 'Rope']), list(['Sword', 'Helmet', 'Rope']))).toBeUndefined();
  });

  test('a toast, unless it is strict', async () => {
    const toast = text('Game saved', 260, 330);
    const shown = [...OFFER, panel(grow(box(260, 330, 110, 18), 12)), toast];
    expect(await verdictOn(OFFER, shown)).toBeUndefined();
    expect(await verdictOn(OFFER, shown, { strict: true })).toMatchObject({ check: 'panel' });
  });
});
