// Keeps a tab, and the tabs that it opens, at one origin. A request for a page elsewhere never leaves the browser.
import type { Protocol } from 'devtools-protocol';
import type { Fence } from '../../src/core/adapter.ts';
import { shownUrl } from './addresses.ts';
import { type Channel, ifRefused } from './connection.ts';

/** A browser stays on its page when the answer to a navigation is this. */
const NO_CONTENT = 204;

/** Files have no origin, and count as one here. */
const originOf = (url: string): string => (url.startsWith('file:') ? 'file:' : new URL(url).origin);

export async function fenceIn(browser: Channel, tabId: string, url: string): Promise<Fence> {
  const origin = originOf(url);
  const inside = new Set<string | undefined>([tabId]);
  const stopped: string[] = [];

  /** A frame inside a page is that page's own content, wherever it comes from. */
  async function isFencedTab(targetId: string): Promise<boolean> {
    const { targetInfo } = (await browser.send('Target.getTargetInfo', { targetId }).catch(ifRefused)) ?? {};
    if (targetInfo?.type === 'page' && inside.has(targetInfo.openerId)) inside.add(targetId);
    return inside.has(targetId);
  }

  async function decide({ requestId, frameId, request }: Protocol.Fetch.RequestPausedEvent): Promise<unknown> {
    const leaves = (await isFencedTab(frameId)) && originOf(request.url) !== origin;
    if (!leaves) return browser.send('Fetch.continueRequest', { requestId });
    stopped.push(shownUrl(request.url));
    return browser.send('Fetch.fulfillRequest', { requestId, responseCode: NO_CONTENT });
  }

  // A request goes with its tab, and then there is nothing left to decide.
  const stopListening = browser.on('Fetch.requestPaused', (event) => decide(event).catch(() => {}));
  await browser.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  return {
    takeStopped: () => stopped.splice(0),
    async lift() {
      await browser.send('Fetch.disable').catch(() => {});
      stopListening();
    },
  };
}
