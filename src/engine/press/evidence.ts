// Collecting the frames that the guard needs to tell an animation or a hover effect from a real change.
import { letAppSee } from '../../core/act/frames.ts';
import { need, type Window } from '../../core/adapter.ts';
import type { Frame } from '../../core/frames/frames.ts';
import { contains, grow, type Point, type Rect, sameSize, toScreen, whole } from '../../core/geometry.ts';
import type { Aim, PixelLook } from '../../core/guard/aim.ts';
import { type Evidence, keepsChanging, keepsCounting, type Objection } from '../../core/guard/evidence.ts';
import { looksTheSame, type Watched } from '../../core/guard/quick-check.ts';
import { judge } from '../../core/guard/verdict.ts';
import type { Look } from '../../core/look/look.ts';
import { observe, requirePicture } from '../../core/look/observe.ts';
import type { Operation } from '../../core/operation.ts';
import { poll } from '../../core/time.ts';
import type { Picture } from '../../core/vision.ts';

/** A 30 fps game needs a frame to notice the pointer and another to show what hovering does. */
export const HOVER_MS = 70;
/** A pulse comes round, and a hover effect fades, within this time. */
const CYCLE_MS = 4000;
/** A pulse stands still at its largest and its smallest for less than this, even in a game that is short of CPU. */
export const LINGER_MS = 1000;
/** A countdown changes every second. The rest allows for a slow game. */
const TICK_MS = 1400;
const INTERVAL_MS = 25;
/** A row seldom holds more timers and animated pictures than this. */
const MAX_TICKING = 3;

export const pixelsOf = (look: Look): PixelLook => ({ ...look, picture: requirePicture(look) });

/** Reads the items of a frame in the way that `like` was read. */
export const readFrame = (op: Operation, like: Look, picture: Frame): Promise<Look> =>
  observe(op, like.window, { ...like.options, mode: like.mode === 'tree' ? 'tree' : like.options.mode }, { picture });

/** A pointer that is locked stays where it is. */
export async function movePointer(op: Operation, window: Window, to: Point): Promise<void> {
  if (await op.adapter.pointer?.isLocked?.()) return;
  await need(op.adapter, 'pointer').move(toScreen(window, to));
  await letAppSee(op.adapter, HOVER_MS, op.signal);
}

/** A point off the target and off its row, which may highlight as a whole. The pointer's old place is tried first. */
export function pointAside(window: Window, { bounds, point }: Pick<Aim, 'bounds' | 'point'>, old?: Point): Point {
  const around = grow(bounds, bounds.height);
  const { width, height } = window.size;
  // Near a corner, and not in it: a game scrolls its map when the pointer touches the border.
  const corner = {
    x: Math.round((point.x < width / 2 ? 0.95 : 0.05) * width),
    y: Math.round((point.y < height / 2 ? 0.95 : 0.05) * height),
  };
  return old && contains(whole(window.size), old) && !contains(around, old) ? old : corner;
}

export interface Match {
  readonly frame: Frame;
  readonly matches: boolean;
  /** How old the frame was when it arrived. */
  readonly captureMs: number;
}

/**
 * Takes frames until the target and its context look as they did in `watched`. It gives up once they have stood still
 * in another state for `stillMs`, and returns the last frame either way.
 */
export async function waitForMatch(
  op: Operation,
  window: Window,
  watched: Watched,
  pointer: Point | undefined,
  stillMs: number,
): Promise<Match> {
  const places = [watched.aim, ...watched.clues].map(({ bounds }) => grow(bounds, -Math.floor(bounds.height / 5)));
  let since: Frame | undefined;
  async function next(): Promise<Match & { isOver: boolean }> {
    const frame = await op.frames.latest(window);
    const captureMs = performance.now() - frame.takenAt;
    if (!sameSize(frame, watched.look.picture)) return { frame, captureMs, matches: false, isOver: true };
    const last = since;
    const hasMoved = !last || places.some((place) => op.vision.difference(last, frame, place).patches().length > 0);
    if (!hasMoved) return { frame, captureMs, matches: false, isOver: frame.takenAt - last.takenAt > stillMs };
    since = frame;
    const matches = looksTheSame(op.vision, watched, frame, pointer);
    return { frame, captureMs, matches, isOver: matches };
  }
  return poll(next, ({ isOver }) => isOver, { timeout: CYCLE_MS, interval: INTERVAL_MS, signal: op.signal });
}

