// The clipboard through the data-control protocol, which needs no window. Text set here lasts as long as the session.
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Clipboard } from '../../../../src/core/adapter.ts';
import { within } from '../../../../src/core/time.ts';
import { createPipe } from '../../libc.ts';
import { MAX_BYTES, OWNER_TIMEOUT_MS, ownerSilent, tooMuchText } from '../../selection.ts';
import type { Compositor } from '../protocol/connection.ts';
import { EVENT, REQUEST } from '../protocol/messages.ts';

/** The second is the first made standard, with the same messages. */
const MANAGERS = ['zwlr_data_control_manager_v1', 'ext_data_control_manager_v1'];
const TEXT_TYPES = ['text/plain;charset=utf-8', 'UTF8_STRING', 'text/plain'];

async function readAll(pipe: Socket): Promise<string> {
  let text = Buffer.alloc(0);
  for await (const piece of pipe) {
    text = Buffer.concat([text, piece]);
    if (text.length > MAX_BYTES) throw tooMuchText();
  }
  return text.toString();
}

/** Undefined on a compositor that lacks the protocol. */
export function dataControlClipboard(compositor: Compositor): Clipboard | undefined {
  const kind = MANAGERS.find(compositor.has);
  if (!kind) return undefined;
  const [manager, seat] = [compositor.bind(kind), compositor.bind('wl_seat')];
  const device = compositor.newId();
  const typesOf = new Map<number, string[]>();
  let selection = 0;
  compositor.send(manager, REQUEST.getDataDevice, device, seat);
  compositor.on(device, EVENT.newOffer, (offer) => {
    typesOf.set(offer, []);
    compositor.on(offer, EVENT.offeredType, (type) => typesOf.get(offer)?.push(type));
  });
  compositor.on(device, EVENT.selection, (offer) => {
    selection = offer;
    for (const old of typesOf.keys()) {
      if (old !== offer && typesOf.delete(old)) compositor.send(old, REQUEST.destroyData);
    }
  });

  function sourceOf(text: string): number {
    const source = compositor.newId();
    compositor.send(manager, REQUEST.createDataSource, source);
    for (const type of TEXT_TYPES) compositor.send(source, REQUEST.offerType, type);
    compositor.on(source, EVENT.sourceCancelled, () => compositor.send(source, REQUEST.destroyData));
    compositor.on(source, EVENT.sendData, (_type, fd) => {
      const pipe = new Socket({ fd, readable: false });
      // The app that asked may be gone before the answer, which is its own affair.
      pipe.on('error', () => {}).setTimeout(OWNER_TIMEOUT_MS, () => pipe.destroy());
      pipe.write(text, () => pipe.destroy());
    });
    return source;
  }

  return {
    write(text) {
      compositor.send(device, REQUEST.setSelection, text === undefined ? 0 : sourceOf(text));
      return compositor.sync();
    },
    async read() {
      await compositor.sync();
      const type = TEXT_TYPES.find((wanted) => typesOf.get(selection)?.includes(wanted));
      if (!type) return undefined;
      const { readEnd, writeEnd } = createPipe();
      compositor.send(selection, REQUEST.receiveOffer, type, writeEnd);
      closeSync(writeEnd);
      const pipe = new Socket({ fd: readEnd, writable: false });
      return within(OWNER_TIMEOUT_MS, readAll(pipe), ownerSilent).finally(() => pipe.destroy());
    },
  };
}
