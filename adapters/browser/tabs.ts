// A browser's tabs, as windows.
import type { Display, Window, WindowChange, WindowManager, Windows } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { poll } from '../../src/core/time.ts';
import { shownUrl } from './addresses.ts';
import { type Channel, closed, ifRefused } from './connection.ts';
import { type Surroundings, Tab } from './tab.ts';
import { WEBVIEW, webviewAttacher } from './webviews.ts';

/** A new tab needs a process, which takes this long at worst on a loaded machine. */
const NEW_TAB_MS = 5000;
/** A popup that is blocked never comes. */
const ANNOUNCED_TAB_MS = 1500;

/** What all the windows of one browser share. */
export type Identity = Pick<Window, 'device' | 'pid' | 'app' | 'appNames'>;

/**
 * Window ids by target id. They are short, since a target's id takes twenty tokens to say. They outlast a connection,
 * so that after a crash or a new connection an old id never names another tab.
 */
const numbers = new Map<string, string>();

const numberOf = ({ id }: Tab): string => numbers.get(id) ?? '';

export class Tabs implements Windows, WindowManager {
  readonly #surroundings: Surroundings;
  readonly #identity: Identity;
  readonly #browser: Channel;
  readonly #attachWebviews: () => Promise<void>;
  /** The front one first. */
  #tabs: Tab[] = [];
  /** The tab that input goes to. Only `focus` changes it, so input never moves on when a tab opens or closes. */
  #focused: Tab | undefined;
  /** By target id: the first of the tabs that opened one another. */
  readonly #groups = new Map<string | undefined, string>();
  /** The profile of the last private tab. */
  #privateProfile: string | undefined;
  #isCreating = false;
  #announcedAt = -Infinity;

  constructor(surroundings: Surroundings, identity: Identity) {
    this.#surroundings = surroundings;
    this.#identity = identity;
    this.#browser = surroundings.connection.browser;
    this.#attachWebviews = webviewAttacher(this.#browser);
  }

