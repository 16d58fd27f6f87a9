import type { Window } from '../adapter.ts';
import type { Difference } from '../comparison.ts';
import { sameSize } from '../geometry.ts';
import type { LookOptions, Observation } from '../look/look.ts';
import { observe } from '../look/observe.ts';
import type { Operation } from '../operation.ts';
import { sleep } from '../time.ts';
import type { Picture } from '../vision.ts';

/** Two frames of a 30 fps game, so that whatever moves by itself has moved. */
export const MOTION_SAMPLE_MS = 70;

/** The state just before an action: what the guard checks, and what the change report starts from. */
export interface Baseline {
  readonly windows: readonly Window[];
  readonly now: Observation;
  /** A capture from a moment earlier, if the window moves by itself. */
  readonly earlier: Picture | undefined;
  /** What has changed since the last look with no input from us. It includes slow scenery, and late reactions too. */
  readonly drift: Difference | undefined;
}

export async function takeBaseline(
  op: Operation,
  window: Window,
  windows: readonly Window[],
  options: LookOptions,
  last: Pick<Observation, 'items' | 'picture'> | undefined,
): Promise<Baseline> {
  const first = window.minimized ? undefined : await op.adapter.capture.grab(window);
  const drift =
    first && last?.picture && sameSize(first, last.picture) ? op.vision.difference(last.picture, first) : undefined;
  const isStill = !first || drift?.patches().length === 0;
  if (!isStill) await sleep(MOTION_SAMPLE_MS, op.signal);
  const now = await observe(op, window, options, { items: last?.items, picture: isStill ? first : undefined });
  const earlier = !isStill && now.picture && sameSize(first, now.picture) ? first : undefined;
  return { windows, now, earlier, drift: now.picture && first && sameSize(first, now.picture) ? drift : undefined };
}
