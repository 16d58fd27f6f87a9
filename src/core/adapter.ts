// The ports that adapters/ implements. An adapter gives facts and raw input; what to make of them is the core's job.

import type { PadButton } from './act/gamepad.ts';
import type { Fetch } from './download.ts';
import { TapsightError } from './errors.ts';
import type { Placement, Point, Rect, ScreenPoint, Size } from './geometry.ts';
import type { WindowQuery } from './look/window-choice.ts';
import type { Picture } from './vision.ts';
import type { Role, State } from './vocabulary.ts';

/** A desktop window, a phone's screen or a browser tab. */
export interface Window extends Placement {
  /** As its adapter's `device`. */
  readonly device: string;
  readonly id: string;
  readonly pid: number | undefined;
  /** Set where one process shows unrelated things, as a browser does. A tab and its popups share one value. */
  readonly group?: string | undefined;
  readonly app: string;
  /** Everything that the app goes by: process, window class, accessible name, package. */
  readonly appNames: readonly string[];
  readonly title: string;
  /** The frame, in pixels. */
  readonly size: Size;
  /** Where the client area lies in the frame, while the frame has grown to hold a popup that reaches past it. */
  readonly client?: Rect | undefined;
  /** In degrees. */
  readonly rotation: number;
  readonly focused: boolean;
  readonly minimized: boolean;
  readonly maximized: boolean;
  readonly modal: boolean;
  /** It says that it is a dialog, as one that is not modal and has no owner may. */
  readonly isDialog?: boolean | undefined;
  /** The window that this one is a dialog of. */
  readonly owner: string | undefined;
  /** For a window onto a larger document: opaque, and another one after each scroll, zoom or change of document. */
  readonly viewport?: string | undefined;
  /** The address of that document, without the parts that may hold a secret. */
  readonly url?: string | undefined;
  /** Why its captures do not show what is in it, where the system says so. */
  readonly whyNotCaptured?: string | undefined;
  /** The system shows it while no app's window is ready: a splash screen, or an empty screen. */
  readonly isPlaceholder?: boolean | undefined;
  /** Not set while the screen is off, when `press WakeUp` needs a window to go to. */
  readonly isLockScreen?: boolean | undefined;
  /** Its content has crashed while the window stays, as a tab does. */
  readonly crashed?: boolean | undefined;
  /** A dialog has stopped it. All that is outside the dialog is listed as it was last read. */
  readonly paused?: boolean | undefined;
  /** Its engine stops while it lacks the focus, unless the developer has turned that off, as Unity does. */
  readonly pausesWithoutFocus?: boolean | undefined;
  /** The system does not say where it is, so `origin` means nothing. */
  readonly unplaced?: boolean | undefined;
}

export interface Windows {
  /** Topmost first. */
  list(): Promise<Window[]>;
  /** Names what would take a press at this point in the window's stead. The app's own popups are part of the window. */
  coverAt(window: Window, point: ScreenPoint): Promise<string | undefined>;
  /** Asks for the window to be raised and focused, without waiting for it. */
  activate(window: Window): Promise<void>;
}

export type WindowChange =
  | { readonly kind: 'move'; readonly origin: ScreenPoint }
  | { readonly kind: 'resize'; readonly size: Size }
  | { readonly kind: 'minimize' | 'maximize' | 'restore' | 'close' };

export interface Display extends Rect {
  readonly name: string;
  readonly primary: boolean;
}

export interface WindowManager {
  /** Makes the request, without waiting for it. */
  request(window: Window, change: WindowChange): Promise<void>;
  displays(): Promise<Display[]>;
}

/** A node of the accessibility tree. Hidden nodes are left out; those merely scrolled away are not. */
export interface Element {
  /** Opaque. It stays with the same object for as long as the platform can tell. */
  readonly handle: string;
  /** The id that the app's developer gave it. Several may share one. */
  readonly id?: string | undefined;
  readonly role: Role;
  readonly nativeRole: string;
  readonly name: string;
  /** Never read from a password field. */
  readonly value?: string | undefined;
  /** The value is only what is drawn of a text that may be longer, or may break its lines elsewhere. */
  readonly isValuePartial?: boolean | undefined;
  readonly states: readonly State[];
  /** In the frame's pixels; unknown for some that are scrolled away. */
  readonly bounds: Rect | undefined;
  readonly children: readonly Element[];
  /** How many rows of a long list were skipped because they are out of view. */
  readonly unread?: number | undefined;
  /** It is in a popup whose place the system does not tell, and so has no bounds. */
  readonly inUnplacedPopup?: boolean | undefined;
  /** Names what lies over all of it, on a platform that can tell. It is then left out of looks. */
  readonly cover?: string | undefined;
  /** The cover is a dialog, a toast or the like, so the element is not gone. */
  readonly isCoverTemporary?: boolean | undefined;
}