  /** Attaches to the tabs that are open, and from now on to each new one. */
  async start(): Promise<void> {
    this.#browser.on('Target.attachedToTarget', (event) => {
      const tab = new Tab(this.#surroundings, event);
      const { type, url, subtype, openerId } = event.targetInfo;
      if (subtype || url.startsWith('devtools:')) return;
      // The navigation of a tab that a page has opened began before anyone could listen.
      if (event.waitingForDebugger && openerId && url !== 'about:blank') tab.loading.expect();
      tab.onWindowOpen(() => {
        this.#announcedAt = performance.now();
      });
      if (!numbers.has(tab.id)) numbers.set(tab.id, String(numbers.size + 1));
      if (type === WEBVIEW) {
        // It goes last and is an app of its own, so that commands reach it only when they name it.
        this.#groups.set(tab.id, numberOf(tab));
        this.#tabs.push(tab);
        return;
      }
      this.#announcedAt = -Infinity;
      // A link that is opened with Ctrl or the middle button names no opener.
      const clicked = !this.#isCreating && this.#focused?.loading.isReacting ? this.#focused.id : undefined;
      this.#groups.set(tab.id, this.#groups.get(openerId ?? clicked) ?? numberOf(tab));
      this.#tabs.unshift(tab);
    });
    const filter = [{ type: 'page' }];
    await this.#browser.send('Target.setAutoAttach', {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter,
    });
    await Promise.all(this.all.map((tab) => tab.measure()));
    this.#tabs.sort((a, b) => Number(b.measures.isVisible) - Number(a.measures.isVisible));
    [this.#focused] = this.#tabs;
  }

  get all(): readonly Tab[] {
    this.#tabs = this.#tabs.filter((tab) => tab.channel.isOpen);
    return this.#tabs;
  }

  get focused(): Tab | undefined {
    return this.#focused;
  }

  /** The tab for the next press. Throws if it has closed or crashed. */
  async forInput(): Promise<Tab> {
    await this.#surroundings.downloads.start();
    if (!this.#focused) throw closed();
    this.#focused.requireRunning();
    return this.#focused;
  }

  /** The tab that is on the screen. */
  get front(): Tab {
    const [tab] = this.all;
    if (tab) return tab;
    throw new TapsightError('WINDOW_NOT_FOUND', 'The browser has no tab.', { hint: 'Open a page with `open URL`.' });
  }

  of({ id, title }: Window): Tab {
    const tab = this.all.find((each) => numberOf(each) === id);
    if (tab) return tab;
    throw new TapsightError('WINDOW_NOT_FOUND', `The tab ${JSON.stringify(title)} has closed.`, {
      hint: 'See what is open with `list-windows`.',
    });
  }

  /** Undefined in an app that has no tabs to give, as an Electron app has not. */
  async create(browserContextId?: string): Promise<Tab | undefined> {
    this.#isCreating = true;
    try {
      const wanted = { url: 'about:blank', ...(browserContextId && { browserContextId }) };
      const created = await this.#browser.send('Target.createTarget', wanted).catch(ifRefused);
      const attached = async (): Promise<Tab | undefined> => this.all.find((tab) => tab.id === created?.targetId);
      return created && (await poll(attached, Boolean, { timeout: NEW_TAB_MS, interval: 10 }));
    } finally {
      this.#isCreating = false;
    }
  }

  /** A tab with an empty profile of its own. If it `replaces` the last such tab, that one's profile is thrown away. */
  async createPrivate(replaces: boolean): Promise<Tab> {
    const profile = await this.#browser.send('Target.createBrowserContext', { disposeOnDetach: true }).catch(ifRefused);
    const tab = profile && (await this.create(profile.browserContextId));
    if (!tab) {
      throw new TapsightError('NOT_SUPPORTED', 'This browser does not support private profiles.', {
        hint: 'Leave out --private.',
        details: { reason: 'not-private' },
      });
    }
    await this.#surroundings.downloads.include(profile.browserContextId);
    const browserContextId = this.#privateProfile;
    this.#privateProfile = profile.browserContextId;
    if (replaces && browserContextId)
      await this.#browser.send('Target.disposeBrowserContext', { browserContextId }).catch(ifRefused);
    return tab;
  }

  /** A property, since callers pass it on by itself. */
  list = async (): Promise<Window[]> => {
    const isComing = async (): Promise<boolean> => performance.now() - this.#announcedAt < ANNOUNCED_TAB_MS;
    await poll(isComing, (coming) => !coming, { timeout: ANNOUNCED_TAB_MS, interval: 10 });
    await this.all[0]?.wait(({ isNavigating }) => isNavigating);
    // A browser that has gone has no windows, which is no failure here.
    await this.#attachWebviews().catch(() => {});
    await Promise.all(this.all.map((tab) => tab.measure()));
    return this.all.map((tab, index) => {
      const { title, url, size, pixelRatio, viewport } = tab.measures;
      return {
        ...this.#identity,
        id: numberOf(tab),
        group: this.#groups.get(tab.id),
        crashed: tab.hasCrashed,
        title,
        url: shownUrl(url),
        viewport: `${viewport} ${tab.visits}`,
        whyNotCaptured: tab.dialog && 'a dialog blocks the page, so its items are from the last look',
        paused: tab.dialog !== undefined,
        origin: { screenX: 0, screenY: 0 },
        pixelRatio,
        size,
        rotation: 0,
        focused: index === 0 && tab === this.#focused,
        minimized: false,
        maximized: false,
        modal: false,
        owner: undefined,
      };
    });
  };

  /** Input goes straight to a page, so only the page's own dialog can be in its way. */
  async coverAt(window: Window): Promise<string | undefined> {
    return this.of(window).dialog?.name;
  }

  async activate(window: Window): Promise<void> {
    await this.focus(this.of(window));
  }

  async focus(tab: Tab): Promise<void> {
    await this.#surroundings.downloads.start();
    this.#focused = tab;
    this.#tabs = [tab, ...this.#tabs.filter((other) => other !== tab)];
    await this.show(tab);
  }

  /** On the screen only: input still goes to the focused tab. */
  async show(tab: Tab): Promise<void> {
    await this.#browser.send('Target.activateTarget', { targetId: tab.id }).catch(ifRefused);
  }

  async request(window: Window, change: WindowChange): Promise<void> {
    const tab = this.of(window);
    if (change.kind === 'close') {
      await this.#browser.send('Target.closeTarget', { targetId: tab.id }).catch(ifRefused);
    } else if (change.kind === 'resize') {
      const {
        cssVisualViewport: { zoom = 1, scale },
      } = await tab.channel.send('Page.getLayoutMetrics');
      const unscaled = (length: number): number => Math.round((length * zoom * scale) / window.pixelRatio);
      await tab.resize({ width: unscaled(change.size.width), height: unscaled(change.size.height) });
    } else {
      throw new TapsightError('NOT_SUPPORTED', `A tab cannot ${change.kind}.`, {
        hint: '`resize-window` sets the size of its viewport, and `focus-window` brings it to the front.',
      });
    }
  }

  async displays(): Promise<Display[]> {
    const [front] = await this.list();
    return front ? [{ name: 'viewport', primary: true, x: 0, y: 0, ...front.size }] : [];
  }
}
