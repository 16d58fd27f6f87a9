import { expect, test } from 'vitest';
import card from '../../models/classifier.json' with { type: 'json' };
import { DRAWN_ROLES, ICONS } from '../../src/core/appearance.ts';
import { withLabels } from '../../src/core/layout/region-labels.ts';
import type { Region } from '../../src/core/vision.ts';
import { withAppearances } from '../../vision/classify/appearances.ts';
import type { Odds } from '../../vision/classify/classifier.ts';
import { createClassifier } from '../../vision/classify/classifier.ts';
import { withListRows, withTabRows } from '../../vision/classify/peers.ts';
import { hasThumb } from '../../vision/classify/shapes.ts';
import { createReader } from '../../vision/reader.ts';
import { box } from '../unit/support.ts';
import { button, draw, iconButton, plate, scenery, words } from './support/scenes.ts';
import { scratchFolder } from './support/scratch.ts';

const controlsIn = async (parts: string[], zoom = 1): Promise<Region[]> =>
  (await createReader({ modelsFolder: scratchFolder() }).detect(await draw(parts, zoom))).filter(
    ({ kind }) => kind === 'control',
  );

const tick = (x: number, y: number): string =>
  `<path d="M${x + 6} ${y + 13}l5 6l9 -12" fill="none" stroke="#fff" stroke-width="3"/>`;
const checkbox = (y: number, label: string, isOn: boolean): string =>
  plate(box(60, y, 26, 26), '#10151f') + (isOn ? tick(60, y) : '') + words(label, 100, y + 20);
const slider = (y: number, label: string, at: number): string =>
  `${words(label, 60, y + 6)}<rect x="220" y="${y - 3}" width="300" height="6" rx="3" fill="#6b7690"/>
   <circle cx="${231 + 278 * at}" cy="${y}" r="11" fill="#ffd34d"/>`;

test('the names in the code are those of the model', () =>
  expect([card.role, card.icon]).toEqual([
    ['control', ...DRAWN_ROLES.filter((role) => role !== 'listitem')],
    ['none', ...ICONS],
  ]));

test.each([1, 2])('an options screen has roles, states, labels and positions at a zoom of %i', async (zoom) => {
  const screen = [
    checkbox(50, 'Music', true),
    checkbox(100, 'Subtitles', false),
    slider(180, 'Volume', 0.7),
    slider(240, 'Brightness', 0.2),
    button(box(220, 310, 200, 44), 'Back'),
  ];
  expect(await controlsIn(screen, zoom)).toMatchObject([
    { role: 'checkbox', label: 'Music', states: ['checked'] },
    { role: 'checkbox', label: 'Subtitles', states: ['unchecked'] },
    { role: 'slider', label: 'Volume', position: expect.closeTo(0.7, 1) },
    { role: 'slider', label: 'Brightness', position: expect.closeTo(0.2, 1) },
    { role: 'button', text: 'Back' },
  ]);
});

const statesIn = async (parts: string[]) => (await controlsIn(parts)).map(({ states }) => states?.join() ?? '');

test('a greyed caption among bright ones is disabled, and a highlighted one or a dim choice is not', async () => {
  const entry = (row: number, caption: string, ink = '#fff', fill = '#2f6fd0'): string =>
    plate(box(200, 60 + 60 * row, 240, 46), fill) +
    words(caption, 320, 90 + 60 * row, 20, `fill="${ink}" text-anchor="middle"`);
  const menu = (last: string): string[] => [entry(0, 'The Meadow'), entry(1, 'The Forest'), last];
  expect(await statesIn(menu(entry(2, 'The Caves', '#999', '#555')))).toEqual(['', '', 'disabled']);
  expect(await statesIn(menu(entry(2, 'The Caves', '#fff', '#f0c090')))).toEqual(['', '', '']);
  const choices = [entry(0, 'Easy'), entry(1, 'Normal', '#999', '#555'), entry(2, 'Hard', '#999', '#555')];
  expect(await statesIn(choices)).toEqual(['', '', '']);
});

test('the one tab that differs from its row is selected, unless another is hovered', async () => {
  const places = [0, 1, 2, 3].map((index) => box(20 + 100 * index, 20, 100, 34));
  const tabs = places.map(
    (bounds, index): Region => ({ kind: 'control', text: 'Video', bounds, score: 1, role: index ? 'tab' : 'button' }),
  );
  const statesWith = async (...fills: (string | undefined)[]) =>
    withTabRows(await draw(places.map((place, index) => plate(place, fills[index]))), tabs).map(
      ({ role, states = [] }) => [role, ...states].join(' '),
    );
  expect(await statesWith('#e08020')).toEqual(['tab selected', 'tab', 'tab', 'tab']);
  expect(await statesWith('#e08020', undefined, '#4f8ff0')).toEqual(['tab', 'tab', 'tab', 'tab']);
});

test('bare text beside tabs is the selected one if it opens onto the page, and is a heading otherwise', async () => {
  const places = [1, 2, 3].map((index) => box(20 + 100 * index, 20, 100, 34));
  const regions: Region[] = [
    { kind: 'text', text: 'General', bounds: box(40, 29, 70, 16), score: 1 },
    ...places.map((bounds): Region => ({ kind: 'control', text: 'Video', bounds, score: 1, role: 'tab' })),
  ];
  const statesWith = async (...parts: string[]) =>
    withTabRows(await draw([...places.map((place) => plate(place)), words('General', 40, 43), ...parts]), regions).map(
      ({ states = [] }) => states.join(),
    );
  expect(await statesWith('<path d="M22 54V19H120" fill="none" stroke="#fff" stroke-width="2"/>')).toEqual([
    'selected',
    '',
    '',
    '',
  ]);
  expect(await statesWith(plate(places[2] ?? SQUARE, '#e08020'))).toEqual(['', '', '', '']);
});

