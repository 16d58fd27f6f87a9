// What an action changed, told apart from what moves by itself.

import { isWordless } from '../act/context.ts';
import { hintsFor } from '../act/guard.ts';
import { isUnchanged, type Likeness } from '../comparison.ts';
import { area, type Rect, sameSize, sharedArea } from '../geometry.ts';
import { type Item, isElement, isRegion, type Observation, type RegionItem } from '../look/look.ts';
import { lettersOf, squash } from '../look/text-match.ts';
import type { Vision } from '../operation.ts';
import type { Picture } from '../vision.ts';
import { has, oneOf } from '../vocabulary.ts';
import type { Baseline } from './baseline.ts';
import { type Pictures, Scenery } from './scenery.ts';

/** In pixels. A caret's blink is smaller than the first, and a sprite that has just set off than the second. */
const MIN_REPAINT_AREA = { still: 16 * 32 + 1, moving: 64 * 64 };

const CLOCK = /\d:\d\d/;

const ticksByItself = oneOf('progressbar', 'meter');

export interface Changed {
  readonly item: Item;
  readonly was: Item;
}

export interface Changes {
  readonly appeared: readonly Item[];
  readonly disappeared: readonly Item[];
  readonly changed: readonly Changed[];
  /** Parts of a canvas that were redrawn with no item to show for it. */
  readonly repainted: readonly Rect[];
  /** Changes that were under way before the action, such as a clock's. They are no sign of a reaction. */
  readonly ambient: ReadonlySet<Item>;
}

const statesOf = (item: Item): string =>
  item.states.filter((state) => state !== 'focused' && state !== 'offscreen').join();

const differs = (a: Item, b: Item): boolean => a.name !== b.name || a.value !== b.value || statesOf(a) !== statesOf(b);

/** Two doubtful readings of one caption differ by themselves. */
const readsAlike = (a: Item, b: Item): boolean =>
  a.name !== '' &&
  (squash(a.name) === squash(b.name) || ((has(a, 'doubtful') || has(b, 'doubtful')) && !/\d/.test(a.name + b.name)));

const gainedFocus = ({ item, was }: Changed): boolean => has(item, 'focused') && !has(was, 'focused');

function elementChanges(before: Observation, after: Observation): Omit<Changes, 'repainted' | 'ambient'> {
  const [old, now] = [before.items.filter(isElement), after.items.filter(isElement)];
  const oldByNumber = new Map(old.map((item) => [item.number, item]));
  const nowByNumber = new Map(now.map((item) => [item.number, item]));
  const pairs = now.flatMap((item) => {
    const was = oldByNumber.get(item.number);
    return was ? { item, was } : [];
  });
  // Scrolling into and out of view counts as appearing and disappearing.
  const isNewTo = (item: Item, other: Item | undefined): boolean =>
    other ? has(other, 'offscreen') && !has(item, 'offscreen') : true;
  const appeared = now.filter((item) => isNewTo(item, oldByNumber.get(item.number)));
  const isGone = (item: Item): boolean =>
    nowByNumber.has(item.number) ? isNewTo(item, nowByNumber.get(item.number)) : after.unknown === undefined;
  return {
    appeared,
    disappeared: old.filter(isGone),
    changed: pairs.filter(
      (pair) => (differs(pair.item, pair.was) || gainedFocus(pair)) && !appeared.includes(pair.item),
    ),
  };
}

/** Detection wavers from frame to frame, so a region has only changed if its pixels say so too. */
function regionChanges(vision: Vision, before: Observation, after: Observation, pictures: Pictures): Changes {
  const [old, now] = [before.items.filter(isRegion), after.items.filter(isRegion)];
  const likeness = (from: Picture, to: Picture, { bounds, name }: RegionItem): Likeness =>
    vision.compare(from, to, bounds, hintsFor(name, before, after));
  const scenery = new Scenery(vision, [before, after], pictures);

  const changed: Changed[] = [];
  const ambient = new Set<Item>();
  const appeared: RegionItem[] = [];
  for (const item of now) {
    if (isUnchanged(likeness(pictures.after, pictures.before, item))) continue;
    const was = old.find((other) => other.number === item.number);
    const isScenery = was ? scenery.had(was, 'changed') : scenery.brought(item);
    if (!was && !isScenery) appeared.push(item);
    if (!was || (isScenery && (isWordless(item) || item.name === was.name))) continue;
    if (readsAlike(item, was) && scenery.passesOver(item.bounds)) continue;
    changed.push({ item, was });
    if (isScenery) ambient.add(item);
  }
  const isPartlyRead = after.unknown !== undefined && after.fallback?.cause !== 'tree-failed' && now.length === 0;
  // A caption that had scenery passing over it goes with the rest, but is no sign of a reaction by itself.
  const isCaption = (item: Item): boolean => appeared.length > 0 && !isWordless(item) && !has(item, 'doubtful');
  const disappeared = old.filter(
    (item) =>
      !isPartlyRead &&
      !now.some((other) => other.number === item.number) &&
      // One that is mostly as it was has only been missed by the detector.
      ['different', 'dimmed'].includes(likeness(pictures.before, pictures.after, item)) &&
      (isCaption(item) || !scenery.had(item, 'gone')),
  );

  // Where a dialog has opened over a menu, its buttons are new ones, not the menu's with new captions.
  const isReplaced = ({ item, was }: Changed): boolean =>
    appeared.length > 0 && !ambient.has(item) && lettersOf(item.name) !== lettersOf(was.name);
  const replaced = changed.filter(isReplaced);
  const explained = [...appeared, ...disappeared, ...changed.map(({ item }) => item)].flatMap(
    (item) => item.bounds ?? [],
  );
  const repainted = vision
    .difference(pictures.before, pictures.after)
    .patches()
    .filter((patch) => area(patch) >= MIN_REPAINT_AREA[scenery.isAnimated ? 'moving' : 'still'])
    .filter((patch) => after.silent.some((canvas) => sharedArea(canvas, patch)))
    .filter((patch) => !scenery.isNear(patch))
    .filter((patch) => !explained.some((place) => sharedArea(place, patch)));
  return {
    appeared: now.filter((item) => appeared.includes(item) || replaced.some((pair) => pair.item === item)),
    disappeared: old.filter((item) => disappeared.includes(item) || replaced.some((pair) => pair.was === item)),
    changed: changed.filter((pair) => !replaced.includes(pair)),
    repainted,
    ambient,
  };
}

