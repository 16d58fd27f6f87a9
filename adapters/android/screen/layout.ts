// What the window manager says is on one display, from `dumpsys window`.
import type { Rect, Size } from '../../../src/core/geometry.ts';

const FLAG_SECURE = 0x2000;
/** By WindowManager.LayoutParams. Android 8 prints numbers, and later ones names. */
const APP_TYPES = ['1', '2', '4', 'BASE_APPLICATION', 'APPLICATION', 'DRAWN_APPLICATION'];
const KEYBOARD_TYPES = ['2011', 'INPUT_METHOD'];

/** One of Android's own windows: an activity, a dialog, a menu or the notification shade. */
export interface Layer {
  readonly id: string;
  readonly title: string;
  readonly package: string;
  readonly pid: number | undefined;
  readonly frame: Rect | undefined;
  readonly secure: boolean;
}

export interface Layout {
  /** As it is turned now. Some devices are wider than high at rotation 0. */
  readonly size: Size;
  /** In degrees. */
  readonly rotation: number;
  readonly awake: boolean;
  /** The window that takes input, then the apps' windows that show beneath it. */
  readonly layers: readonly Layer[];
  /** Where the on-screen keyboard takes touches. */
  readonly keyboard: readonly Rect[];
}

/** From Android's left, top, right and bottom, however they are punctuated. */
export function parseRect(text: string | undefined): Rect | undefined {
  const [x = 0, y = 0, right = 0, bottom = 0] = text?.match(/-?\d+/g)?.map(Number) ?? [];
  return right > x && bottom > y ? { x, y, width: right - x, height: bottom - y } : undefined;
}

const first = (pattern: RegExp, text: string): string | undefined => pattern.exec(text)?.[1];
const typeOf = (block: string): string => first(/ ty=(\w+)/, block) ?? '';

function isSecure(block: string): boolean {
  const flags = first(/\sfl=(.*)/, block) ?? '';
  const hex = first(/^(?:#|0x)?([\da-f]+)\b/, flags);
  return hex === undefined ? /\bSECURE\b/.test(flags) : (Number.parseInt(hex, 16) & FLAG_SECURE) !== 0;
}

function layerOf(block: string): Layer {
  const [, id = '', title = ''] = /^Window\{(\w+) u\d+ (.*)\}:$/m.exec(block) ?? [];
  const pid = first(/mSession=Session\{\w+ (\d+):/, block);
  return {
    id,
    title: title.replace(/^[\w.]+\/(?:[\w$]*\.)*/, ''),
    package: first(/ package=([\w.]+)/, block) ?? 'android',
    pid: pid === undefined ? undefined : Number(pid),
    frame: parseRect(first(/(?:mFrame|Frames:.* frame)=(\S+)/, block)),
    secure: isSecure(block),
  };
}

/** The keyboard's window may span the screen and be clear above its keys, so its frame says nothing. */
const touchableParts = (block: string): Rect[] =>
  (first(/touchable region=SkRegion\((.*)\)/, block)?.split(')(') ?? []).flatMap((part) => parseRect(part) ?? []);

const isShown = (block: string, displayId: number): boolean =>
  first(/mDisplayId=(\d+)/, block) === String(displayId) &&
  (first(/\bisVisible=(\w+)/, block) ?? first(/isReadyForDisplay\(\)=(\w+)/, block)) === 'true';

export const displayIdsIn = (displays: string): string[] => displays.match(/(?<=Display: mDisplayId=)\d+/g) ?? [];

/** From the `windows` and `displays` sections. Undefined if they do not describe that display. */
export function parseLayout(windows: string, displays: string, displayId = 0): Layout | undefined {
  const display = displays.split(/Display: mDisplayId=/).find((part) => Number.parseInt(part, 10) === displayId) ?? '';
  // Focus and rotation moved from the one section to the other in Android 10.
  const fact = (pattern: RegExp): string | undefined => first(pattern, display) ?? first(pattern, windows);
  const [width, height] =
    first(/ cur=(\d+x\d+)/, display)
      ?.split('x')
      .map(Number) ?? [];
  const quarters = fact(/\smRotation=([0-3])\b/);
  if (!width || !height || quarters === undefined) return undefined;

  const focus = fact(/mCurrentFocus=(Window\{\w+ )/);
  const blocks = windows
    .split(/^ {2}Window #\d+ /m)
    .slice(1)
    .filter((block) => isShown(block, displayId));
  const front = blocks.findIndex((block) => focus !== undefined && block.startsWith(focus));
  const layers = blocks.filter(
    (block, index) => index === front || (index > front && APP_TYPES.includes(typeOf(block))),
  );
  return {
    size: { width, height },
    rotation: 90 * Number(quarters),
    awake: fact(/\bmAwake=(\w+)/) !== 'false',
    layers: layers.map(layerOf),
    keyboard: blocks.filter((block) => KEYBOARD_TYPES.includes(typeOf(block))).flatMap(touchableParts),
  };
}
