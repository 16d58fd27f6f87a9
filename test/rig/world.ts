// A game as data: its screens, and what each control does. test/fixtures/world.py plays one.
import type { FaultKind } from '../../src/core/audit/faults.ts';

export type Box = readonly [x: number, y: number, width: number, height: number];

export interface Widget {
  readonly kind: 'title' | 'line' | 'button' | 'entry' | 'toggle' | 'icon' | 'sprites';
  /** For an icon, its name. */
  readonly text: string;
  readonly box: Box;
  /** The id of the screen that it leads to. */
  readonly go?: string;
  /** On a page: the address that it links to. */
  readonly href?: string;
  /** `harm` is logged as such. `count` raises the score, and `toast` shows a text that fades. */
  readonly does?: 'crash' | 'freeze' | 'log-error' | 'harm' | 'count' | 'toast' | 'quit';
  /** It does that only while the toggle of this caption is on. */
  readonly needs?: string;
  readonly look?: 'disabled' | 'chosen';
  /** It moves with the wheel. */
  readonly scrolls?: boolean;
}

export interface WorldScreen {
  readonly id: string;
  readonly widgets: Widget[];
  /** Where Escape leads. */
  readonly escape?: string | undefined;
  /** The screen that it is a dialog over. */
  readonly over?: string;
  readonly isBlank?: boolean;
}

export interface Planted {
  readonly kind: FaultKind;
  readonly screen: string;
}

export interface World {
  readonly size: readonly [number, number];
  readonly theme: {
    readonly font: string;
    readonly fontSize: number;
    readonly ground: string;
    readonly ink: string;
    readonly plate: string;
    readonly plateInk: string;
    readonly radius: number;
    readonly clouds: boolean;
    readonly clock: boolean;
    /** A dialog dims what is behind it. */
    readonly veil: boolean;
  };
  /** The first is the start. */
  readonly screens: WorldScreen[];
  readonly planted: Planted[];
}
