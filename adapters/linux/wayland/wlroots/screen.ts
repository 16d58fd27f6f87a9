// The screen of a wlroots compositor, such as sway. Its own protocols give capture and input to any local program.
import { type Rect, union } from '../../../../src/core/geometry.ts';
import type { Compositor } from '../protocol/connection.ts';
import { REQUEST } from '../protocol/messages.ts';
import { type Output, watchOutputs } from '../protocol/outputs.ts';
import type { Mouse, Screen } from '../screen.ts';
import { KEYBOARD_MANAGER, now, VirtualKeyboard } from './keyboard.ts';
import { SCREENCOPY_MANAGER, Screencopy } from './screencopy.ts';

const POINTER_MANAGER = 'zwlr_virtual_pointer_manager_v1';
/** An absolute position is sent as a whole number of these parts of a unit. */
const PARTS = 16;
/** What libinput reports for one notch of a wheel. */
const NOTCH = 15;

export const isWlroots = (compositor: Compositor): boolean =>
  [SCREENCOPY_MANAGER, POINTER_MANAGER, KEYBOARD_MANAGER].every(compositor.has);

function createMouse(compositor: Compositor, seat: number, outputs: () => Promise<Rect[]>): Mouse {
  const manager = compositor.bind(POINTER_MANAGER);
  const pointer = compositor.newId();
  compositor.send(manager, REQUEST.createPointer, seat, pointer);

  function finish(): Promise<void> {
    compositor.send(pointer, REQUEST.endPointerFrame);
    return compositor.sync();
  }

  return {
    async moveTo({ x, y }) {
      const all = (await outputs()).reduce(union);
      const parts = (units: number): number => Math.max(0, Math.round(units * PARTS));
      const extent = [parts(all.width), parts(all.height)] as const;
      compositor.send(pointer, REQUEST.motionAbsolute, now(), parts(x - all.x), parts(y - all.y), ...extent);
      await finish();
    },
    moveBy(across, down) {
      compositor.send(pointer, REQUEST.motion, now(), across, down);
      return finish();
    },
    button(code, down) {
      compositor.send(pointer, REQUEST.button, now(), code, Number(down));
      return finish();
    },
    turn(axis, way) {
      compositor.send(pointer, REQUEST.axisDiscrete, now(), axis, way * NOTCH, way);
      return finish();
    },
  };
}

/** The pointer and the keyboard stay for good: an app takes a moment to listen to a device that has just come. */
export function wlrootsScreen(compositor: Compositor, letXwaylandCatchUp: () => Promise<void>): Screen {
  const outputs = watchOutputs(compositor);
  const seat = compositor.bind('wl_seat');
  const screencopy = new Screencopy(compositor);
  return {
    route: 'the wlroots protocols',
    mouse: createMouse(compositor, seat, outputs),
    keyboard: new VirtualKeyboard(compositor, seat, letXwaylandCatchUp),
    monitors: outputs,
    read: (output: Output) => screencopy.read(output),
    isAlive: compositor.isAlive,
    close: () => screencopy.close(),
  };
}
