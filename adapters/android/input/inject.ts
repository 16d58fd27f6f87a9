// The stock `input` tool, and what each version of it can do.
import { TapsightError } from '../../../src/core/errors.ts';
import { COMMAND_TIMEOUT_MS, complaintOf, type Phone } from '../adb/phone.ts';
import { type Script, sh } from '../adb/script.ts';

/** The API level that brought each. */
export const SINCE = {
  /** `motionevent`, and input to another display than the main one. */
  heldTouch: 29,
  /** `input` runs inside the system server, and no longer starts a Java VM for each call. */
  quickInput: 31,
  /** `keycombination` sets the modifiers' state, without which Ctrl+A types an "a". */
  chords: 33,
  /** `keyevent --duration`. */
  timedKeys: 35,
} as const;

export const unsupported = (message: string, hint: string, reason: string): TapsightError =>
  new TapsightError('NOT_SUPPORTED', message, { hint, details: { reason } });

export const injectionDenied = (phone: Phone): TapsightError =>
  new TapsightError('PERM_DENIED', `${phone.serial} does not let adb send input.`, {
    hint: 'In its developer options, turn on "USB debugging (Security settings)" or a similar setting, and restart the phone.',
    details: { reason: 'inject-events' },
  });

/** Runs calls of `input` that last about `ms` in all. */
export async function inject(phone: Phone, script: Script, ms = 0): Promise<void> {
  const aimed = phone.display === 0 ? script : sh`input() { command input -d ${phone.display} "$@"; }; ${script}`;
  // adbd hangs up on a command when the cable is pulled, which would leave a finger down.
  const ran = await phone.run('input', sh`trap '' HUP; ${aimed}`, { timeout: COMMAND_TIMEOUT_MS + ms });
  const said = `${ran.stderr}${ran.stdout}`;
  if (said.includes('INJECT_EVENTS')) throw injectionDenied(phone);
  // Older versions print their usage and exit with 0.
  if (ran.status !== 0 || /Exception|^Error/m.test(said)) throw phone.failure('input', complaintOf(ran));
}
