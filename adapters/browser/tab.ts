// One tab: its frames, its dialog, and whether it can answer at all.
import type { Protocol } from 'devtools-protocol';
import { pageCrashed } from '../../src/core/check/readable.ts';
import { hasCode } from '../../src/core/errors.ts';
import type { Size } from '../../src/core/geometry.ts';
import { poll, within } from '../../src/core/time.ts';
import { type Channel, type Connection, closed, ifRefused, isRefusal } from './connection.ts';
import type { ConsoleLog } from './console.ts';
import { Dialog } from './dialog.ts';
import type { Downloads } from './downloads.ts';
import { Loading } from './loading.ts';
import type { Measures } from './page-api.ts';
import { World } from './world.ts';

/** One stuck tab must not hold up the list of all. */
const MEASURE_MS = 2000;
/** The process of a new tab has started by then, even on a busy machine. */
const START_MS = 5000;
/** The caller of `responds` asks again for as long as it is willing to wait. */
const ANSWER_MS = 1000;
/** A page that has not answered for this long is stuck, and not only busy. */
const STUCK_MS = 8000;
/** A page that reloads itself for ever would restart every other limit. */
const MAX_WAIT_MS = 10_000;
const LOADING_INTERVAL_MS = 10;
/** Redirects may replace a document several times in a row, but not for ever. */
const MAX_ATTEMPTS = 3;

export interface Surroundings {
  readonly connection: Connection;
  readonly log: ConsoleLog;
  readonly downloads: Downloads;
  /** The viewport of a browser that has no window to give it one. */
  readonly viewport: Size | undefined;
}

export class Tab {
  /** The target's id, which is its main frame's too. */
  readonly id: string;
  readonly channel: Channel;
  readonly loading: Loading;
  readonly openerId: string | undefined;
  dialog: Dialog | undefined;
  /** As of the last time that the page answered. */
  measures: Measures;
  /** How often `open` has sent it somewhere, which counts as a new view even when the page stays the same. */
  visits = 0;
  /** How many documents it has shown. */
  documents = 0;
  readonly #surroundings: Surroundings;
  /** By frame id, for the frames that have a process of their own. */
  readonly #frameChannels = new Map<string, Channel>();
  readonly #worlds = new Map<string, Promise<World>>();
  readonly #dialogWaiters = new Set<() => void>();
  readonly #followed: Promise<unknown>;
  #onWindowOpen = (): void => {};
  #measuring: Promise<void> | undefined;
  #askedAt = 0;
  #hasCrashed = false;
  #isAwake = false;

