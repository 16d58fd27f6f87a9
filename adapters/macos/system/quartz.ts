// Core Graphics: displays, the window list, and input events. Places are in points.
import koffi from 'koffi';
import type { Display } from '../../../src/core/adapter.ts';
import type { Point, Rect, Size } from '../../../src/core/geometry.ts';
import { declareIn } from '../../desktop/native.ts';
import { CFRelease, pathOf, type Ref, takePlain } from './foundation.ts';

const [cg, services] = [declareIn(pathOf('CoreGraphics')), declareIn(pathOf('ApplicationServices'))];

koffi.struct('CGPoint', { x: 'double', y: 'double' });
koffi.struct('CGRect', { origin: 'CGPoint', size: koffi.struct({ width: 'double', height: 'double' }) });

const activeDisplays = cg<(most: number, ids: Uint32Array, count: [number]) => number>(
  'int32_t CGGetActiveDisplayList(uint32_t, _Out_ uint32_t *, _Out_ uint32_t *)',
);
const mainDisplay = cg<() => number>('uint32_t CGMainDisplayID(void)');
const displayBounds = cg<(id: number) => { origin: Point; size: Size }>('CGRect CGDisplayBounds(uint32_t)');
const copyMode = cg<(id: number) => Ref>('void *CGDisplayCopyDisplayMode(uint32_t)');
const modeWidth = cg<(mode: Ref) => number>('size_t CGDisplayModeGetWidth(void *)');
const modePixelWidth = cg<(mode: Ref) => number>('size_t CGDisplayModeGetPixelWidth(void *)');
const releaseMode = cg<(mode: Ref) => void>('void CGDisplayModeRelease(void *)');

const MAX_DISPLAYS = 16;

export interface Screen extends Display {
  /** Pixels to a point: 2 on a Retina display. */
  readonly scale: number;
}

export function listScreens(): Screen[] {
  const ids = new Uint32Array(MAX_DISPLAYS);
  const count: [number] = [0];
  activeDisplays(MAX_DISPLAYS, ids, count);
  return [...ids.subarray(0, count[0])].map((id) => {
    const [{ origin, size }, mode] = [displayBounds(id), copyMode(id)];
    const scale = mode ? modePixelWidth(mode) / modeWidth(mode) : 1;
    releaseMode(mode);
    return { ...origin, ...size, name: `display ${id}`, primary: id === mainDisplay(), scale };
  });
}

const copyWindowInfo = cg<(options: number, relativeTo: 0) => Ref>(
  'void *CGWindowListCopyWindowInfo(uint32_t, uint32_t)',
);
const LIST = { all: 0, onScreenOnly: 1, withoutDesktop: 16 };

/** One window of the window server. */
export interface Surface {
  readonly id: number;
  readonly pid: number;
  readonly app: string;
  /** Empty without the Screen Recording permission. */
  readonly title: string;
  readonly place: Rect;
  readonly level: number;
}

interface WindowInfo {
  readonly kCGWindowNumber: number;
  readonly kCGWindowOwnerPID: number;
  readonly kCGWindowOwnerName?: string;
  readonly kCGWindowName?: string;
  readonly kCGWindowBounds: { X: number; Y: number; Width: number; Height: number };
  readonly kCGWindowLayer: number;
  readonly kCGWindowAlpha: number;
}

/** Those on the screen come topmost first. */
export const listSurfaces = (which: 'all' | 'onScreenOnly'): Surface[] =>
  (takePlain(copyWindowInfo(LIST[which] | LIST.withoutDesktop, 0)) as WindowInfo[])
    .filter((info) => info.kCGWindowAlpha > 0)
    .map(({ kCGWindowBounds: bounds, ...info }) => ({
      id: info.kCGWindowNumber,
      pid: info.kCGWindowOwnerPID,
      app: info.kCGWindowOwnerName ?? 'unknown',
      title: info.kCGWindowName ?? '',
      place: { x: bounds.X, y: bounds.Y, width: bounds.Width, height: bounds.Height },
      level: info.kCGWindowLayer,
    }));

