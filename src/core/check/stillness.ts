// Whether a window has stopped changing.
import type { Difference } from '../comparison.ts';
import { area, sameSize } from '../geometry.ts';
import { sharesPlace } from '../identity/place.ts';
import { isElement, isRegion, type Look, type RegionItem } from '../look/look.ts';
import { squash } from '../look/text-match.ts';
import type { Vision } from '../operation.ts';
import { has } from '../vocabulary.ts';

/** With every pixel at rest, this long is enough. */
const STILL_MS = 400;
/** With scenery that never rests, the items must hold for longer than a step of a slow progress count. */
const STEADY_MS = 1500;
/** A blinking caret changes less than this many pixels. */
const CARET_AREA = 16 * 48;

const elementsOf = ({ items }: Look): string =>
  JSON.stringify(items.filter(isElement).map((item) => [item.name, item.value, item.states, item.bounds]));

/**
 * Whether `one` has words that `other` lacks, where the pixels differ too. A wordless region may be a passing cloud, and
 * a reading may waver by itself.
 */
function hasNewWords(one: Look, other: Look, difference: Difference | undefined): boolean {
  const isIn = (item: RegionItem): boolean =>
    other.items.some(({ name, bounds }) => squash(name) === squash(item.name) && sharesPlace(bounds, item.bounds));
  return one.items
    .filter(isRegion)
    .some((item) => squash(item.name) && !has(item, 'doubtful') && !isIn(item) && difference?.share(item.bounds) !== 0);
}

export type Stillness = 'changing' | 'still' | 'steady';

/** Give it one look after another. `steady` means that the items have come to rest and the scenery has not. */
export function watchStillness(vision: Vision): (seen: Look) => Stillness {
  let last: Look | undefined;
  const since = { facts: 0, pixels: 0 };
  return (seen) => {
    const now = performance.now();
    const [from, to] = [last?.picture, seen.picture];
    const difference = from && to && sameSize(from, to) ? vision.difference(from, to) : undefined;
    const patches = difference?.patches();
    if (!last || seen.unknown || elementsOf(last) !== elementsOf(seen)) since.facts = now;
    else if (hasNewWords(seen, last, difference) || hasNewWords(last, seen, difference)) since.facts = now;
    if (!patches || patches.some((patch) => area(patch) > CARET_AREA) || patches.length > 1) since.pixels = now;
    last = seen;
    if (now - Math.max(since.facts, since.pixels) >= STILL_MS) return 'still';
    return now - since.facts >= STEADY_MS ? 'steady' : 'changing';
  };
}
