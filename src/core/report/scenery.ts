// Scenery is whatever moves by itself. The detector takes some of it for controls, which must not count as a reaction.

import { type Difference, hintsFor, isUnchanged } from '../comparison.ts';
import { grow, type Rect } from '../geometry.ts';
import { isWordless } from '../layout/pieces.ts';
import type { Look, RegionItem } from '../look/look.ts';
import type { Vision } from '../operation.ts';
import type { Picture } from '../vision.ts';
import { has } from '../vocabulary.ts';

/** A region with this much of it already in motion before the action is scenery. */
const SCENERY_SHARE = 0.3;
/** A bare icon in front of a busy scene owns over two fifths of the edges in its box. Chance keeps under one fifth. */
const MIN_STANDING = 0.3;
/** In pixels: how far scenery may come, from where it was seen to move, while an action is watched. */
export const TRAVEL = 96;

/** Captures of one window around an action, oldest first, all of one size. */
export interface Pictures {
  /** That of the last look, if the window has changed since with no input from us. */
  readonly lastSeen?: Picture | undefined;
  /** From a moment before `before`, in the same case. */
  readonly earlier?: Picture | undefined;
  readonly before: Picture;
  /** That of the last round of watching. */
  readonly previous?: Picture | undefined;
  readonly after: Picture;
  /** From a moment after `after`. */
  readonly later?: Picture | undefined;
}

const touches = (place: Rect, ...masks: (Difference | undefined)[]): boolean =>
  masks.some((mask) => mask && mask.share(place) > 0);

const covers = (place: Rect, ...masks: (Difference | undefined)[]): boolean =>
  masks.some((mask) => mask && mask.share(place) >= SCENERY_SHARE);

export class Scenery {
  readonly #vision: Vision;
  readonly #looks: readonly [Look, Look];
  readonly #pictures: Pictures;
  /** What changed from the last look to the action. It includes slow scenery, and late reactions too. */
  readonly #drift: Difference | undefined;
  readonly #motion: Difference | undefined;
  readonly #stillMoving: Difference | undefined;

  constructor(vision: Vision, looks: readonly [before: Look, after: Look], pictures: Pictures) {
    const { lastSeen, earlier, before, after, later } = pictures;
    this.#vision = vision;
    this.#looks = looks;
    this.#pictures = pictures;
    this.#drift = lastSeen && vision.difference(lastSeen, before);
    this.#motion = earlier && vision.difference(earlier, before);
    this.#stillMoving = later && vision.difference(later, after);
  }

  get isAnimated(): boolean {
    return (this.#motion?.patches().length ?? 0) > 0;
  }

  /** Something moves on the place, before the action or after it. */
  passesOver(place: Rect): boolean {
    return touches(place, this.#motion, this.#stillMoving);
  }

  isNear(place: Rect): boolean {
    return touches(grow(place, 16), this.#motion, this.#drift, this.#stillMoving);
  }

  /** Whether a region from before the action was changing already. For one that is gone, its background is left out. */
  had(item: RegionItem, fate: 'gone' | 'changed'): boolean {
    const { lastSeen, earlier, before, previous, after } = this.#pictures;
    if (earlier && !this.#holds(before, earlier, item)) return true;
    if (isWordless(item) && covers(item.bounds, this.#motion)) return true;
    const slides = this.#slides(item, before, [earlier, lastSeen], fate === 'gone' ? after : undefined);
    if (!(slides ?? (isWordless(item) && touches(item.bounds, this.#motion)))) return false;
    // A late reaction to an earlier action has moved since the last look too, but it has come to rest.
    const around = grow(item.bounds, TRAVEL);
    return (
      touches(around, this.#motion, this.#stillMoving) ||
      touches(around, previous && this.#vision.difference(previous, after))
    );
  }

  /** Whether a new region is scenery: it keeps changing, on a screen where something moved before the action. */
  brought(item: RegionItem): boolean {
    return this.#keepsChanging(item) && !this.#isNewAndBobs(item);
  }

  #keepsChanging(item: RegionItem): boolean {
    const { before, previous, after, later } = this.#pictures;
    const slides = (): boolean | undefined => this.#slides(item, after, [later, previous], before);
    const holds = (): boolean => this.#holds(after, later ?? after, item);
    // A ball crosses the whole window while an action is watched.
    if (!touches(grow(item.bounds, TRAVEL), this.#motion, this.#drift)) {
      return this.isAnimated && isWordless(item) && slides() !== false && !holds();
    }
    const isFaintAndMoving = isWordless(item) && touches(item.bounds, this.#stillMoving);
    return slides() ?? (isFaintAndMoving || (covers(grow(item.bounds, 8), this.#motion, this.#drift) && !holds()));
  }

  /** A button that bobs or pulses never stands still. It stays near its place, and has not come from anywhere near. */
  #isNewAndBobs({ bounds, appearance }: RegionItem): boolean {
    const { before, previous, after, later } = this.#pictures;
    const isButton =
      appearance?.icon !== undefined ||
      (appearance?.role === 'button' && this.#vision.surfaceOf(after, bounds).isClosed);
    const sprite = isButton ? this.#vision.spriteAt(after, bounds) : undefined;
    const isNear = (picture: Picture, reach: number): boolean =>
      (sprite?.findIn(picture, grow(bounds, reach)).length ?? 0) > 0;
    const stays = [previous, later].some(
      (picture) => picture && isNear(picture, Math.round(Math.min(bounds.width, bounds.height) / 2)),
    );
    return stays && !isNear(before, 2 * TRAVEL);
  }

  #holds(from: Picture, to: Picture, { bounds, name }: RegionItem): boolean {
    return isUnchanged(this.#vision.compare(from, to, bounds, hintsFor(name, ...this.#looks)));
  }

  /**
   * Whether a region's edges move. `compare` cannot tell, since it forgives the pixel or two that slow scenery travels.
   * Undefined where the shapes are too faint, and for a sure caption, which is reported even while it moves.
   */
  #slides(
    item: RegionItem,
    picture: Picture,
    others: (Picture | undefined)[],
    apartFrom?: Picture,
  ): boolean | undefined {
    if (!isWordless(item) && !has(item, 'doubtful')) return undefined;
    const shares = others.flatMap(
      (other) => (other && this.#vision.standingShare(picture, other, item.bounds, apartFrom)) ?? [],
    );
    return shares.length > 0 ? Math.min(...shares) < MIN_STANDING : undefined;
  }
}
