import type { Rect, Size } from '../../src/core/geometry.ts';

export interface Cluster {
  /** Indexes into the mask. */
  readonly members: readonly number[];
  readonly bounds: Rect;
}

/** Groups the set cells of a mask. Two within `reach` of each other, in both directions, are in one group. */
export function clustersOf(mask: Uint8Array, { width, height }: Size, reach: number): Cluster[] {
  const left = Uint8Array.from(mask);
  const clusters: Cluster[] = [];
  for (let start = 0; start < left.length; start++) {
    if (!left[start]) continue;
    left[start] = 0;
    const members = [start];
    let [minX, maxX, minY, maxY] = [width, 0, height, 0];
    for (const at of members) {
      const x = at % width;
      const y = (at - x) / width;
      minX = Math.min(minX, x);
      maxX = Math.max(maxX, x);
      minY = Math.min(minY, y);
      maxY = Math.max(maxY, y);
      for (let row = Math.max(0, y - reach); row <= Math.min(height - 1, y + reach); row++) {
        const end = row * width + Math.min(width - 1, x + reach);
        for (let next = row * width + Math.max(0, x - reach); next <= end; next++) {
          if (!left[next]) continue;
          left[next] = 0;
          members.push(next);
        }
      }
    }
    clusters.push({ members, bounds: { x: minX, y: minY, width: maxX - minX + 1, height: maxY - minY + 1 } });
  }
  return clusters;
}
