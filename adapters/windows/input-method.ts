// A Korean, Japanese or Chinese input method (IME) takes the letter keys for itself, and the app gets VK_PROCESSKEY in
// their place. So it is put in Latin mode while such keys are pressed, and then back in the user's mode.
import { createQueue } from '../../src/core/time.ts';
import type { Focus } from './focus.ts';
import type { Messenger } from './messenger.ts';
import { IME_CMODE_NATIVE, LANG_CHINESE, LANG_JAPANESE, LANG_KOREAN, WM_IME_CONTROL } from './win32/constants.ts';
import { ImmGetDefaultIMEWnd, IsWindow } from './win32/functions.ts';
import type { Handle } from './win32/types.ts';

/** Requests to an app's IME window, which is the only way to the mode from another process. Public headers omit them. */
const MODE = { get: 1, set: 2 };
const OPEN = { get: 5, set: 6 };
const LANGUAGES = [LANG_KOREAN, LANG_JAPANESE, LANG_CHINESE];
const PRIMARY_LANGUAGE = 0x3ffn;
/** The mode is not switched back between the keys of one command. */
const LINGER_MS = 300;

export class InputMethods {
  readonly #messenger: Messenger;
  readonly #oneAtATime = createQueue();
  /** By IME window, the request that brings the user's mode back. */
  readonly #switched = new Map<Handle, readonly [request: number, value: number]>();
  /** IME windows whose mode the caller has chosen. */
  readonly #chosen = new Set<Handle>();
  #timer: NodeJS.Timeout | undefined;

  constructor(messenger: Messenger) {
    this.#messenger = messenger;
  }

  switchOff({ control, layout }: Focus): Promise<void> {
    const language = Number(BigInt(layout) & PRIMARY_LANGUAGE);
    return this.#oneAtATime(async () => {
      clearTimeout(this.#timer);
      const ime = LANGUAGES.includes(language) ? ImmGetDefaultIMEWnd(control) : 0;
      if (ime === 0 || this.#chosen.has(ime) || !(await this.#ask(ime, OPEN.get, 0))) return;
      // A Japanese IME composes even Latin letters while it is open. Windows 11's other two always say that they are open.
      const isJapanese = language === LANG_JAPANESE;
      const mode = isJapanese ? IME_CMODE_NATIVE : await this.#ask(ime, MODE.get, 0);
      if (!(mode & IME_CMODE_NATIVE)) return;
      const request = isJapanese ? OPEN.set : MODE.set;
      this.#switched.set(ime, [request, mode]);
      await this.#ask(ime, request, mode & ~IME_CMODE_NATIVE);
    });
  }

  /** A caller who presses the IME's own key wants to use it, so its mode is left alone from then on. */
  async leaveAlone({ control }: Focus): Promise<void> {
    await this.restore();
    this.#chosen.add(ImmGetDefaultIMEWnd(control));
  }

  restoreSoon(): void {
    clearTimeout(this.#timer);
    if (this.#switched.size > 0) this.#timer = setTimeout(() => void this.restore(), LINGER_MS).unref();
  }

  restore(): Promise<void> {
    clearTimeout(this.#timer);
    return this.#oneAtATime(async () => {
      for (const [ime, [request, value]] of this.#switched) {
        try {
          // The IME sees a key when the app reads it, and not when it was sent.
          await this.#messenger.awaitQueuedInput(ime);
          await this.#ask(ime, request, value);
          this.#switched.delete(ime);
        } catch {
          if (!IsWindow(ime)) this.#switched.delete(ime);
        }
      }
      // An app that is only busy gets another try.
      this.restoreSoon();
    });
  }

  #ask(ime: Handle, request: number, value: number): Promise<number> {
    return this.#messenger.send(ime, [WM_IME_CONTROL, request, value]);
  }
}
