// Appium's UiAutomator2 server: a resident reader of the tree, with any text and several fingers.
import { z } from 'zod';
import { lengthOf, type Stroke } from '../../../src/core/adapter.ts';
import { hasCode, messageOf } from '../../../src/core/errors.ts';
import { poll } from '../../../src/core/time.ts';
import type { Phone } from '../adb/phone.ts';
import { sh, tempFile } from '../adb/script.ts';
import { unsupported } from '../input/inject.ts';
import type { Dumped } from '../tree/dump.ts';
import { actionsOf, call, Refused } from './webdriver.ts';

export const SERVER_PACKAGE = 'io.appium.uiautomator2.server';
export const RUNNER_PACKAGE = `${SERVER_PACKAGE}.test`;
/** Written by `android install`. A server that Appium itself has left on the device is not ours to start. */
export const CONSENT_FILE = tempFile('tapsight-appium');

const TOOL = "Appium's server";
/** What Appium's own driver allows. */
const START_TIMEOUT_MS = 30_000;
/** Android 9 hides the system classes that the server reaches into. */
const SDK_WITH_HIDDEN_API = 28;

type State =
  | { readonly kind: 'running'; readonly session: string }
  | { readonly kind: 'absent' }
  | { readonly kind: 'broken'; readonly why: string };

export class AppiumServer {
  readonly #phone: Phone;
  /** Undefined until it is first needed, and again when it has been lost. */
  #state: Promise<State> | undefined;

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  /** Starts it if it was installed. One that will not start is not tried again until `stop`. */
  state(): Promise<State> {
    this.#state ??= this.#start().catch((error: unknown) => {
      this.#state = undefined;
      throw error;
    });
    return this.#state;
  }

  isReady = async (): Promise<boolean> => (await this.state()).kind === 'running';

  /** Refuses with `message` unless it runs. */
  async require(message: string, reason: string): Promise<void> {
    const state = await this.state();
    if (state.kind === 'running') return;
    const hint = state.kind === 'broken' ? `${TOOL} could, but ${state.why}. ` : '';
    throw unsupported(message, `${hint}Install the fast path with \`tapsight android install\`.`, reason);
  }

  /** Undefined without the server. Android ends it when memory is short, so a lost one is started once more. */
  async source(mayRestart = true): Promise<Dumped | undefined> {
    if (!(await this.isReady())) return undefined;
    try {
      return { xml: String(await this.#ask('/source')) };
    } catch (error) {
      if (hasCode(error, 'DEVICE_NOT_FOUND')) throw error;
      return mayRestart && !this.#state ? this.source(false) : { why: `${TOOL} said: ${messageOf(error)}` };
    }
  }

  /** Plays strokes at once, a finger for each. */
  async play(strokes: readonly Stroke[]): Promise<void> {
    const ms = Math.max(...strokes.map(lengthOf));
    await this.#ask('/actions', { actions: strokes.map(actionsOf) }, ms).catch((error: unknown) => {
      throw error instanceof Refused ? this.#phone.failure(TOOL, error.message) : error;
    });
  }

  /** Adds text to the end of the field that has the focus. */
  async append(text: string): Promise<void> {
    try {
      // The server reads the field and writes it back, and what it reads of a password is the bullets.
      const field = z.record(z.string(), z.string()).parse(await this.#ask('/element/active'));
      const path = `/element/${Object.values(field)[0]}`;
      const isPassword = String(await this.#ask(`${path}/attribute/password`)) === 'true';
      if (isPassword && /^[•●*]/.test(String(await this.#ask(`${path}/text`)))) {
        throw unsupported('Text beyond ASCII cannot be added to a password.', 'Give all of it with `fill`.', 'unicode');
      }
      await this.#ask(`${path}/value`, { text, replace: false });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      const message = `Text beyond ASCII needs an Android text field with the focus, and ${TOOL} said: ${error.message}.`;
      throw unsupported(message, 'Tap the field first. One that a game draws itself may take only ASCII.', 'no-field');
    }
  }

  /** It listens on all the device's networks and keeps other tools from the tree, so it does not outlive its use. */
  async stop(): Promise<void> {
    const state = await this.#state?.catch(() => undefined);
    this.#state = undefined;
    if (state?.kind === 'running') await this.#kill();
  }

  #kill(): Promise<unknown> {
    return this.#phone.run('am force-stop', sh`am force-stop ${SERVER_PACKAGE}`);
  }

  async #ask(path: string, body?: object, ms?: number): Promise<unknown> {
    const state = await this.state();
    if (state.kind !== 'running') throw this.#phone.failure(TOOL, 'it is not running');
    try {
      return await call(this.#phone, `/session/${state.session}${path}`, body, ms);
    } catch (error) {
      if (error instanceof Refused && error.message !== 'invalid session id') throw error;
      this.#state = undefined;
      throw await this.#phone.explain(TOOL, error);
    }
  }

  async #start(): Promise<State> {
    const phone = this.#phone;
    if ((await phone.run('test', sh`test -e ${CONSENT_FILE}`)).status !== 0) return { kind: 'absent' };
    try {
      // One that outlived a pulled cable still answers, and has lost its connection to the system.
      await this.#kill();
      await this.#instrument();
      const created = await call(phone, '/session', { capabilities: { alwaysMatch: {}, firstMatch: [{}] } });
      const session = z.object({ sessionId: z.string() }).parse(created).sessionId;
      await call(phone, `/session/${session}/appium/settings`, { settings: { waitForIdleTimeout: 0 } });
      return { kind: 'running', session };
    } catch (error) {
      // Half started, it would keep the stock dump from working too.
      await this.#kill();
      return { kind: 'broken', why: `it would not start: ${messageOf(error)}` };
    }
  }

  #answers(): Promise<boolean> {
    return call(this.#phone, '/status').then(
      () => true,
      () => false,
    );
  }

  async #instrument(): Promise<void> {
    const flags = this.#phone.sdk >= SDK_WITH_HIDDEN_API ? ['--no-hidden-api-checks'] : [];
    const runner = `${RUNNER_PACKAGE}/androidx.test.runner.AndroidJUnitRunner`;
    const process = await this.#phone.spawn(sh`am instrument -w ${flags} -e disableAnalytics true ${runner} 2>&1`);
    let said = '';
    let hasEnded = false;
    const listen = async (): Promise<void> => {
      for await (const chunk of process.stdout) said = `${said}${Buffer.from(chunk)}`.slice(0, 1000);
    };
    listen()
      .catch(() => {})
      .finally(() => {
        hasEnded = true;
      });
    const patience = { timeout: START_TIMEOUT_MS, interval: 100 };
    if (
      await poll(
        () => this.#answers(),
        (answers) => answers || hasEnded,
        patience,
      )
    )
      return;
    await process.kill();
    throw new Error(said.trim().split('\n')[0] || `it did not answer in ${START_TIMEOUT_MS} ms`);
  }
}