export type TreeRead =
  | {
      readonly kind: 'known';
      /** The window, then its open popups. */
      readonly roots: readonly Element[];
      /** Why a part is missing, when the read was cut short. */
      readonly cut?: string | undefined;
      /** A read takes seconds. */
      readonly isSlowToRead?: boolean | undefined;
    }
  | {
      readonly kind: 'absent';
      /** How to turn the tree on, when the app is known to have one. */
      readonly switchOn?: string | undefined;
    }
  | { readonly kind: 'unknown'; readonly why: string };

export type ElementAction =
  | { readonly kind: 'activate' | 'focus' | 'select' | 'toggle' | 'expand' | 'collapse' | 'reveal' }
  /** Takes the focus from a field, and gives it to no other. */
  | { readonly kind: 'blur' }
  | { readonly kind: 'replace' | 'insert'; readonly text: string }
  /** Picks the option of that name in a combobox. */
  | { readonly kind: 'choose'; readonly text: string };

export type Hit =
  /** In the frame's pixels. */
  | { readonly kind: 'free'; readonly point: Point }
  | { readonly kind: 'covered'; readonly cover: string }
  | { readonly kind: 'gone' };

/** A field for whose sake a form was not sent. */
export interface InvalidField extends Pick<Element, 'handle' | 'role' | 'name'> {
  readonly message: string;
}

export interface Tree {
  /** Always a fresh read, within the adapter's own deadline. */
  read(window: Window): Promise<TreeRead>;
  /** False when the element has no such action, so that nothing was sent. True does not mean that it worked. */
  perform(window: Window, handle: string, action: ElementAction): Promise<boolean>;
  /**
   * Whether real input is safer for a control of this role. Its own action may leave the app unreadable by opening a modal
   * dialog, or may change its state without running the app's handler.
   */
  prefersRealInput?(window: Window, role: Role): Promise<boolean>;
  /** Where a press would reach the element now, on a platform that can tell. */
  hitTest?(window: Window, handle: string): Promise<Hit>;
  /** Gives text to a focused editor that would alter it if it were typed. False, with nothing sent, for any other element. */
  paste?(window: Window, handle: string, text: string): Promise<boolean>;
  /** Why a form refused the last submit after `since`, on the `performance.now` clock. Empty if none did. */
  takeBlockedSubmit?(window: Window, since: number): Promise<readonly InvalidField[]>;
}

export interface Shot extends Picture {
  /** At the moment of the capture, on a screen that can rotate. */
  readonly rotation?: number | undefined;
  /** Why a part is blank, when it could not be captured. */
  readonly missing?: string | undefined;
  /** For a picture from a stream: how far it may lag behind the screen, at the start of the capture. Below 0 if it is newer. */
  readonly latencyMs?: number | undefined;
}

export interface Capture {
  /** The frame as it is now, with the app's own popups and without other apps' windows. */
  grab(window: Window): Promise<Shot>;
}

export type Button = 'left' | 'middle' | 'right';

/** Each call returns once the system has taken the event. */
export interface Pointer {
  /** Where the mouse is. A touch screen, which cannot hover, has no position. */
  position(): Promise<ScreenPoint | undefined>;
  move(to: ScreenPoint): Promise<void>;
  /** Relative motion, as games that grab the mouse read it. */
  moveBy(across: number, down: number): Promise<void>;
  /** Whether an app has hidden the pointer and keeps it to itself, where that can be told. */
  isLocked?(): Promise<boolean>;
  button(button: Button, down: boolean): Promise<void>;
  /** In notches; positive is right and down. */
  wheel(across: number, down: number): Promise<void>;
}

/** One finger, from landing to lifting. */
export interface Stroke {
  /** A tap has one. */
  readonly corners: readonly [ScreenPoint, ...ScreenPoint[]];
  /** How long the finger rests at the first corner, moves, and rests at the last. */
  readonly dwell: number;
  readonly duration: number;
  readonly hold: number;
}

export const lengthOf = ({ dwell, duration, hold }: Stroke): number => dwell + duration + hold;

/** Android tracks 10 touches, and the last two are left for strokes. */
export const MAX_FINGERS = 8;

export interface Touch {
  /** Timed by the device, for one whose single events come too slowly to tell a tap from a long press. */
  stroke?(stroke: Stroke): Promise<void>;
  pinch(centre: ScreenPoint, scale: number, duration: number): Promise<void>;
  /**
   * Puts one of several fingers down, or moves it if it is down. With no point, lifts it. `id` is from 1 to
   * `MAX_FINGERS`. Other fingers stay where they are.
   */
  finger(id: number, at: ScreenPoint | undefined): Promise<void>;
}

export interface Gamepad {
  button(button: PadButton, down: boolean): Promise<void>;
  /** From -1 to 1; positive is right and down. */
  stick(side: 'left' | 'right', tilt: Point): Promise<void>;
}

