// The tree port over xa11y, which speaks UI Automation, the AX API and AT-SPI.
import type { Check, Element, ElementAction, Env, Tree, TreeRead, Window } from '../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { type Rect, scaleRect } from '../../src/core/geometry.ts';
import { inReadingOrder } from '../../src/core/reading-order.ts';
import { createQueue } from '../../src/core/time.ts';
import { failedAs, Helper } from '../desktop/helper.ts';
import { carryHandles, type Named } from './lineage.ts';
import { idOf, type Node, nativeRoleOf, type Site } from './node.ts';
import type { Reader } from './reader.ts';
import { looksSecret, roleOf, statesOf, textsOf, withLabel } from './vocabulary.ts';

/** A walk stops by itself after the first. After the second, one call is stuck, and its process is ended. */
const WALK_MS = 4000;
const READ_MS = 6000;
const ACT_MS = 3000;
/** xa11y keeps every element that it has ever read, so its process is renewed after this many. */
const NODES_PER_PROCESS = 200_000;
const MAX_WINDOWS = 20;
/** GTK puts what is not laid out at the smallest integer. */
const NOWHERE = -(2 ** 30);
/** What the AX API answers when an app is slow to confirm. */
const CANNOT_COMPLETE = '-25204';

/** What one system knows and xa11y does not. */
export interface Dialect {
  /** Throws, with the reason, where the window's tree cannot be read. */
  siteOf?(window: Window): Partial<Site>;
  isPassword?(node: Node): boolean;
  /** As the tree port's. */
  blocksOnDialogs?(window: Window): boolean;
}

export const placeOf = ({ origin, size, pixelRatio }: Window): Rect => ({
  x: origin.screenX,
  y: origin.screenY,
  width: size.width / pixelRatio,
  height: size.height / pixelRatio,
});

const everyNamed = (named: Named): Named[] => [named, ...named.children.flatMap(everyNamed)];

export class Xa11yTree implements Tree {
  readonly #helper: Helper<Reader>;
  readonly #dialect: Dialect;
  /** An action must find the helper's elements and ours from the same read. */
  readonly #oneAtATime = createQueue();
  /** By window, the latest last. */
  readonly #lastReads = new Map<string, readonly Named[]>();
  #handles = 0;
  #nodesRead = 0;

  constructor(env: Env, dialect: Dialect = {}) {
    this.#helper = new Helper(new URL('./reader.js', import.meta.url), env);
    this.#dialect = dialect;
  }

  read(window: Window): Promise<TreeRead> {
    return this.#oneAtATime(() => this.#read(window)).catch((error: unknown) => ({
      kind: 'unknown',
      why: failedAs(error, 'late', 'TimeoutError') ? `${window.app} is not responding` : messageOf(error),
    }));
  }

  perform(window: Window, handle: string, action: ElementAction): Promise<boolean> {
    return this.#oneAtATime(async () => {
      const all = this.#lastReads.get(window.id)?.flatMap(everyNamed);
      const node = all?.find((named) => named.handle === handle)?.node;
      if (!node) return false;
      try {
        return await this.#helper.call(ACT_MS, 'perform', window.id, node.index, action, this.#isPassword(node));
      } catch (error) {
        return outcomeOf(error, window, action);
      }
    });
  }

  prefersRealInput = async (window: Window): Promise<boolean> => this.#dialect.blocksOnDialogs?.(window) ?? false;

  /** `api` is the system's name for its accessibility. */
  async diagnose(api: string): Promise<Check> {
    const name = 'tree';
    try {
      return { name, ok: true, detail: `${api}, with ${await this.#helper.call(READ_MS, 'countApps')} apps` };
    } catch (error) {
      const fix =
        'Fix the other failed checks, close any frozen app, or reinstall tapsight with its optional dependencies';
      return { name, ok: false, detail: `${api} fails, so every look uses pixels: ${messageOf(error)}`, fix };
    }
  }

  close(): void {
    this.#helper.stop();
  }

  async #read(window: Window): Promise<TreeRead> {
    const { id, pid, title } = window;
    if (pid === undefined) return { kind: 'absent' };
    if (this.#nodesRead > NODES_PER_PROCESS) {
      this.#helper.stop();
      this.#nodesRead = 0;
    }
    const site = { pid, title, place: placeOf(window), ...this.#dialect.siteOf?.(window) };
    const { roots, cut } = await this.#helper.call(READ_MS, 'read', id, site, WALK_MS);
    const named = carryHandles(this.#lastReads.get(id) ?? [], roots, () => String(++this.#handles));
    this.#nodesRead += named.flatMap(everyNamed).length;
    this.#lastReads.delete(id);
    this.#lastReads.set(id, named);
    for (const old of [...this.#lastReads.keys()].slice(0, -MAX_WINDOWS)) this.#lastReads.delete(old);

    const [own, ...popups] = named.map((root) => this.#toElement(root, window, false));
    if (!own || [own, ...popups].every((root) => root.children.length === 0)) {
      return cut ? { kind: 'unknown', why: cut } : { kind: 'absent' };
    }
    // The core lists what is in a root, and not the root.
    const asRoot = (popup: Element): Element =>
      popup.role === 'window' ? popup : { ...popup, handle: `${popup.handle}#popup`, children: [popup] };
    return { kind: 'known', roots: [own, ...popups.map(asRoot)], cut };
  }

  #isPassword(node: Node): boolean {
    return looksSecret(node) || (this.#dialect.isPassword?.(node) ?? false);
  }

  #toElement({ handle, node, children }: Named, window: Window, inPage: boolean): Element {
    const [role, isPassword] = [roleOf(node), this.#isPassword(node)];
    const { screenX, screenY } = window.origin;
    const { bounds } = node;
    const place = bounds && bounds.x > NOWHERE && { ...bounds, x: bounds.x - screenX, y: bounds.y - screenY };
    // A page's order is its author's. A toolkit's is only that in which the controls were made.
    const keepsOrder = inPage || role === 'document';
    const inner = isPassword ? [] : children.map((child) => this.#toElement(child, window, keepsOrder));
    return {
      handle,
      id: idOf(node),
      role,
      nativeRole: nativeRoleOf(node),
      ...textsOf(node, role, isPassword),
      states: statesOf(node, role, isPassword),
      bounds: place ? scaleRect(place, window.pixelRatio) : undefined,
      children: keepsOrder ? inner : inReadingOrder(inner).map(withLabel),
      unread: node.unread || undefined,
    };
  }
}

/** Whether an action that failed was sent all the same. Throws where that cannot be told and sending it twice could harm. */
function outcomeOf(error: unknown, window: Window, action: ElementAction): boolean {
  if (failedAs(error, 'ActionNotSupportedError', 'InvalidActionDataError', 'SelectorNotMatchedError')) return false;
  if (action.kind === 'focus' || action.kind === 'reveal') return false;
  const isLate = failedAs(error, 'late', 'TimeoutError') || messageOf(error).includes(CANNOT_COMPLETE);
  // A control that opens a modal dialog does not confirm until that dialog closes.
  if (isLate && !('text' in action)) return true;
  // The library's message may quote the text, which may be a secret.
  const why = 'text' in action ? '' : ` (${messageOf(error)})`;
  throw new TapsightError(
    isLate ? 'APP_UNRESPONSIVE' : 'ACTION_FAILED',
    `${window.app} did not confirm the action${why}.`,
    { hint: 'It may still happen. Look again, and if it did not, use --via pointer.', delivery: 'delivery_uncertain' },
  );
}
