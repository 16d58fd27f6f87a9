import type { ScreenPoint } from '../geometry.ts';

const distance = (a: ScreenPoint, b: ScreenPoint): number => Math.hypot(b.screenX - a.screenX, b.screenY - a.screenY);

/** About `steps` evenly spaced points along a line through `corners`. Every corner but the first is among them. */
export function stepsAlong(corners: readonly ScreenPoint[], steps: number): ScreenPoint[] {
  const legs = corners.slice(1).map((to, index) => ({ from: corners[index] ?? to, to }));
  const length = legs.reduce((sum, { from, to }) => sum + distance(from, to), 0);
  return legs.flatMap(({ from, to }) => {
    const count = Math.max(1, Math.round((steps * distance(from, to)) / (length || 1)));
    const between = Array.from({ length: count - 1 }, (_, index) => ({
      screenX: from.screenX + ((to.screenX - from.screenX) * (index + 1)) / count,
      screenY: from.screenY + ((to.screenY - from.screenY) * (index + 1)) / count,
    }));
    return [...between, to];
  });
}
