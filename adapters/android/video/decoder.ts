// H.264 to pictures. The decoder is h264bsd as WebAssembly: it needs no install, and bad data cannot end the process.
import { h264ParseConfiguration } from '@yume-chan/scrcpy';
import { H264Decoder } from 'h264decoder';
import type { Size } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';

/** The only profile that h264bsd decodes. Every Android device must be able to encode it. */
const BASELINE_PROFILE = 66;
/** The package's own input buffer has 1 MB, which the first frame of a large screen can exceed. */
const MAX_PACKET_BYTES = 8 << 20;
/** Otherwise h264bsd holds pictures back for reordering, and the last one of a still screen never comes out. */
const NO_REORDERING = 1;
/** scrcpy rounds each side to a multiple of this. */
const ROUNDING = 8;

/** The members of the package's class that its types mark as private. Its version is pinned. */
interface Internals {
  readonly asm: { malloc(bytes: number): number; init(storage: number, noReordering: number): void };
  readonly pStorage: number;
  decBuffer: number;
}

const OPAQUE = 0xff000000;
/** BT.709 with limited range, which the encoder is asked for, as multiples of 1/1024. */
const [LUMA, RED_V, GREEN_U, GREEN_V, BLUE_U] = [1192, 1836, 218, 546, 2163];

const byte = (scaled: number): number => (scaled < 0 ? 0 : scaled > 0x3ffff ? 255 : scaled >> 10);

/** For each of `to` positions, the nearest of `from` positions that start at `first`. */
const nearest = (first: number, from: number, to: number): Int32Array =>
  Int32Array.from({ length: to }, (_, at) => first + Math.floor(((at + 0.5) * from) / to));

/** Decodes the frames that follow one configuration packet. */
export class Decoder {
  /** Of the video, which may be smaller than the screen. */
  readonly size: Size;
  readonly #corner: { readonly left: number; readonly top: number };
  readonly #h264 = new H264Decoder();
  /** It goes in with the first frame. */
  #configuration: Uint8Array | undefined;

  constructor(configuration: Uint8Array) {
    const { profileIndex, croppedWidth, croppedHeight, cropLeft, cropTop } = h264ParseConfiguration(configuration);
    if (profileIndex !== BASELINE_PROFILE) throw new Error(`its H.264 profile is ${profileIndex}, and not Baseline`);
    this.size = { width: croppedWidth, height: croppedHeight };
    this.#corner = { left: cropLeft, top: cropTop };
    this.#configuration = configuration;
    const internals = this.#h264 as unknown as Internals;
    internals.decBuffer = internals.asm.malloc(MAX_PACKET_BYTES);
    internals.asm.init(internals.pStorage, NO_REORDERING);
  }

  /** Takes one whole frame. Throws unless a picture comes of it, since the one before would then pass for it. */
  decode(frame: Uint8Array): void {
    const packet = this.#configuration ? Buffer.concat([this.#configuration, frame]) : frame;
    this.#configuration = undefined;
    if (packet.length > MAX_PACKET_BYTES) throw new Error(`a frame is over ${MAX_PACKET_BYTES >> 20} MB`);
    if (this.#h264.decode(packet) !== H264Decoder.PIC_RDY) throw new Error('a frame could not be decoded');
  }

  /** The last frame, at the size of the screen. */
  async picture(screen: Size): Promise<Picture> {
    const { width, height } = this.size;
    // Repeating a few rows keeps text sharp, where resampling would blur all of it.
    const isOnlyRounded = Math.abs(screen.width - width) < ROUNDING && Math.abs(screen.height - height) < ROUNDING;
    if (isOnlyRounded) return this.#convert(screen);
    const { data } = this.#convert(this.size);
    const { default: sharp } = await import('sharp');
    const resized = await sharp(data, { raw: { width, height, channels: 4 } })
      .resize(screen.width, screen.height, { fit: 'fill' })
      .raw()
      .toBuffer();
    return { width: screen.width, height: screen.height, data: new Uint8Array(resized), isVideo: true };
  }

  #convert({ width, height }: Size): Picture {
    const { pic: planes, width: stride, height: rowCount } = this.#h264;
    const columns = nearest(this.#corner.left, this.size.width, width);
    const rows = nearest(this.#corner.top, this.size.height, height);
    const [uPlane, uToV] = [stride * rowCount, (stride * rowCount) >> 2];
    const pixels = new Uint32Array(width * height);
    let at = 0;
    for (const row of rows) {
      const [yRow, uRow] = [row * stride, uPlane + (row >> 1) * (stride >> 1)];
      for (let x = 0; x < width; x++) {
        const column = columns[x] ?? 0;
        const y = LUMA * ((planes[yRow + column] ?? 0) - 16) + 512;
        const u = (planes[uRow + (column >> 1)] ?? 0) - 128;
        const v = (planes[uRow + uToV + (column >> 1)] ?? 0) - 128;
        pixels[at++] =
          byte(y + RED_V * v) | (byte(y - GREEN_U * u - GREEN_V * v) << 8) | (byte(y + BLUE_U * u) << 16) | OPAQUE;
      }
    }
    return { width, height, data: new Uint8Array(pixels.buffer), isVideo: true };
  }
}
