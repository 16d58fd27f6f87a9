// The touch screen, as a pointer whose left button is a finger.
import { type Button, lengthOf, type Pointer, type Stroke, type Touch } from '../../../src/core/adapter.ts';
import type { ScreenPoint } from '../../../src/core/geometry.ts';
import type { Phone } from '../adb/phone.ts';
import type { AppiumServer } from '../appium/server.ts';
import type { Screen } from '../screen/screen.ts';
import { inject, unsupported } from './inject.ts';
import { motion, pinchStrokes, scrollStrokes, strokeScript } from './strokes.ts';

/** The slow `input` takes up to this long for each corner of a stroke. */
const CORNER_MS = 1000;

export class Finger implements Pointer, Touch {
  readonly #phone: Phone;
  readonly #screen: Screen;
  readonly #appium: AppiumServer;
  #at: ScreenPoint = { screenX: 0, screenY: 0 };
  #isDown = false;

  constructor(phone: Phone, screen: Screen, appium: AppiumServer) {
    this.#phone = phone;
    this.#screen = screen;
    this.#appium = appium;
  }

  position = async (): Promise<undefined> => undefined;

  /** A finger in the air sends nothing. */
  async move(to: ScreenPoint): Promise<void> {
    this.#at = to;
    if (this.#isDown) await inject(this.#phone, motion('MOVE', to, this.#phone.sdk));
  }

  async moveBy(across: number, down: number): Promise<void> {
    if (!this.#isDown) throw unsupported('No finger is down to be moved.', 'Put one down with `mouse-down`.', 'touch');
    await this.move({ screenX: this.#at.screenX + across, screenY: this.#at.screenY + down });
  }

  async button(button: Button, down: boolean): Promise<void> {
    if (button !== 'left') throw unsupported(`A touch screen has no ${button} button.`, 'Use `long-press`.', 'touch');
    const script = motion(down ? 'DOWN' : 'UP', this.#at, this.#phone.sdk);
    this.#isDown = down;
    await inject(this.#phone, script);
  }

  async wheel(across: number, down: number): Promise<void> {
    const { size } = await this.#screen.latest();
    for (const stroke of scrollStrokes(this.#at, across, down, size)) await this.stroke(stroke);
  }

  async stroke(stroke: Stroke): Promise<void> {
    this.#requireLifted();
    if (await this.#appium.isReady()) return this.#appium.play([stroke]);
    const ms = lengthOf(stroke) + CORNER_MS * stroke.corners.length;
    await inject(this.#phone, strokeScript(stroke, this.#phone.sdk), ms);
  }

  async pinch(centre: ScreenPoint, scale: number, duration: number): Promise<void> {
    this.#requireLifted();
    await this.#appium.require("Android's own tools have only one finger, so they cannot pinch.", 'pinch');
    await this.#appium.play(pinchStrokes(centre, scale, duration, (await this.#screen.latest()).size));
  }

  async finger(): Promise<void> {
    throw unsupported("Android's own tools have only one finger.", 'Leave out --finger.', 'touch');
  }

  /** Android cancels a touch when another gesture starts. */
  #requireLifted(): void {
    if (this.#isDown)
      throw unsupported('A finger is still down.', 'Lift it with `mouse-up` or `release`.', 'held-touch');
  }
}
