// Pixels from Apple's `screencapture`. xa11y captures only the first display, at one pixel per point, and the Core
// Graphics call for one window is gone from the SDK.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Rect, type Size, sameSize } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';

/** The first capture starts ScreenCaptureKit. */
const CAPTURE_MS = 8000;
/** In pixels. Rounding a region to whole points changes its shape by no more than this. */
const ROUNDING = 2;

/** Each call throws the reason if it fails. */
export interface Camera {
  /** `region` is in points, on any one display. */
  screen(region: Rect, size: Size): Promise<Picture>;
  window(id: string, size: Size): Promise<Picture>;
}

/** It can fail with status 0, so only the file shows that it worked. */
const run = (target: readonly string[], file: string): Promise<void> =>
  new Promise((resolve, reject) => {
    const options = { timeout: CAPTURE_MS, killSignal: 'SIGKILL' } as const;
    execFile('/usr/sbin/screencapture', ['-x', ...target, file], options, (error, _, stderr) => {
      if (!error && existsSync(file)) return resolve();
      const why = error?.killed ? `no answer in ${CAPTURE_MS} ms` : stderr.trim() || error?.message || 'no image';
      reject(new Error(`screencapture failed: ${why.split('\n')[0]}`));
    });
  });

/** With displays of mixed scales, a region may come at another display's scale. */
const sameShape = (taken: Size, wanted: Size): boolean =>
  Math.abs((taken.height * wanted.width) / taken.width - wanted.height) <= ROUNDING;

export function createCamera(folder: string): Camera {
  async function take(target: string[], { width, height }: Size, fits: typeof sameShape): Promise<Picture> {
    const file = join(folder, `${randomUUID()}.png`);
    try {
      const [{ default: sharp }] = await Promise.all([import('sharp'), run(target, file)]);
      const image = sharp(file);
      const taken = await image.metadata();
      if (!fits(taken, { width, height }))
        throw new Error(`screencapture gave ${taken.width}x${taken.height} pixels instead of ${width}x${height}`);
      const data = await image.resize(width, height, { fit: 'fill' }).flatten().ensureAlpha().raw().toBuffer();
      return { width, height, data };
    } finally {
      await rm(file, { force: true });
    }
  }
  return {
    screen: ({ x, y, width, height }, size) => take([`-R${[x, y, width, height].map(Math.round)}`], size, sameShape),
    // The image is larger than the window when a popover reaches outside it.
    window: (id, size) => take(['-o', `-l${id}`], size, sameSize),
  };
}
