// The raw output of `screencap` through gzip, which takes the phone a fraction of the time that PNG takes.
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Picture } from '../../../src/core/vision.ts';
import { complaintOf, MAX_OUTPUT_BYTES, type Phone } from '../adb/phone.ts';
import { sh } from '../adb/script.ts';

/** Width, height and format, and from Android 9 a colour space. */
const HEADER_BYTES = [12, 16];
const OPAQUE = 0xff000000;
/** As the start of a raw capture, these bytes would be a width of over 35,000 pixels. */
const GZIP_MAGIC = Buffer.of(0x1f, 0x8b);
/** zlib's default of 16 KB takes hundreds of trips through the thread pool for one screen. */
const CHUNK_BYTES = 1 << 20;

interface Format {
  readonly bytes: number;
  /** One pixel as a little-endian RGB word. */
  read(pixels: DataView, at: number): number;
}

const rgb = (red: number, green: number, blue: number): number => red | (green << 8) | (blue << 16);
const widen = (value: number, bits: number): number => (value << (8 - bits)) | (value >> (2 * bits - 8));

const RGBA: Format = { bytes: 4, read: (pixels, at) => pixels.getUint32(at, true) };

/** By Android's PixelFormat. */
const FORMATS: Readonly<Record<number, Format>> = {
  1: RGBA,
  2: RGBA,
  3: { bytes: 3, read: (pixels, at) => pixels.getUint16(at, true) | (pixels.getUint8(at + 2) << 16) },
  4: {
    bytes: 2,
    read(pixels, at) {
      const packed = pixels.getUint16(at, true);
      return rgb(widen(packed >> 11, 5), widen((packed >> 5) & 63, 6), widen(packed & 31, 5));
    },
  },
  5: { bytes: 4, read: (pixels, at) => pixels.getUint32(at, false) >>> 8 },
};

/** The picture, or why the bytes are not one. */
export function decodeScreencap(raw: Uint8Array): Picture | string {
  if (raw.length < 16) return 'it returned no image';
  const view = new DataView(raw.buffer, raw.byteOffset, raw.length);
  const [width, height, code] = [view.getUint32(0, true), view.getUint32(4, true), view.getUint32(8, true)];
  const format = FORMATS[code];
  if (!format) return `unknown pixel format ${code}`;
  const header = raw.length - width * height * format.bytes;
  if (width * height === 0 || !HEADER_BYTES.includes(header))
    return `${raw.length} bytes do not match a ${width}x${height} image`;
  const { bytes, read } = format;
  const pixels = new Uint32Array(width * height);
  for (let index = 0; index < pixels.length; index += 1) pixels[index] = read(view, header + index * bytes) | OPAQUE;
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

/** A physical screen as it is now, or why it could not be captured. With no `panel`, the first one. */
export async function screencap(phone: Phone, panel: string | undefined): Promise<Picture | string> {
  const capture = sh`screencap ${panel === undefined ? [] : ['-d', panel]}`;
  // Some builds of Android 8 have no gzip.
  const script = sh`if command -v gzip >/dev/null; then ${capture} | gzip -1; else ${capture}; fi`;
  const ran = await phone.run('screencap', script);
  const raw = ran.stdout.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC)
    ? await promisify(gunzip)(ran.stdout, { maxOutputLength: MAX_OUTPUT_BYTES, chunkSize: CHUNK_BYTES }).catch(() =>
        Buffer.of(),
      )
    : ran.stdout;
  const picture = decodeScreencap(raw);
  return typeof picture === 'string' && ran.stderr ? complaintOf({ ...ran, stdout: Buffer.of() }) : picture;
}

export const blackPicture = (width: number, height: number): Picture => ({
  width,
  height,
  data: new Uint8Array(new Uint32Array(width * height).fill(OPAQUE).buffer),
});