/** How text is typed. `createTypist` does all of this for a keyboard that sends one key at a time. */
export interface Typing {
  /** The pause between characters. */
  readonly delay: number;
  readonly signal: AbortSignal;
  /** Waits until a game that polls has seen the keys as they are. Each key stays down for this long. */
  readonly hold?: (() => Promise<void>) | undefined;
  /** Runs `send`, or throws if its keys would reach another window. */
  readonly gate?: ((send: () => Promise<unknown>) => Promise<void>) | undefined;
}

export type Channel = 'keyboard' | 'pointer';

/** The window that input is meant for. Its popups are part of it. */
export interface Recipient {
  readonly window: Window;
  /** Any other window of the same app may take the keys too. */
  readonly anyWindow: boolean;
}

export interface Keyboard {
  /** `key` is one character or one of the core's key names. */
  key(key: string, down: boolean): Promise<void>;
  /** A whole press of about `ms`, for a device that cannot leave a key down. */
  chord?(keys: readonly string[], ms: number): Promise<void>;
  /** Lets go of every key that is down, on a device where a key outlives the process that pressed it. */
  releaseAll?(): Promise<void>;
  /** Throws what `type` would refuse this text with, and sends nothing. */
  requireTypable?(text: string, isPassword?: boolean): Promise<void>;
  /** Types exactly this text on any layout, or refuses before sending any of it. */
  type(text: string, typing: Typing): Promise<void>;
}

export type Env = Readonly<Record<string, string | undefined>>;

export interface LaunchRequest {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Env;
  /** The file that takes the app's output. */
  readonly logFile: string;
  /** Set for a private start: an empty folder that the app may have as its home. See `Traits.startsPrivately`. */
  readonly home?: string | undefined;
}

export interface OpenRequest extends Omit<LaunchRequest, 'program' | 'args'> {
  /** Keeps what the app shows now, on a device that would otherwise replace it. */
  readonly newWindow?: boolean | undefined;
}

export interface LaunchedApp {
  readonly pid: number;
  /** How it ended, such as "status 1"; undefined while it runs. */
  exit(): string | undefined;
  /** Whether a window's process is this one or was started by it. */
  owns(pid: number): boolean;
}

export interface InstalledApp {
  /** What `launch` takes. */
  readonly name: string;
  /** While it runs, with a window or without. */
  readonly pid: number | undefined;
}

export interface Apps {
  /** On a device that keeps a list of them. */
  installed?(): Promise<InstalledApp[]>;
  launch(request: LaunchRequest): Promise<LaunchedApp>;
  /** Hands a URL or a file to whichever app the device has for it. */
  open(url: string, request: OpenRequest): Promise<LaunchedApp>;
  isRunning(pid: number): Promise<boolean>;
  kill(pid: number): Promise<void>;
}

export interface Fence {
  /** The addresses that it has stopped since the last call. */
  takeStopped(): string[];
  lift(): Promise<void>;
}

export interface History {
  /** Stops the window, and those that it opens, from going to another origin than its present one. */
  fence(window: Window): Promise<Fence>;
  /** False when there is nothing that way, so that nothing was sent. */
  go(window: Window, way: 'back' | 'forward' | 'reload'): Promise<boolean>;
}

export interface Uploads {
  /** Answers the file chooser that `open` raises, in a person's stead. Returns the names that the app was given. */
  answer(window: Window, files: readonly string[], open: () => Promise<void>): Promise<string[]>;
}

export interface Clipboard {
  /** Undefined when it holds no text. */
  read(): Promise<string | undefined>;
  write(text: string | undefined): Promise<void>;
}

export interface Notification {
  readonly id: string;
  readonly app: string;
  readonly title: string;
  readonly body: string;
  readonly actions: readonly { readonly id: string; readonly label: string }[];
  readonly open: boolean;
}

export interface Notifications {
  /** `since` is the time from which they are known, where the platform keeps no list. */
  list(): Promise<{ notifications: Notification[]; since: string | undefined }>;
  dismiss(id: string): Promise<void>;
  invoke(id: string, action: string): Promise<void>;
}

/** A program that is put on the device, only when the user asks, to do what its stock tools cannot. */
export interface Companion {
  /** From a file, or else from this computer or from its makers. Returns its name and version. */
  install(options: {
    readonly from: string | undefined;
    readonly env: Env;
    readonly fetch: Fetch;
    readonly signal: AbortSignal;
  }): Promise<string>;
  remove(): Promise<void>;
}

/** What the system has noted of an app that was launched or looked at. */
export interface Incident {
  readonly kind: 'crash' | 'hang';
  readonly app: string;
  /** From the device's log. */
  readonly lines: readonly string[];
}

