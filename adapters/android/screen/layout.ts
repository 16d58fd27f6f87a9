// What the window manager says is on one display, from `dumpsys window`.
import { intersect, type Rect, type Size } from '../../../src/core/geometry.ts';

const FLAG_SECURE = 0x2000;
/** By WindowManager.LayoutParams. Android 8 prints numbers, and later ones names. */
const APP_TYPES = ['1', '2', '4', 'BASE_APPLICATION', 'APPLICATION', 'DRAWN_APPLICATION'];
const SPLASH_TYPES = ['3', 'APPLICATION_STARTING'];
const NAVIGATION_TYPES = ['2019', 'NAVIGATION_BAR'];
const KEYBOARD_TYPES = ['2011', 'INPUT_METHOD'];

/** One of Android's own windows: an activity, a dialog, a menu or the notification shade. */
export interface Layer {
  readonly id: string;
  readonly title: string;
  readonly package: string;
  readonly pid: number | undefined;
  readonly frame: Rect | undefined;
  readonly secure: boolean;
  /** The system draws it in an app's name, until that app has drawn its first frame. */
  readonly isSplash: boolean;
}

export interface Layout {
  /** As it is turned now. Some devices are wider than high at rotation 0. */
  readonly size: Size;
  /** `size` less the bars and the cutout. */
  readonly appSize: Size | undefined;
  /** In degrees. */
  readonly rotation: number;
  readonly awake: boolean;
  /** The lock screen is in front. */
  readonly locked: boolean;
  /** Any window on the display is secure, such as a keyboard or a floating video, which are not among `layers`. */
  readonly showsSecure: boolean;
  /** The window that takes input, then the apps' windows that show beneath it. */
  readonly layers: readonly Layer[];
  /** Where the on-screen keyboard takes touches. */
  readonly keyboard: readonly Rect[];
  /** Empty while the bar is hidden. */
  readonly navigationBar: readonly Rect[];
}

/** From Android's left, top, right and bottom, however they are punctuated. */
export function parseRect(text: string | undefined): Rect | undefined {
  const [x = 0, y = 0, right = 0, bottom = 0] = text?.match(/-?\d+/g)?.map(Number) ?? [];
  return right > x && bottom > y ? { x, y, width: right - x, height: bottom - y } : undefined;
}

const first = (pattern: RegExp, text: string): string | undefined => pattern.exec(text)?.[1];
const typeOf = (block: string): string => first(/ ty=(\w+)/, block) ?? '';

const isSplash = (block: string): boolean => SPLASH_TYPES.includes(typeOf(block));
const frameOf = (block: string): Rect | undefined => parseRect(first(/(?:mFrame|Frames:.* frame)=(\S+)/, block));

function sizeIn(display: string, name: string): Size | undefined {
  const [, width, height] = new RegExp(` ${name}=(\\d+)x(\\d+)`).exec(display)?.map(Number) ?? [];
  return width && height ? { width, height } : undefined;
}

export const overlaps = (a: Layer, b: Layer): boolean =>
  !a.frame || !b.frame || intersect(a.frame, b.frame) !== undefined;

