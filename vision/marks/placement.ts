// Where each mark's number goes: beside its box, off other numbers and off small controls.
import { area, intersect, type Point, type Rect, type Size, shareInside, whole } from '../../src/core/geometry.ts';

export interface Tag {
  /** The box that the number belongs to. */
  readonly bounds: Rect;
  readonly size: Size;
}

/** A box this many times its tag's area is a container: nothing is lost when a number lies on it. */
const CONTAINER_AREAS = 60;
/** How many tag heights away a number may go. Beyond the first ring it gets a leader line. */
const RINGS = 6;
// Costs are per covered pixel, averaged over the tag. Hiding a number is worst, then hiding a whole small control.
const COST_OF_TAG = 1000;
const COST_OF_SMALL_BOX = 12;
const COST_OF_RING = 1.5;
/** A number on a neighbour would be taken for that neighbour's, so its own box is the better one to cover. */
const OWN_BOX_DISCOUNT = 0.6;
/** Breaks ties in favour of earlier candidates, so that like controls get their numbers on the same side. */
const COST_OF_RANK = 0.02;

function candidates({ bounds, size }: Tag, ring: number): Point[] {
  const away = ring * size.height;
  const [left, right] = [bounds.x, bounds.x + bounds.width - size.width];
  const [top, bottom] = [bounds.y, bounds.y + bounds.height - size.height];
  const [before, after] = [bounds.x - size.width - away, bounds.x + bounds.width + away];
  const [above, below] = [bounds.y - size.height - away, bounds.y + bounds.height + away];
  const middle = Math.round((top + bottom) / 2);
  const sides = [
    { x: before, y: bounds.height < 3 * size.height ? middle : top },
    { x: left, y: above },
    { x: left, y: below },
    { x: after, y: middle },
    { x: right, y: above },
    { x: right, y: below },
  ];
  if (ring > 0) return [...sides, ...[before, after].flatMap((x) => [above, below].map((y) => ({ x, y })))];
  const corners = [top, bottom].flatMap((y) => [left, right].map((x) => ({ x, y })));
  return area(bounds) > CONTAINER_AREAS * area(size) ? [...corners, ...sides] : [...sides, ...corners];
}

/** What it costs to cover each pixel of the image. */
class CostMap {
  readonly #image: Size;
  readonly #costs: Float32Array;

  constructor(image: Size) {
    this.#image = image;
    this.#costs = new Float32Array(area(image));
  }

  set(rect: Rect, cost: number): void {
    for (const row of this.#rows(rect)) row.fill(cost);
  }

  mean(rect: Rect): number {
    let sum = 0;
    for (const row of this.#rows(rect)) for (const cost of row) sum += cost;
    return sum / area(rect);
  }

  *#rows(rect: Rect): Generator<Float32Array> {
    const shown = intersect(rect, whole(this.#image));
    if (!shown) return;
    for (let y = shown.y; y < shown.y + shown.height; y++) {
      const start = y * this.#image.width + shown.x;
      yield this.#costs.subarray(start, start + shown.width);
    }
  }
}

const clamp = (value: number, highest: number): number => Math.max(0, Math.min(value, highest));

/** Gives each tag its place inside the image. The smallest boxes choose first, since they have the fewest choices. */
export function placeTags<T extends Tag>(tags: readonly T[], image: Size): (T & { readonly place: Rect })[] {
  const costs = new CostMap(image);
  const largestFirst = tags.toSorted((a, b) => area(b.bounds) - area(a.bounds));
  for (const { bounds, size } of largestFirst) {
    const share = Math.min(1, area(size) / area(bounds));
    if (share * CONTAINER_AREAS >= 1) costs.set(bounds, COST_OF_SMALL_BOX * share);
  }
  return largestFirst.reverse().map((tag) => {
    let best = { place: whole(tag.size), cost: Number.POSITIVE_INFINITY };
    for (let ring = 0; ring < RINGS && ring * COST_OF_RING < best.cost; ring++) {
      for (const [rank, { x, y }] of candidates(tag, ring).entries()) {
        const { width, height } = tag.size;
        const place = { x: clamp(x, image.width - width), y: clamp(y, image.height - height), width, height };
        const cost =
          costs.mean(place) * (shareInside(place, tag.bounds) === 1 ? OWN_BOX_DISCOUNT : 1) +
          ring * COST_OF_RING +
          rank * COST_OF_RANK;
        if (cost < best.cost) best = { place, cost };
      }
    }
    costs.set(best.place, COST_OF_TAG);
    return { ...tag, place: best.place };
  });
}
