// Putting text into a field with real keys.

import { relist } from '../../core/act/focus.ts';
import { letAppSee, playFrame } from '../../core/act/frames.ts';
import { need } from '../../core/adapter.ts';
import { decodeText } from '../../core/decode-text.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { describe, type ElementItem, isElement, type Look } from '../../core/look/look.ts';
import { sleep } from '../../core/time.ts';
import { has, takesText } from '../../core/vocabulary.ts';
import { entersByClick, perform, readBack, rereadUntil } from '../act/elements.ts';
import { DRAWN_KEY_MS, pressChord, TYPING_DELAY_MS, takeKeyboard, tryChord } from '../act/keys.ts';
import type { EngineContext } from '../context.ts';
import type { GuardArgs, Route } from '../options.ts';
import { clickAt, type Pointed } from '../press/press.ts';
import type { Aimed, Stage } from '../resolve/targets.ts';

export const MAX_TEXT = 100_000;
/** A longer text is meant for an editor or a terminal, and is paced only as far as the app says that it lags. */
const MAX_GAME_TEXT = 200;
/** An overlay takes the focus a few frames after the click that opens it. */
const HANDOVER_MS = 100;

/** The text to write: the argument, or standard input without the line end that `echo` adds. */
export async function payloadOf(
  { client, session, trail }: EngineContext,
  {
    value,
    stdin,
    text: caption,
  }: { value?: string | undefined; text?: string | undefined; stdin?: boolean | undefined },
): Promise<string> {
  if (value !== undefined && stdin) throw badArgs('The text was given twice.', 'Leave out --value or --stdin.');
  if (value === undefined && !stdin)
    throw badArgs(
      'No text to write was given.',
      `Give it as --value, or with --stdin.${caption ? ' --text only names the field.' : ''}`,
    );
  const text = value ?? decodeText(await client.readInput(), 'Standard input').replace(/\r?\n$/, '');
  if (text.length > MAX_TEXT) {
    throw new TapsightError('LIMIT_EXCEEDED', `The text is longer than ${MAX_TEXT} characters.`, {
      hint: 'Send it in parts, or use `clipboard-set` and paste it.',
    });
  }
  if (/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(text)) {
    throw badArgs('The text holds a control character or half of a surrogate pair.', 'Send keys with `press`.');
  }
  if (stdin) {
    trail.usedStdin = true;
    session.keeper.keep(text);
  }
  return text.replace(/\r\n?/g, '\n');
}

export interface Pace {
  readonly delay?: number | undefined;
  /** The keys go to something with no tree, which may be a game that takes one key in each frame, or polls. */
  readonly isDrawn?: boolean | undefined;
}

export async function typeKeys(
  { session }: EngineContext,
  { op }: Stage,
  text: string,
  { delay = TYPING_DELAY_MS, isDrawn }: Pace,
): Promise<void> {
  const { adapter, signal } = op;
  const forShortText = (): Promise<void> => letAppSee(adapter, DRAWN_KEY_MS, signal);
  const forLongText = adapter.catchUp && ((): Promise<void> => playFrame(adapter));
  // A caller who asks for less than the usual pause wants speed.
  const isPaced = isDrawn && delay >= TYPING_DELAY_MS;
  const hold = !isPaced ? undefined : text.length <= MAX_GAME_TEXT ? forShortText : forLongText;
  const type = (): Promise<void> => need(adapter, 'keyboard').type(text, { delay, signal, hold });
  await (hold ? session.held.whileTyping(adapter, type) : type());
  await sleep(delay, signal);
}

export type Entering = Route & GuardArgs;

export interface Entered extends Partial<Pointed> {
  /** The field that took the focus in the target's stead, as a search overlay's does. */
  readonly standIn?: ElementItem | undefined;
}

/** The field that a click on `item` has left with the focus, unless that is one which had it anyway. */
async function focusAfterClick(aimed: Aimed, item: ElementItem): Promise<ElementItem | undefined> {
  const had = aimed.initial.now.items.find((other) => has(other, 'focused') && takesText(other));
  const holder = ({ items }: Look): ElementItem | undefined =>
    items
      .filter(isElement)
      .findLast(
        (other) =>
          has(other, 'focused') && takesText(other) && (other.handle === item.handle || other.handle !== had?.handle),
      );
  await sleep(HANDOVER_MS, aimed.op.signal);
  const seen = await rereadUntil(aimed, holder);
  return seen && holder(seen);
}

/**
 * Makes the keys go to a target, or to the field that a click on it opens. If neither takes the focus, no keys are
 * sent, since they would go to another one.
 */
export async function enter(
  context: EngineContext,
  aimed: Aimed,
  item: ElementItem | undefined,
  how: Entering,
): Promise<Entered> {
  const isFocused = (now: ElementItem): boolean => has(now, 'focused');
  await takeKeyboard(aimed);
  if (item && how.via !== 'pointer') {
    if (isFocused(item)) return {};
    const wasAsked = !entersByClick(aimed, how) && (await perform(aimed, item, { kind: 'focus' }, {}));
    const now = wasAsked ? await readBack(aimed, item, isFocused) : item;
    if (now && isFocused(now)) return {};
  }
  const pointed = await clickAt(context, aimed, how);
  if (!item || (item.role !== 'textbox' && !has(item, 'editable'))) return pointed;
  const field = await focusAfterClick(aimed, item);
  if (field?.handle === item.handle) return pointed;
  // A password must not go where it would be shown.
  if (field && has(field, 'password') === has(item, 'password')) return { ...pointed, standIn: field };
  throw new TapsightError('NOT_ACTIONABLE', `${describe(item)} would not take the focus, so nothing was typed.`, {
    hint: 'Click it, see where the focus goes, and `type` with no target.',
    details: { reason: 'no-focus' },
  });
}

export async function goToEnd(context: EngineContext, aimed: Aimed): Promise<void> {
  // On a Mac, End only scrolls.
  const chord = aimed.op.adapter.traits.shortcutKey === 'Meta' ? ['Meta', 'ArrowDown'] : ['Control', 'End'];
  if (!(await tryChord(context, aimed, chord))) await pressChord(context, aimed, ['End']);
}

/** After the tree has replaced a field's text, so that the next keys add to its end. A field without the focus needs none. */
export async function restoreCaret(context: EngineContext, aimed: Aimed, item: ElementItem): Promise<void> {
  const { op, initial } = aimed;
  if (!op.adapter.traits.replacingResetsCaret || (item.role !== 'textbox' && !has(item, 'editable'))) return;
  const now = await readBack(aimed, item, () => true);
  if (now && has(now, 'focused') && (await relist(op, initial.now.window)).focused) await goToEnd(context, aimed);
}
