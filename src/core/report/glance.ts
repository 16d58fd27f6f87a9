// A report from one capture, for a tap on a moving window where captures are costly.
import { sameSize } from '../geometry.ts';
import { hasDigits, isWordless } from '../layout/pieces.ts';
import type { Item } from '../look/look.ts';
import type { Operation } from '../operation.ts';
import { sleep } from '../time.ts';
import { has } from '../vocabulary.ts';
import { reactionOf } from './changes.ts';
import { ClockWatch } from './clocks.ts';
import type { InitialState } from './initial-state.ts';
import { findRedrawn } from './redrawn.ts';
import { sample } from './sample.ts';
import type { Report, SettleOptions } from './settle.ts';

const NOTE = 'from one capture: --settle MS watches until it rests';

/** Scenery is often taken for a control, and seldom for a sure caption. A clock may come and go as scenery passes. */
const isCaption = (item: Item): boolean => !isWordless(item) && !has(item, 'doubtful') && !hasDigits(item.name);

/** Completes a state that was taken from one capture. The guard's last frame shows what moved by itself. */
export function withMotion({ frames, vision }: Operation, initial: InitialState): InitialState {
  const [before, last] = [initial.now.picture, frames.last];
  if (!initial.lacksMotion || !before || !last || !sameSize(before, last)) return initial;
  return vision.difference(before, last).patches().length > 0 ? { ...initial, earlier: last } : initial;
}

/** Undefined if one capture cannot tell a reaction from scenery, so that the window has to be watched after all. */
export async function glance(
  op: Operation,
  initial: InitialState,
  { patience, lastItemsOf, onLook }: SettleOptions,
): Promise<Omit<Report, 'waited'> | undefined> {
  const { now, earlier, lastSeen } = initial;
  if (!initial.lacksMotion || !earlier || !now.picture) return undefined;
  await sleep(patience, op.signal);
  const seen = await sample(op, initial, lastItemsOf, undefined, { isOnlyCapture: true });
  const { after, outcome } = seen;
  onLook?.(after);
  if (outcome !== 'same' || !after.picture || !sameSize(after.picture, now.picture) || after.unknown !== now.unknown)
    return undefined;

  const time = { elapsed: performance.now() - initial.takenAt, waited: patience, isFirstLook: true };
  const { changes, unsure } = new ClockWatch(initial.ticking).sift(seen.changes, time);
  const reacted = [...changes.appeared, ...changes.disappeared].some(isCaption);
  if (!reacted) {
    const watched = { lastSeen, earlier, before: now.picture, first: after.picture, after: after.picture };
    const explained = seen.changes.changed.flatMap(({ item, was }) => [item, was]);
    const isRedrawn = (): boolean =>
      findRedrawn(
        op.vision,
        [now, after],
        { ...watched, recent: [], outlastsBlink: true },
        { explained, visited: undefined },
      ).length > 0;
    if (reactionOf(changes).length > 0 || isRedrawn()) return undefined;
  }
  // With no second capture to tell a clock from a reaction, the change is listed and the caller can judge.
  const changed = [...changes.changed, ...(reacted ? [] : unsure)];
  return {
    after: { ...after, notes: [...after.notes, NOTE] },
    outcome,
    changes: { ...changes, changed },
    reacted,
    transient: [],
    settled: true,
  };
}
