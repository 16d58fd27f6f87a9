// Which lines are read again when scenery moves behind a see-through panel.
import { describe, expect, it } from 'vitest';
import type { Rect } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { remembering } from '../../vision/read/remembering.ts';
import { createReader } from '../../vision/reader.ts';
import { draw, iconButton, scenery, words } from './support/scenes.ts';

const PANEL = '<rect x="100" y="220" width="440" height="170" fill="#203040" opacity="0.9"/>';
const onPanel = (time: number, ...parts: string[]): Promise<Picture> => draw([scenery(time), PANEL, ...parts]);

/** How many of the pictures are read, by a recogniser that remembers. */
async function readsOf(line: Rect, pictures: readonly Promise<Picture>[]): Promise<number> {
  let reads = 0;
  const recogniser = remembering({ read: async () => ({ text: `${++reads}`, certainty: 1, confidence: 1 }) });
  for (const picture of pictures) await recogniser.read(await picture, line);
  return reads;
}

describe.each([10, 14, 24])('a line of %i px on a see-through panel', { timeout: 30_000 }, (size) => {
  const line = { x: 200, y: 300 - Math.round(0.8 * size), width: Math.round(4.6 * size), height: size };
  const shown = (time: number, text: string): Promise<Picture> => onPanel(time, words(text, 200, 300, size));

  it('is read once while only the scenery moves', async () => {
    expect(
      await readsOf(
        line,
        [0, 1, 2, 3].map((time) => shown(time, 'Gold 308')),
      ),
    ).toBe(1);
  });

  it.each(['Gold 808', 'Gold 303', 'Gold 309', 'Cold 308', 'Gold 30', 'Gold.308', 'Gold 308.'])(
    'is read again as %s',
    async (text) => {
      expect(await readsOf(line, [shown(0, 'Gold 308'), shown(1, text)])).toBe(2);
    },
  );
});

describe('a change that is faint', { timeout: 30_000 }, () => {
  const line = { x: 200, y: 281, width: 110, height: 24 };
  const faint = (text: string): string => `<tspan opacity="0.08">${text}</tspan>`;

  it.each([
    ['in a faint line', faint('Gold 308'), faint('Gold 808')],
    ['at the end of a bright line', `Gold 30${faint('8')}`, `Gold 30${faint('3')}`],
    ['within a bright line', `Lv ${faint('3')} of 9`, `Lv ${faint('8')} of 9`],
  ])('is read %s', async (_, ...texts) => {
    expect(
      await readsOf(
        line,
        texts.map((text) => onPanel(0, words(text, 200, 300, 24))),
      ),
    ).toBe(2);
  });

  it('is read once many small steps have added up', async () => {
    const steps = [0, 0.04, 0.08, 0.12, 0.16].map((opacity) =>
      onPanel(0, words('Gold 303', 200, 300, 24), words('Gold 308', 200, 300, 24, `fill="#fff" opacity="${opacity}"`)),
    );
    expect(await readsOf(line, steps)).toBeGreaterThan(1);
  });
});

it('a second look shows a new digit, a new line and a new control', { timeout: 60_000 }, async () => {
  const reader = createReader({ modelsFolder: 'none' });
  const title = words('Treasure room', 130, 260);
  await reader.detect(await onPanel(0, title, words('Price 308', 130, 300)));
  const icon = { x: 560, y: 20, width: 48, height: 48 };
  const added = [words('Price 808', 130, 300), words('Door opened', 130, 350), iconButton(icon, 'home')];
  const regions = await reader.detect(await onPanel(2, title, ...added));
  expect(regions.map(({ text }) => text).filter(Boolean)).toEqual(['Treasure room', 'Price 808', 'Door opened']);
  expect(regions.map((region) => region.icon)).toContain('home');
});
