import type { Adapter } from './adapter.ts';
import type { Comparer } from './comparison.ts';
import type { FieldPixels } from './fields/pixels.ts';
import type { Frames } from './frames/frames.ts';
import type { Tracker } from './identity/tracker.ts';
import type { Lifetime } from './lifetime.ts';
import type { ImageFiles, Reader } from './vision.ts';

export interface Vision extends Reader, ImageFiles, Comparer, FieldPixels {}

/** What one command works with. */
export interface Operation {
  readonly adapter: Adapter;
  readonly frames: Frames;
  readonly vision: Vision;
  readonly tracker: Tracker;
  readonly lifetime: Lifetime;
  /** Fires when the caller has gone or cancelled. */
  readonly signal: AbortSignal;
}
