// The page script in one frame, and what only the protocol can tell it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Protocol } from 'devtools-protocol';
import { type Channel, ifRefused } from './connection.ts';
import { EDITOR_TEXT } from './editor-text.ts';
import { MAX_VALUE, type NodeApi, type PageApi, type Reading } from './page-api.ts';
import type { Place } from './place.ts';

const CLICK_EVENTS = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
/** A framework's root listens for every kind of event, on behalf of all that is in it. */
const MAX_OWN_LISTENERS = 30;
/** Each new listener costs one call, once. The rest have their turn at the next look. */
const MAX_NEW_LISTENERS = 1000;
/** Each round opens one more level of closed shadow roots. */
const MAX_ROUNDS = 4;

let script: string | undefined;

/** Evaluates to the script's `api`. A page that comes back from the history still has it, with its handles. */
function pageScript(): string {
  script ??= readFileSync(createRequire(import.meta.url).resolve('#page-script'), 'utf8');
  return `globalThis.tapsight ??= (() => {${script}; return page.api})()`;
}

type Outcome = Protocol.Runtime.EvaluateResponse;

function resultOf({ result, exceptionDetails }: Outcome): Protocol.Runtime.RemoteObject {
  if (!exceptionDetails) return result;
  throw new Error(`The page could not be read: ${exceptionDetails.exception?.description ?? exceptionDetails.text}`);
}

/** It lasts as long as its document. After that, the browser refuses every call. */
export class World {
  readonly channel: Channel;
  readonly #contextId: number;
  readonly #api: string;
  /** As the page's own world has it. */
  readonly #document: string;
  readonly #knownListeners = new Set<number>();
  readonly #frameIds = new Map<string, string>();

  private constructor(channel: Channel, contextId: number, api: string, document: string) {
    this.channel = channel;
    this.#contextId = contextId;
    this.#api = api;
    this.#document = document;
  }

  static async enter(channel: Channel, frameId: string): Promise<World> {
    const { executionContextId: contextId } = await channel.send('Page.createIsolatedWorld', {
      frameId,
      // In a world shared with its parent, a frame's nodes could take on the parent's prototypes.
      worldName: `tapsight ${frameId}`,
    });
    const evaluate = async (expression: string): Promise<string> =>
      resultOf(await channel.send('Runtime.evaluate', { expression, contextId })).objectId ?? '';
    const [api, document] = await Promise.all([evaluate(pageScript()), evaluate('document')]);
    // Asked for its listeners through an isolated world's object, a page with `onclick` attributes soon crashes.
    const { backendNodeId } = (await channel.send('DOM.describeNode', { objectId: document, depth: 0 })).node;
    const { object } = await channel.send('DOM.resolveNode', { backendNodeId });
    return new World(channel, contextId, api, object.objectId ?? '');
  }

  /** One string of JSON crosses several times as fast as the protocol's own copy of a large value. */
  async call<Name extends keyof PageApi>(
    name: Name,
    ...args: Parameters<PageApi[Name]>
  ): Promise<ReturnType<PageApi[Name]>> {
    const { value } = resultOf(
      await this.channel.send('Runtime.callFunctionOn', {
        objectId: this.#api,
        functionDeclaration: 'function (name, ...args) { return JSON.stringify(this[name](...args)) }',
        arguments: [name, ...args].map((value) => ({ value })),
      }),
    );
    return value === undefined ? value : JSON.parse(value);
  }

