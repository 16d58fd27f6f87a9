// Regions from one frame to the next. The tests place the regions, so the detector has no say.
import { describe, expect, it } from 'vitest';
import type { Rect } from '../../src/core/geometry.ts';
import type { Region } from '../../src/core/vision.ts';
import { keepLasting } from '../../vision/detect/lasting.ts';
import { isPassing } from '../../vision/detect/passing.ts';
import { Recent } from '../../vision/detect/recent.ts';
import { box } from '../unit/support.ts';
import { button, draw, iconButton, scenery } from './support/scenes.ts';

const found = (text: string, bounds: Rect, more: Partial<Region> = {}): Region => ({
  ...{ kind: 'control', text, bounds, score: 0.95 },
  ...more,
});

describe('a region of the last frame', { timeout: 30_000 }, () => {
  const place = box(220, 250, 200, 44);
  const old = found('Slot A 30', place);
  const first = draw([scenery(0), button(place, old.text)]);
  const next = async (shown: string[], regions: Region[]) =>
    keepLasting(keepLasting(undefined, await first, [old]), await draw([scenery(3), ...shown]), regions).regions;

  it.each([
    ['missed', []],
    ['read in another case', [found('SLOT a 30', place)]],
    ['cut in two', [found('Slot A', box(220, 250, 120, 44)), found('30', box(340, 250, 80, 44))]],
  ])('stays as it was when it is %s over moving scenery', async (_, regions) => {
    expect(await next([button(place, old.text)], regions)).toEqual([old]);
  });

  it('goes when its pixels go', async () => {
    expect(await next([], [])).toEqual([]);
  });

  it.each(['Slot B 30', 'Slot A 80', 'Slot A -30', 'Slot A $30', 'Slots A 30'])(
    'gives way to the reading %s, even a doubtful one on pixels that look alike',
    async (text) => {
      const other = found(text, place, { doubtful: true });
      expect(await next([button(place, old.text)], [other])).toEqual([other]);
    },
  );

  it('goes when it slides away by a pixel in each frame', async () => {
    let kept = keepLasting(undefined, await first, [old]);
    for (let step = 1; step <= 6; step += 1) {
      kept = keepLasting(kept, await draw([scenery(0), button({ ...place, y: place.y + step }, old.text)]), []);
    }
    expect(kept.regions).toEqual([]);
  });
});

describe('an icon', { timeout: 30_000 }, () => {
  const place = box(300, 250, 48, 48);
  const icon = found('', place);
  const first = draw([scenery(0), iconButton(place, 'home')]);

  it.each([
    ['is scenery if it has moved on', true, iconButton({ ...place, x: 270 }, 'home')],
    ['is none if it stands still', false, iconButton(place, 'home')],
    ['is none if it bobs', false, iconButton({ ...place, x: 303, y: 255 }, 'home')],
    ['is none if it is animated in its place', false, iconButton(place, 'bolt')],
  ])('%s', async (_, expected, later) => {
    expect(isPassing(icon, await first, await draw([scenery(0.2), later]))).toBe(expected);
  });

  it('that was missed at first is listed once it has been found twice', async () => {
    const [picture, weak] = [await first, { ...icon, score: 0.7 }];
    const once = keepLasting(keepLasting(undefined, picture, []), picture, [weak]);
    expect([once.regions, keepLasting(once, picture, [weak]).regions]).toEqual([[], [weak]]);
  });
});

it('what is remembered of windows is bounded by their pixels', () => {
  const recent = new Recent<{ picture: { width: number; height: number } }>();
  for (const key of ['a', 'b']) recent.put(key, { picture: { width: 3840, height: 2160 } });
  expect([recent.take('a'), recent.take('b')].map(Boolean)).toEqual([false, true]);
});
