import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameComposer, type Scene, type Source } from '../../../adapters/desktop/frame.ts';
import { framed, subtract } from '../../../adapters/desktop/pictures.ts';
import { contains, type Point, type Rect, whole } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';

const SIZE = { width: 160, height: 96 };
const COVER: Rect = { x: 112, y: -10, width: 300, height: 300 };
const [SHOWN, UNDER] = [
  { x: 20, y: 20 },
  { x: 140, y: 20 },
];
const [OLD, NEW, FOREIGN] = [60, 160, 250];

function pictureOf(greyAt: (point: Point) => number, size = SIZE): Picture {
  const data = new Uint8Array(4 * size.width * size.height).fill(255);
  for (let at = 0; at < data.length / 4; at += 1)
    data.fill(greyAt({ x: at % size.width, y: Math.floor(at / size.width) }), 4 * at, 4 * at + 3);
  return { ...size, data };
}

const greyAt = ({ data, width }: Picture, { x, y }: Point): number | undefined => data[4 * (y * width + x)];
/** One pixel differs, so that it does not count as blank. */
const content =
  (grey: number) =>
  ({ x, y }: Point): number =>
    x + y === 0 ? 1 : grey;
const showing =
  (grey: number): Source =>
  async () =>
    pictureOf(content(grey));
const black: Source = async () => pictureOf(() => 0);
const covered: Source = async () => pictureOf((point) => (contains(COVER, point) ? FOREIGN : content(NEW)(point)));
const scene = (...covers: Rect[]): Scene => ({ size: SIZE, screens: [whole(SIZE)], covers, shadow: 8, popups: [] });

test('a window in full view is taken from the screen, whatever its own pixels say', async () => {
  const shot = await new FrameComposer().compose('1', scene(), { screen: showing(NEW), own: [showing(OLD)] });
  expect([greyAt(shot, SHOWN), shot.missing]).toEqual([NEW, undefined]);
});

test('a border that hangs off the monitor is blank, and is not missed', async () => {
  const maximized = { ...scene(), screens: [{ x: 8, y: 8, width: 144, height: 80 }] };
  const shot = await new FrameComposer().compose('1', maximized, { screen: showing(NEW), own: [black] });
  expect([greyAt(shot, { x: 20, y: 7 }), greyAt(shot, SHOWN), shot.missing]).toEqual([0, NEW, undefined]);
});

test.each([
  ['is black', black],
  ['is black where it is covered', async () => pictureOf((point) => (contains(COVER, point) ? 0 : NEW))],
  ['is frozen', showing(OLD)],
  ['fails', async () => undefined],
])('a method that %s gives way to the next, or leaves a part that is said to be missing', async (_, broken) => {
  const mended = await new FrameComposer().compose('1', scene(COVER), { screen: covered, own: [broken, showing(NEW)] });
  expect([greyAt(mended, SHOWN), greyAt(mended, UNDER), mended.missing]).toEqual([NEW, NEW, undefined]);
  const partial = await new FrameComposer().compose('1', scene(COVER), { screen: covered, own: [broken] });
  expect([greyAt(partial, SHOWN), greyAt(partial, UNDER), partial.missing]).toEqual([
    NEW,
    0,
    expect.stringContaining('covered'),
  ]);
});

test('an animated window is not taken for frozen, and what shows of it is from the screen', async () => {
  let grey = OLD;
  const shot = await new FrameComposer().compose('1', scene(COVER), {
    screen: covered,
    own: [() => showing(++grey)()],
  });
  expect([greyAt(shot, SHOWN), greyAt(shot, UNDER), shot.missing]).toEqual([NEW, grey, undefined]);
});

test('a picture that was caught frozen is not believed when the window is wholly covered', async () => {
  const composer = new FrameComposer();
  await composer.compose('1', scene(COVER), { screen: covered, own: [showing(OLD)] });
  const shot = await composer.compose('1', scene(whole(SIZE)), { screen: showing(FOREIGN), own: [showing(OLD)] });
  expect([greyAt(shot, SHOWN), shot.missing]).toEqual([0, expect.any(String)]);
});

test('a black screen gives way to own pixels, unless the screen has shown that window before', async () => {
  const composer = new FrameComposer();
  const sources = { screen: black, own: [showing(OLD)] };
  expect(greyAt(await composer.compose('1', scene(), sources), SHOWN)).toBe(OLD);
  await composer.compose('1', scene(), { ...sources, screen: showing(NEW) });
  expect(greyAt(await composer.compose('1', scene(), sources), SHOWN)).toBe(0);
});

test('a part that lies on a display is put in its place', () => {
  const picture = framed(
    pictureOf(() => NEW, { width: 30, height: 96 }),
    { x: 130, y: 0 },
    SIZE,
  );
  expect([129, 130, 159].map((x) => greyAt(picture, { x, y: 95 }))).toEqual([0, NEW, NEW]);
});

test('what is left of a rectangle holds each point outside the holes once, and no other', () => {
  const [place, length] = [fc.integer({ min: -12, max: 12 }), fc.integer({ min: 1, max: 20 })];
  const rect = fc.record({ x: place, y: place, width: length, height: length });
  const partitions = fc.property(
    rect,
    fc.array(rect, { maxLength: 4 }),
    fc.record({ x: place, y: place }),
    (part, holes, point) => {
      const isLeft = contains(part, point) && !holes.some((hole) => contains(hole, point));
      expect(subtract([part], holes).filter((piece) => contains(piece, point))).toHaveLength(Number(isLeft));
    },
  );
  fc.assert(partitions, { seed: 7, numRuns: 500 });
});
