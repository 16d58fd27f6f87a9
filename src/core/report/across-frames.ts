import type { Window } from '../adapter.ts';
import { reframed, shiftBetween, shiftedPicture } from '../look/reframe.ts';
import type { Picture } from '../vision.ts';
import type { Changes } from './changes.ts';
import type { InitialState } from './initial-state.ts';

/** Runs `find` on the initial state in the frame that the window has `now`, which a popup may have changed. */
export function changesAcrossFrames(
  initial: InitialState,
  now: Window,
  find: (from: InitialState) => Changes,
): Changes {
  const by = shiftBetween(initial.now.window, now);
  if (!by) return find(initial);
  const move = (picture: Picture | undefined): Picture | undefined => picture && shiftedPicture(picture, by, now.size);
  const before = reframed(initial.now, now);
  const changes = find({
    ...initial,
    now: before,
    earlier: move(initial.earlier),
    lastSeen: move(initial.lastSeen),
  });
  const [kept, gone] = [before.items, changes.disappeared].map((items) => new Set(items.map(({ number }) => number)));
  // What the new frame has no room for was in a popup that has closed.
  const disappeared = initial.now.items.filter(({ number }) => gone?.has(number) || !kept?.has(number));
  return { ...changes, disappeared };
}
