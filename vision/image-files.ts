// Pictures from and to PNG, JPEG and WebP files.
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import type { Sharp } from 'sharp';
import { messageOf, TapsightError } from '../src/core/errors.ts';
import { area, type Size, sameSize } from '../src/core/geometry.ts';
import type { ClipFrame, ImageFiles, Picture, SaveOptions } from '../src/core/vision.ts';
import { marksOverlay } from './marks/overlay.ts';
import { loadSharp, sharpOf } from './sharp.ts';

/** An 8K screen has 33 million. */
export const MAX_PIXELS = 40_000_000;
/** WebP's own limit. */
export const MAX_SIDE = 16_383;
export const MAX_FILE_BYTES = 200 * 2 ** 20;
/** In pixels. A clip of 5 s then takes about half a megabyte. */
const CLIP_SIDE = 720;
const FORMATS = ['png', 'jpeg', 'webp'];
const FORMATS_HINT = 'Give the path of a complete PNG, JPEG or WebP file.';

const ENCODERS: Readonly<Record<string, (image: Sharp) => Sharp>> = {
  // A look's image is read once and dropped, so time matters more than size.
  '.png': (image) => image.png({ compressionLevel: 1 }),
  '.jpg': (image) => image.jpeg({ quality: 90, chromaSubsampling: '4:4:4' }),
  '.jpeg': (image) => image.jpeg({ quality: 90, chromaSubsampling: '4:4:4' }),
  '.webp': (image) => image.webp({ quality: 90, effort: 1 }),
};

function tooLarge(file: string, size: string, limit: string): TapsightError {
  return new TapsightError('LIMIT_EXCEEDED', `${file} is ${size}, and the limit is ${limit}.`, {
    hint: 'Crop the image or scale it down.',
    details: { file },
  });
}

async function decode(file: string): Promise<Picture> {
  const found = await stat(file);
  if (!found.isFile()) throw new Error('it is not a regular file');
  if (found.size > MAX_FILE_BYTES) throw tooLarge(file, `${found.size} bytes`, `${MAX_FILE_BYTES / 2 ** 20} MiB`);
  const sharp = await loadSharp();
  const image = sharp(await readFile(file), { autoOrient: true, limitInputPixels: false });
  const header = await image.metadata();
  if (!FORMATS.includes(header.format)) throw new Error(`its format is ${header.format}`);
  if (area(header) > MAX_PIXELS || Math.max(header.width, header.height) > MAX_SIDE) {
    const limit = `${MAX_PIXELS / 1e6} million pixels and ${MAX_SIDE} a side`;
    throw tooLarge(file, `${header.width}x${header.height} pixels`, limit);
  }
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: header.hasAlpha ? onBackdrop(data) : data };
}

/**
 * Blends see-through pixels with black or white, whichever shows the drawing, since what lies under an alpha of 0 is
 * arbitrary. Alpha itself is kept: it tells a template's shape.
 */
function onBackdrop(data: Uint8Array): Uint8Array {
  let lightness = 0;
  for (let at = 0; at < data.length; at += 4) lightness += ((data[at + 1] ?? 0) - 170) * (data[at + 3] ?? 0);
  const backdrop = lightness > 0 ? 0 : 255;
  for (let at = 0; at < data.length; at += 4) {
    const opacity = (data[at + 3] ?? 0) / 255;
    if (opacity === 1) continue;
    for (let part = at; part < at + 3; part++) data[part] = backdrop + ((data[part] ?? 0) - backdrop) * opacity;
  }
  return data;
}

async function load(file: string): Promise<Picture> {
  try {
    return await decode(file);
  } catch (cause) {
    if (cause instanceof TapsightError) throw cause;
    const reason = messageOf(cause).split('\n')[0];
    throw new TapsightError('INVALID_FILE', `${file} cannot be read as an image: ${reason}.`, {
      hint: FORMATS_HINT,
      details: { file },
      cause,
    });
  }
}

async function render(picture: Picture, { size = picture, marks = [] }: SaveOptions): Promise<Sharp> {
  // A capture's fourth byte is often padding. It goes first, or resizing and compositing would weigh colours by it.
  let image = (await sharpOf(picture)).removeAlpha();
  if (sameSize(size, picture) && marks.length === 0) return image;
  const raw = { width: picture.width, height: picture.height, channels: 3 } as const;
  image = (await loadSharp())(await image.raw().toBuffer(), { raw }).resize(size.width, size.height, { fit: 'fill' });
  if (marks.length === 0) return image;
  return image.composite([{ input: Buffer.from(marksOverlay(marks, size)) }]).removeAlpha();
}

async function save(picture: Picture, file: string, options: SaveOptions = {}): Promise<void> {
  const encode = ENCODERS[extname(file).toLowerCase()];
  if (!encode) {
    throw new TapsightError('INVALID_ARGS', `The name ${file} does not say which image format to write.`, {
      hint: 'End it in .png, .jpg or .webp.',
    });
  }
  await write(file, await encode(await render(picture, options)).toBuffer());
}

async function write(file: string, bytes: Uint8Array): Promise<void> {
  const partial = `${file}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(partial, bytes);
    await rename(partial, file);
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw new TapsightError('STORAGE_FAILED', `${file} could not be written: ${messageOf(cause)}.`, {
      hint: 'Choose a folder that you can write to and that has free space.',
      details: { file },
      cause,
    });
  }
}

const pack = async (picture: Picture): Promise<Uint8Array> =>
  (await sharpOf(picture)).removeAlpha().jpeg({ quality: 85, optimiseCoding: false }).toBuffer();

async function unpack(bytes: Uint8Array): Promise<Picture> {
  const { data, info } = await (await loadSharp())(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

async function saveClip(frames: AsyncIterable<ClipFrame>, file: string): Promise<Size> {
  const [pages, delay]: [Buffer[], number[]] = [[], []];
  let size: Size | undefined;
  for await (const { picture, ms } of frames) {
    const scale = Math.min(1, CLIP_SIDE / Math.max(picture.width, picture.height));
    size ??= { width: Math.ceil(scale * picture.width), height: Math.ceil(scale * picture.height) };
    pages.push(
      await (await sharpOf(picture))
        .resize({ ...size, fit: 'contain', withoutEnlargement: true })
        .removeAlpha()
        .raw()
        .toBuffer(),
    );
    delay.push(ms);
  }
  if (!size) throw new RangeError('A clip needs a frame.');
  const raw = { width: size.width, height: size.height * pages.length, pageHeight: size.height, channels: 3 } as const;
  await write(
    file,
    await (await loadSharp())(Buffer.concat(pages), { raw })
      .webp({ quality: 60, effort: 0, delay, loop: 0 })
      .toBuffer(),
  );
  return size;
}

export const imageFiles: ImageFiles = { load, save, pack, unpack, saveClip };
