// Whether shapes are on the move. Pixels alone do not say: a flat cloud that slides changes nothing but its rim.
import { intersect, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { beyond, contrast, cut, type Patch, SAME_COLOUR } from './patch.ts';
import { MIN_EDGE } from './shapes.ts';

/** Fewer edges say nothing. */
const LEAST_EDGES = 12;

const keepsColour = (patch: Patch, other: Patch, at: number): boolean =>
  contrast(patch.colours[at] ?? 0, other.colours[at] ?? 0) <= SAME_COLOUR;

/** The edge is in `other` too, with its colour on one side at least. What is behind a shape may change. */
const isShared = (patch: Patch, other: Patch, edge: number): boolean =>
  (other.edges[edge] ?? 0) >= MIN_EDGE / 2 &&
  (keepsColour(patch, other, edge >> 1) || keepsColour(patch, other, beyond(patch, edge)));

export function standingShare(picture: Picture, other: Picture, wanted: Rect, apartFrom?: Picture): number | undefined {
  const place = intersect(wanted, whole(picture));
  if (!place) return undefined;
  const [patch, moved, ground] = [cut(picture, place), cut(other, place), apartFrom && cut(apartFrom, place)];
  // A shape that slides sideways keeps the edges that run along its way, so each direction is counted by itself.
  const shares = [0, 1].flatMap((direction) => {
    let [all, standing] = [0, 0];
    for (let edge = direction; edge < patch.edges.length; edge += 2) {
      if ((patch.edges[edge] ?? 0) < MIN_EDGE || (ground?.edges[edge] ?? 0) > SAME_COLOUR) continue;
      all++;
      if (isShared(patch, moved, edge)) standing++;
    }
    return all < LEAST_EDGES ? [] : standing / all;
  });
  return shares.length > 0 ? Math.min(...shares) : undefined;
}
