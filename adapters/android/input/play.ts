// Strokes on the fast path, where each event is a message of its own and this computer keeps the time.
import { stepsAlong } from '../../../src/core/act/path.ts';
import { lengthOf, MAX_FINGERS, type Stroke } from '../../../src/core/adapter.ts';
import type { ScreenPoint } from '../../../src/core/geometry.ts';
import { sleep } from '../../../src/core/time.ts';
import type { Control } from '../scrcpy/control.ts';

/** One step for each frame at 60 fps. */
const STEP_MS = 16;
/** Above the ids of the fingers that can be held. */
const FIRST_ID = MAX_FINGERS + 1;

interface TouchEvent {
  readonly ms: number;
  readonly id: number;
  readonly at: ScreenPoint | undefined;
}

function eventsOf(stroke: Stroke, index: number): TouchEvent[] {
  const { corners, dwell, duration } = stroke;
  const id = FIRST_ID + index;
  const steps = stepsAlong(corners, Math.max(2, duration / STEP_MS));
  return [
    { ms: 0, id, at: corners[0] },
    ...steps.map((at, step) => ({ ms: dwell + (duration * (step + 1)) / steps.length, id, at })),
    { ms: lengthOf(stroke), id, at: undefined },
  ];
}

/** Plays strokes at once, a finger for each. Fingers that are held stay down. */
export async function play(control: Control, strokes: readonly Stroke[]): Promise<void> {
  control.requireRoom(strokes.length);
  let last = { ms: 0, sentAt: performance.now() };
  for (const { ms, id, at } of strokes.flatMap(eventsOf).sort((a, b) => a.ms - b.ms)) {
    // Each pause is kept in full. Catching up after a delay would cut short the rest that prevents a fling.
    if (ms > last.ms) await sleep(Math.ceil(last.sentAt + ms - last.ms - performance.now()));
    last = { ms, sentAt: performance.now() };
    await control.touch(id, at);
  }
  control.requireAllowed();
}