/** A file that an app is saving to the session's folder, or has saved there. */
export interface Download {
  readonly state: 'started' | 'finished' | 'failed';
  readonly path: string;
}

/** One line of `doctor`. */
export interface Check {
  readonly name: string;
  readonly ok: boolean;
  readonly detail: string;
  readonly fix?: string;
}

export interface Capabilities {
  readonly windowManager: WindowManager;
  readonly tree: Tree;
  readonly pointer: Pointer;
  readonly touch: Touch;
  readonly keyboard: Keyboard;
  readonly gamepad: Gamepad;
  readonly apps: Apps;
  readonly history: History;
  readonly uploads: Uploads;
  readonly clipboard: Clipboard;
  readonly notifications: Notifications;
  readonly companion: Companion;
}

/** How devices differ. Code outside the adapters asks these, and never tests a device's name. */
export interface Traits {
  /** Keys go to whichever window has the focus and clicks to whichever is under the pointer, as on a desktop. */
  readonly inputCanStray: boolean;
  /** An app's menus and suggestion lists are listed as windows of their own, and take the focus. */
  readonly popupsAreWindows: boolean;
  /** One app at a time is in front, and the system may stop or cover it by itself, as on a phone. */
  readonly hasOneForegroundApp?: boolean | undefined;
  /** A capture takes many times as long as a read of the tree, so a look that needs no pixels goes without. */
  readonly slowCapture: boolean;
  /** Each capture takes a good part of a second, so a tap takes as few as it can. It may change while the device is open. */
  readonly costlyCapture?: boolean | undefined;
  /** Which of the two can start an app with none of the user's data. */
  readonly startsPrivately?: 'launch' | 'open' | undefined;
  /** The system does not give a launched app the focus. */
  readonly launchesUnfocused?: boolean | undefined;
  /** Replacing a field's text through the tree leaves the caret at its start. */
  readonly replacingResetsCaret?: boolean | undefined;
  /** The modifier of shortcuts such as Select All. */
  readonly shortcutKey: 'Control' | 'Meta';
  /**
   * What an element's handle stands for.
   * - `permanent`: one object for life. Another handle is another object.
   * - `live`: an object in the app, which may be made anew with another handle.
   * - `positional`: only a role and a position in a copy of the tree. Nothing can be asked of the app through it.
   */
  readonly handles: 'permanent' | 'live' | 'positional';
  /**
   * Who started the process that shows all the device's windows, where there is one, such as a browser.
   * - `session`: it ends with the session.
   * - `user`: it may hold their other work.
   */
  readonly startedBy?: 'session' | 'user' | undefined;
}

export interface Adapter extends Partial<Capabilities> {
  /** As `--device` names it. */
  readonly device: string;
  readonly traits: Traits;
  /** What a program's environment needs to show up on this device; undefined removes a variable. */
  readonly env: Env;
  /** Names its keyboard and pointer alike for every session that can reach them. Those sessions take turns. */
  readonly sharedInput?: string | undefined;
  readonly windows: Windows;
  readonly capture: Capture;
  /** A file to which the adapter appends the device's own log, such as a console, for as long as it is open. */
  readonly logFile?: string | undefined;
  /** The lines of `logFile` that concern one app, where it holds those of several. Asks nothing of the device. */
  filterLog?(lines: readonly string[], app: WindowQuery): string[];
  /** Resolves once the focused app has read all input so far, where that can be told, or when `timeout` is up. */
  catchUp?(timeout: number): Promise<void>;
  /** Whether input would reach the recipient. If so, runs `send` before that can change. */
  sendIfReceiving?(recipient: Recipient, channel: Channel, send?: () => Promise<unknown>): Promise<boolean>;
  /** Those since the last call. Asks nothing of the device. */
  takeIncidents?(): Incident[];
  /** Those whose state has changed since the last call. Asks nothing of the device. */
  takeDownloads?(): Download[];
  /** Whether the system knows, without asking the app, that it handles no events: it is suspended or marked as hung. */
  isStopped?(window: Window): Promise<boolean>;
  /** Whether a window's app handles its events, after a wait of about a second at most. Undefined where none can tell. */
  responds?(window: Window): Promise<boolean | undefined>;
  diagnose(): Promise<Check[]>;
  /** False once the connection is lost; the session then opens a new adapter. */
  isAlive(): boolean;
  close(): Promise<void>;
}

export function need<Name extends keyof Capabilities>(adapter: Adapter, name: Name): Capabilities[Name] {
  const capabilities: Partial<Capabilities> = adapter;
  const capability = capabilities[name];
  if (capability) return capability as Capabilities[Name];
  throw new TapsightError('NOT_SUPPORTED', `The device "${adapter.device}" has no ${name} support.`, {
    hint: 'Run `tapsight doctor` to see what works here.',
    details: { reason: name },
  });
}
