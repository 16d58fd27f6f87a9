import type { Rect } from './geometry.ts';

interface Placed {
  readonly bounds: Rect | undefined;
}

/** Lines from the top, each from the left. If any member has no place, the given order stands. */
export function inReadingOrder<T extends Placed>(members: readonly T[]): T[] {
  const placed = members.flatMap((member) => (member.bounds ? { member, ...member.bounds } : []));
  if (placed.length < members.length) return [...members];
  const lines: (typeof placed)[] = [];
  for (const next of placed.sort((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    // A member is on a line if it starts above the middle of the line's shortest.
    if (line?.every(({ y, height }) => next.y < y + height / 2)) line.push(next);
    else lines.push([next]);
  }
  return lines.flatMap((line) => line.sort((a, b) => a.x - b.x).map(({ member }) => member));
}
