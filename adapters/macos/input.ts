// The pointer and the keyboard. xa11y's own input has no relative motion, and cannot drag with a button left down.
import type { NamedKey } from '../../src/core/act/keys.ts';
import { createTypist } from '../../src/core/act/keystrokes.ts';
import type { Button, Keyboard, Pointer, Typing } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import type { Point, ScreenPoint } from '../../src/core/geometry.ts';
import { requireAccessibility } from './permissions.ts';
import type { Stroke } from './system/layout.ts';
import type { InputEvent } from './system/quartz.ts';

/** The default double-click interval. An app believes an event's own count of clicks. */
const MULTI_CLICK_MS = 500;
/** The system's account of the cursor has caught up with a posted move well within this time. */
const CATCH_UP_MS = 200;
/** As a notch does on other systems. */
const LINES_PER_NOTCH = 3;

const MOVED = 5;
const BUTTONS = {
  left: { button: 0, down: 1, up: 2, dragged: 6 },
  right: { button: 1, down: 3, up: 4, dragged: 7 },
  middle: { button: 2, down: 25, up: 26, dragged: 27 },
};

const KEY_CODES: Readonly<Record<string, number>> = {
  ...{ Meta: 0x37, Shift: 0x38, Alt: 0x3a, Control: 0x3b, AltGraph: 0x3d, CapsLock: 0x39, ContextMenu: 0x6e },
  ...{ Enter: 0x24, Tab: 0x30, Backspace: 0x33, Escape: 0x35, Delete: 0x75, Insert: 0x72 },
  ...{ Home: 0x73, End: 0x77, PageUp: 0x74, PageDown: 0x79 },
  ...{ ArrowLeft: 0x7b, ArrowRight: 0x7c, ArrowDown: 0x7d, ArrowUp: 0x7e, AudioVolumeUp: 0x48, AudioVolumeDown: 0x49 },
  ...{ F1: 0x7a, F2: 0x78, F3: 0x63, F4: 0x76, F5: 0x60, F6: 0x61 },
  ...{ F7: 0x62, F8: 0x64, F9: 0x65, F10: 0x6d, F11: 0x67, F12: 0x6f },
  ...{ Numpad0: 0x52, Numpad1: 0x53, Numpad2: 0x54, Numpad3: 0x55, Numpad4: 0x56 },
  ...{ Numpad5: 0x57, Numpad6: 0x58, Numpad7: 0x59, Numpad8: 0x5b, Numpad9: 0x5c },
  ...{ NumpadEnter: 0x4c, NumpadAdd: 0x45, NumpadSubtract: 0x4e, NumLock: 0x47 },
} satisfies Partial<Record<NamedKey, number>>;

/** Each with the low bit that says which of the two keys it is, which is what SDL goes by. */
const FLAGS: Readonly<Record<string, number>> = {
  Shift: 0x20002,
  Control: 0x40001,
  Alt: 0x80020,
  AltGraph: 0x80040,
  Meta: 0x100008,
};
const TYPED_AS_KEYS: Readonly<Record<string, number | undefined>> = { '\n': KEY_CODES.Enter, '\t': KEY_CODES.Tab };

export interface InputSystem {
  mayControl(): boolean;
  cursor(): Point | undefined;
  readLayout(): ReadonlyMap<string, Stroke>;
  post(event: InputEvent, modifiers: number): void;
}

export class MacInput implements Pointer, Keyboard {
  readonly #system: InputSystem;
  readonly #buttons = new Set<Button>();
  /** What went down must come up, even if the layout has changed since. */
  readonly #keys = new Map<string, Stroke>();
  #moved: { readonly at: Point; readonly time: number } | undefined;
  #click: { readonly spot: string; readonly time: number; readonly count: number } | undefined;

  constructor(system: InputSystem) {
    this.#system = system;
  }

  async position(): Promise<ScreenPoint | undefined> {
    const point = this.#cursor();
    return point && { screenX: point.x, screenY: point.y };
  }

