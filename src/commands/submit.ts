// How a front end gets a call to `dispatch`, which runs in the session's resident process.
import { TapsightError } from '../core/errors.ts';
import { type Answer, type Caller, callIfRunning, callSession, checkedAddress } from '../session/client.ts';
import type { Call } from '../session/wire.ts';
import { COMMANDS } from './catalog.ts';
import type { Command } from './command.ts';
import { failed, succeeded } from './render/answer.ts';
import { checkCall } from './support/check-call.ts';

/** Never rejects. Bad arguments are refused here, so that they start no process. */
export async function submit(call: Call, caller: Caller): Promise<Answer> {
  let name = call.command;
  try {
    const { command, args } = checkCall<Command>(COMMANDS, call);
    name = command.name;
    const running = await callIfRunning(call, caller);
    if (running) return running;
    const data = await command.alone?.(args, checkedAddress(caller.session, caller.env));
    return data === undefined ? await callSession(call, caller) : succeeded(command, data);
  } catch (thrown) {
    return failed(name, TapsightError.from(thrown));
  }
}
