import type { Button, Pointer } from '../../../src/core/adapter.ts';
import type { Connection } from './connection.ts';
import { watchLock } from './lock.ts';
import { X } from './requests.ts';

const FAKE = { buttonPress: 4, buttonRelease: 5, motion: 6 };
const BUTTONS: Record<Button, number> = { left: 1, middle: 2, right: 3 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };

export function createPointer(x: Connection, isLocked = watchLock(x)): Pointer {
  async function button(number: number, down: boolean): Promise<void> {
    await x.call(X.fakeInput, down ? FAKE.buttonPress : FAKE.buttonRelease, number, 0, 0, 0, 0);
  }

  async function turn(number: number, notches: number): Promise<void> {
    for (let notch = 0; notch < notches; notch += 1) await Promise.all([button(number, true), button(number, false)]);
  }

  return {
    async position() {
      const reply = await x.call(X.queryPointer, x.root);
      return { screenX: reply.readInt16LE(16), screenY: reply.readInt16LE(18) };
    },
    async move({ screenX, screenY }) {
      await x.call(X.fakeInput, FAKE.motion, 0, 0, x.root, Math.round(screenX), Math.round(screenY));
    },
    async moveBy(across, down) {
      const relative = 1;
      await x.call(X.fakeInput, FAKE.motion, relative, 0, 0, across, down);
    },
    isLocked,
    button: (name, down) => button(BUTTONS[name], down),
    async wheel(across, down) {
      await turn(down < 0 ? WHEEL.up : WHEEL.down, Math.abs(down));
      await turn(across < 0 ? WHEEL.left : WHEEL.right, Math.abs(across));
    },
  };
}