test('a control says so if its label is doubtful', () => {
  const label: Region = { kind: 'text', text: 'Musik', bounds: box(40, 12, 60, 16), score: 1, doubtful: true };
  const [checkbox] = withLabels([
    { kind: 'control', role: 'checkbox', states: ['checked'], text: '', bounds: SQUARE, score: 1 },
    label,
  ]);
  expect(checkbox).toMatchObject({ label: 'Musik', states: ['checked', 'doubtful'] });
});

test('rows that end at a scrollbar are list items, and the same rows without one are not', () => {
  const rows = [0, 1, 2, 3].map(
    (row): Region => ({ kind: 'control', text: 'Save', bounds: box(20, 20 + 30 * row, 200, 30), score: 1 }),
  );
  const bar: Region = { kind: 'control', role: 'scrollbar', text: '', bounds: box(222, 20, 14, 120), score: 1 };
  expect(withListRows([...rows, bar]).map(({ role }) => role)).toEqual([...rows.map(() => 'listitem'), 'scrollbar']);
  expect(withListRows(rows)).toEqual(rows);
});

test('a conventional symbol has a name, and another picture has none', async () => {
  const symbols = ['home', 'star', 'bolt', 'flag'] as const;
  const icons = symbols.map((symbol, index) => iconButton(box(12 + 56 * index, 12, 42, 42), symbol));
  expect((await controlsIn([scenery(0), ...icons])).map(({ icon }) => icon)).toEqual([
    'home',
    'star',
    undefined,
    'flag',
  ]);
});

test('the same pixels are classified once, wherever they are, and other pixels anew', async () => {
  const classify = createClassifier();
  const [here, there] = [box(100, 100, 42, 42), box(300, 200, 42, 42)];
  const [first] = await classify(await draw([iconButton(here, 'home')]), [here]);
  const [moved, replaced] = await classify(await draw([iconButton(there, 'home'), iconButton(here, 'star')]), [
    there,
    here,
  ]);
  expect(moved).toBe(first);
  expect(replaced?.icon.get('star')).toBeGreaterThan(0.5);
});

type Given = Partial<Record<keyof Odds, Record<string, number>>>;

/** What regions say when the classifier gives these odds for the controls among them. */
function said(regions: [Region['kind'], string, Region['bounds']][], ...given: Given[]): Promise<Region[]> {
  const shares = (some = {}): Map<string, number> => new Map(Object.entries(some));
  const odds = given.map(({ role, icon, checked, position }) => ({
    ...{ role: shares(role), icon: shares(icon), checked: shares(checked), position: shares(position) },
  }));
  const found = regions.map(([kind, text, bounds]) => ({ kind, text, bounds, score: 1 }));
  // Noise has a thumb everywhere.
  const data = Uint8Array.from({ length: 4 * 400 * 240 }, (_, at) => (at * at) % 251);
  return withAppearances(async () => odds, { width: 400, height: 240, data }, found);
}

const SQUARE = box(10, 10, 20, 20);

test('a box with no label is no checkbox, and a doubtful state is left out', async () => {
  const odds = { role: { checkbox: 0.6, radio: 0.39 }, checked: { yes: 0.9, no: 0.1 } };
  const [alone] = await said([['control', '', SQUARE]], { ...odds, checked: { no: 1 } });
  expect([alone?.role, alone?.states]).toEqual([undefined, undefined]);
  const [labelled] = await said(
    [
      ['control', '', SQUARE],
      ['text', 'Music', box(40, 12, 60, 16)],
    ],
    odds,
  );
  expect([labelled?.role, labelled?.states]).toEqual(['checkbox', undefined]);
});

test('a tab needs another beside it', async () => {
  const places = [box(0, 0, 80, 30), box(82, 0, 80, 30), box(0, 100, 80, 30)];
  const regions = await said(
    places.map((place) => ['control', 'Video', place]),
    ...places.map(() => ({ role: { tab: 0.95 } })),
  );
  expect(regions.map(({ role }) => role)).toEqual(['tab', 'tab', undefined]);
});

test("a stepper's triangle is an arrow, and a lone one is play", async () => {
  const named = (icon: string): Given => ({ role: { button: 1 }, icon: { [icon]: 1 } });
  const places = [SQUARE, box(120, 10, 20, 20), box(120, 200, 20, 20)];
  const regions = await said(
    places.map((place) => ['control', '', place]),
    named('left'),
    named('play'),
    named('play'),
  );
  expect(regions.map(({ icon }) => icon)).toEqual(['left', 'right', 'play']);
});

test('an upright slider counts from the bottom, and a thumb that may be in two places has no position', async () => {
  const regions = await said(
    [
      ['control', '', box(10, 10, 20, 200)],
      ['control', '', box(100, 10, 200, 20)],
    ],
    { role: { slider: 1 }, position: { 0.25: 1 } },
    { role: { slider: 1 }, position: { 0.25: 0.6, 0.75: 0.4 } },
  );
  expect(regions.map(({ position }) => position)).toEqual([0.75, undefined]);
});

test('a rule has no thumb, and a track with one has', async () => {
  const rule = '<rect x="220" y="179" width="300" height="2" fill="#99a"/>';
  const pictures = [await draw([rule]), await draw([slider(180, '', 0)]), await draw([slider(180, '', 0.6)])];
  expect(pictures.map((picture) => hasThumb(picture, box(216, 168, 308, 24)))).toEqual([false, true, true]);
});
