// The geometry of gestures, and a stroke as calls of the stock `input`.
import { stepsAlong } from '../../../src/core/act/path.ts';
import type { Stroke } from '../../../src/core/adapter.ts';
import type { ScreenPoint, Size } from '../../../src/core/geometry.ts';
import { inTurn, type Script, sh } from '../adb/script.ts';
import { SINCE, unsupported } from './inject.ts';

/** About what one call of the quick `input` takes on a phone, and the pause that is added to it. */
const STEP = { callMs: 30, pauseMs: 20 };
/** adb takes a command of at most 64 KB. */
const MAX_STEPS = 100;
/** A rest as short as this only keeps a drag from ending in a fling. */
const BRIEF_HOLD_MS = 100;

/** These are shares of the screen's shorter side. A notch is well over Android's 8 dp, below which a swipe is a tap. */
const NOTCH = 1 / 12;
const MIN_SWIPE = 1 / 20;
/** A finger that lands nearer to the edge starts a system gesture. */
const MARGIN = 1 / 20;
const MAX_PINCH_REACH = 1 / 3;
/** Android ignores a pinch whose fingers stay within about 27 mm, so a wider one must be possible. */
const MIN_PINCH_REACH = 1 / 10;

const MAX_SWIPES = 30;
/** A finger that has rested for over 40 ms has no speed left, so the list stops where it was put. */
const SCROLL_TIMING = { dwell: 0, duration: 300, hold: BRIEF_HOLD_MS };

const seconds = (ms: number): number => ms / 1000;
const xy = ({ screenX, screenY }: ScreenPoint): Script => sh`${Math.round(screenX)} ${Math.round(screenY)}`;

export function motion(action: 'DOWN' | 'MOVE' | 'UP', at: ScreenPoint, sdk: number): Script {
  if (sdk >= SINCE.heldTouch) return sh`input motionevent ${action} ${xy(at)}`;
  throw unsupported(
    'Holding a touch, or swiping along a path, needs Android 10 or the fast path.',
    'Use `long-press`, or a straight `swipe`.',
    'held-touch',
  );
}

export function strokeScript({ corners, dwell, duration, hold }: Stroke, sdk: number): Script {
  const [from, to = from] = [corners[0], corners.at(-1)];
  // `input tap` lifts the finger in the same instant, which a game that polls never sees.
  if (corners.length === 1) return sh`input swipe ${xy(from)} ${xy(from)} ${dwell + duration + hold}`;
  const isQuick = sdk >= SINCE.quickInput;
  // `swipe` moves smoothly, but goes straight and rests at neither end.
  if (corners.length === 2 && hold <= (isQuick ? 0 : BRIEF_HOLD_MS)) {
    return sh`input swipe ${xy(from)} ${xy(to)} ${duration}`;
  }
  const count = isQuick ? Math.min(MAX_STEPS, duration / (STEP.callMs + STEP.pauseMs)) : 0;
  const moves = stepsAlong(corners, Math.max(2, count)).map((at) => motion('MOVE', at, sdk));
  return inTurn([
    motion('DOWN', from, sdk),
    sh`sleep ${seconds(dwell)}`,
    ...moves.map((move) => sh`sleep ${seconds(STEP.pauseMs)}; ${move}`),
    sh`sleep ${seconds(hold)}`,
    motion('UP', to, sdk),
  ]);
}

/** How far a finger can go from `at` before it meets the margin. */
function roomFrom({ screenX, screenY }: ScreenPoint, across: number, down: number, { width, height }: Size): number {
  const room = (at: number, way: number, side: number): number => (way === 0 ? Infinity : way > 0 ? side - 1 - at : at);
  return Math.min(room(screenX, across, width), room(screenY, down, height)) - MARGIN * Math.min(width, height);
}

/** Notches of a wheel as swipes, which all start on the target. The finger moves against the way that the view does. */
export function scrollStrokes(at: ScreenPoint, across: number, down: number, screen: Size): Stroke[] {
  const side = Math.min(screen.width, screen.height);
  const notches = Math.hypot(across, down);
  const distance = notches * NOTCH * side;
  const room = roomFrom(at, -across, -down, screen);
  const count = Math.ceil(distance / room);
  if (notches === 0) return [];
  if (room <= 0 || distance / count < MIN_SWIPE * side || count > MAX_SWIPES) {
    throw unsupported(
      `The target is too near the screen's edge for that scroll, or the scroll needs over ${MAX_SWIPES} swipes.`,
      'Scroll less, or over a target that is further from the edge.',
      'no-room',
    );
  }
  const share = distance / count / notches;
  const to = { screenX: at.screenX - across * share, screenY: at.screenY - down * share };
  return Array.from({ length: count }, () => ({ corners: [at, to], ...SCROLL_TIMING }));
}

/** Two fingers either side of `centre`, along whichever axis has more room. */
export function pinchStrokes(centre: ScreenPoint, scale: number, duration: number, screen: Size): Stroke[] {
  const side = Math.min(screen.width, screen.height);
  const reachAlong = (across: number, down: number): number =>
    Math.min(MAX_PINCH_REACH * side, roomFrom(centre, across, down, screen), roomFrom(centre, -across, -down, screen));
  const [across, down] = reachAlong(1, 0) >= reachAlong(0, 1) ? [1, 0] : [0, 1];
  const far = reachAlong(across, down);
  if (far < MIN_PINCH_REACH * side) {
    throw unsupported('The target is too near a corner for a pinch.', 'Pinch nearer to the middle.', 'no-room');
  }
  const [from, to] = scale >= 1 ? [far / scale, far] : [far, far * scale];
  const finger = (reach: number): ScreenPoint => ({
    screenX: centre.screenX + across * reach,
    screenY: centre.screenY + down * reach,
  });
  return [-1, 1].map((way) => ({
    corners: [finger(way * from), finger(way * to)],
    dwell: 0,
    duration,
    hold: BRIEF_HOLD_MS,
  }));
}
