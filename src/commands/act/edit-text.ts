// Commands that write text, each judged by reading it back.

import { z } from 'zod';
import { describeTarget } from '../../core/act/target.ts';
import { staysInField, type Write } from '../../core/act/written.ts';
import { canBeOn } from '../../core/check/state.ts';
import { badArgs, hasCode } from '../../core/errors.ts';
import { fieldLabelled, isLabel } from '../../core/fields/place.ts';
import { isNextTo, Labels } from '../../core/layout/labels.ts';
import { type ElementItem, Family, type Item, isElement, type Look } from '../../core/look/look.ts';
import { sleep } from '../../core/time.ts';
import { has, takesText } from '../../core/vocabulary.ts';
import { counted } from '../../core/wording.ts';
import { type ActionData, act, type Sent } from '../../engine/act/act.ts';
import { chooseOption } from '../../engine/act/choose.ts';
import { isDrawnSlider, setDrawnSlider, shareOf } from '../../engine/act/drawn-slider.ts';
import { atLabelled, isAtRegion } from '../../engine/act/drawn-values.ts';
import { notFor, rereadUntil, usable } from '../../engine/act/elements.ts';
import { pressChord, TYPING_DELAY_MS, takeKeyboard } from '../../engine/act/keys.ts';
import { type Aimed, aim, isAimed, stageWindow } from '../../engine/resolve/targets.ts';
import { NOT_READ_BACK, writeDrawn } from '../../engine/write/drawn-writing.ts';
import { contentOf, requireTypable, verifyFocused, writeElement } from '../../engine/write/element-writing.ts';
import { eraseBlindly, selectAllAndErase } from '../../engine/write/erasing.ts';
import { focusedField, readBackDrawn } from '../../engine/write/focused-writing.ts';
import { enter, MAX_TEXT, payloadOf, typeKeys } from '../../engine/write/typing.ts';
import { duration, flag } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { type Parsed, routing, targeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

/** A form may check a field a moment after it changes, and ignore Enter until then, as GTK's file chooser does. */
const BEFORE_ENTER_MS = 300;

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

/** The field that takes an element's text: itself, or the entry inside a combobox. */
function fieldOf(item: ElementItem, seen: Look): ElementItem {
  const inner = new Family(seen.items).children(item).filter(isElement);
  return (item.role === 'combobox' && inner.find((child) => child.role === 'textbox')) || item;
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
