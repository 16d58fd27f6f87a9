// Whether a window has stopped changing.
import { area, sameSize } from '../geometry.ts';
import { isElement, type Observation } from '../look/look.ts';
import { squash } from '../look/text-match.ts';
import type { Vision } from '../operation.ts';
import { has } from '../vocabulary.ts';

/** With every pixel at rest, this long is enough. */
const STILL_MS = 400;
/** With scenery that never rests, the items must hold for longer than a step of a slow progress count. */
const STEADY_MS = 1500;
/** A blinking caret changes less than this many pixels. */
const CARET_AREA = 16 * 48;

/** A wordless region may be a passing cloud, and a doubtful reading wavers by itself. */
const factsOf = ({ items }: Observation): string =>
  JSON.stringify(
    items.flatMap((item): unknown[] => {
      if (isElement(item)) return [item.name, item.value, item.states, item.bounds];
      return squash(item.name) && !has(item, 'doubtful') ? [item.number, squash(item.name)] : [];
    }),
  );

export type Stillness = 'changing' | 'still' | 'steady';

/** Give it one look after another. `steady` means that the items have come to rest and the scenery has not. */
export function watchStillness(vision: Vision): (seen: Observation) => Stillness {
  let last: Observation | undefined;
  const since = { facts: 0, pixels: 0 };
  return (seen) => {
    const now = performance.now();
    const [from, to] = [last?.picture, seen.picture];
    const patches = from && to && sameSize(from, to) ? vision.difference(from, to).patches() : undefined;
    if (!last || seen.unknown || factsOf(last) !== factsOf(seen)) since.facts = now;
    if (!patches || patches.some((patch) => area(patch) > CARET_AREA) || patches.length > 1) since.pixels = now;
    last = seen;
    if (now - Math.max(since.facts, since.pixels) >= STILL_MS) return 'still';
    return now - since.facts >= STEADY_MS ? 'steady' : 'changing';
  };
}
