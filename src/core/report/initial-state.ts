import type { Window } from '../adapter.ts';
import { sameSize } from '../geometry.ts';
import type { TreeLook } from '../look/kept-tree.ts';
import type { Item, Look, LookOptions } from '../look/look.ts';
import { maySkipCapture, observe } from '../look/observe.ts';
import type { Operation } from '../operation.ts';
import { sleep } from '../time.ts';
import type { Picture } from '../vision.ts';
import { differsOnlyInDigits } from './clocks.ts';

/** Two frames of a 30 fps game, so that whatever moves by itself has moved. */
export const MOTION_SAMPLE_MS = 70;

/** The state just before an action: what the guard checks, and what the change report starts from. */
export interface InitialState {
  readonly windows: readonly Window[];
  readonly now: Look;
  /** When `now` was begun, on the `performance.now` clock. */
  readonly takenAt: number;
  /** A capture from a moment earlier, if the window moves by itself. */
  readonly earlier: Picture | undefined;
  /** The last look's picture, in the same case. It shows what moves too slowly for `earlier`. */
  readonly lastSeen: Picture | undefined;
  /** The window has changed since the last look, and `earlier` was left out to spare a costly capture. */
  readonly lacksMotion?: boolean | undefined;
  /** The items whose digits have changed since the last look, as a clock's do. */
  readonly ticking?: ReadonlySet<number> | undefined;
}

function tickingSince(last: readonly Item[], now: Look): Set<number> {
  const names = new Map(last.map((item) => [item.number, item.name]));
  const ticks = ({ number, name }: Item): boolean => differsOnlyInDigits(names.get(number) ?? name, name);
  return new Set(now.items.filter(ticks).map((item) => item.number));
}

export async function takeInitialState(
  op: Operation,
  window: Window,
  windows: readonly Window[],
  options: LookOptions,
  last: TreeLook | undefined,
  sparesCaptures = false,
): Promise<InitialState> {
  const takenAt = performance.now();
  if (maySkipCapture(op, options) && !last?.picture) {
    const now = await observe(op, window, options);
    return {
      windows,
      now,
      takenAt,
      earlier: undefined,
      lastSeen: undefined,
      ticking: tickingSince(last?.items ?? [], now),
    };
  }
  const first = window.minimized ? undefined : await op.frames.latest(window);
  const lastSeen = first && last?.picture && sameSize(first, last.picture) ? last.picture : undefined;
  const isStill = !first || (lastSeen && op.vision.difference(lastSeen, first).patches().length === 0);
  if (!isStill && lastSeen && sparesCaptures && op.adapter.traits.costlyCapture) {
    const now = await observe(op, window, options, { picture: first, earlier: last });
    const ticking = tickingSince(last?.items ?? [], now);
    return { windows, now, takenAt, earlier: undefined, lastSeen, lacksMotion: true, ticking };
  }
  if (!isStill) await sleep(MOTION_SAMPLE_MS, op.signal);
  const picture = isStill ? first : last?.slowTree && (await op.frames.latest(window));
  const now = await observe(op, window, options, { picture, earlier: last });
  const earlier = !isStill && now.picture && sameSize(first, now.picture) ? first : undefined;
  return {
    windows,
    now,
    takenAt,
    earlier,
    lastSeen: earlier && lastSeen,
    ticking: tickingSince(last?.items ?? [], now),
  };
}
