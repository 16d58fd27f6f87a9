import { type ErrorCode, type Failure, TapsightError } from '../errors.ts';
import { centre, type Point } from '../geometry.ts';
import { describe, type ElementItem, type Item, type Look, type RegionItem } from '../look/look.ts';
import type { NearCaption } from '../select/miss.ts';

/** What an action aims at, with the look in which the caller chose it. */
export type Target = ElementTarget | PixelTarget;

export interface ElementTarget {
  readonly kind: 'element';
  readonly seen: Look;
  readonly item: ElementItem;
}

export type PixelTarget =
  | {
      readonly kind: 'region';
      readonly seen: Look;
      readonly item: RegionItem;
      /** Where the words are that a selector asked for, if they are only a part of the line. */
      readonly words?: Point | undefined;
    }
  | { readonly kind: 'point'; readonly seen: Look; readonly point: Point };

/** Where a press on the target goes. */
export const pointOn = (target: PixelTarget): Point =>
  target.kind === 'point' ? target.point : (target.words ?? centre(target.item.bounds));

export const describeTarget = (target: Target): string =>
  target.kind === 'point' ? 'the point' : describe(target.item);

/** A refusal that comes with what the window shows now, so that the caller need not spend a turn on looking. */
export class Refusal extends TapsightError {
  readonly fresh: Look;
  /** The target in `fresh`, if it was found elsewhere. */
  readonly found: Item | undefined;
  /** The items of `fresh` that matter, if not all do. */
  readonly only: readonly Item[] | undefined;
  /** The captions in `fresh` that came nearest to a selector that matched none. */
  readonly nearest: readonly NearCaption[];

  constructor(
    code: ErrorCode,
    message: string,
    more: Pick<Failure, 'hint' | 'details'> & {
      fresh: Look;
      found?: Item | undefined;
      only?: readonly Item[] | undefined;
      nearest?: readonly NearCaption[] | undefined;
    },
  ) {
    super(code, message, more);
    this.fresh = more.fresh;
    this.found = more.found;
    this.only = more.only;
    this.nearest = more.nearest ?? [];
  }
}
