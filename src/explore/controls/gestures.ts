// When Escape, Back, a tap anywhere and Enter are worth a try.
import type { Control, Screen } from '../map/format.ts';
import { MAX_MISSES } from '../map/routes.ts';
import { harmInWords } from './harm.ts';
import { COSTS, hasWayOut, isButton, isExit, leaves } from './kinds.ts';
import { invitesTap } from './words.ts';

/** Between two gestures of one purpose, the likelier goes first by this much. */
const HEAD_START = 0.1;
const SENTENCE = /\S \S+ \S.*[.!?…。]/;

const isCaptioned = ({ role, key, isInherited }: Control): boolean =>
  role !== '' && role !== 'text' && key !== '' && !isInherited;

/** `isStart`: there, it may end the app. That is tried only where nothing else can be done. */
export function costOfWayBack(screen: Screen, gesture: Control, isStart: boolean): number | undefined {
  const { controls, signs } = screen;
  const isKnown = controls.some((other) => isExit(other) && leaves(screen, other));
  if (isKnown || (isStart && controls.some(isCaptioned))) return undefined;
  const hasOwn = controls.some(
    (other) => isCaptioned(other) && isExit(other) && other.tries === 0 && other.misses < MAX_MISSES,
  );
  // On a page, the history is the likelier way, unless something has only opened over it.
  const isLikeliest = gesture.kind === 'back' && !signs.some(({ isInherited }) => isInherited);
  const rank = isLikeliest ? 2 : Number(gesture.kind === 'key');
  return (hasOwn ? 2 : 1) * COSTS.gesture - HEAD_START * rank;
}

/** A tap anywhere or Enter may agree to whatever the screen says, as in "Press Enter to delete". */
export const speaksOfHarm = ({ signs }: Screen): boolean =>
  signs.some(({ text, bounds, isInherited }) => bounds && !isInherited && harmInWords(text));

export function costOfGoingOn(screen: Screen, gesture: Control): number | undefined {
  const { controls, signs } = screen;
  const exits = controls.filter((other) => other.role !== '' && isExit(other));
  // A story may go on at a tap, while bare texts around it lead to its menus.
  const mayBeStory = !controls.some(isButton) && controls.some(({ role }) => role === 'text');
  if (gesture.kind === 'tap' && mayBeStory && signs.some(({ text }) => SENTENCE.test(text))) return COSTS.tried;

  const isInvited = signs.some(({ kind, text }) => kind !== 'control' && invitesTap(text));
  const goesForward = controls.some((other) => !isExit(other) && leaves(screen, other));
  if (goesForward || (!isInvited && exits.length > 0 && hasWayOut(screen))) return undefined;
  const isLikely = isInvited || (!controls.some(isCaptioned) && exits.length === 0);
  return (isLikely ? COSTS.again : COSTS.tried + HEAD_START) + (gesture.kind === 'key' ? COSTS.entry + HEAD_START : 0);
}
