import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp, { type Sharp } from 'sharp';
import { describe, expect, it } from 'vitest';
import { TapsightError } from '../../src/core/errors.ts';
import type { Picture } from '../../src/core/vision.ts';
import { imageFiles, MAX_SIDE } from '../../vision/image-files.ts';
import { draw, pixelAt } from './support/scenes.ts';
import { scratchFolder } from './support/scratch.ts';

const SIZE = { width: 64, height: 32 };
const halves = await draw(['<path d="M0 0H32V32H0Z" fill="#c82828"/><path d="M32 0H64V32H32Z" fill="#fff"/>'], 1, SIZE);
const source = (): Sharp => sharp(halves.data, { raw: { ...SIZE, channels: 4 } }).removeAlpha();
const blank = (width: number, height: number): Sharp =>
  sharp({ create: { width, height, channels: 3, background: 'black' } });

async function load(contents: Uint8Array | string): Promise<Picture> {
  const file = join(scratchFolder(), 'picture');
  await writeFile(file, contents);
  return imageFiles.load(file);
}

function expectColour(picture: Picture, x: number, y: number, wanted: number[]): void {
  const found = pixelAt(picture, x, y);
  expect(Math.max(...wanted.map((part, index) => Math.abs(part - (found[index] ?? -99)))), `${found}`).toBeLessThan(8);
}

describe('loading', { timeout: 60_000 }, () => {
  it.each<[string, (image: Sharp) => Sharp]>([
    ['PNG', (image) => image.png()],
    ['PNG with a palette', (image) => image.png({ palette: true })],
    ['PNG of 16 bits', (image) => image.toColourspace('rgb16').png()],
    ['interlaced PNG with alpha', (image) => image.ensureAlpha().png({ progressive: true })],
    ['JPEG', (image) => image.jpeg({ quality: 95 })],
    ['WebP', (image) => image.webp({ quality: 95 })],
  ])('reads %s, whatever the file is called', async (_, encode) => {
    const picture = await load(await encode(source()).toBuffer());
    expect(picture).toMatchObject(SIZE);
    expectColour(picture, 8, 8, [200, 40, 40, 255]);
    expectColour(picture, 56, 8, [255, 255, 255, 255]);
  });

  it.each(['b-w', 'grey16'])('reads grey (%s) as RGBA', async (space) => {
    const picture = await load(await blank(8, 4).linear(1, 90).toColourspace(space).png().toBuffer());
    expect(picture.data).toHaveLength(4 * 8 * 4);
    const [red = 0, ...rest] = pixelAt(picture, 7, 3);
    expect(rest).toEqual([red, red, 255]);
  });

  it('turns a picture as its EXIF says', async () => {
    const picture = await load(await source().withMetadata({ orientation: 6 }).jpeg({ quality: 95 }).toBuffer());
    expect(picture).toMatchObject({ width: 32, height: 64 });
    expectColour(picture, 8, 8, [200, 40, 40]);
    expectColour(picture, 8, 56, [255, 255, 255]);
  });

  it.each([
    [0, 255],
    [255, 0],
  ])('shows a drawing of %i on a backdrop of %i where the file is see-through', async (ink, backdrop) => {
    const data = Uint8Array.of(ink, ink, ink, 255, ink, ink, ink, 0);
    const picture = await load(
      await sharp(data, { raw: { width: 2, height: 1, channels: 4 } })
        .png()
        .toBuffer(),
    );
    expect([...picture.data]).toEqual([ink, ink, ink, 255, backdrop, backdrop, backdrop, 0]);
  });

  it.each<[string, () => Promise<unknown>]>([
    ['an empty file', () => load('')],
    ['text', () => load('hello')],
    ['an SVG', () => load('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')],
    ['half a PNG', async () => load((await source().png().toBuffer()).subarray(0, 90))],
    ['a folder', () => imageFiles.load(scratchFolder())],
    ['a missing file', () => imageFiles.load(join(scratchFolder(), 'absent.png'))],
  ])('refuses %s', async (_, attempt) => {
    await expect(attempt()).rejects.toMatchObject({ code: 'INVALID_FILE', hint: expect.stringContaining('PNG') });
  });

  it('refuses an oversized picture by its header alone', async () => {
    const long = await blank(MAX_SIDE + 1, 1)
      .png()
      .toBuffer();
    await expect(load(long)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
    const claimed = await blank(16, 16).jpeg().toBuffer();
    const heightAt = claimed.indexOf(Buffer.of(0xff, 0xc0)) + 5;
    for (const at of [heightAt, heightAt + 2]) claimed.writeUInt16BE(16_000, at);
    await expect(load(claimed)).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringContaining('16000x16000'),
    });
  });

  it('gives a whole picture or a clear error for any damaged file', async () => {
    const files = await Promise.all(
      [source().png(), source().jpeg(), source().webp()].map((image) => image.toBuffer()),
    );
    const damage = fc.asyncProperty(fc.constantFrom(...files), fc.nat(), fc.nat(255), async (file, at, byte) => {
      const damaged = Uint8Array.from(file);
      damaged[at % damaged.length] = byte;
      const result = await load(damaged).catch((error: unknown) => TapsightError.from(error));
      if (result instanceof TapsightError) expect(['INVALID_FILE', 'LIMIT_EXCEEDED']).toContain(result.code);
      else expect(result.data.length).toBe(4 * result.width * result.height);
    });
    await fc.assert(damage, { seed: 1, numRuns: 60 });
  });
});

describe('saving', () => {
  it.each([
    ['a.png', 'png'],
    ['a.JPG', 'jpeg'],
    ['deeper/a.webp', 'webp'],
  ])('writes %s at the size asked for', async (name, format) => {
    const file = join(scratchFolder(), name);
    await imageFiles.save(halves, file, { size: { width: 32, height: 16 } });
    expect(await sharp(await readFile(file)).metadata()).toMatchObject({ format, width: 32, height: 16 });
    expectColour(await imageFiles.load(file), 2, 8, [200, 40, 40]);
  });

  it("ignores a capture's fourth byte", async () => {
    const file = join(scratchFolder(), 'a.png');
    const padded = { ...halves, data: halves.data.map((byte, at) => (at % 4 === 3 ? 0 : byte)) };
    await imageFiles.save(padded, file, { size: { width: 32, height: 16 } });
    expectColour(await imageFiles.load(file), 2, 8, [200, 40, 40, 255]);
  });

  it('leaves no file when it fails', async () => {
    const folder = scratchFolder();
    await writeFile(join(folder, 'file'), '');
    await expect(imageFiles.save(halves, join(folder, 'a.bmp'))).rejects.toMatchObject({ code: 'INVALID_ARGS' });
    await expect(imageFiles.save(halves, join(folder, 'file/a.png'))).rejects.toMatchObject({ code: 'STORAGE_FAILED' });
    expect(await readdir(folder)).toEqual(['file']);
  });
});
