// Whether an app that has ended has crashed, or has quit as it was asked to.
import { hasWords } from '../../core/layout/pieces.ts';
import { CLEAN_EXIT } from '../../engine/resolve/app-end.ts';
import { isExit } from '../controls/kinds.ts';
import { quits, saysYes } from '../controls/words.ts';
import type { Control, Screen } from '../map/format.ts';

/** A status that a program chooses. A shell adds 128 to a signal, and Windows gives an exception's code. */
const CHOSEN_STATUS = /^status (?:\d{1,2}|255)$/;

export interface End {
  /** Undefined where the system does not say how it ended. */
  readonly exit: string | undefined;
  readonly hasLoggedError: boolean;
}

/** `control` was the last to be used, on `screen`. */
export function isCrash({ exit, hasLoggedError }: End, { name, signs }: Screen, control: Control): boolean {
  const question = signs.filter(({ kind, isInherited }) => kind !== 'control' && !isInherited).map(({ text }) => text);
  const wasAsked = quits(control.caption) || (saysYes(control.caption) && [name, ...question].some(quits));
  const mayHaveAsked = wasAsked || isExit(control);
  // A symbol may be a way to quit that is not known as one.
  if (exit === undefined || exit.includes('unknown'))
    return !mayHaveAsked && (hasLoggedError || (control.kind === 'press' && hasWords(control.caption)));
  if (exit === CLEAN_EXIT) return hasLoggedError && !mayHaveAsked;
  // Many games quit on Escape in their main menu, and not all of them with status 0.
  return !CHOSEN_STATUS.test(exit) || hasLoggedError || !(wasAsked || control.caption === 'Escape');
}
