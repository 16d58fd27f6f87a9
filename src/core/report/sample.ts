// One look at a window after an action, and how it differs from the look before the action.
import type { Window } from '../adapter.ts';
import { isUnchanged } from '../comparison.ts';
import { sameSize } from '../geometry.ts';
import { agreeOnTree } from '../look/kept-tree.ts';
import { type Item, isRegion, type Look } from '../look/look.ts';
import { observe } from '../look/observe.ts';
import { reframed } from '../look/reframe.ts';
import { isSameApp, isSameProcess, isSameWindow } from '../look/window-choice.ts';
import type { Operation } from '../operation.ts';
import { poll, sleep } from '../time.ts';
import type { Picture } from '../vision.ts';
import { changesAcrossFrames } from './across-frames.ts';
import { type Changes, findChanges } from './changes.ts';
import { type InitialState, MOTION_SAMPLE_MS } from './initial-state.ts';

export const INTERVAL_MS = 40;
/** Longer than a ripple or a page's slide. */
const TRANSITION_MS = 1000;

const NOTHING: Changes = { appeared: [], disappeared: [], changed: [], repainted: [], ambient: new Set() };

/** What became of the window that the action went to. */
export type Outcome = 'same' | 'opened' | 'closed' | 'exited';

export interface Sample {
  readonly after: Look;
  readonly changes: Changes;
  readonly outcome: Outcome;
  /** The regions that the report would offer have stopped sliding and fading. */
  readonly isSteady: boolean;
}

/** The items of the last look at another window, so that a return to it reports only what is new. */
export type LastItems = (window: Window) => readonly Item[] | undefined;

/** The window to report on: one that the action opened, else the same one, else what is left of the app. */
function follow({ now, windows: before }: InitialState, windows: readonly Window[]): [Window | undefined, Outcome] {
  const own = now.window;
  const isNew = (window: Window): boolean => !before.some((old) => isSameWindow(old, window));
  const opened = windows.find(
    (window) => isNew(window) && !window.minimized && (isSameApp(window, own) || window.focused),
  );
  if (opened) return [opened, 'opened'];
  const same = windows.find((window) => isSameWindow(window, own));
  if (same) return [same, 'same'];
  const rest = windows.filter((window) => isSameApp(window, own));
  return [rest.find((window) => window.id === own.owner) ?? rest[0], 'closed'];
}

/** A game makes its window anew when a video setting changes. */
const replaces = (window: Window, old: Window, windows: readonly Window[]): boolean =>
  isSameProcess(window, old) &&
  window.group === undefined &&
  window.title === old.title &&
  sameSize(window.size, old.size) &&
  !windows.some((other) => isSameWindow(other, old));

function windowGone(before: Look, outcome: Outcome): Sample {
  const nothing = { items: [], picture: undefined, silent: [], fallback: undefined, unknown: undefined, notes: [] };
  return {
    after: { ...before, ...nothing },
    changes: { ...NOTHING, disappeared: before.items },
    outcome,
    isSteady: true,
  };
}

function isSteady({ vision }: Operation, { appeared }: Changes, from?: Picture, to?: Picture): boolean {
  if (!from || !to) return true;
  const offered = appeared.filter(isRegion).filter((item) => item.name);
  return (
    sameSize(from, to) && offered.every(({ bounds }) => isUnchanged(vision.compare(from, to, bounds, { worded: true })))
  );
}

/** A capture from after any transition, so that a slow tree is read once and not in every round. */
async function restingPicture(op: Operation, window: Window, earlier: Look | undefined): Promise<Picture> {
  let last = earlier?.picture;
  const isResting = (picture: Picture): boolean => {
    const agrees = last !== undefined && agreeOnTree(op.vision, earlier, last, picture);
    last = picture;
    return agrees;
  };
  const patience = { timeout: TRANSITION_MS, interval: INTERVAL_MS, signal: op.signal };
  return poll(() => op.frames.latest(window), isResting, patience);
}

export async function sample(
  op: Operation,
  initial: InitialState,
  lastItemsOf: LastItems,
  previous?: Sample,
  { isOnlyCapture = false } = {},
): Promise<Sample> {
  const before = initial.now;
  const windows = await op.adapter.windows.list();
  const [window, outcome] = follow(initial, windows);
  if (!window) return windowGone(before, outcome);
  const isMadeAnew = outcome === 'opened' && before.mode === 'vision' && replaces(window, before.window, windows);
  if (isMadeAnew) op.tracker.carryOver(before.window, window);
  const earlier = [previous?.after, before].find((seen) => seen && isSameWindow(seen.window, window));
  const isSlow = (earlier ?? before).slowTree !== undefined;
  const picture = await (isSlow
    ? restingPicture(op, window, earlier)
    : isOnlyCapture
      ? op.frames.latest(window)
      : undefined);
  const frameLater = performance.now() + MOTION_SAMPLE_MS;
  const after = await observe(op, window, before.options, { picture, earlier });
  const usesPixels = after.picture && after.silent.length > 0 && !isOnlyCapture;
  if (usesPixels) await sleep(frameLater - performance.now(), op.signal);
  const later = usesPixels ? await op.frames.latest(window) : undefined;
  const from =
    outcome === 'same' || isMadeAnew
      ? initial
      : { ...initial, now: { ...after, items: lastItemsOf(window) ?? [], picture: undefined }, earlier: undefined };
  const pictures = { previous: previous && reframed(previous.after, after.window).picture, later };
  const changes = changesAcrossFrames(from, after.window, (start) => findChanges(op.vision, start, after, pictures));
  return { after, outcome, changes, isSteady: isSteady(op, changes, after.picture, later) };
}
