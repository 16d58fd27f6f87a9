// What each way into a compositor provides: whole monitors, a pointer and a keyboard.
import type { Button, Display, Keyboard, Pointer } from '../../../src/core/adapter.ts';
import type { Point, ScreenPoint, Size } from '../../../src/core/geometry.ts';

/** Its place is in the compositor's units, as are windows and the pointer. */
export interface Monitor extends Display {
  /** Pixels per unit. */
  readonly pixelRatio: number;
  /** Pixels per unit of a native app. It is more than `pixelRatio` where the compositor's units are pixels. */
  readonly appScale: number;
}

export interface Raster extends Size {
  /** 32 bits each, blue lowest. They must not be changed. */
  readonly pixels: Int32Array;
}

/** Each call returns once the compositor has taken the event. */
export interface Mouse {
  moveTo(point: Point): Promise<void>;
  moveBy(across: number, down: number): Promise<void>;
  /** By its code in Linux's input-event-codes.h. */
  button(code: number, down: boolean): Promise<void>;
  /** One notch. Axis 0 is up and down. */
  turn(axis: number, way: number): Promise<void>;
}

/** One window's own pixels, with its shadow, on a clear ground. */
export interface WindowFeed {
  latest(): Promise<Raster | undefined>;
  /** False once the window has closed. */
  isAlive(): boolean;
  close(): void;
}

export interface Screen {
  /** For `doctor`. */
  readonly route: string;
  readonly mouse: Mouse;
  readonly keyboard: Keyboard;
  monitors(): Promise<Monitor[]>;
  /** Upright, and without the pointer. Undefined if the compositor gives no picture just now. */
  read(monitor: Monitor): Promise<Raster | undefined>;
  /** How far a picture may lag behind the screen, if pictures come from a stream. */
  readonly latencyMs?: number | undefined;
  /** Where the compositor can. Undefined if no window has the focus. */
  readonly watchFocused?: (() => Promise<WindowFeed | undefined>) | undefined;
  isAlive(): boolean;
  close(): void;
}

const BUTTONS: Record<Button, number> = { left: 0x110, right: 0x111, middle: 0x112 };
/** Apps round a position down, so one that lost a little on its way would land on the pixel before. */
const INTO_PIXEL = 0.25;
/** Xwayland puts a press at 0,0 if the pointer has entered a popup and not moved in it. This stays within the pixel. */
const NUDGE = 1 / 16;

/** Wayland tells no program where the pointer is, so its position is where it was last sent. */
export function pointerOf(mouse: Mouse): Pointer {
  let position: ScreenPoint = { screenX: -1, screenY: -1 };
  let isAimed = false;
  const moveInto = ({ screenX, screenY }: ScreenPoint, part: number): Promise<void> =>
    mouse.moveTo({ x: screenX + part, y: screenY + part });
  /** A person may have moved the mouse since it was aimed. After relative motion, there is no place to go back to. */
  const aimAgain = async (): Promise<void> => (isAimed ? moveInto(position, INTO_PIXEL + NUDGE) : undefined);
  return {
    position: async () => position,
    async move(to) {
      await moveInto(to, INTO_PIXEL);
      [position, isAimed] = [to, true];
    },
    async moveBy(across, down) {
      await mouse.moveBy(across, down);
      isAimed = false;
      position = { screenX: position.screenX + across, screenY: position.screenY + down };
    },
    async button(name, down) {
      if (down) await aimAgain();
      await mouse.button(BUTTONS[name], down);
    },
    async wheel(across, down) {
      await aimAgain();
      for (const [axis, notches] of [down, across].entries()) {
        for (let left = Math.abs(notches); left > 0; left -= 1) await mouse.turn(axis, Math.sign(notches));
      }
    },
  };
}
