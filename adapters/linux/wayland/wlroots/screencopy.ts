// A monitor's pixels, which the compositor copies into a file in memory as it draws its next frame.
import { closeSync, ftruncateSync, readSync } from 'node:fs';
import { TapsightError } from '../../../../src/core/errors.ts';
import { whole } from '../../../../src/core/geometry.ts';
import { createQueue } from '../../../../src/core/time.ts';
import { createMemoryFile } from '../../libc.ts';
import type { Compositor } from '../protocol/connection.ts';
import { EVENT, REQUEST } from '../protocol/messages.ts';
import type { Output } from '../protocol/outputs.ts';
import { crop, upright, withRedAndBlueSwapped } from '../raster.ts';
import type { Raster } from '../screen.ts';

export const SCREENCOPY_MANAGER = 'zwlr_screencopy_manager_v1';
/** ARGB and XRGB, then ABGR and XBGR, as wl_shm numbers them. */
const FORMATS = { blueLowest: [0, 1], redLowest: [0x34324241, 0x34324258] };
const BOTTOM_UP = 1;

interface Layout {
  readonly format: number;
  readonly width: number;
  readonly height: number;
  readonly stride: number;
}

export class Screencopy {
  readonly #compositor: Compositor;
  readonly #manager: number;
  readonly #shm: number;
  readonly #file = createMemoryFile();
  readonly #oneAtATime = createQueue();
  #fileSize = 0;

  constructor(compositor: Compositor) {
    this.#compositor = compositor;
    this.#manager = compositor.bind(SCREENCOPY_MANAGER);
    this.#shm = compositor.bind('wl_shm');
  }

  read(output: Output): Promise<Raster | undefined> {
    return this.#oneAtATime(async () => {
      const frame = this.#compositor.newId();
      this.#compositor.send(this.#manager, REQUEST.captureOutput, frame, 0, output.object);
      try {
        return await this.#copy(frame, output);
      } finally {
        this.#compositor.send(frame, REQUEST.destroyFrame);
      }
    });
  }

  close = (): void => closeSync(this.#file);

  async #copy(frame: number, { transform }: Output): Promise<Raster | undefined> {
    const compositor = this.#compositor;
    const layout = await compositor.until<Layout | undefined>((finish) => {
      compositor.on(frame, EVENT.frameLayout, (format, width, height, stride) =>
        finish({ format, width, height, stride }),
      );
      compositor.on(frame, EVENT.frameFailed, () => finish(undefined));
    });
    if (!layout) return undefined;
    const isRedLowest = FORMATS.redLowest.includes(layout.format);
    if (!isRedLowest && !FORMATS.blueLowest.includes(layout.format)) {
      throw new TapsightError('NOT_SUPPORTED', 'Capture needs a monitor with 8 bits per colour channel.', {
        hint: 'Set it to 8 bits, as with `swaymsg output "*" render_bit_depth 8`.',
      });
    }
    const buffer = this.#createBuffer(layout);
    let flags = 0;
    const isReady = await compositor.until<boolean>((finish) => {
      compositor.on(frame, EVENT.frameFlags, (given) => {
        flags = given;
      });
      compositor.on(frame, EVENT.frameReady, () => finish(true));
      compositor.on(frame, EVENT.frameFailed, () => finish(false));
      compositor.send(frame, REQUEST.copyFrame, buffer);
    });
    compositor.send(buffer, REQUEST.destroyBuffer);
    if (!isReady) return undefined;
    const { stride, height } = layout;
    const rows = { width: stride / 4, height, pixels: new Int32Array((stride / 4) * height) };
    readSync(this.#file, rows.pixels, 0, stride * height, 0);
    const raster = rows.width === layout.width ? rows : crop(rows, whole(layout));
    return upright(isRedLowest ? withRedAndBlueSwapped(raster) : raster, transform, (flags & BOTTOM_UP) !== 0);
  }

  #createBuffer({ format, width, height, stride }: Layout): number {
    const compositor = this.#compositor;
    this.#fileSize = Math.max(this.#fileSize, stride * height);
    ftruncateSync(this.#file, this.#fileSize);
    const pool = compositor.newId();
    compositor.send(this.#shm, REQUEST.createPool, pool, this.#file, stride * height);
    const buffer = compositor.newId();
    compositor.send(pool, REQUEST.createBuffer, buffer, 0, width, height, stride, format);
    compositor.send(pool, REQUEST.destroyPool);
    return buffer;
  }
}
