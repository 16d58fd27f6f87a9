// Knowing that an app has read its input. It answers a ping from its event loop, after all that was sent before.
import { type Connection, CW_EVENT_MASK, EVENT, ifGone, MASK } from './connection.ts';
import { X } from './requests.ts';

/** For an app that cannot be asked whether it has caught up. */
export const CATCH_UP_MS = 60;
export const PING_TIMEOUT_MS = 2000;

let pings = 0;

/** Resolves when the focused app has answered or `timeout` is up, and at once for one that takes no pings. */
export async function pingFocused(x: Connection, timeout: number): Promise<void> {
  const [[window], ping] = await Promise.all([x.numbers(x.root, '_NET_ACTIVE_WINDOW'), x.atom('_NET_WM_PING')]);
  if (!window || !(await x.numbers(window, 'WM_PROTOCOLS').catch(ifGone))?.includes(ping)) return;
  const stamp = ++pings;
  const isPong = (event: Buffer): boolean => event.readUInt32LE(12) === ping && event.readUInt32LE(16) === stamp;
  // Qt sends its answer under the first mask, and other toolkits under the second.
  await x.call(X.changeWindowAttributes, x.root, CW_EVENT_MASK, MASK.structureNotify | MASK.substructureNotify);
  const pong = x.nextEvent(EVENT.clientMessage, isPong, timeout);
  await x.message(window, 'WM_PROTOCOLS', [ping, stamp, window], true).catch(ifGone);
  await pong;
}
