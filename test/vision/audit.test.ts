import { expect, test } from 'vitest';
import { compose } from '../../src/compose.ts';
import { faultsIn } from '../../src/core/audit/faults.ts';
import { regionItem } from '../../src/core/look/merge.ts';
import { button, draw, plate, scenery, words } from './support/scenes.ts';
import { scratchFolder } from './support/scratch.ts';

const GROUND = '<rect width="640" height="400" fill="#1c2333"/>';
const PLATE = { x: 200, y: 100, width: 240, height: 44 };
const LONG = 'Compare every weapon in your collection';

async function kindsIn(...parts: string[]): Promise<string[]> {
  const { vision } = compose(scratchFolder());
  const picture = await draw([GROUND, ...parts]);
  const items = (await vision.detect(picture)).map(regionItem);
  return (await faultsIn(vision, { items, picture, options: { mode: 'auto' } })).map(({ kind }) => kind);
}

const clipped = (part: string): string =>
  `<clipPath id="c"><rect x="${PLATE.x}" y="${PLATE.y}" width="${PLATE.width}" height="${PLATE.height}"/></clipPath><g clip-path="url(#c)">${part}</g>`;

const boxes = [0, 1, 2, 3].map(
  (at) => `<rect x="${182 + 13 * at}" y="186" width="9" height="15" fill="none" stroke="#fff"/>`,
);

test.each([
  ['clipped-text', 'by its button', [clipped(button(PLATE, LONG))]],
  ['clipped-text', 'by the window', [words('Travel to the northern mountains', 385, 200)]],
  ['overlapping-text', '', [words('Nobody has been here', 100, 200), words('The wind is cold today', 120, 205)]],
  ['missing-glyph', '', [words('Reward:', 100, 200), ...boxes]],
  ['raw-text', 'as a key', [words('MENU_TITLE_01', 100, 200)]],
  ['raw-text', 'as a placeholder', [words('Welcome, {name}', 100, 200)]],
  ['blank-screen', '', []],
])('%s is found %s', async (kind, _, parts) => {
  expect(await kindsIn(...parts)).toEqual([kind]);
});

test.each([
  ['a caption that just fits', [button({ ...PLATE, width: 224 }, 'Inventory management')]],
  ['an ellipsis', [clipped(button(PLATE, 'Compare every weapo…'))]],
  ['a line under a dialog', [words(LONG, 60, 200), plate({ x: 303, y: 90, width: 300, height: 230 }, '#444')]],
  [
    'a shadow over scenery',
    [
      scenery(0),
      words('Nobody has been here', 102, 202, 24, 'fill="#000"'),
      words('Nobody has been here', 100, 200, 24),
    ],
  ],
  [
    'a checkbox, zeros and square letters',
    [
      '<rect x="70" y="184" width="18" height="18" fill="none" stroke="#fff"/>',
      words('Show 1000 hints', 100, 200),
      words('마음 모음', 100, 260),
      words('入口 ロロ', 100, 320),
    ],
  ],
])('%s is no fault', async (_, parts) => {
  expect(await kindsIn(...parts)).toEqual([]);
});

test.each([
  ['a paper plane', 'M210 110 L242 124 L210 138 L216 124 Z', true],
  ['a paper plane that flies up', 'M208 122 L240 108 L228 140 L224 125 Z', true],
  ['a triangle', 'M212 110 L240 124 L212 138 Z', false],
])('only a dart may mean "send": %s', async (_, path, sends) => {
  const box = { x: 200, y: 100, width: 48, height: 48 };
  const picture = await draw([GROUND, plate(box, '#444'), `<path d="${path}" fill="#fff"/>`]);
  const [icons] = await compose(scratchFolder()).vision.guessIcons(picture, [box]);
  expect(icons.includes('send')).toBe(sends);
});
