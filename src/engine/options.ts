// What a caller can ask of the engine. The commands' schemas produce these.
import type { MODES } from '../core/look/look.ts';
import type { WindowQuery } from '../core/look/window-choice.ts';
import type { Selector } from '../core/select/selector.ts';

export interface WindowArgs extends WindowQuery {
  readonly device?: string | undefined;
}

export interface SeeingArgs {
  readonly mode?: (typeof MODES)[number] | undefined;
  readonly lang?: string | undefined;
  readonly words?: string | undefined;
  readonly detector?: string | undefined;
  readonly maxSize?: number | undefined;
  readonly maxPixels?: number | undefined;
}

/** A ref, or a selector. */
export interface TargetArgs extends Selector {
  readonly ref?: string | undefined;
}

export type AimArgs = TargetArgs & WindowArgs & SeeingArgs;

export interface GuardArgs {
  /** Skips the pixel checks, for real-time play. */
  readonly force?: boolean | undefined;
  /** Refuses if any new item has appeared, even a toast. */
  readonly strict?: boolean | undefined;
}

/** The only way in which an element may be operated. */
export interface Route {
  readonly via?: 'accessibility' | 'pointer' | 'keyboard' | undefined;
}

export interface ReportArgs {
  readonly report: boolean;
  /** Fail unless the app reacts. */
  readonly mustChange?: boolean | undefined;
  /** The longest wait for the app to settle. */
  readonly settle?: number | undefined;
}
