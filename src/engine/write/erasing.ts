// Emptying a field with real keys.

import { letAppSee } from '../../core/act/frames.ts';
import type { Contents, DrawnField } from '../../core/fields/drawn-field.ts';
import { DRAWN_KEY_MS, pressChord, pressDrawnKey, TYPING_DELAY_MS, tryChord } from '../act/keys.ts';
import type { EngineContext } from '../context.ts';
import type { Stage } from '../resolve/targets.ts';

/** For characters that OCR did not read, such as spaces at the end. */
const SPARE_PRESSES = 2;
/** For a field that cannot be seen. Few games take a longer name. */
const BLIND_PRESSES = 32;
/** Each round erases what one view of the field shows, so this many empty a value of several hundred characters. */
const MOST_ROUNDS = 16;
/** In line heights: about the narrowest that a character is on average. */
const CHARACTER_WIDTH = 0.45;

/** False if the device cannot press the chord. */
export async function selectAllAndErase(context: EngineContext, stage: Stage): Promise<boolean> {
  const modifier = stage.op.adapter.traits.shortcutKey;
  if (!(await tryChord(context, stage, [modifier, 'a']))) return false;
  await pressChord(context, stage, ['Backspace']);
  return true;
}

/** Erases `length` characters from the end, as fast as a field that reads its events takes them. */
export async function eraseFromEnd(context: EngineContext, stage: Stage, length: number): Promise<void> {
  await pressDrawnKey(context, stage, 'End');
  for (let left = length + SPARE_PRESSES; left > 0; left -= 1) {
    await pressChord(context, stage, ['Backspace'], TYPING_DELAY_MS);
  }
}

export async function eraseBlindly(context: EngineContext, stage: Stage): Promise<void> {
  await pressDrawnKey(context, stage, 'End');
  for (let left = BLIND_PRESSES; left > 0; left -= 1) await pressDrawnKey(context, stage, 'Backspace');
}

/** A password's dots are not read, so their number is guessed from their width. */
const lengthOf = ({ text, ink }: Contents): number =>
  [...text].length || Math.ceil((ink.text?.width ?? 0) / Math.max(4, CHARACTER_WIDTH * (ink.text?.height ?? 0)));

/**
 * Erases until the field is blank or no key changes it, and returns what it shows then. A game's field seldom knows
 * Select All, and would take its A for a move or a letter.
 */
export async function emptyField(
  context: EngineContext,
  stage: Stage,
  field: DrawnField,
  first: Contents,
): Promise<Contents> {
  const { op, initial } = stage;
  const isMoving = initial.earlier && initial.now.picture && field.differs(initial.earlier, initial.now.picture);
  let shown = first;
  /** Reads the field again, and says whether it has changed. */
  async function hasChanged(): Promise<boolean> {
    await letAppSee(op.adapter, DRAWN_KEY_MS, op.signal);
    const picture = await field.capture();
    if (!picture || !field.differs(shown.picture, picture)) return false;
    const earlier = shown;
    shown = await field.read(picture);
    return !isMoving || shown.text !== earlier.text;
  }
  async function press(key: string, times: number): Promise<void> {
    for (let left = times; left > 0; left -= 1) await pressDrawnKey(context, stage, key);
  }

  await eraseFromEnd(context, stage, lengthOf(first));
  await hasChanged();
  // What is left was too fast for a game that polls, or stands after a caret that End does not move.
  const ways = [['Backspace'], ['Delete'], ['ArrowRight', 'Backspace']];
  for (let round = 0; round < MOST_ROUNDS && shown.ink.text; round += 1) {
    const [keys] = ways;
    if (!keys) break;
    // Two presses show whether the keys work, even if the first only erases a space.
    for (const key of keys) await press(key, SPARE_PRESSES);
    if (!(await hasChanged())) ways.shift();
    else if (shown.ink.text) {
      for (const key of keys) await press(key, lengthOf(shown));
      await hasChanged();
    }
  }
  return shown;
}