function isSecure(block: string): boolean {
  const flags = first(/\sfl=(.*)/, block) ?? '';
  const hex = first(/^(?:#|0x)?([\da-f]+)\b/, flags);
  return hex === undefined ? /\bSECURE\b/.test(flags) : (Number.parseInt(hex, 16) & FLAG_SECURE) !== 0;
}

function layerOf(block: string): Layer {
  const [, id = '', title = ''] = /^Window\{(\w+) u\d+ (.*)\}:$/m.exec(block) ?? [];
  // A splash screen's process is the system's.
  const pid = isSplash(block) ? undefined : first(/mSession=Session\{\w+ (\d+):/, block);
  return {
    id,
    title: title.replace(/^[\w.]+\/(?:[\w$]*\.)*/, ''),
    package: first(/ package=([\w.]+)/, block) ?? 'android',
    pid: pid === undefined ? undefined : Number(pid),
    frame: frameOf(block),
    secure: isSecure(block),
    isSplash: isSplash(block),
  };
}

/** The keyboard's window may span the screen and be clear above its keys, so its frame says nothing. */
const touchableParts = (block: string): Rect[] =>
  (first(/touchable region=SkRegion\((.*)\)/, block)?.split(')(') ?? []).flatMap((part) => parseRect(part) ?? []);

const isShown = (block: string, displayId: number): boolean =>
  first(/mDisplayId=(\d+)/, block) === String(displayId) &&
  (first(/\bisVisible=(\w+)/, block) ?? first(/isReadyForDisplay\(\)=(\w+)/, block)) === 'true';

/** `front` is the index of the focused window, or -1. A splash screen hides its app's window, even a focused one. */
function layersOf(blocks: readonly string[], front: number): Layer[] {
  const focused = blocks[front];
  const isListed = (block: string, index: number): boolean => {
    if (focused !== undefined && index < front) return isSplash(block) && overlaps(layerOf(block), layerOf(focused));
    return index === front || isSplash(block) || APP_TYPES.includes(typeOf(block));
  };
  const layers = blocks.filter(isListed).map(layerOf);
  const topOver = (layer: Layer): Layer => layers.find((other) => overlaps(other, layer)) ?? layer;
  // Under a permission prompt the app's window stays listed, since the app may keep its splash screen until the answer.
  return layers.filter((layer) => topOver(layer) === layer || !topOver(layer).isSplash);
}

/** Adds what the `policy` section says: the lock screen's state, and before Android 10 the screen's too. */
export function withPolicy(layout: Layout, policy: string): Layout {
  const keyguard = policy.split('KeyguardServiceDelegate')[1] ?? '';
  const is = (name: string): boolean => first(new RegExp(`\\s${name}=(\\w+)`), keyguard) === 'true';
  return {
    ...layout,
    awake: layout.awake && first(/\bmAwake=(\w+)/, policy) !== 'false',
    // A call or an alarm shows over the lock screen, and then "occludes" it.
    locked: is('showing') && !is('occluded'),
  };
}

export const displayIdsIn = (displays: string): string[] => displays.match(/(?<=Display: mDisplayId=)\d+/g) ?? [];

/** From the `windows` and `displays` sections. Undefined if they do not describe that display. */
export function parseLayout(windows: string, displays: string, displayId = 0): Layout | undefined {
  const display = displays.split(/Display: mDisplayId=/).find((part) => Number.parseInt(part, 10) === displayId) ?? '';
  // Focus and rotation moved from the one section to the other in Android 10.
  const fact = (pattern: RegExp): string | undefined => first(pattern, display) ?? first(pattern, windows);
  const size = sizeIn(display, 'cur');
  const quarters = fact(/\smRotation=([0-3])\b/);
  if (!size || quarters === undefined) return undefined;

  const focus = fact(/mCurrentFocus=(Window\{\w+ )/);
  const blocks = windows
    .split(/^ {2}Window #\d+ /m)
    .slice(1)
    .filter((block) => isShown(block, displayId));
  const front = blocks.findIndex((block) => focus !== undefined && block.startsWith(focus));
  const ofType = (types: readonly string[]): string[] => blocks.filter((block) => types.includes(typeOf(block)));
  return {
    size,
    appSize: sizeIn(display, 'app'),
    rotation: 90 * Number(quarters),
    awake: fact(/\bmAwake=(\w+)/) !== 'false',
    locked: false,
    showsSecure: blocks.some(isSecure),
    layers: layersOf(blocks, front),
    keyboard: ofType(KEYBOARD_TYPES).flatMap(touchableParts),
    navigationBar: ofType(NAVIGATION_TYPES).flatMap((block) => frameOf(block) ?? []),
  };
}
