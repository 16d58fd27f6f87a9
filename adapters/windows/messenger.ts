// The session's side of messages.ts.
import { TapsightError } from '../../src/core/errors.ts';
import type { Helper } from '../desktop/helper.ts';
import type { Blocking } from './blocking.ts';
import type { Message } from './messages.ts';
import type { Handle } from './win32/types.ts';

/** Windows counts an app as hung after this long. */
const ANSWER_MS = 5000;
const HELPER_MS = ANSWER_MS + 2000;

/** Both throw `APP_UNRESPONSIVE` if the window does not answer. */
export interface Messenger {
  send(window: Handle, message: Message): Promise<number>;
  awaitQueuedInput(window: Handle): Promise<void>;
}

function fail(): never {
  throw new TapsightError('APP_UNRESPONSIVE', 'The app stopped responding or closed, so no more keys were sent.', {
    hint: 'Take a snapshot to see how much arrived. Try again when the app responds.',
  });
}

export const messengerIn = (helper: Pick<Helper<Blocking>, 'call'>): Messenger => ({
  send: async (window, message) =>
    (await helper.call(HELPER_MS, 'answerTo', window, message, ANSWER_MS).catch(fail)) ?? fail(),
  async awaitQueuedInput(window) {
    if (!(await helper.call(HELPER_MS, 'awaitQueuedInput', window, ANSWER_MS).catch(fail))) fail();
  },
});
