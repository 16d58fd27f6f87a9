// The two servers of the fast path, started when they are first needed and again when they have been lost.
import { hasCode, messageOf, TapsightError } from '../../../src/core/errors.ts';
import type { Size } from '../../../src/core/geometry.ts';
import { createQueue } from '../../../src/core/time.ts';
import type { Phone } from '../adb/phone.ts';
import { unsupported } from '../input/inject.ts';
import { clearInterruptedPaste } from '../input/paste.ts';
import { type ExactCapture, type Streamed, VideoStream } from '../video/stream.ts';
import { Control } from './control.ts';
import { type Jar, readJar } from './jar.ts';

/** The pause before a lost video is started again. It doubles each time, so an encoder that keeps failing costs little. */
const FIRST_RETRY_MS = 2000;
/** The video costs the device power and this computer up to half a core, so it ends when nobody has looked for this long. */
const IDLE_MS = 120_000;

export type State =
  | { readonly kind: 'running'; readonly control: Control; readonly jar: Jar }
  | { readonly kind: 'absent' }
  | { readonly kind: 'broken'; readonly why: string };

export class FastPath {
  /** Why the last capture did not come from the video, if that has failed. */
  videoFault: string | undefined;
  readonly #phone: Phone;
  readonly #findJar: () => string | undefined;
  readonly #isReadOnly: () => boolean;
  readonly #startsInTurn = createQueue();
  readonly #picturesInTurn = createQueue();
  #state: State | undefined;
  #video: VideoStream | undefined;
  #retry = { at: 0, pause: FIRST_RETRY_MS };
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(phone: Phone, findJar: () => string | undefined, isReadOnly: () => boolean) {
    this.#phone = phone;
    this.#findJar = findJar;
    this.#isReadOnly = isReadOnly;
  }

  /** As of the last capture. */
  get isStreaming(): boolean {
    return this.#video !== undefined && !this.#video.fault;
  }

  /** A server that will not start is not tried again until `stop`. */
  state(): Promise<State> {
    return this.#startsInTurn(async () => {
      const isLost = this.#state?.kind === 'running' && !this.#state.control.isOpen;
      if (!this.#state || isLost) this.#state = await this.#start();
      return this.#state;
    });
  }

  async control(): Promise<Control | undefined> {
    const state = await this.state();
    return state.kind === 'running' ? state.control : undefined;
  }

  /** Refuses with `message` unless it runs. */
  async require(message: string, reason: string): Promise<Control> {
    const state = await this.state();
    if (state.kind === 'running') return state.control;
    const cause = state.kind === 'broken' ? `The fast path is not running: ${state.why}. ` : '';
    throw unsupported(message, `${cause}Turn the fast path on with \`tapsight android install\`.`, reason);
  }

  /** Undefined if the video has no frame that is known to be current. */
  picture(screen: Size, exact: ExactCapture): Promise<Streamed | undefined> {
    return this.#picturesInTurn(async () => {
      const state = await this.state();
      if (state.kind !== 'running' || performance.now() < this.#retry.at) return undefined;
      const attempt = async () => {
        this.#video ??= await VideoStream.start(this.#phone, state.jar, screen);
        return this.#video.newest(screen, exact);
      };
      try {
        let streamed = await attempt();
        // A new video starts with the screen as it is, which is the only proof where `screencap` gives none.
        if (streamed === 'unconfirmed') {
          this.#stopVideo();
          streamed = await attempt();
        }
        this.videoFault = undefined;
        clearTimeout(this.#idleTimer);
        this.#idleTimer = setTimeout(() => this.#stopVideo(), IDLE_MS).unref();
        return typeof streamed === 'string' ? undefined : streamed;
      } catch (error) {
        this.#stopVideo();
        this.videoFault = messageOf(error);
        const { pause } = this.#retry;
        this.#retry = { at: performance.now() + pause, pause: Math.min(IDLE_MS, 2 * pause) };
        return undefined;
      }
    });
  }

  stop(): Promise<void> {
    return this.#startsInTurn(async () => {
      const state = this.#state;
      this.#stopVideo();
      this.#state = undefined;
      this.#retry = { at: 0, pause: FIRST_RETRY_MS };
      if (state?.kind === 'running') await state.control.close();
    });
  }

  #stopVideo(): void {
    clearTimeout(this.#idleTimer);
    this.#video?.close();
    this.#video = undefined;
  }

  async #start(): Promise<State> {
    const path = this.#findJar();
    if (path === undefined) return { kind: 'absent' };
    try {
      const jar = await readJar(path);
      const control = await Control.start(this.#phone, jar);
      if (!this.#isReadOnly()) await clearInterruptedPaste(this.#phone, control);
      return { kind: 'running', control, jar };
    } catch (error) {
      const explained = await this.#phone.explain('scrcpy', error);
      if (hasCode(explained, 'DEVICE_NOT_FOUND')) throw explained;
      const why = messageOf(error);
      return { kind: 'broken', why: error instanceof TapsightError ? why : `${path} did not start: ${why}` };
    }
  }
}
