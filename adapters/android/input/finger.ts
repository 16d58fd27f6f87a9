// The touch screen, as a pointer whose left button is a finger, and as several fingers on the fast path.
import { type Button, lengthOf, type Pointer, type Stroke, type Touch } from '../../../src/core/adapter.ts';
import type { ScreenPoint } from '../../../src/core/geometry.ts';
import type { Phone } from '../adb/phone.ts';
import type { FastPath } from '../scrcpy/fast-path.ts';
import type { Screen } from '../screen/screen.ts';
import { inject, unsupported } from './inject.ts';
import { play } from './play.ts';
import { motion, pinchStrokes, scrollStrokes, strokeScript } from './strokes.ts';

/** The slow `input` takes up to this long for each corner of a stroke. */
const CORNER_MS = 1000;
/** The id of the pointer's own finger. Those of `finger` start at 1. */
const POINTER_ID = 0;

export class Finger implements Pointer, Touch {
  readonly #phone: Phone;
  readonly #screen: Screen;
  readonly #fastPath: FastPath;
  #at: ScreenPoint = { screenX: 0, screenY: 0 };
  #isDown = false;

  constructor(phone: Phone, screen: Screen, fastPath: FastPath) {
    this.#phone = phone;
    this.#screen = screen;
    this.#fastPath = fastPath;
  }

  position = async (): Promise<undefined> => undefined;

  /** A finger in the air sends nothing. */
  async move(to: ScreenPoint): Promise<void> {
    this.#at = to;
    if (!this.#isDown) return;
    const control = await this.#fastPath.control();
    await (control ? control.touch(POINTER_ID, to) : inject(this.#phone, motion('MOVE', to, this.#phone.sdk)));
  }

  async moveBy(across: number, down: number): Promise<void> {
    if (!this.#isDown)
      throw unsupported('No finger is down, so there is nothing to move.', 'Put one down with `mouse-down`.', 'touch');
    await this.move({ screenX: this.#at.screenX + across, screenY: this.#at.screenY + down });
  }

  async button(button: Button, down: boolean): Promise<void> {
    if (button !== 'left') throw unsupported(`A touch screen has no ${button} button.`, 'Use `long-press`.', 'touch');
    const control = await this.#fastPath.control();
    const script = control ? undefined : motion(down ? 'DOWN' : 'UP', this.#at, this.#phone.sdk);
    this.#isDown = down;
    if (script) await inject(this.#phone, script);
    else await (down ? control?.touch(POINTER_ID, this.#at) : control?.lift(POINTER_ID, this.#at));
  }

  async wheel(across: number, down: number): Promise<void> {
    if (this.#isDown)
      throw unsupported('A finger is still down.', 'Lift it with `mouse-up` or `release`.', 'held-touch');
    const { size } = await this.#screen.latest();
    for (const stroke of scrollStrokes(this.#at, across, down, size)) await this.stroke(stroke);
  }

  async stroke(stroke: Stroke): Promise<void> {
    // With the stock tools, Android cancels a held touch when another gesture starts.
    const control = await (this.#isDown
      ? this.#fastPath.require('A finger is still down, and a second one needs the fast path.', 'held-touch')
      : this.#fastPath.control());
    if (control) return play(control, [stroke]);
    const ms = lengthOf(stroke) + CORNER_MS * stroke.corners.length;
    await inject(this.#phone, strokeScript(stroke, this.#phone.sdk), ms);
  }

  async pinch(centre: ScreenPoint, scale: number, duration: number): Promise<void> {
    const control = await this.#fastPath.require('A pinch needs the fast path.', 'pinch');
    await play(control, pinchStrokes(centre, scale, duration, (await this.#screen.latest()).size));
  }

  async finger(id: number, at: ScreenPoint | undefined): Promise<void> {
    const control = await this.#fastPath.require('Using several fingers needs the fast path.', 'touch');
    await (at ? control.touch(id, at) : control.lift(id, this.#at));
  }
}