  async move({ screenX: x, screenY: y }: ScreenPoint): Promise<void> {
    const from = this.#cursor() ?? { x, y };
    this.#moveTo({ x, y }, { x: Math.round(x - from.x), y: Math.round(y - from.y) });
  }

  async moveBy(across: number, down: number): Promise<void> {
    const { x, y } = this.#cursor() ?? { x: 0, y: 0 };
    this.#moveTo({ x: x + across, y: y + down }, { x: across, y: down });
  }

  async button(name: Button, down: boolean): Promise<void> {
    const at = this.#cursor() ?? { x: 0, y: 0 };
    const [spot, time, last] = [`${name} ${Math.floor(at.x)},${Math.floor(at.y)}`, performance.now(), this.#click];
    if (down)
      this.#click = {
        spot,
        time,
        count: last?.spot === spot && time - last.time < MULTI_CLICK_MS ? last.count + 1 : 1,
      };
    const { button, ...types } = BUTTONS[name];
    this.#post({
      kind: 'mouse',
      type: down ? types.down : types.up,
      button,
      at,
      by: { x: 0, y: 0 },
      clicks: this.#click?.count ?? 1,
    });
    if (down) this.#buttons.add(name);
    else this.#buttons.delete(name);
  }

  async wheel(across: number, down: number): Promise<void> {
    const lines = (notches: number, notch: number): number =>
      notch < Math.abs(notches) ? -Math.sign(notches) * LINES_PER_NOTCH : 0;
    for (let notch = 0; notch < Math.max(Math.abs(across), Math.abs(down)); notch += 1) {
      this.#post({ kind: 'wheel', up: lines(down, notch), left: lines(across, notch) });
    }
  }

  async key(key: string, down: boolean): Promise<void> {
    requireAccessibility(this.#system.mayControl());
    const code = KEY_CODES[key];
    const stroke =
      this.#keys.get(key) ?? (code === undefined ? this.#system.readLayout().get(key) : { code, shifted: false });
    if (!stroke) {
      throw new TapsightError('NOT_SUPPORTED', `This Mac's keyboard has no key ${JSON.stringify(key)}.`, {
        hint: 'For text, use `type`.',
      });
    }
    if (down) this.#keys.set(key, stroke);
    else this.#keys.delete(key);
    this.#post({ kind: 'key', code: stroke.code, down });
  }

  async type(text: string, typing: Typing): Promise<void> {
    const layout = this.#system.readLayout();
    const typeNext = createTypist(typing);
    for (const character of text) {
      const code = TYPED_AS_KEYS[character];
      // Some apps go by the key and not by its text, so it is the right one where the layout has it.
      const { code: like = 0, shifted = false } = layout.get(character) ?? {};
      const key = code === undefined ? { code: like, text: character } : { code };
      await typeNext(character, (down) => this.#post({ kind: 'key', ...key, down }, shifted));
    }
  }

  #cursor(): Point | undefined {
    const moved = this.#moved;
    return moved && performance.now() - moved.time < CATCH_UP_MS ? moved.at : this.#system.cursor();
  }

  /** With a button down, an app hears only of drags. */
  #moveTo(at: Point, by: Point): void {
    const [held] = this.#buttons;
    const { button = 0, dragged = MOVED } = held ? BUTTONS[held] : {};
    this.#post({ kind: 'mouse', type: dragged, button, at, by, clicks: held ? 1 : 0 });
    this.#moved = { at, time: performance.now() };
  }

  #post(event: InputEvent, shifted = false): void {
    requireAccessibility(this.#system.mayControl());
    const held = [...this.#keys].map(([key, stroke]) => (stroke.shifted ? 'Shift' : key));
    const modifiers = [...held, ...(shifted ? ['Shift'] : [])].reduce((flags, key) => flags | (FLAGS[key] ?? 0), 0);
    this.#system.post(event, modifiers);
  }
}
