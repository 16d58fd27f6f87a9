// How a front end gets a call to `dispatch`, which runs in the session's resident process.
import { TapsightError } from '../core/errors.ts';
import { type Answer, afterLoss, type Caller, callIfRunning, callSession, checkedAddress } from '../session/client.ts';
import type { Loss } from '../session/exchange.ts';
import type { Call } from '../session/wire.ts';
import { checkCall } from '../syntax/check-call.ts';
import { COMMANDS } from './catalog.ts';
import type { Command } from './command.ts';
import { failed, succeeded } from './render/answer.ts';

/**
 * Never rejects. Bad arguments are refused here, so that they start no process. With a `loss`, the call has been sent
 * already, and is only accounted for.
 */
export async function submit(call: Call, caller: Caller, loss?: Loss): Promise<Answer> {
  let checked: Command | undefined;
  try {
    const { command, args } = checkCall<Command>(COMMANDS, call);
    checked = command;
    const running = await (loss ? afterLoss(loss, call, caller) : callIfRunning(call, caller));
    if (running) return running;
    const data = await command.alone?.(args, checkedAddress(caller.session, caller.env));
    return data === undefined ? await callSession(call, caller) : succeeded(command, data);
  } catch (thrown) {
    const error = TapsightError.from(thrown);
    const hasOnlyRead = checked?.effect === 'reads';
    return failed(checked?.name ?? call.command, hasOnlyRead ? error.with({ delivery: 'not_delivered' }) : error);
  }
}
