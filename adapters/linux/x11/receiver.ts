// Which window would receive input, checked and acted on in one step.
import type { Channel, Recipient } from '../../../src/core/adapter.ts';
import { createQueue } from '../../../src/core/time.ts';
import { type Connection, ifGone } from './connection.ts';
import { X } from './requests.ts';
import { haveSameClient, topLevelOf } from './stack.ts';

const FOCUS = { none: 0, pointerRoot: 1 };

/** The window that an event would go to, or the child of the root that holds it. */
async function receiverOf(x: Connection, channel: Channel): Promise<number> {
  const focus = channel === 'keyboard' ? (await x.call(X.getInputFocus)).readUInt32LE(8) : FOCUS.pointerRoot;
  return focus === FOCUS.pointerRoot ? (await x.call(X.queryPointer, x.root)).readUInt32LE(12) : focus;
}

async function isReceiving(x: Connection, { window, anyWindow }: Recipient, channel: Channel): Promise<boolean> {
  const id = Number(window.id);
  const receiver = await receiverOf(x, channel);
  if (receiver === FOCUS.none) return false;
  if (receiver === id || (anyWindow && haveSameClient(x, receiver, id))) return true;
  const [top, own] = await Promise.all([topLevelOf(x, receiver), topLevelOf(x, id)]);
  // A menu or a list of suggestions has no frame of the window manager's around it.
  return top === own || haveSameClient(x, top, id);
}

/**
 * The server serves no other client while it is grabbed, so no window closes and the focus stays where it is between
 * the check and the event. A grab lasts a few round trips, and ends by itself if this process dies.
 */
export function createInputGate(
  x: Connection,
  isLocked: () => Promise<boolean>,
): (recipient: Recipient, channel: Channel, send?: () => Promise<unknown>) => Promise<boolean> {
  // Grabs do not nest: the first release would end both.
  const oneAtATime = createQueue();
  const receives = async (recipient: Recipient, channel: Channel): Promise<boolean> =>
    (await isReceiving(x, recipient, channel).catch(ifGone)) ?? false;
  // The game that has the focus and has locked the pointer gets its buttons, wherever the server takes it to be.
  const check = async (recipient: Recipient, channel: Channel): Promise<boolean> =>
    (await receives(recipient, channel)) ||
    (channel === 'pointer' && (await isLocked()) && receives(recipient, 'keyboard'));
  return (recipient, channel, send) => {
    if (!send) return check(recipient, channel);
    return oneAtATime(async () => {
      try {
        const [, isOpen] = await Promise.all([x.call(X.grabServer), check(recipient, channel)]);
        if (isOpen) await send();
        return isOpen;
      } finally {
        await x.call(X.ungrabServer);
      }
    });
  };
}
