// A tree that takes seconds to read is kept for as long as the pixels show that it still holds.
import type { Element, TreeRead } from '../adapter.ts';
import { isUnchanged } from '../comparison.ts';
import { grow, type Rect, sameSize, shareInside } from '../geometry.ts';
import type { Vision } from '../operation.ts';
import type { Picture } from '../vision.ts';
import { isContainer } from '../vocabulary.ts';
import type { Look } from './look.ts';

/** Differing patches lie on a coarse grid, so they reach this many pixels beyond what changed. */
const PATCH_SLACK = 8;

export type TreeLook = Pick<Look, 'slowTree' | 'picture' | 'items'>;

const canvasesIn = ({ role, bounds, children }: Element): Rect[] =>
  role === 'canvas' && bounds ? [bounds] : children.flatMap(canvasesIn);

/** Whether two pictures match everywhere except on canvases, which the tree does not describe. */
export function agreeOnTree(vision: Vision, seen: TreeLook | undefined, from: Picture, to: Picture): boolean {
  if (!sameSize(from, to)) return false;
  const difference = vision.difference(from, to);
  const canvases = (seen?.slowTree?.roots ?? []).flatMap(canvasesIn).map((place) => grow(place, PATCH_SLACK));
  if (!difference.patches().every((patch) => canvases.some((canvas) => shareInside(patch, canvas) === 1))) return false;
  // A native button may stand over a game's moving scenery.
  return (seen?.items ?? []).every((item) => {
    const { handle, role, visible } = item;
    if (handle === undefined || !visible || role === 'canvas' || isContainer(item)) return true;
    return difference.share(visible) === 0 || isUnchanged(vision.compare(from, to, visible));
  });
}

/** The cached tree of `seen`, if the screenshots before and after it match. */
export function keptTree(vision: Vision, seen: TreeLook | undefined, picture?: Picture): TreeRead | undefined {
  if (!seen?.slowTree || !seen.picture || !picture) return undefined;
  return agreeOnTree(vision, seen, seen.picture, picture) ? seen.slowTree : undefined;
}
