// Electron's <webview> is a target of its own type, which neither the browser nor the page around it attaches to by itself.
import { type Channel, ifRefused } from './connection.ts';

export const WEBVIEW = 'webview';
/** Chrome builds parts of its own interface in the same way, such as the PDF viewer. */
const BROWSERS_OWN = /^(chrome[\w-]*|devtools):/;

/** Returns a function that attaches to each webview that has appeared since its last call. */
export function webviewAttacher(browser: Channel): () => Promise<void> {
  const known = new Map<string, Promise<unknown>>();
  const attach = (targetId: string): Promise<unknown> =>
    browser.send('Target.attachToTarget', { targetId, flatten: true }).catch(() => known.delete(targetId));
  return async () => {
    const found = await browser.send('Target.getTargets', { filter: [{ type: WEBVIEW }] }).catch(ifRefused);
    // A browser that is too old for the filter gives every target.
    const webviews = (found?.targetInfos ?? []).filter(
      ({ type, url }) => type === WEBVIEW && url && !BROWSERS_OWN.test(url),
    );
    for (const { targetId } of webviews) if (!known.has(targetId)) known.set(targetId, attach(targetId));
    await Promise.all(known.values());
  };
}
