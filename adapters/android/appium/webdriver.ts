// The server's dialect of WebDriver, over a connection that adb opens on the device.
import { request } from 'node:http';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import type { Stroke } from '../../../src/core/adapter.ts';
import type { ScreenPoint } from '../../../src/core/geometry.ts';
import { within } from '../../../src/core/time.ts';
import { COMMAND_TIMEOUT_MS, type Phone } from '../adb/phone.ts';

const PORT = 6790;
/** The server refuses a finger that lands and lifts in the same tick of its 5 ms clock. */
const MIN_TOUCH_MS = 10;

const envelope = z.object({ value: z.unknown() });
const refusal = z.object({ error: z.string() });

/** The server's answer that it would not or could not. Its message is dropped, since it quotes the text sent. */
export class Refused extends Error {}

function exchange(socket: Duplex, path: string, body: object | undefined): Promise<string> {
  return new Promise((resolve, reject) => {
    const headers = { Host: 'localhost', 'Content-Type': 'application/json; charset=utf-8' };
    const options = { createConnection: () => socket, method: body ? 'POST' : 'GET', path, headers };
    request(options, (response) => resolve(text(response)))
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
}

/** A GET, or with a `body` a POST, which the server spends about `ms` on. */
export async function call(phone: Phone, path: string, body?: object, ms = 0): Promise<unknown> {
  const dialled = phone.dial(PORT);
  try {
    const answered = dialled.then((socket) => exchange(socket, path, body));
    const answer = await within(COMMAND_TIMEOUT_MS + ms, answered, () => new Error('it does not answer'));
    const { value } = envelope.parse(JSON.parse(answer));
    const { data: refused } = refusal.safeParse(value);
    if (refused) throw new Refused(refused.error);
    return value;
  } finally {
    dialled.then((socket) => socket.destroy()).catch(() => {});
  }
}

const distance = (a: ScreenPoint, b: ScreenPoint): number => Math.hypot(b.screenX - a.screenX, b.screenY - a.screenY);

/** A stroke as one W3C input source. */
export function actionsOf({ corners, dwell, duration, hold }: Stroke, finger: number): object {
  const move = ({ screenX, screenY }: ScreenPoint, ms: number): object => ({
    type: 'pointerMove',
    origin: 'viewport',
    x: Math.round(screenX),
    y: Math.round(screenY),
    duration: Math.round(ms),
  });
  const pause = (ms: number): object[] => (ms > 0 ? [{ type: 'pause', duration: ms }] : []);
  const legs = corners.slice(1).map((to, index) => ({ to, length: distance(corners[index] ?? to, to) }));
  const total = legs.reduce((sum, { length }) => sum + length, 0) || 1;
  return {
    type: 'pointer',
    id: `finger${finger}`,
    parameters: { pointerType: 'touch' },
    actions: [
      move(corners[0], 0),
      { type: 'pointerDown', button: 0 },
      ...pause(dwell),
      ...legs.map(({ to, length }) => move(to, Math.max(MIN_TOUCH_MS, (duration * length) / total))),
      ...pause(legs.length > 0 ? hold : Math.max(hold, MIN_TOUCH_MS)),
      { type: 'pointerUp', button: 0 },
    ],
  };
}
