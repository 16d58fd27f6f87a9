// Knowing that an app has read its input. It answers a ping from its event loop, after all that was sent before.
import type { Window } from '../../../src/core/adapter.ts';
import { type Connection, CW_EVENT_MASK, EVENT, ifGone, MASK } from './connection.ts';
import { X } from './requests.ts';

/** For an app that cannot be asked whether it has caught up. */
export const CATCH_UP_MS = 60;
export const PING_TIMEOUT_MS = 2000;

let pings = 0;

/** Whether the app has answered before `timeout`. Undefined, at once, for a window that takes no pings or has gone. */
async function ping(
  x: Connection,
  window: number,
  timeout: number,
  counts: 'this' | 'any',
): Promise<boolean | undefined> {
  const [protocols, atom] = await Promise.all([
    x.numbers(window, 'WM_PROTOCOLS').catch(ifGone),
    x.atom('_NET_WM_PING'),
  ]);
  if (!protocols?.includes(atom)) return undefined;
  const stamp = ++pings;
  const isPong = (event: Buffer): boolean =>
    event.readUInt32LE(12) === atom &&
    (event.readUInt32LE(16) === stamp || (counts === 'any' && event.readUInt32LE(20) === window));
  // Qt sends its answer under the first mask, and other toolkits under the second.
  await x.call(X.changeWindowAttributes, x.root, CW_EVENT_MASK, MASK.structureNotify | MASK.substructureNotify);
  const pong = x.nextEvent(EVENT.clientMessage, isPong, timeout);
  await x.message(window, 'WM_PROTOCOLS', [atom, stamp, window], true).catch(ifGone);
  if (await pong) return true;
  return (await x.call(X.getGeometry, window).catch(ifGone)) && false;
}

/** Resolves when the focused app has answered or `timeout` is up, and at once for one that takes no pings. */
export async function pingFocused(x: Connection, timeout: number): Promise<void> {
  const [window] = await x.numbers(x.root, '_NET_ACTIVE_WINDOW');
  if (window) await ping(x, window, timeout, 'this');
}

/** A late answer to an earlier ping counts too, so that an app with very slow frames is seen to be alive. */
export const answersPing = (x: Connection, { id }: Window, timeout: number): Promise<boolean | undefined> =>
  ping(x, Number(id), timeout, 'any');