  constructor(surroundings: Surroundings, { sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent) {
    const { targetId, title, url, openerId } = targetInfo;
    const size = surroundings.viewport ?? { width: 1, height: 1 };
    this.id = targetId;
    this.openerId = openerId;
    this.measures = { title, url, size, pixelRatio: 1, viewport: '', isVisible: false };
    this.#surroundings = surroundings;
    this.loading = new Loading(targetId);
    this.channel = surroundings.connection.channel(sessionId);
    this.channel.on('Page.javascriptDialogOpening', (event) => {
      this.dialog = new Dialog(this.channel, event);
      for (const wake of this.#dialogWaiters) wake();
    });
    this.channel.on('Page.javascriptDialogClosed', () => {
      this.dialog = undefined;
      this.#askedAt = performance.now();
      this.loading.stir();
    });
    this.channel.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== this.id) return;
      // A page may open a dialog before it can be asked anything.
      this.documents += 1;
      this.#askedAt = performance.now();
      this.measures = { ...this.measures, title: '', url: frame.url };
    });
    this.channel.on('Inspector.targetCrashed', () => {
      this.#hasCrashed = true;
      this.channel.abandonCalls(pageCrashed);
      this.loading.finish();
    });
    this.channel.on('Inspector.targetReloadedAfterCrash', () => {
      this.#hasCrashed = false;
    });
    if (surroundings.viewport) this.resize(surroundings.viewport).catch(() => {});
    // A page that was rendered ahead of time would take the tab's place as another target.
    this.channel.send('Page.setPrerenderingAllowed', { isAllowed: false }).catch(() => {});
    this.#followed = this.#follow(this.channel);
  }

  /** The tab's own, then those of its frames. */
  get channels(): Channel[] {
    return [this.channel, ...this.#frameChannels.values()];
  }

  /** Why the page can be neither read nor captured just now. */
  get obstacle(): string | undefined {
    if (this.dialog) return `${this.dialog.name} is open`;
    if (this.#hasCrashed) return 'the page has crashed, and needs a `reload`';
    if (this.loading.isPending) return 'the page is still loading';
    return this.#isStuck ? 'the page does not answer: if a script is stuck, `reload` ends it' : undefined;
  }

  /** Calls back when the page, or a frame in any process, asks for a new tab. */
  onWindowOpen(listener: () => void): void {
    this.#onWindowOpen = listener;
  }

  get hasCrashed(): boolean {
    return this.#hasCrashed;
  }

  requireRunning(): void {
    if (!this.channel.isOpen) throw closed();
    if (this.#hasCrashed) throw pageCrashed();
  }

  /** Whether the page runs scripts. One that waits for its server or for a dialog cannot be asked. */
  async responds(): Promise<boolean | undefined> {
    if (this.#hasCrashed) return false;
    await this.measure(ANSWER_MS);
    return this.dialog || this.loading.isPending ? undefined : this.#measuring === undefined && !this.#hasCrashed;
  }

  get #isStuck(): boolean {
    return this.#measuring !== undefined && performance.now() - this.#askedAt > STUCK_MS;
  }

  /**
   * A new tab that navigates before its events are enabled loses the first ones of the next page. A stuck script would
   * keep the page from being left.
   */
  async prepareToLeave(): Promise<void> {
    await within(START_MS, this.unlessDialog(this.#followed), () => new Error('late')).catch(() => {});
    if (this.#isStuck && !this.dialog && !this.loading.isPending) {
      await this.channel.send('Runtime.terminateExecution').catch(ifRefused);
    }
  }

  /** A new target is held until it is let go here, so that nothing that it does is missed. */
  #follow(channel: Channel): Promise<unknown> {
    this.loading.watch(channel);
    this.#surroundings.log.watch(channel, this.id);
    channel.on('Page.windowOpen', () => this.#onWindowOpen());
    channel.on('Page.frameNavigated', ({ frame }) => this.#worlds.delete(frame.id));
    channel.on('Page.frameDetached', ({ frameId }) => this.#worlds.delete(frameId));
    channel.on('Target.attachedToTarget', ({ sessionId, targetInfo: { type, targetId } }) => {
      const inner = this.#surroundings.connection.channel(sessionId);
      for (const [frameId, { isOpen }] of this.#frameChannels) if (!isOpen) this.#frameChannels.delete(frameId);
      if (type === 'iframe') this.#frameChannels.set(targetId, inner);
      this.#worlds.delete(targetId);
      void this.#follow(inner);
    });
    // A worker refuses the calls that are not for it.
    return Promise.allSettled([
      channel.send('Page.enable'),
      channel.send('Runtime.enable'),
      channel.send('Log.enable'),
      channel.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 }),
      channel.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
      channel.send('Runtime.runIfWaitingForDebugger'),
    ]);
  }

  /** A dialog stops the page's scripts, and with them any call in progress. That gives undefined. */
  async unlessDialog<T>(work: Promise<T>): Promise<T | undefined> {
    let wake = (): void => {};
    const interrupted = new Promise<undefined>((resolve) => {
      wake = () => resolve(undefined);
    });
    if (this.dialog) wake();
    this.#dialogWaiters.add(wake);
    return Promise.race([work, interrupted]).finally(() => this.#dialogWaiters.delete(wake));
  }

  /** Waits while `isLoading`, which its own time limits end. */
  async wait(isLoading: (loading: Loading) => boolean): Promise<void> {
    const isOver = async (): Promise<boolean> => !isLoading(this.loading) || !this.channel.isOpen || !!this.dialog;
    await poll(isOver, Boolean, { timeout: MAX_WAIT_MS, interval: LOADING_INTERVAL_MS });
  }

  /** Runs `use` on a frame's page script, and again if the document was replaced meanwhile. */
  async inFrame<T>(frameId: string, parent: World | undefined, use: (world: World) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt += 1) {
      const own = this.#frameChannels.get(frameId);
      const world = this.#worlds.get(frameId) ?? World.enter(own?.isOpen ? own : (parent ?? this).channel, frameId);
      this.#worlds.set(frameId, world);
      try {
        return await use(await world);
      } catch (error) {
        this.#worlds.delete(frameId);
        if (!isRefusal(error) || attempt === MAX_ATTEMPTS) throw error;
        await this.wait(({ isNavigating }) => isNavigating);
      }
    }
  }

  /** Runs `use` in the top document and in each frame that has been read. A page that cannot answer gives nothing. */
  async inEachFrame<T>(use: (world: World) => Promise<T>): Promise<T[]> {
    if (this.obstacle || !this.channel.isOpen) return [];
    const frames = [...this.#worlds].filter(([id]) => id !== this.id).map(([, world]) => world.then(use));
    const results = await this.unlessDialog(Promise.allSettled([this.inFrame(this.id, undefined, use), ...frames]));
    return (results ?? []).flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  }

  /** Brings `measures` up to date, unless the page is slow to answer. */
  async measure(ms = MEASURE_MS): Promise<Measures> {
    if (this.obstacle) return this.measures;
    if (!this.#measuring) this.#ask();
    await this.#awaitAnswer(ms - (performance.now() - this.#askedAt));
    return this.measures;
  }

  async #awaitAnswer(ms: number): Promise<void> {
    const answer = this.unlessDialog(this.#measuring ?? Promise.resolve());
    await within(Math.max(0, ms), answer, () => new Error('late')).catch(() => {});
  }

  /** One question stays open for as long as the page is silent, which is how a stuck page is known. */
  #ask(): void {
    const ask = async (): Promise<void> => {
      try {
        this.measures = await this.inFrame(this.id, undefined, (world) => world.call('measure'));
      } catch (error) {
        if (hasCode(error, 'APP_UNRESPONSIVE')) return ask();
      }
      this.#measuring = undefined;
    };
    this.#askedAt = performance.now();
    this.#measuring = ask();
  }

  /** Waits until the page can be read and captured, or has an obstacle. */
  async ready(): Promise<void> {
    // A page that has only just woken has not yet answered the open question.
    if (this.#isStuck) await this.#awaitAnswer(MEASURE_MS);
    await this.wait(({ isNavigating }) => isNavigating || (this.#measuring !== undefined && !this.obstacle));
    if (this.#isAwake || this.obstacle) return;
    // A tab in the background has no focus, and its timers crawl. From its first use on, it acts as if it were in front.
    this.#isAwake = true;
    await this.unlessDialog(
      this.channel.send('Emulation.setFocusEmulationEnabled', { enabled: true }).catch(ifRefused),
    );
  }

  /** In CSS pixels at a zoom of 100%. Unlike a real window, this one can be as narrow as a phone. */
  async resize({ width, height }: Size): Promise<void> {
    await this.channel.send('Emulation.setDeviceMetricsOverride', {
      width,
      height,
      deviceScaleFactor: 0,
      mobile: false,
    });
  }
}