const systemWide = services<() => Ref>('void *AXUIElementCreateSystemWide(void)');
const elementAt = services<(root: Ref, x: number, y: number, found: [Ref]) => number>(
  'int32_t AXUIElementCopyElementAtPosition(void *, float, float, _Out_ void **)',
);
const elementPid = services<(element: Ref, pid: [number]) => number>('int32_t AXUIElementGetPid(void *, _Out_ int *)');

/** The app that has a control at this point. It waits on that app. */
export function pidAt({ x, y }: Point): number | undefined {
  const [root, found, pid]: [Ref, [Ref], [number]] = [systemWide(), [null], [0]];
  if (elementAt(root, x, y, found) === 0 && found[0]) {
    elementPid(found[0], pid);
    CFRelease(found[0]);
  }
  CFRelease(root);
  return pid[0] || undefined;
}

const createEvent = cg<(source: null) => Ref>('void *CGEventCreate(void *)');
const locationOf = cg<(event: Ref) => Point>('CGPoint CGEventGetLocation(void *)');
const mouseEvent = cg<(source: null, type: number, at: Point, button: number) => Ref>(
  'void *CGEventCreateMouseEvent(void *, uint32_t, CGPoint, uint32_t)',
);
const keyEvent = cg<(source: null, code: number, down: boolean) => Ref>(
  'void *CGEventCreateKeyboardEvent(void *, uint16_t, bool)',
);
const wheelEvent = cg<(source: null, ...rest: number[]) => Ref>(
  'void *CGEventCreateScrollWheelEvent2(void *, uint32_t, uint32_t, int32_t, int32_t, int32_t)',
);
const setText = cg<(event: Ref, length: number, text: string) => void>(
  'void CGEventKeyboardSetUnicodeString(void *, ulong, const char16_t *)',
);
const setField = cg<(event: Ref, field: number, value: number) => void>(
  'void CGEventSetIntegerValueField(void *, uint32_t, int64_t)',
);
const setFlags = cg<(event: Ref, flags: number) => void>('void CGEventSetFlags(void *, uint64_t)');
const flagsOf = cg<(event: Ref) => number>('uint64_t CGEventGetFlags(void *)');
const postEvent = cg<(tap: number, event: Ref) => void>('void CGEventPost(uint32_t, void *)');

const FIELD = { clickState: 1, deltaX: 4, deltaY: 5 };
const [HID_TAP, UNIT_LINE] = [0, 1];
/** The marks that a key has by itself: that it is on the keypad, and that it is a function or arrow key. */
const KEY_FLAGS = 0x200000 | 0x800000;

export type InputEvent =
  | {
      readonly kind: 'mouse';
      readonly type: number;
      readonly button: number;
      readonly at: Point;
      readonly by: Point;
      readonly clicks: number;
    }
  /** In lines; positive is up and left. */
  | { readonly kind: 'wheel'; readonly up: number; readonly left: number }
  | { readonly kind: 'key'; readonly code: number; readonly down: boolean; readonly text?: string };

function create(input: InputEvent): Ref {
  if (input.kind === 'wheel') return wheelEvent(null, UNIT_LINE, 2, input.up, input.left, 0);
  if (input.kind === 'key') return keyEvent(null, input.code, input.down);
  return mouseEvent(null, input.type, input.at, input.button);
}

/** `modifiers` are stated with each event, since the system's own account of them lags behind what was posted. */
export function post(input: InputEvent, modifiers: number): void {
  const event = create(input);
  if (!event) throw new Error('The system made no input event.');
  if (input.kind === 'key' && input.text) setText(event, input.text.length, input.text);
  if (input.kind === 'mouse') {
    setField(event, FIELD.clickState, input.clicks);
    setField(event, FIELD.deltaX, input.by.x);
    setField(event, FIELD.deltaY, input.by.y);
  }
  setFlags(event, modifiers | (input.kind === 'key' && !input.text ? flagsOf(event) & KEY_FLAGS : 0));
  postEvent(HID_TAP, event);
  CFRelease(event);
}

export function cursor(): Point | undefined {
  const event = createEvent(null);
  if (!event) return undefined;
  const point = locationOf(event);
  CFRelease(event);
  return point;
}
