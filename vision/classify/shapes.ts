// Plain checks on the pixels, for the roles that the network gives to the lines and blanks of a group box.
import type { Rect } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';

/** Out of 255. */
const CONTRAST = 20;
/** A thumb covers at least this share of the track's box across it, in this many places. A flat one shows only its two edges. */
const THUMB = { leastShare: 0.3, leastLength: 2 };

/** Whether some part of a track differs from the rest of it. A rule or a frame's edge is the same all along. */
export function hasThumb({ data, width: stride }: Picture, { x, y, width, height }: Rect): boolean {
  const isUpright = height > width;
  const [length, thickness] = isUpright ? [height, width] : [width, height];
  const differing = new Uint16Array(length);
  for (let across = 0; across < thickness; across++) {
    const channels = [0, 1, 2].map((channel) => {
      const line = Uint8Array.from({ length }, (_, along) => {
        const [column, row] = isUpright ? [across, along] : [along, across];
        return data[4 * ((y + row) * stride + x + column) + channel] ?? 0;
      });
      return { line, usual: line.toSorted()[length >> 1] ?? 0 };
    });
    for (let along = 0; along < length; along++) {
      const differs = channels.some(({ line, usual }) => Math.abs((line[along] ?? 0) - usual) > CONTRAST);
      differing[along] = (differing[along] ?? 0) + Number(differs);
    }
  }
  return differing.filter((count) => count >= THUMB.leastShare * thickness).length >= THUMB.leastLength;
}
