import type { Window } from '../adapter.ts';
import { reframed, shiftBetween, shiftedPicture } from '../look/reframe.ts';
import type { Picture } from '../vision.ts';
import type { Baseline } from './baseline.ts';
import type { Changes } from './changes.ts';

/** Runs `find` on the baseline in the frame that the window has `now`, which a popup may have changed. */
export function changesAcrossFrames(baseline: Baseline, now: Window, find: (from: Baseline) => Changes): Changes {
  const by = shiftBetween(baseline.now.window, now);
  if (!by) return find(baseline);
  const move = (picture: Picture | undefined): Picture | undefined => picture && shiftedPicture(picture, by, now.size);
  const before = reframed(baseline.now, now);
  const changes = find({
    ...baseline,
    now: before,
    earlier: move(baseline.earlier),
    lastSeen: move(baseline.lastSeen),
  });
  const [kept, gone] = [before.items, changes.disappeared].map((items) => new Set(items.map(({ number }) => number)));
  // What the new frame has no room for was in a popup that has closed.
  const disappeared = baseline.now.items.filter(({ number }) => gone?.has(number) || !kept?.has(number));
  return { ...changes, disappeared };
}