  /** Calls a function in the page's own world. Arguments cross as data. */
  async callInPage(functionDeclaration: string, ...args: unknown[]): Promise<unknown> {
    const request = { objectId: this.#document, functionDeclaration, arguments: args.map((value) => ({ value })) };
    return resultOf(await this.channel.send('Runtime.callFunctionOn', request)).value;
  }

  async read(place: Place | undefined): Promise<Reading> {
    let [reading, news] = await Promise.all([this.call('read', place), this.#newListeners()]);
    for (let round = 0; round < MAX_ROUNDS; round += 1) {
      if (reading.hasSuspects) news.push(...(await this.#closedRoots()));
      if (news.length === 0) break;
      await this.#teach(news);
      [reading, news] = [await this.call('read', place), []];
    }
    return reading;
  }

  /** The whole text of a code editor, if the page lets it be known. */
  async editorText(handle: string): Promise<string | undefined> {
    const own = await this.#callForNodes('nodeOf', { value: handle });
    if (!own) return undefined;
    const { backendNodeId } = (await this.channel.send('DOM.describeNode', { objectId: own })).node;
    const { objectId = '' } = (await this.channel.send('DOM.resolveNode', { backendNodeId })).object;
    const request = { objectId, functionDeclaration: EDITOR_TEXT, arguments: [{ value: MAX_VALUE }] };
    const { result, exceptionDetails } = await this.channel.send('Runtime.callFunctionOn', {
      ...request,
      silent: true,
    });
    this.#release(own, objectId);
    return !exceptionDetails && typeof result.value === 'string' ? result.value : undefined;
  }

  /** The frame that an iframe element holds. */
  async frameIn(handle: string): Promise<string | undefined> {
    if (!this.#frameIds.has(handle)) {
      const objectId = await this.#callForNodes('nodeOf', { value: handle });
      const { frameId } = objectId ? (await this.channel.send('DOM.describeNode', { objectId })).node : {};
      this.#release(objectId);
      if (frameId) this.#frameIds.set(handle, frameId);
    }
    return this.#frameIds.get(handle);
  }

  async #callForNodes(
    name: keyof NodeApi<unknown>,
    ...args: Protocol.Runtime.CallArgument[]
  ): Promise<string | undefined> {
    const outcome = await this.channel.send('Runtime.callFunctionOn', {
      objectId: this.#api,
      functionDeclaration: 'function (name, ...args) { return this[name](...args) }',
      arguments: [{ value: name }, ...args],
    });
    return resultOf(outcome).objectId;
  }

  /** A remote object keeps its node from being collected. */
  #release(...objectIds: (string | undefined)[]): void {
    for (const objectId of objectIds) {
      if (objectId) this.channel.send('Runtime.releaseObject', { objectId }).catch(() => {});
    }
  }

  async #newListeners(): Promise<number[]> {
    const request = { objectId: this.#document, depth: -1, pierce: true };
    const { listeners } = await this.channel.send('DOMDebugger.getEventListeners', request);
    const counts = new Map<number | undefined, number>();
    for (const { backendNodeId: node } of listeners) counts.set(node, (counts.get(node) ?? 0) + 1);
    const isRoot = (node: number): boolean => (counts.get(node) ?? 0) > MAX_OWN_LISTENERS;
    const nodes = new Set(
      listeners.flatMap(({ type, backendNodeId: node }) =>
        node && CLICK_EVENTS.has(type) && !isRoot(node) ? node : [],
      ),
    );
    const news = [...nodes].filter((node) => !this.#knownListeners.has(node)).slice(0, MAX_NEW_LISTENERS);
    for (const node of news) this.#knownListeners.add(node);
    return news;
  }

  async #closedRoots(): Promise<number[]> {
    const list = (await this.#callForNodes('takeSuspects')) ?? '';
    const { result } = await this.channel.send('Runtime.getProperties', { objectId: list, ownProperties: true });
    const hosts = result.flatMap(({ value }) => (value?.subtype === 'node' && value.objectId) || []);
    const described = await Promise.all(
      hosts.map((objectId) => this.channel.send('DOM.describeNode', { objectId, depth: 0 })),
    );
    this.#release(list, ...hosts);
    return described
      .flatMap(({ node }) => node.shadowRoots ?? [])
      .flatMap((root) => (root.shadowRootType === 'closed' ? root.backendNodeId : []));
  }

  async #teach(nodes: readonly number[]): Promise<void> {
    const resolve = (backendNodeId: number): Promise<Protocol.DOM.ResolveNodeResponse | undefined> =>
      this.channel.send('DOM.resolveNode', { backendNodeId, executionContextId: this.#contextId }).catch(ifRefused);
    const objectIds = (await Promise.all(nodes.map(resolve))).flatMap((resolved) => resolved?.object.objectId ?? []);
    await this.#callForNodes('learn', ...objectIds.map((objectId) => ({ objectId })));
    this.#release(...objectIds);
  }
}