/** The evidence with a later look in which the number at `place` reads otherwise, if that comes within a tick. */
async function withNextCount(
  op: Operation,
  like: Look,
  evidence: Evidence,
  place: Rect,
): Promise<Evidence | undefined> {
  const { after, later = [] } = evidence;
  let last = after.picture;
  async function next(): Promise<PixelLook | undefined> {
    const frame = await op.frames.latest(like.window);
    if (!sameSize(frame, last) || op.vision.difference(last, frame, place).patches().length === 0) return undefined;
    last = frame;
    const look = pixelsOf(await readFrame(op, like, frame));
    return keepsCounting({ ...evidence, later: [look] }, place) ? look : undefined;
  }
  const look = await poll(next, Boolean, { timeout: TICK_MS, interval: 2 * INTERVAL_MS, signal: op.signal });
  return look && { ...evidence, later: [...later, look] };
}

/** The evidence with a later frame in which the picture at `place` has changed again, if that comes within a tick. */
async function withNextFrame(
  op: Operation,
  like: Look,
  evidence: Evidence,
  place: Rect,
): Promise<Evidence | undefined> {
  const hasMoved = (frame: Frame): boolean =>
    sameSize(frame, evidence.after.picture) && keepsChanging(op.vision, { ...evidence, nearby: [frame] }, place);
  const patience = { timeout: TICK_MS, interval: 2 * INTERVAL_MS, signal: op.signal };
  const frame = await poll(() => op.frames.latest(like.window), hasMoved, patience);
  return hasMoved(frame) ? { ...evidence, nearby: [...(evidence.nearby ?? []), frame] } : undefined;
}

/**
 * The verdict. Where it cannot tell a countdown or an animated picture from a real change, this waits for that place to
 * change again and asks once more. `ticking` are the places that did. `like` is a look at the window.
 */
export async function judgeOverTime(
  op: Operation,
  like: Look,
  given: Evidence,
  aim: Aim,
  strict = false,
): Promise<{ objection: Objection | undefined; ticking: Rect[] }> {
  const ticking: Rect[] = [];
  for (let evidence = given; ; ) {
    const objection = judge(op.vision, evidence, aim, strict);
    if (!objection?.doubt || objection.doubt === 'style' || ticking.length === MAX_TICKING)
      return { objection, ticking };
    const extend = objection.doubt === 'counting' ? withNextCount : withNextFrame;
    const more = await extend(op, like, evidence, objection.place);
    if (!more) return { objection, ticking };
    ticking.push(objection.place);
    evidence = more;
  }
}

/** Both looks with their items. A plain screenshot lists none, so it is read here. */
export async function readBoth(
  op: Operation,
  seen: Look,
  now: Look,
): Promise<{ seen: Look; now: Look; isSame: boolean }> {
  async function read(like: Look, picture: Picture | undefined): Promise<Look> {
    const { items } = await observe(op, like.window, { ...like.options, mode: 'vision' }, { picture });
    return { ...like, options: { ...like.options, mode: 'vision' }, mode: 'vision', picture, items };
  }
  const picture = now.picture ?? (await op.frames.latest(now.window));
  if (op.vision.difference(requirePicture(seen), picture).patches().length === 0) {
    return { seen: { ...now, picture }, now: { ...now, picture }, isSame: true };
  }
  const isUnread = seen.items.length === 0 || (seen.options.mode === 'tree' && seen.unknown !== undefined);
  if (!isUnread) return { seen, now: { ...now, picture }, isSame: false };
  return {
    now: now.mode === 'vision' ? { ...now, picture } : await read(now, picture),
    seen: await read(seen, seen.picture),
    isSame: false,
  };
}
