import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { hasCode } from '../../../src/core/errors.ts';
import type { Tab } from '../tab.ts';

type Commands = ProtocolMapping.Commands;
type InputMethod = `Input.${'dispatchKeyEvent' | 'dispatchMouseEvent' | 'dispatchTouchEvent' | 'insertText'}`;

/**
 * Sends one event, which the browser routes as it does a person's, and waits until the page has handled it.
 * A page that answers with a dialog, by closing its tab or by crashing has taken the event and will never say so.
 */
export async function deliver<Method extends InputMethod>(
  tab: Tab,
  method: Method,
  ...params: Commands[Method]['paramsType']
): Promise<void> {
  if (tab.hasCrashed) return;
  tab.loading.stir();
  try {
    await tab.unlessDialog(tab.channel.send(method, ...params));
  } catch (error) {
    if (!hasCode(error, 'WINDOW_NOT_FOUND', 'APP_EXITED')) throw error;
  }
}
