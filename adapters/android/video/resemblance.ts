// Whether a decoded frame shows the same screen as an exact capture.
import { sameSize } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';

/** In pixels. A stroke of a letter still shows in the mean of a block, and coding noise does not. */
const BLOCK = 16;
/** Of 255. A video whose size was rounded may be shifted by two pixels, which moves a mean by up to 32. */
const MAX_DIFFERENCE = 40;

export function resembles(a: Picture, b: Picture): boolean {
  if (!sameSize(a, b)) return false;
  const columns = Math.ceil(a.width / BLOCK);
  const sums = new Int32Array(3 * columns);
  for (let top = 0; top < a.height; top += BLOCK) {
    sums.fill(0);
    for (let y = top; y < Math.min(a.height, top + BLOCK); y++) {
      for (let x = 0; x < a.width; x++) {
        const [at, sum] = [4 * (y * a.width + x), 3 * Math.floor(x / BLOCK)];
        for (let channel = 0; channel < 3; channel++) {
          sums[sum + channel] = (sums[sum + channel] ?? 0) + (a.data[at + channel] ?? 0) - (b.data[at + channel] ?? 0);
        }
      }
    }
    if (sums.some((sum) => Math.abs(sum) > MAX_DIFFERENCE * BLOCK * BLOCK)) return false;
  }
  return true;
}
