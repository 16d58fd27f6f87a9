import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { iou, scaleRect, whole } from '../../src/core/geometry.ts';
import { isCloseMiss } from '../../src/core/look/template.ts';
import { crop, doubled } from '../../vision/pixels.ts';
import { locate } from '../../vision/template/locate.ts';
import { button, draw, iconButton, scenery, words } from './support/scenes.ts';

const SIZE = { width: 320, height: 200 };
const at = (x: number, y: number) => ({ x, y, width: 48, height: 48 });
const [STAR, HOME] = [at(40, 30), at(110, 30)];
const toolbar = [scenery(0), iconButton(STAR, 'star'), iconButton(HOME, 'home'), iconButton(at(180, 30), 'bolt')];
const template = crop(await draw(toolbar, 1, SIZE), STAR);

describe('templates', { timeout: 60_000 }, () => {
  it.each([0.5, 0.8, 1, 1.35, 3])('are found at %f times their size, and their neighbours are not', async (zoom) => {
    const { matches } = await locate(await draw(toolbar, zoom, SIZE), template);
    expect(matches).toHaveLength(1);
    expect(matches.map(({ bounds }) => iou(bounds, scaleRect(STAR, zoom)))[0]).toBeGreaterThan(0.85);
  });

  it('are found once for each copy', async () => {
    const { matches } = await locate(await draw([...toolbar, iconButton(at(200, 120), 'star')], 1, SIZE), template);
    expect(matches.map(({ bounds }) => Math.round(bounds.x / 10)).sort((a, b) => a - b)).toEqual([4, 20]);
  });

  it('are found at other sizes too, beside an exact copy', async () => {
    const others = [
      { x: 30, y: 130, width: 30, height: 30 },
      { x: 190, y: 95, width: 90, height: 90 },
    ];
    const picture = await draw([...toolbar, ...others.map((place) => iconButton(place, 'star'))], 1, SIZE);
    const { matches } = await locate(picture, template);
    expect([STAR, ...others].map((place) => matches.filter(({ bounds }) => iou(bounds, place) > 0.8).length)).toEqual([
      1, 1, 1,
    ]);
  });

  it('are not found where they are absent, or larger than the picture', async () => {
    expect((await locate(await draw([scenery(0), iconButton(HOME, 'flag')], 1, SIZE), template)).matches).toEqual([]);
    expect((await locate(crop(template, { x: 0, y: 0, width: 6, height: 6 }), template)).matches).toEqual([]);
  });

  it('match only by their opaque pixels', async () => {
    const isKept = (pixel: number): boolean => pixel % 48 < 34;
    const data = template.data.map((byte, at) => (isKept(at >> 2) ? byte : at % 4 === 1 ? 255 : 0));
    const { best } = await locate(await draw(toolbar, 1, SIZE), { ...template, data });
    expect(best && iou(best.bounds, STAR)).toBeGreaterThan(0.85);
  });

  it('are refused when they are flat or tiny', async () => {
    const picture = await draw([], 1, SIZE);
    await expect(locate(picture, crop(picture, STAR))).rejects.toThrow('one flat colour');
    await expect(locate(picture, crop(template, { x: 9, y: 9, width: 5, height: 20 }))).rejects.toThrow('5x20');
  });
});

const SMALL = { width: 200, height: 100 };
const SLOT = { x: 20, y: 20, width: 32, height: 32 };
const [RED, ORANGE] = ['#dc2828', '#e67e1e'];

const potion = (fill: string, x = SLOT.x, y = SLOT.y): string =>
  `<g transform="translate(${x} ${y})"><path d="M13 3h6v9l8 16H5l8-16z" fill="#cde" stroke="#111"/><path d="M11 18h10l4 9H7z" fill="${fill}"/></g>`;
const veil = (fill: string, opacity: number): string =>
  `<rect x="16" y="16" width="40" height="40" fill="${fill}" opacity="${opacity}"/>`;

const red = crop(await draw([potion(RED)], 1, SMALL), SLOT);

describe('the picture of a red potion', { timeout: 60_000 }, () => {
  it('scores 1 on itself, and too little on an orange one to leave any doubt', async () => {
    const both = await locate(await draw([potion(RED), potion(ORANGE, 80)], 1, SMALL), red, 1);
    expect(both.matches).toEqual([{ bounds: SLOT, score: 1 }]);
    const { matches, best } = await locate(await draw([potion(ORANGE)], 1, SMALL), red);
    expect([matches, best && iou(best.bounds, SLOT) > 0.8]).toEqual([[], true]);
    expect(isCloseMiss({ threshold: 0.87, best })).toBe(false);
  });

  it.each([
    ['a white highlight', [potion(RED), veil('#fff', 0.3)]],
    ['a blue highlight', [potion(RED), veil('#38f', 0.25)]],
    ['a lit slot behind it', [veil('#38f', 0.2), potion(RED)]],
  ])('matches with %s', async (_, parts) => {
    expect((await locate(await draw(parts, 1, SMALL), red)).matches).toHaveLength(1);
  });

  it('matches through JPEG noise, and as enlarged pixel art', async () => {
    const picture = await draw([potion(RED), potion(ORANGE, 80)], 1, SMALL);
    const file = await sharp(picture.data, { raw: { ...SMALL, channels: 4 } })
      .jpeg({ quality: 60 })
      .toBuffer();
    const noisy = { ...SMALL, data: await sharp(file).ensureAlpha().raw().toBuffer() };
    expect((await locate(noisy, red)).matches).toHaveLength(1);
    expect((await locate(doubled(picture, whole(picture)), red)).matches).toHaveLength(1);
  });

  it('is not known to be gone under the dark backdrop of a dialog', async () => {
    const { matches, best } = await locate(await draw([potion(RED), veil('#000', 0.75)], 1, SMALL), red);
    expect([matches, isCloseMiss({ threshold: 0.87, best })]).toEqual([[], true]);
  });

  it('is found among 143 orange ones', async () => {
    const all = Array.from({ length: 144 }, (_, at) =>
      potion(at === 100 ? RED : ORANGE, 33 * (at % 16), 33 * (at >> 4)),
    );
    const { matches } = await locate(await draw(all, 1, { width: 540, height: 300 }), red);
    expect(matches.map(({ bounds }) => [bounds.x, bounds.y])).toEqual([[132, 198]]);
  });
});

it('a button does not match one with another digit', async () => {
  const place = { x: 10, y: 10, width: 170, height: 40 };
  const one = crop(await draw([button(place, 'Load slot 1')], 1, SMALL), place);
  expect((await locate(await draw([button(place, 'Load slot 1')], 1.5, SMALL), one)).matches).toHaveLength(1);
  const other = await draw([button(place, 'Load slot 2')], 1, SMALL);
  expect((await locate(other, one)).matches).toEqual([]);
});

it('a ball of 12 pixels matches itself and no part of a letter', async () => {
  const text = [words('gypsy jay', 4, 34, 34, 'fill="#fff" font-weight="bold"'), words('Quay 9, q6', 4, 70, 28)];
  const place = { x: 180, y: 80, width: 12, height: 12 };
  const picture = await draw([...text, '<circle cx="186" cy="86" r="6" fill="#fff"/>'], 1, SMALL);
  expect((await locate(picture, crop(picture, place))).matches.map(({ bounds }) => bounds)).toEqual([place]);
  expect((await locate(await draw(text, 1, SMALL), crop(picture, place))).matches).toEqual([]);
});
