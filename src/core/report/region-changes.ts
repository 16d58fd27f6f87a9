// The changes among regions. Detection varies from frame to frame, so a region has changed only if its pixels have.

import { hintsFor, isUnchanged, type Likeness } from '../comparison.ts';
import { area, type Rect, sharedArea, whole } from '../geometry.ts';
import { occupantOf } from '../identity/fate.ts';
import { isWordless } from '../layout/pieces.ts';
import { type Item, isRegion, type Look, type RegionItem } from '../look/look.ts';
import { squash } from '../look/text-match.ts';
import type { Vision } from '../operation.ts';
import type { Picture } from '../vision.ts';
import { has } from '../vocabulary.ts';
import type { Changed, ListChanges } from './list-changes.ts';
import { type Pictures, Scenery } from './scenery.ts';

/**
 * In pixels. A smaller patch may be a caret, or on an animated screen a sprite that has just set off. It takes a longer
 * watch to judge those, which `redrawn.ts` does.
 */
export const MIN_REPAINT_AREA = { still: 16 * 32 + 1, moving: 64 * 64 };

interface RegionChanges extends ListChanges {
  readonly repainted: readonly Rect[];
  readonly ambient: readonly Item[];
}

/** Two doubtful readings of one caption may differ. */
const readsAlike = (a: Item, b: Item): boolean =>
  a.name !== '' &&
  (squash(a.name) === squash(b.name) || ((has(a, 'doubtful') || has(b, 'doubtful')) && !/\d/.test(a.name + b.name)));

/** With so many captions in only one of two looks, they are of two screens. */
const OTHER_SCREEN = 4;

const withoutPartner = (items: readonly RegionItem[], others: readonly RegionItem[]): RegionItem[] =>
  items.filter(
    (item) =>
      !isWordless(item) &&
      !has(item, 'doubtful') &&
      !others.some((other) => other.number === item.number || squash(other.name) === squash(item.name)),
  );

/** Pairs each region with what it was: the one with its number, or else a caption that has gone from its place. */
function predecessors(old: readonly RegionItem[], now: readonly RegionItem[]): Map<RegionItem, RegionItem> {
  const left = new Map(old.map((item) => [item.number, item]));
  const pairs = new Map<RegionItem, RegionItem>();
  const pairWith = (find: (item: RegionItem) => RegionItem | undefined): void => {
    for (const item of now) {
      const was = pairs.has(item) ? undefined : find(item);
      if (was && left.delete(was.number)) pairs.set(item, was);
    }
  };
  pairWith((item) => left.get(item.number));
  const captions = [...left.values()].filter((item) => !isWordless(item));
  pairWith((item) => (isWordless(item) ? undefined : occupantOf(item, captions)));
  return pairs;
}

export function regionChanges(vision: Vision, before: Look, after: Look, pictures: Pictures): RegionChanges {
  const [old, now] = [before.items.filter(isRegion), after.items.filter(isRegion)];
  const loners = [...withoutPartner(old, now), ...withoutPartner(now, old)];
  // On another screen, it is no use to search for each caption at another size or offset.
  const replacedCaptions = new Set(loners.length >= OTHER_SCREEN ? loners : []);
  const likeness = (from: Picture, to: Picture, item: RegionItem): Likeness =>
    vision.compare(from, to, item.bounds, {
      ...hintsFor(item.name, before, after),
      inPlace: replacedCaptions.has(item),
    });
  const scenery = new Scenery(vision, [before, after], pictures);
  const pairs = predecessors(old, now);

  const changed: Changed[] = [];
  const ambient: Item[] = [];
  const appeared: Item[] = [];
  for (const item of now) {
    if (isUnchanged(likeness(pictures.after, pictures.before, item))) continue;
    const was = pairs.get(item);
    const isScenery = was ? scenery.had(was, 'changed') : scenery.brought(item);
    if (!was && !isScenery) appeared.push(item);
    if (!was || (isScenery && (isWordless(item) || item.name === was.name))) continue;
    if (readsAlike(item, was) && scenery.passesOver(item.bounds)) continue;
    changed.push({ item, was });
    if (isScenery) ambient.push(item);
  }
  const isPartlyRead = after.unknown !== undefined && after.fallback?.cause !== 'tree-failed' && now.length === 0;
  const paired = new Set(pairs.values());
  // A caption that had scenery passing over it goes with the rest, but is no sign of a reaction by itself.
  const isCaption = (item: Item): boolean => appeared.length > 0 && !isWordless(item) && !has(item, 'doubtful');
  const disappeared = old.filter(
    (item) =>
      !isPartlyRead &&
      !paired.has(item) &&
      // One that is mostly as it was has only been missed by the detector.
      ['different', 'dimmed'].includes(likeness(pictures.before, pictures.after, item)) &&
      (isCaption(item) || !scenery.had(item, 'gone')),
  );

  // One new caption in an old place is a change, such as "Play" to "Pause". More are the buttons of another screen.
  const reworded = changed.filter(({ item, was }) => item.number !== was.number && !ambient.includes(item));
  const replaced = appeared.length + reworded.length > 1 ? reworded : [];
  const explained = [...appeared, ...disappeared, ...changed.flatMap(({ item, was }) => [item, was])];
  const repainted = vision
    .difference(pictures.before, pictures.after)
    .patches()
    .filter((patch) => area(patch) >= MIN_REPAINT_AREA[scenery.isAnimated ? 'moving' : 'still'])
    .filter((patch) => after.silent.some((canvas) => sharedArea(canvas, patch)))
    .filter((patch) => !scenery.isNear(patch))
    .filter((patch) => !explained.some(({ bounds }) => bounds && sharedArea(bounds, patch)));
  // No scenery explains that, and no item can be said to have gone from a frame that may only be hidden.
  const frame = whole(pictures.after);
  const hasGoneBlank =
    isPartlyRead && vision.isOneColour(pictures.after, frame) && !vision.isOneColour(pictures.before, frame);
  return {
    appeared: [...appeared, ...replaced.map(({ item }) => item)],
    disappeared: old.filter((item) => disappeared.includes(item) || replaced.some(({ was }) => was === item)),
    changed: changed.filter((pair) => !replaced.includes(pair)),
    repainted: hasGoneBlank ? [frame] : repainted,
    ambient,
  };
}
