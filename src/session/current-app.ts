// The app that a command goes to when it names none.
import type { LaunchedApp, Window } from '../core/adapter.ts';
import { isSameApp } from '../core/look/window-choice.ts';

export interface Launch {
  readonly app: LaunchedApp;
  readonly device: string;
  readonly program: string;
  /** The windows that were open before it. */
  readonly windowsBefore: readonly Window[];
  /** Its first window, once it has shown one. */
  window?: Window;
  /** When it was first found to have ended with no window shown. */
  endedAt?: number;
  /** Its private home folder, if it has one. */
  readonly home?: string | undefined;
  /** The app's own output, then any log file that was named for it. */
  readonly logFiles: readonly [string, ...string[]];
}

export type CurrentApp =
  /** `opener` is the window of another app in which an action opened this one. */
  | { readonly kind: 'seen'; readonly window: Window; readonly opener?: Window | undefined }
  /** No window of it has been seen yet. */
  | { readonly kind: 'starting'; readonly launch: Launch }
  /** It could not be started. */
  | { readonly kind: 'failed' };

/** Each device keeps its own app, so that a visit to another device does not lose it. */
export class CurrentApps {
  /** The device that was used last. */
  device: string | undefined;
  readonly #byDevice = new Map<string, CurrentApp>();

  on(device: string | undefined): CurrentApp | undefined {
    return device === undefined ? undefined : this.#byDevice.get(device);
  }

  /** The window of the last look or action, unless a launch has come since. */
  get window(): Window | undefined {
    const app = this.on(this.device);
    return app?.kind === 'seen' ? app.window : undefined;
  }

  set(device: string, app: CurrentApp): void {
    this.device = device;
    this.#byDevice.set(device, app);
  }

  saw(window: Window, opener?: Window): void {
    const app = this.on(window.device);
    const kept = app?.kind === 'seen' && isSameApp(app.window, window) ? app.opener : undefined;
    this.set(window.device, { kind: 'seen', window, opener: opener ?? kept });
  }

  clear(): void {
    this.device = undefined;
    this.#byDevice.clear();
  }
}
