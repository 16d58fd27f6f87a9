// Commands that write text, each judged by reading it back.
import { z } from 'zod';
import { describeTarget } from '../../core/act/target.ts';
import { judgeWrite, type Write } from '../../core/act/written.ts';
import { gap, onOneLine, type Rect } from '../../core/geometry.ts';
import { sameObject } from '../../core/identity/fate.ts';
import { describe, type ElementItem, Family, type Item, isElement, type Observation } from '../../core/look/look.ts';
import { squash } from '../../core/look/text-match.ts';
import { sleep } from '../../core/time.ts';
import { has, takesText } from '../../core/vocabulary.ts';
import { type Context, command } from '../command.ts';
import { renderAction } from '../render/action.ts';
import { counted } from '../render/text.ts';
import { type ActionData, act, type Sent } from '../support/acting.ts';
import { notFor, perform, readBack, routing, usable, writeIgnored } from '../support/elements.ts';
import { pressChord, TYPING_DELAY_MS, takeKeyboard } from '../support/keys.ts';
import { duration, flag, type Parsed, targeted } from '../support/options.ts';
import { type Aimed, aim, isAimed, stageWindow } from '../support/targets.ts';
import { enter, erase, goToEnd, MAX_TEXT, payloadOf, typeKeys } from '../support/typing.ts';
import { chooseOption } from './choose.ts';

/** A form may check a field a moment after it changes, and ignore Enter until then, as GTK's file chooser does. */
const BEFORE_ENTER_MS = 300;

const editing = { ...routing, ...targeted };

const writing = {
  value: z.string().max(MAX_TEXT).optional().describe('The text'),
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
function fieldOf(item: ElementItem, seen: Observation): ElementItem {
  const inner = new Family(seen.items).children(item).filter(isElement);
  return (item.role === 'combobox' && inner.find((child) => child.role === 'textbox')) || item;
}

/** Asked before a field is clicked and emptied. */
const requireTypable = async ({ op }: Aimed, text: string): Promise<void> =>
  op.adapter.keyboard?.requireTypable?.(text);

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
  // A formula is written, and its result is read.
  if (now.role === 'cell' && write.text.startsWith('=')) return { verified: verdict === 'altered', ...shown };
  const holds = isSecret ? 'something else' : JSON.stringify(value.slice(0, 200));
  const what = verdict === 'unchanged' ? 'did not take the text: it still holds' : 'changed the text: it holds';
  throw writeIgnored(`${describe(now)} ${what} ${holds}.`, { reason: verdict, ...shown });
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
    if (item.role === 'slider') throw notFor(item, 'takes no such value', 'Give a number, or `drag` it.');
    await requireTypable(aimed, write.text);
    const { standIn, ...pointed } = await enter(context, aimed, item, args);
    if (standIn) [field, write] = [standIn, { ...write, before: contentOf(standIn) }];
    sent = { ...pointed, via: 'keyboard' };
    if (write.replaces) await erase(context, aimed);
    else if (!has(item, 'focused') && item.role !== 'cell') await goToEnd(context, aimed);
    await typeKeys(aimed, write.text, args.delay);
    if (item.role === 'cell' && write.text !== '') await pressChord(context, aimed, ['Enter']);
  }
  sent = { ...sent, field };
  if (has(item, 'password')) return { ...sent, ...UNREAD_PASSWORD };

  const isSecret = args.stdin ?? false;
  const now = await readBack(aimed, field, (read) => judgeWrite(write, contentOf(read)) === 'taken');
  const confirm = (after: Observation): Partial<Sent> => {
    const later = sameObject(field, after);
    return later ? verdictOn(later, write, isSecret) : {};
  };
  // Enter may well send the text off and empty the field.
  return { ...sent, ...verdictOn(now, write, isSecret), ...(!args.enter && { confirm }) };
}

/** OCR may misread, so text that does not show is a warning and no failure. */
function readAt(place: Rect, text: string, after: Observation): Partial<Sent> {
  const line = after.items.filter(
    ({ bounds }) => bounds && onOneLine(bounds, place) && gap(bounds, place) <= place.width + 8 * place.height,
  );
  if (squash(text) === '') return {};
  const shows = squash(line.map((item) => item.name).join('')).includes(squash(text));
  return shows ? { verified: true } : { verified: false, warnings: ['the text was not read back from the screen'] };
}

async function writePixels(
  context: Context,
  aimed: Aimed,
  write: Write,
  args: Writing,
): Promise<Omit<Sent, 'summary'>> {
  const { target } = aimed;
  await requireTypable(aimed, write.text);
  const pointed = await enter(context, aimed, undefined, args);
  if (write.replaces) await erase(context, aimed);
  await typeKeys(aimed, write.text, args.delay);
  const place =
    target.kind === 'point'
      ? { x: target.point.x - 150, y: target.point.y - 12, width: 300, height: 24 }
      : target.item.bounds;
  const confirm = (after: Observation): Partial<Sent> => (place && !args.enter ? readAt(place, write.text, after) : {});
  return { ...pointed, via: 'keyboard', confirm };
}

async function write(context: Context, args: Writing, text: string, replaces: boolean): Promise<ActionData> {
  const aimed = await aim(context, args, isField);
  const { target, baseline } = aimed;
  const item = target.kind === 'element' ? fieldOf(usable(aimed, target), baseline.now) : undefined;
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
    const summary = `${verb} ${standIn ? `${standIn}, which took the focus from ` : ''}${describeTarget(target)}`;
    return { ...sent, summary: args.enter ? `${summary}, then Enter` : summary, twofold: args.enter ?? false };
  });
}

export const type = command({
  name: 'type',
  group: 'Edit',
  summary: 'Add text to a field and read it back. With no target, type real keys wherever the focus is',
  example: 'type @k3f9x2:e4 "안녕하세요" --enter',
  effect: 'acts',
  args: z.strictObject(writing),
  positionals: ['ref', 'value'],
  async run(args, context) {
    const text = await payloadOf(context, args);
    if (isAimed(args)) return write(context, args, text, false);
    const stage = await stageWindow(context, args);
    return act(context, args, stage, async () => {
      await takeKeyboard(stage);
      await typeKeys(stage, text, args.delay);
      if (args.enter) await pressChord(context, stage, ['Enter']);
      return {
        via: 'keyboard',
        summary: `typed ${counted([...text].length, 'character')}${args.enter ? ', then Enter' : ''}`,
      };
    });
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
