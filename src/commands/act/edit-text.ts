// Commands that write text, each judged by reading it back.
import { z } from 'zod';
import { describeTarget } from '../../core/act/target.ts';
import { isVerified, judgeWrite, staysInField, type Write } from '../../core/act/written.ts';
import { canBeOn } from '../../core/check/state.ts';
import { badArgs, hasCode } from '../../core/errors.ts';
import { fieldLabelled, isLabel } from '../../core/fields/place.ts';
import { sameObject } from '../../core/identity/fate.ts';
import { isNextTo, Labels } from '../../core/layout/labels.ts';
import { describe, type ElementItem, Family, type Item, isElement, type Look } from '../../core/look/look.ts';
import { sleep } from '../../core/time.ts';
import { has, takesText } from '../../core/vocabulary.ts';
import { counted } from '../../core/wording.ts';
import { type ActionData, act, type Sent } from '../../engine/act/act.ts';
import { chooseOption } from '../../engine/act/choose.ts';
import { isDrawnSlider, setDrawnSlider, shareOf } from '../../engine/act/drawn-slider.ts';
import { atLabelled, isAtRegion } from '../../engine/act/drawn-values.ts';
import { notFor, perform, readBack, rereadUntil, usable, writeIgnored } from '../../engine/act/elements.ts';
import { pressChord, TYPING_DELAY_MS, takeKeyboard } from '../../engine/act/keys.ts';
import { stepSlider } from '../../engine/act/step-slider.ts';
import { type Aimed, aim, isAimed, type Stage, stageWindow } from '../../engine/resolve/targets.ts';
import { NOT_READ_BACK, writeDrawn } from '../../engine/write/drawn-writing.ts';
import { eraseBlindly, eraseFromEnd, selectAllAndErase } from '../../engine/write/erasing.ts';
import { focusedField, readBackDrawn } from '../../engine/write/focused-writing.ts';
import { enter, goToEnd, MAX_TEXT, payloadOf, restoreCaret, typeKeys } from '../../engine/write/typing.ts';
import { duration, flag } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { type Parsed, routing, targeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

/** A form may check a field a moment after it changes, and ignore Enter until then, as GTK's file chooser does. */
const BEFORE_ENTER_MS = 300;

/** A longer value would take too long to erase key by key. */
const MOST_ERASED = 500;

const editing = { ...routing, ...targeted };

const writing = {
  value: z.string().max(MAX_TEXT).optional().describe('The text to write'),
  stdin: flag('Read the text from standard input, which keeps a secret out of the arguments'),
  enter: flag('Press Enter afterwards'),
  delay: duration(`Pause between real keys (default ${TYPING_DELAY_MS})`),
  ...editing,
};

type Writing = Parsed<typeof writing>;

const isField = (item: Item): boolean => takesText(item) || item.role === 'slider';

/** A cell with no value of its own goes by its content. */
const contentOf = (item: Item): string => item.value ?? (item.role === 'cell' ? item.name : '');

/** The field that takes an element's text: itself, or the entry inside a combobox. */
function fieldOf(item: ElementItem, seen: Look): ElementItem {
  const inner = new Family(seen.items).children(item).filter(isElement);
  return (item.role === 'combobox' && inner.find((child) => child.role === 'textbox')) || item;
}

/** Asked before a field is clicked and emptied. */
const requireTypable = async ({ op }: Aimed, text: string, isPassword = false): Promise<void> =>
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
async function verify(stage: Stage, field: ElementItem, write: Write, args: Writing): Promise<Partial<Sent>> {
  const isSecret = args.stdin ?? false;
  const now = await readBack(stage, field, (read) => judgeWrite(write, contentOf(read)) === 'taken');
  const confirm = (after: Look): Partial<Sent> => {
    const later = sameObject(field, after);
    return later ? verdictOn(later, write, isSecret) : {};
  };
  // Enter may well send the text off and empty the field.
  return { ...verdictOn(now, write, isSecret), ...(!args.enter && { confirm }) };
}

async function eraseElement(context: Context, aimed: Aimed, field: ElementItem): Promise<void> {
  // A cell is overwritten by whatever is typed, and Select All would take the whole sheet.
  if (field.role === 'cell') return pressChord(context, aimed, ['Delete']);
  const isSent = await selectAllAndErase(context, aimed);
  if (has(field, 'password')) return isSent ? undefined : eraseBlindly(context, aimed);
  if (isSent && !contentOf(field)) return;
  // A field may not know Select All.
  const now = isSent ? await readBack(aimed, field, (read) => contentOf(read).trim() === '') : field;
  const left = now ? contentOf(now).trim() : '';
  if (left !== '' || !isSent) await eraseFromEnd(context, aimed, Math.min(MOST_ERASED, [...left].length));
}

async function writeElement(
  context: Context,
  aimed: Aimed,
  item: ElementItem,
  wanted: Write,
  args: Writing,
): Promise<Omit<Sent, 'summary'>> {
  let [field, write] = [item, wanted];
  if (has(item, 'readonly')) throw writeIgnored(`${describe(item)} is read-only.`, { reason: 'readonly' });
  let sent: Omit<Sent, 'summary'> = { via: 'accessibility' };
  if (!(await perform(aimed, item, { kind: write.replaces ? 'replace' : 'insert', text: write.text }, args))) {
    if (item.role === 'slider') return stepSlider(context, aimed, item, write.text);
    await requireTypable(aimed, write.text, has(item, 'password'));
    const { standIn, ...pointed } = await enter(context, aimed, item, args);
    if (standIn) [field, write] = [standIn, { ...write, before: contentOf(standIn) }];
    sent = { ...pointed, via: 'keyboard' };
    if (write.replaces) await eraseElement(context, aimed, field);
    else if (!has(item, 'focused') && item.role !== 'cell') await goToEnd(context, aimed);
    const mayPaste = write.replaces && write.text !== '' && args.via !== 'keyboard';
    const isPasted =
      mayPaste && (await aimed.op.adapter.tree?.paste?.(aimed.initial.now.window, field.handle, write.text));
    if (!isPasted) await typeKeys(context, aimed, write.text, args);
    if (item.role === 'cell' && write.text !== '') await pressChord(context, aimed, ['Enter']);
  } else if (write.replaces && write.text !== '' && args.via === undefined) await restoreCaret(context, aimed, item);
  sent = { ...sent, field };
  if (has(item, 'password')) return { ...sent, ...UNREAD_PASSWORD };
  return { ...sent, ...(await verify(aimed, field, write, args)) };
}

/** The text has been sent, so a window that closes before it is read back is no failure. */
function unverifiedIfClosed(error: unknown): Partial<Sent> {
  if (hasCode(error, 'WINDOW_NOT_FOUND')) return NOT_READ_BACK;
  throw error;
}

async function writePixels(
  context: Context,
  aimed: Aimed,
  write: Write,
  args: Writing,
): Promise<Omit<Sent, 'summary'>> {
  const { target } = aimed;
  await requireTypable(aimed, write.text);
  const { pointed, outcome } =
    target.kind === 'element'
      ? { pointed: await enter(context, aimed, undefined, args), outcome: undefined }
      : await writeDrawn(context, { ...aimed, target }, write, args);
  if (outcome) return { ...pointed, ...withWarnings(pointed, outcome), via: 'keyboard' };
  // The field's place is not known: the target is a whole canvas, or the click has opened an editor.
  const isErased = !write.replaces || (target.kind === 'element' && (await selectAllAndErase(context, aimed)));
  if (!isErased) await eraseBlindly(context, aimed);
  await typeKeys(context, aimed, write.text, { delay: args.delay, isDrawn: aimed.initial.now.silent.length > 0 });
  const read = staysInField(write.text)
    ? await readBackDrawn(aimed, write, args).catch(unverifiedIfClosed)
    : NOT_READ_BACK;
  return { ...pointed, ...withWarnings(pointed, read), via: 'keyboard' };
}

const withWarnings = (first: Partial<Sent>, second: Partial<Sent>): Partial<Sent> => ({
  ...second,
  warnings: [...(first.warnings ?? []), ...(second.warnings ?? [])],
});

/**
 * Text can set off a shortcut, or fill a box of a code and move on to the next. A mismatch counts only if the focus
 * has stayed.
 */
async function verifyFocused(stage: Stage, field: ElementItem, text: string, args: Writing): Promise<Partial<Sent>> {
  if (has(field, 'password')) return { field, ...UNREAD_PASSWORD };
  const write = { text, replaces: false, before: contentOf(field) };
  const now = await readBack(stage, field, (read) => isVerified(judgeWrite(write, contentOf(read))));
  const mayBeRetyped = write.before.includes(text) && now && contentOf(now) === write.before;
  const isJudged =
    now &&
    (isVerified(judgeWrite(write, contentOf(now))) || (has(now, 'focused') && staysInField(text) && !mayBeRetyped));
  return { field, ...verdictOn(isJudged ? now : undefined, write, args.stdin ?? false) };
}

async function typeAtFocus(context: Context, args: Writing, text: string): Promise<ActionData> {
  const stage = await stageWindow(context, args);
  return act(context, args, stage, async () => {
    await takeKeyboard(stage);
    const { now } = stage.initial;
    // A toolkit marks its focused field only while the window is in front.
    const seen = now.window.focused || now.mode === 'vision' ? now : await rereadUntil(stage, focusedField);
    const field = seen && focusedField(seen);
    const isDrawn = !field && now.silent.length > 0;
    await typeKeys(context, stage, text, { delay: args.delay, isDrawn });
    let outcome: Partial<Sent> = { verified: false };
    if (field) outcome = await verifyFocused(stage, field, text, args);
    else if (isDrawn && (args.report || args.enter) && staysInField(text)) {
      outcome = await readBackDrawn(stage, { text, replaces: false }, args).catch(unverifiedIfClosed);
    }
    if (args.enter) await pressChord(context, stage, ['Enter']);
    const summary = `typed ${counted([...text].length, 'character')}${args.enter ? ', then Enter' : ''}`;
    return { ...outcome, via: 'keyboard', summary, twofold: args.enter ?? false };
  });
}

const isDrawnField = ({ appearance }: Item): boolean => appearance?.role === 'textbox';

/** A label takes no text, so a write to one goes to its field. */
function atField(aimed: Aimed): Aimed {
  const { op, target } = aimed;
  if (target.kind === 'point' || !isLabel(target.item)) return aimed;
  if (target.kind === 'region') {
    const item = fieldLabelled(op.vision, target);
    return item ? { ...aimed, target: { ...target, item } } : atLabelled(aimed, isDrawnField);
  }
  const { items } = target.seen;
  const [item, ...others] = new Labels(items).nearestOwn(target.item, items.filter(isField)).filter(isElement);
  // A field that is named as another text is belongs to that label. Any other name is only for screen readers.
  const isOfOther = items.some((other) => other !== target.item && other.role === 'text' && other.name === item?.name);
  return item && !(item.name && isOfOther) && others.length === 0 && isNextTo(target.item, item)
    ? { ...aimed, target: { ...target, item } }
    : aimed;
}

async function write(context: Context, args: Writing, text: string, replaces: boolean): Promise<ActionData> {
  const named = await aim(context, args, isField);
  const slider = atLabelled(named, isDrawnSlider);
  if (replaces && isAtRegion(slider) && isDrawnSlider(slider.target.item)) {
    const share = shareOf(text, slider.target.item);
    if (args.enter) throw badArgs('A drawn slider takes no keys.', 'Leave out --enter.');
    return act(context, args, slider, () => setDrawnSlider(context, slider, share, args));
  }
  const aimed = atField(named);
  const box = atLabelled(aimed, canBeOn);
  if (isAtRegion(box) && canBeOn(box.target.item))
    throw notFor(box.target.item, 'takes no text', 'Use `check` or `uncheck`.');
  const { target, initial } = aimed;
  const item = target.kind === 'element' ? fieldOf(usable(aimed, target), initial.now) : undefined;
  if (item?.role === 'combobox' && replaces && text !== '' && !has(item, 'editable')) {
    return act(context, args, aimed, () => chooseOption(context, aimed, item, text, args));
  }
  const isDrawn = !item || item.role === 'canvas' || item.role === 'document';
  if (item && !isDrawn && !isField(item))
    throw notFor(item, 'takes no text', 'Aim at a field, or `type` with no target.');

  const verb = replaces ? (text ? 'set' : 'cleared') : `typed ${counted([...text].length, 'character')} into`;
  return act(context, args, aimed, async () => {
    const wanted = { text, replaces, before: item ? contentOf(item) : '' };
    const sent = isDrawn
      ? await writePixels(context, aimed, wanted, args)
      : await writeElement(context, aimed, item, wanted, args);
    if (args.enter) {
      if (sent.via === 'accessibility') await enter(context, aimed, item, {});
      await sleep(BEFORE_ENTER_MS, aimed.op.signal);
      await pressChord(context, aimed, ['Enter']);
    }
    const standIn = sent.field && sent.field !== item && `${sent.field.role} ${JSON.stringify(sent.field.name)}`;
    const label = aimed === named ? '' : `, the field of ${describeTarget(named.target)}`;
    const summary = `${verb} ${standIn ? `${standIn}, which took the focus from ` : ''}${describeTarget(target)}${label}`;
    return { ...sent, summary: args.enter ? `${summary}, then Enter` : summary, twofold: args.enter ?? false };
  });
}

export const type = command({
  name: 'type',
  group: 'Edit',
  summary: 'Add text to a field and read it back. With no target, type real keys into the focused one',
  example: 'type @k3f9x2:e4 "안녕하세요" --enter',
  effect: 'acts',
  fieldValue: 'written',
  args: z.strictObject(writing),
  positionals: ['ref', 'value'],
  async run(args, context) {
    const text = await payloadOf(context, args);
    return isAimed(args) ? write(context, args, text, false) : typeAtFocus(context, args, text);
  },
  render: renderAction,
});

export const setValue = command({
  name: 'set-value',
  alias: 'fill',
  group: 'Edit',
  summary: "Replace a field's text or a slider's number, and read it back",
  example: 'set-value @k3f9x2:e4 "Ada Lovelace"',
  effect: 'acts',
  fieldValue: 'written',
  args: z.strictObject(writing),
  positionals: ['ref', 'value'],
  run: async (args, context) => write(context, args, await payloadOf(context, args), true),
  render: renderAction,
});

export const clear = command({
  name: 'clear',
  group: 'Edit',
  summary: 'Empty a field',
  example: 'clear @k3f9x2:e4',
  effect: 'acts',
  args: z.strictObject(editing),
  positionals: ['ref'],
  run: (args, context) => write(context, args, '', true),
  render: renderAction,
});
