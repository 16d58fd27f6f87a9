import { isVerified, judgeWrite, staysInField, type Write } from '../../core/act/written.ts';
import { sameObject } from '../../core/identity/fate.ts';
import { describe, type ElementItem, type Item, type Look } from '../../core/look/look.ts';
import { has } from '../../core/vocabulary.ts';
import type { Sent } from '../act/act.ts';
import { perform, readBack, writeIgnored } from '../act/elements.ts';
import { pressChord } from '../act/keys.ts';
import { stepSlider } from '../act/step-slider.ts';
import type { EngineContext } from '../context.ts';
import type { Aimed, Stage } from '../resolve/targets.ts';
import type { Keying } from './drawn-writing.ts';
import { eraseBlindly, eraseFromEnd, selectAllAndErase } from './erasing.ts';
import { leaveWrittenField } from './leaving.ts';
import { enter, goToEnd, restoreCaret, typeKeys } from './typing.ts';

/** A longer value would take too long to erase key by key. */
const MOST_ERASED = 500;

/** A cell with no value of its own goes by its content. */
export const contentOf = (item: Item): string => item.value ?? (item.role === 'cell' ? item.name : '');

/** Asked before a field is clicked and emptied. */
export const requireTypable = async ({ op }: Aimed, text: string, isPassword = false): Promise<void> =>
  op.adapter.keyboard?.requireTypable?.(text, isPassword);

const UNREAD_PASSWORD = { verified: false, warnings: ['a password is not read back'] };

/** Throws unless the field holds what was written. Nothing of a secret is repeated. */
function verdictOn(now: ElementItem | undefined, write: Write, isSecret: boolean): Partial<Sent> {
  if (!now) return { verified: false, warnings: ['the field could not be read back'] };
  // On Windows, some fields show that they are for a password only once they hold one.
  if (has(now, 'password')) return UNREAD_PASSWORD;
  const value = contentOf(now);
  const verdict = judgeWrite(write, value);
  const shown = isSecret ? {} : { value };
  if (verdict === 'taken') return { verified: true, ...shown };
  if (verdict === 'reformatted') return { verified: true, ...shown, warnings: ['the app reformatted the text'] };
  if (verdict === 'unsure')
    return { verified: false, ...shown, warnings: ['the field holds a changed form of the text'] };
  if (now.isValuePartial && verdict === 'altered')
    return { verified: false, ...shown, warnings: ['only the lines that the editor draws could be read back'] };
  // A formula is written, and its result is read.
  if (now.role === 'cell' && write.text.startsWith('=')) return { verified: verdict === 'altered', ...shown };
  const holds = isSecret ? 'something else' : JSON.stringify(value.slice(0, 200));
  const what = verdict === 'unchanged' ? 'did not take the text: it still holds' : 'changed the text: it holds';
  throw writeIgnored(`${describe(now)} ${what} ${holds}.`, { reason: verdict, ...shown });
}

/** Reads the field back at once, and again after the app has settled. */
async function verify(stage: Stage, field: ElementItem, write: Write, args: Keying): Promise<Partial<Sent>> {
  const isSecret = args.stdin ?? false;
  const now = await readBack(stage, field, (read) => judgeWrite(write, contentOf(read)) === 'taken');
  const confirm = (after: Look): Partial<Sent> => {
    const later = sameObject(field, after);
    return later ? verdictOn(later, write, isSecret) : {};
  };
  // Enter may well send the text off and empty the field.
  return { ...verdictOn(now, write, isSecret), ...(!args.enter && { confirm }) };
}

async function eraseElement(context: EngineContext, aimed: Aimed, field: ElementItem): Promise<void> {
  const isSent = await selectAllAndErase(context, aimed);
  if (has(field, 'password')) return isSent ? undefined : eraseBlindly(context, aimed);
  if (isSent && !contentOf(field)) return;
  // A field may not know Select All.
  const now = isSent ? await readBack(aimed, field, (read) => contentOf(read).trim() === '') : field;
  const left = now ? contentOf(now).trim() : '';
  if (left !== '' || !isSent) await eraseFromEnd(context, aimed, Math.min(MOST_ERASED, [...left].length));
}

export async function writeElement(
  context: EngineContext,
  aimed: Aimed,
  item: ElementItem,
  wanted: Write,
  args: Keying,
): Promise<Omit<Sent, 'summary'>> {
  let [field, write] = [item, wanted];
  if (has(item, 'readonly')) throw writeIgnored(`${describe(item)} is read-only.`, { reason: 'readonly' });
  let sent: Omit<Sent, 'summary'> = { via: 'accessibility' };
  const action = { kind: write.replaces ? 'replace' : 'insert', text: write.text } as const;
  await leaveWrittenField(context, aimed, action, args);
  if (!(await perform(aimed, item, action, args))) {
    if (item.role === 'slider') return stepSlider(context, aimed, item, write.text);
    await requireTypable(aimed, write.text, has(item, 'password'));
    const { standIn, ...pointed } = await enter(context, aimed, item, args);
    if (standIn) [field, write] = [standIn, { ...write, before: contentOf(standIn) }];
    sent = { ...pointed, via: 'keyboard' };
    // A cell is overwritten by whatever is typed. Select All would take the whole sheet, and Delete may remove a row.
    if (field.role === 'cell') {
      if (write.replaces && write.text === '') await pressChord(context, aimed, ['Delete']);
    } else if (write.replaces) await eraseElement(context, aimed, field);
    else if (!has(item, 'focused') && item.role !== 'cell') await goToEnd(context, aimed);
    const mayPaste = write.replaces && write.text !== '' && args.via !== 'keyboard';
    const isPasted =
      mayPaste && (await aimed.op.adapter.tree?.paste?.(aimed.initial.now.window, field.handle, write.text));
    if (!isPasted) await typeKeys(context, aimed, write.text, args);
    if (item.role === 'cell' && write.text !== '') await pressChord(context, aimed, ['Enter']);
  } else if (write.replaces && write.text !== '' && args.via === undefined) await restoreCaret(context, aimed, item);
  sent = { ...sent, field };
  if (has(item, 'password')) return { ...sent, ...UNREAD_PASSWORD };
  const outcome = await verify(aimed, field, write, args);
  const { window, items } = aimed.initial.now;
  if (outcome.verified && write.replaces && write.text !== '' && !args.enter) {
    const handlesBefore = new Set(items.map(({ handle }) => handle));
    const [held, isSecret] = [outcome.value ?? write.text, args.stdin ?? false];
    context.session.lastWrite = { window, field, write, held, isSecret, handlesBefore };
  }
  return { ...sent, ...outcome };
}

/**
 * Text can set off a shortcut, or fill a box of a code and move on to the next. A mismatch counts only if the focus
 * has stayed.
 */
export async function verifyFocused(
  stage: Stage,
  field: ElementItem,
  text: string,
  args: Keying,
): Promise<Partial<Sent>> {
  if (has(field, 'password')) return { field, ...UNREAD_PASSWORD };
  const write = { text, replaces: false, before: contentOf(field) };
  const now = await readBack(stage, field, (read) => isVerified(judgeWrite(write, contentOf(read))));
  const mayBeRetyped = write.before.includes(text) && now && contentOf(now) === write.before;
  const isJudged =
    now &&
    (isVerified(judgeWrite(write, contentOf(now))) || (has(now, 'focused') && staysInField(text) && !mayBeRetyped));
  return { field, ...verdictOn(isJudged ? now : undefined, write, args.stdin ?? false) };
}
