// The parts of a command's data that the trace reads. A command has those that apply to it.
import type { Delivery } from '../core/errors.ts';
import type { Rect } from '../core/geometry.ts';
import type { ItemData } from '../core/look/published.ts';

export interface Changes {
  readonly outcome: string;
  readonly settled: boolean;
  readonly reacted: boolean;
  readonly complete: boolean;
  readonly appeared: readonly ItemData[];
  readonly changed: readonly (ItemData & { readonly was: Pick<ItemData, 'name' | 'value' | 'states'> })[];
  readonly disappeared: readonly ItemData[];
  readonly transient: readonly Pick<ItemData, 'name'>[];
  readonly repainted: readonly Rect[];
}

export interface Outcome {
  readonly summary?: string;
  readonly delivery?: Delivery;
  readonly via?: string;
  readonly guard?: { readonly verdict: 'passed' | 'forced'; readonly gapMs?: number | undefined } | undefined;
  /** The fields that blocked a submit. */
  readonly invalid?: readonly unknown[] | undefined;
  readonly warnings?: readonly string[];
  readonly changes?: Changes | undefined;
  /** The app that was closed. */
  readonly app?: string;
}
