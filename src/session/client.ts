// Reaching a session's resident process, and putting things right when it has died or frozen.
import { existsSync } from 'node:fs';
import type { Env } from '../core/adapter.ts';
import { TapsightError } from '../core/errors.ts';
import { cancelled, poll } from '../core/time.ts';
import { VERSION } from '../version.ts';
import { type Address, addressOf, isSessionName } from './address.ts';
import { exchange, type Listeners, type Loss } from './exchange.ts';
import { heldFileIn } from './held-input.ts';
import { recordedPid } from './pid-file.ts';
import { isListening, start } from './starter.ts';
import { type Call, type Envelope, isStop } from './wire.ts';

const EXIT_TIMEOUT_MS = 5000;

export interface Caller extends Listeners {
  readonly session: string | undefined;
  readonly cwd: string;
  readonly env: Env;
}

export interface Answer {
  readonly envelope: Envelope;
  /** The same, as compact text. */
  readonly text: string;
}

export function checkedAddress(session: string | undefined, env: Env): Address {
  const address = addressOf(session, env);
  if (isSessionName(address.name)) return address;
  throw new TapsightError('INVALID_ARGS', `${JSON.stringify(address.name.slice(0, 80))} cannot name a session.`, {
    hint: 'Use up to 64 letters, digits, dots, dashes and underscores.',
  });
}

const LOSSES: Record<Loss, string> = {
  died: "The session's resident process died during the command.",
  froze: "The session's resident process stopped answering, and has been ended.",
};

const sessionLost = (loss: Loss): TapsightError =>
  new TapsightError('SESSION_LOST', LOSSES[loss], {
    hint: 'The next command starts a new one. Its looks are gone, and so are the apps on a virtual desktop.',
    delivery: 'delivery_uncertain',
    details: { reason: loss },
  });

/** False if there is no such process, or it is not this user's to end. */
function kill(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}

/**
 * Fails a call that got no answer, unless it was to stop the session. A frozen process is ended, since it might wake and
 * act long after the caller has moved on. What it held is let go by its successor.
 */
export async function afterLoss(loss: Loss, call: Call, { session, env }: Caller): Promise<undefined> {
  const address = addressOf(session, env);
  if (loss === 'froze' && !kill(recordedPid(address.folder))) {
    throw new TapsightError('SESSION_LOST', "The session's resident process has stopped answering.", {
      hint: `End the process named "tapsight session ${address.name}", or use another --session.`,
      delivery: 'delivery_uncertain',
      details: { reason: loss },
    });
  }
  if (loss === 'froze')
    await poll(
      () => isListening(address),
      (isUp) => !isUp,
      { timeout: EXIT_TIMEOUT_MS },
    );
  if (isStop(call)) return undefined;
  // If it cannot start now, the next command says why.
  if (existsSync(heldFileIn(address.folder))) await start(address, env).catch(() => {});
  throw sessionLost(loss);
}

/** Resolves to undefined if no resident process is running, or an outdated one has just made way. */
export async function callIfRunning(call: Call, caller: Caller): Promise<Answer | undefined> {
  const address = checkedAddress(caller.session, caller.env);
  const outcome = await exchange(address, { version: VERSION, cwd: caller.cwd, env: caller.env, call }, caller);
  if (outcome.type === 'answer') return outcome;
  if (caller.signal?.aborted) throw cancelled().with({ delivery: 'delivery_uncertain' });
  return outcome.type === 'lost' ? afterLoss(outcome.how, call, caller) : undefined;
}

export async function callSession(call: Call, caller: Caller): Promise<Answer> {
  await start(checkedAddress(caller.session, caller.env), caller.env);
  const answer = await callIfRunning(call, caller);
  if (answer) return answer;
  throw sessionLost('died').with({ delivery: 'not_delivered' });
}
