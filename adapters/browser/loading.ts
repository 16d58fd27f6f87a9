// Whether a tab is still loading a page, or fetching what the last input asked for.
import type { Channel } from './connection.ts';

/** A page gets this long for its pictures and scripts. After that it is read as it stands. */
const LOAD_MS = 8000;
/** A request that starts within this time of an input or a load is taken for its effect, and awaited until then. */
const REACTION_MS = 2000;

const AWAITED_TYPES = new Set(['Fetch', 'XHR', 'Script']);

export class Loading {
  /** A navigation has started and the server has not answered. Until it does, the page answers no call. */
  isPending = false;
  readonly #mainFrame: string;
  /** Requests and frames, by id. */
  readonly #chores = new Set<string>();
  #startedAt = -Infinity;
  #stirredAt = -Infinity;

  constructor(mainFrame: string) {
    this.#mainFrame = mainFrame;
  }

  get isNavigating(): boolean {
    return performance.now() - this.#startedAt < LOAD_MS;
  }

  get isBusy(): boolean {
    return this.isNavigating || (this.#chores.size > 0 && this.isReacting);
  }

  /** An input or a load came a moment ago. */
  get isReacting(): boolean {
    return performance.now() - this.#stirredAt < REACTION_MS;
  }

  /** A navigation is about to be asked for, or is under way already. */
  expect(): void {
    this.#startedAt = performance.now();
  }

  /** The page has been given something to react to. What it was doing before is no reaction. */
  stir(): void {
    if (!this.isReacting) this.#chores.clear();
    this.#stirredAt = performance.now();
  }

  finish(): void {
    this.isPending = false;
    this.#startedAt = -Infinity;
    this.#stirredAt = performance.now();
  }

  watch(channel: Channel): void {
    const begin = (id: string): unknown => (this.isNavigating || this.isReacting) && this.#chores.add(id);
    const end = (id: string): unknown => this.#chores.delete(id);
    channel.on('Page.frameStartedLoading', ({ frameId }) => {
      if (frameId !== this.#mainFrame) return begin(frameId);
      this.#chores.clear();
      this.isPending = true;
      return this.expect();
    });
    const commit = (frameId: string): void => {
      if (frameId === this.#mainFrame) this.isPending = false;
    };
    channel.on('Page.frameNavigated', ({ frame }) => commit(frame.id));
    channel.on('Page.navigatedWithinDocument', ({ frameId }) => commit(frameId));
    channel.on('Page.frameStoppedLoading', ({ frameId }) =>
      frameId === this.#mainFrame ? this.finish() : end(frameId),
    );
    channel.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && end(frameId));
    channel.on('Network.requestWillBeSent', ({ requestId, type = '' }) => AWAITED_TYPES.has(type) && begin(requestId));
    channel.on('Network.loadingFinished', ({ requestId }) => end(requestId));
    channel.on('Network.loadingFailed', ({ requestId }) => end(requestId));
    // A body that the page never reads never finishes, and a stream has no end.
    channel.on('Network.responseReceived', ({ requestId, response }) => {
      if (response.status >= 204 || response.mimeType === 'text/event-stream') end(requestId);
    });
  }
}
