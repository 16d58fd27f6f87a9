import { describe, expect, it } from 'vitest';
import { iou, scaleRect } from '../../src/core/geometry.ts';
import { crop } from '../../vision/pixels.ts';
import { locate } from '../../vision/template/locate.ts';
import { draw, iconButton, scenery } from './support/scenes.ts';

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
