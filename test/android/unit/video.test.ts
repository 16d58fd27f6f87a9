import { randomBytes } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { downloadJar, RELEASE } from '../../../adapters/android/scrcpy/jar.ts';
import { FrameClock, LEAST_DELAY_MS } from '../../../adapters/android/video/clock.ts';
import { Decoder } from '../../../adapters/android/video/decoder.ts';
import { resembles } from '../../../adapters/android/video/resemblance.ts';
import type { Rect, Size } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';
import { comparer } from '../../../vision/compare/comparer.ts';
import { Codec } from '../rig/codec.ts';

const [BLUE, ORANGE] = [0xffc46c2c, 0xff1080f0];

function withPatch({ width, height }: Size, patch: Rect): Picture {
  const pixels = new Uint32Array(width * height).fill(BLUE);
  for (let y = patch.y; y < patch.y + patch.height; y++)
    pixels.fill(ORANGE, y * width + patch.x, y * width + patch.x + patch.width);
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

function errorAt({ width, data }: Picture, x: number, y: number, colour: number): number {
  const errors = [0, 1, 2].map(
    (channel) => (data[4 * (y * width + x) + channel] ?? 0) - ((colour >> (8 * channel)) & 255),
  );
  return Math.max(...errors.map(Math.abs));
}

test('each frame comes out at once, in its own colours, and a rounded video has the size of the screen', async () => {
  using codec = new Codec();
  const [video, screen] = [
    { width: 264, height: 584 },
    { width: 270, height: 585 },
  ];
  for (const y of [100, 300, 500]) {
    const picture = await codec.pass(withPatch(video, { x: 200, y, width: 64, height: 84 }), screen);
    expect(picture).toMatchObject(screen);
    expect(errorAt(picture, 269, y + 40, ORANGE)).toBeLessThan(5);
    expect(errorAt(picture, 269, y - 40, BLUE)).toBeLessThan(5);
  }
});

test('a frame of over a megabyte is decoded, and a damaged one is refused', async () => {
  using codec = new Codec(1_000_000_000);
  const noise = { width: 1080, height: 1200, data: randomBytes(4 * 1080 * 1200) };
  const { configuration, frame } = await codec.encode(noise);
  expect(frame.length).toBeGreaterThan(1 << 20);
  const decoder = new Decoder(configuration);
  decoder.decode(frame);
  expect(resembles(await decoder.picture(noise), noise)).toBe(true);
  expect(() => new Decoder(configuration).decode(frame.subarray(0, 1000))).toThrow('could not be decoded');
  const high = Buffer.from(configuration).fill(77, 5, 6);
  expect(() => new Decoder(high)).toThrow('not Baseline');
});

test('a thin caption that turns grey is still seen as greyed, although video gives it the colour of its plate', async () => {
  using codec = new Codec();
  const size = { width: 320, height: 240 };
  const plate = { x: 100, y: 100, width: 120, height: 36 };
  function button(ink: number): Picture {
    const picture = withPatch(size, plate);
    const pixels = new Uint32Array(picture.data.buffer);
    for (let x = 130; x < 190; x += 6) for (let y = 111; y < 125; y++) pixels[y * size.width + x] = ink;
    return picture;
  }
  const before = await codec.pass(button(0xff202020));
  expect(comparer.isGreyed(before, await codec.pass(button(0xff202020)), plate, { worded: true })).toBe(false);
  expect(comparer.isGreyed(before, await codec.pass(button(0xff787878)), plate, { worded: true })).toBe(true);
});

test('a picture resembles itself two pixels aside, and not one that lacks a stroke', () => {
  const size = { width: 200, height: 100 };
  const stroke = { x: 50, y: 20, width: 6, height: 40 };
  expect(resembles(withPatch(size, stroke), withPatch(size, { ...stroke, x: 52 }))).toBe(true);
  expect(resembles(withPatch(size, stroke), withPatch(size, { ...stroke, width: 0 }))).toBe(false);
});

test('a frame that was held up is that much older, and the drift of the clocks does not add up', () => {
  const clock = new FrameClock();
  expect(clock.shownAt(9000, 100)).toBe(100 - LEAST_DELAY_MS);
  expect(clock.shownAt(9033, 633)).toBeCloseTo(133 - LEAST_DELAY_MS, 0);
  const hour = 3_600_000;
  expect(clock.shownAt(9000 + hour, 200 + hour)).toBe(200 + hour - LEAST_DELAY_MS);
});

test('a download that is not the pinned release is refused', async () => {
  const fetch = vi.fn(async (_url: string) => new Response('PK, but another file'));
  await expect(downloadJar(fetch, new AbortController().signal)).rejects.toThrow('checksum');
  expect(fetch.mock.calls.map(([url]) => url)).toEqual([RELEASE.url]);
});