/** With pictures that cannot be laid over each other, the lists alone have to do. */
function listedRegionChanges(before: Observation, after: Observation): Changes {
  const missingFrom =
    (items: readonly Item[]) =>
    (item: Item): boolean =>
      isRegion(item) && !items.some((other) => other.number === item.number && other.name === item.name);
  return {
    appeared: after.items.filter(missingFrom(before.items)),
    disappeared: after.unknown ? [] : before.items.filter(missingFrom(after.items)),
    changed: [],
    repainted: [],
    ambient: new Set(),
  };
}

/** `after` must carry the baseline's numbers. */
export function findChanges(
  vision: Vision,
  baseline: Baseline,
  after: Observation,
  { previous, later }: Pick<Pictures, 'previous' | 'later'>,
): Changes {
  const before = baseline.now;
  const elements = elementChanges(before, after);
  const [from, to] = [before.picture, after.picture];
  const usesPixels = before.silent.length + after.silent.length > 0;
  const fitting = (picture: Picture | undefined): Picture | undefined =>
    picture && to && sameSize(picture, to) ? picture : undefined;
  const regions =
    usesPixels && to && from && sameSize(from, to)
      ? regionChanges(vision, before, after, {
          lastSeen: baseline.lastSeen,
          earlier: baseline.earlier,
          before: from,
          previous: fitting(previous),
          after: to,
          later: fitting(later),
        })
      : listedRegionChanges(before, after);
  const motion = baseline.earlier && from && vision.difference(baseline.earlier, from);
  const ticks = ({ item, was }: Changed): boolean =>
    lettersOf(item.name) === lettersOf(was.name) &&
    item.name !== was.name &&
    (baseline.ticking?.has(item.number) || CLOCK.test(item.name) || CLOCK.test(was.name));
  const wasMoving = ({ item, was }: Changed): boolean =>
    ticksByItself(item) ||
    ticks({ item, was }) ||
    (item.role === 'text' && was.visible !== undefined && (motion?.share(was.visible) ?? 0) > 0);
  const appeared = new Set([...elements.appeared, ...regions.appeared]);
  return {
    appeared: after.items.filter((item) => appeared.has(item)),
    disappeared: [...elements.disappeared, ...regions.disappeared],
    changed: [...elements.changed, ...regions.changed],
    repainted: regions.repainted,
    ambient: new Set([
      ...regions.ambient,
      ...[...elements.changed.filter(wasMoving), ...regions.changed.filter(ticks)].map(({ item }) => item),
    ]),
  };
}

/**
 * The reaction as a list of facts, so that two looks can be seen to agree. Empty when the app has not reacted: a change
 * of focus alone is what any click does.
 */
export function reactionOf({ appeared, disappeared, changed, repainted, ambient }: Changes): string[] {
  // A region's edges waver, and so does a doubtful reading.
  const key = (item: Item): string =>
    isElement(item)
      ? JSON.stringify([item.name, item.value, statesOf(item), item.bounds])
      : has(item, 'doubtful')
        ? ''
        : squash(item.name);
  const real = changed.filter(
    (pair) => !ambient.has(pair.item) && (isRegion(pair.item) || differs(pair.item, pair.was)),
  );
  return [
    ...appeared.map((item) => `+${key(item)}`),
    ...disappeared.map((item) => `-${item.number}`),
    ...real.map(({ item }) => `~${key(item)}`),
    ...repainted.map((patch) => JSON.stringify(patch)),
  ];
}
