// Writing to a field that has no tree: click it, see that it has the focus, empty it, type, and read its pixels.

import type { PixelTarget } from '../../core/act/target.ts';
import { isVerified, staysInField, type Verdict, type Write } from '../../core/act/written.ts';
import { type Contents, DrawnField } from '../../core/fields/drawn-field.ts';
import { boxAt, linesAround, roomFor } from '../../core/fields/place.ts';
import { judgeReadings } from '../../core/fields/readings.ts';
import { centre, contains, type Rect, sameSize, toScreen, union, whole } from '../../core/geometry.ts';
import { isRegion, type Look } from '../../core/look/look.ts';
import { requirePicture } from '../../core/look/observe.ts';
import type { Picture } from '../../core/vision.ts';
import type { Sent } from '../act/act.ts';
import { writeIgnored } from '../act/elements.ts';
import { pressDrawnKey } from '../act/keys.ts';
import type { EngineContext } from '../context.ts';
import type { Aimed, Stage } from '../resolve/targets.ts';
import { findCaret, noFocus, probe } from './drawn-focus.ts';
import { emptyField } from './erasing.ts';
import { type Entering, enter, typeKeys } from './typing.ts';

/** A click that changes this share of a still window has opened an editor or an on-screen keyboard. */
const NEW_SCREEN = 0.25;
/** Text that is fainter than this, against its background, may be a placeholder. */
const FAINT = 0.66;
/** What stands before the value in the same line of text, and cannot be erased. */
const PROMPT = /[:>$#\p{Sc}]$/u;

export interface Keying extends Entering {
  readonly delay?: number | undefined;
  readonly stdin?: boolean | undefined;
  readonly enter?: boolean | undefined;
}

export const NOT_READ_BACK = { verified: false, warnings: ['the text was not read back from the screen'] };

/** Throws on a sure mismatch. Nothing of a secret is repeated. */
export function outcomeOf(verdict: Verdict, read: string, { stdin: isSecret }: Keying): Partial<Sent> {
  if (isVerified(verdict)) return { verified: true, ...(!isSecret && { value: read }) };
  if (verdict === 'unsure') return NOT_READ_BACK;
  const shows = isSecret ? 'something else' : read === '' ? 'nothing' : JSON.stringify(read.slice(0, 200));
  const what = verdict === 'unchanged' ? 'did not take the text: it still shows' : 'changed the text: it shows';
  throw writeIgnored(`The field ${what} ${shows}.`, { reason: verdict, ...(!isSecret && { value: read }) }).with({
    hint: 'The app refused, cut or changed it. If it loses keys, try --delay 200.',
  });
}

/** A game may draw its own pointer, which would hide the text. It stays on the line, since the keys may go to the row under it. */
async function movePointerAside({ op, initial: { now } }: Stage, box: Rect): Promise<void> {
  if (!now.pointer) return;
  const end = { x: Math.min(box.x + box.width, now.window.size.width) - 1, y: centre(box).y };
  await op.adapter.pointer?.move(toScreen(now.window, end));
}

function isNewScreen({ op: { vision }, initial }: Stage, picture: Picture): boolean {
  const before = requirePicture(initial.now);
  const share = (from: Picture, to: Picture): number => vision.difference(from, to).share(whole(to));
  const moving = [initial.earlier, initial.lastSeen].map((old) => (old ? share(old, before) : 0));
  return share(before, picture) > NEW_SCREEN + 2 * Math.max(...moving);
}

/** If erasing one line has changed the lines around it, they are all one field. */
function textAreaOf(
  { op, initial: { now, earlier } }: Stage,
  field: DrawnField,
  before: Contents,
  left: Contents,
): DrawnField | undefined {
  const lines = linesAround(now, field.box);
  const isJoined = lines.some((line) => op.vision.changeIn(before.picture, left.picture, line));
  const isMoving = earlier && lines.some((line) => op.vision.changeIn(earlier, requirePicture(now), line));
  return isJoined && !isMoving
    ? new DrawnField(op, now, lines.map((line) => roomFor(left.picture, line)).reduce(union, field.box))
    : undefined;
}

/** `left` is what could not be erased: a placeholder, a prompt, or a value that the field will not give up. */
function judgeCleared(before: Contents, left: Contents): Verdict {
  if (!left.ink.text || PROMPT.test(left.text)) return 'taken';
  const isValue = left.ink.contrast > FAINT && left.text !== '' && before.text.startsWith(left.text);
  return !isValue ? 'unsure' : left.text === before.text ? 'unchanged' : 'altered';
}

/** A word that could not be erased and stands apart from the text may be a caption or a unit. */
const standsBeside = (left: Contents, text: string, now: Contents): boolean =>
  left.text !== '' && [`${left.text} ${text}`, `${text} ${left.text}`].includes(now.text);

/** Some apps undo a write a moment later. */
function confirmation({ op }: Stage, field: DrawnField, write: Write, written: Contents, how: Keying) {
  return ({ picture, items }: Look): Partial<Sent> => {
    if (!picture || !sameSize(picture, written.picture)) return {};
    const [was, is] = [written.ink.text, op.vision.inkIn(picture, field.box).text];
    // A caret that touches the text adds a few pixels to it.
    if (Math.abs((was?.width ?? 0) - (is?.width ?? 0)) <= (was?.height ?? field.box.height)) return {};
    const inside = items.filter(isRegion).filter(({ bounds }) => contains(field.box, centre(bounds)));
    const text = inside.map(({ name }) => name).join(' ');
    const verdict = judgeReadings(write, [{ text, doubtful: text !== write.before }]);
    return { value: undefined, ...outcomeOf(verdict === 'unchanged' ? verdict : 'unsure', text, how) };
  };
}

type Wanted = Pick<Write, 'text' | 'replaces'>;

/** A field that has been clicked. */
interface Entered {
  readonly field: DrawnField;
  readonly before: Contents;
  readonly hasCaret: boolean;
  /**
   * False for a point outside any box, which may be on something that hides its input, as a terminal's password prompt
   * does.
   */
  readonly showsTyping: boolean;
}

/** Erases the field, or the text area that it turns out to be one line of. */
async function erase(
  context: EngineContext,
  stage: Stage,
  { field, before }: Entered,
): Promise<[DrawnField, Contents]> {
  const left = await emptyField(context, stage, field, before);
  const area = textAreaOf(stage, field, before, left);
  return area ? [area, await emptyField(context, stage, area, await area.read(left.picture))] : [field, left];
}

async function writeEntered(
  context: EngineContext,
  stage: Stage,
  entered: Entered,
  { text, replaces }: Wanted,
  how: Keying,
): Promise<Partial<Sent>> {
  const { before, hasCaret, showsTyping } = entered;
  // The click may have selected the value, whose highlight can pass for the field's background.
  const hadInk = stage.op.vision.inkIn(requirePicture(stage.initial.now), entered.field.box).text !== undefined;
  const mustErase = replaces && (text === '' || hadInk || before.ink.text !== undefined);
  if (!replaces && before.ink.text) await pressDrawnKey(context, stage, 'End');
  let rest = text;
  if (!hasCaret && (mustErase || /^\S/.test(text))) {
    const [first = ''] = text.trimStart() || (/^\d/.test(before.text) ? '0' : 'a');
    if (!(await probe(context, stage, entered.field, first, mustErase)) && showsTyping) {
      const holdsIt = replaces && before.text === text;
      // What takes no key and ends in a colon is a label, and not an empty field with a prompt.
      const isEmpty = text === '' && !PROMPT.test(before.text);
      return outcomeOf(isEmpty ? judgeCleared(before, before) : holdsIt ? 'taken' : 'unchanged', before.text, how);
    }
    if (!mustErase) rest = text.slice(first.length);
  }
  const [field, left] = mustErase ? await erase(context, stage, entered) : [entered.field, before];
  if (text === '') return replaces ? outcomeOf(judgeCleared(before, left), left.text, how) : { verified: false };

  await typeKeys(context, stage, rest, { delay: how.delay, isDrawn: true });
  const write = { text, replaces: replaces && !PROMPT.test(left.text), before: left.text };
  const read = staysInField(text) ? await field.readBack(write, left.picture) : undefined;
  if (!read) return NOT_READ_BACK;
  const { verdict, contents } = read;
  // What passed for a text area may be a search field with its results under it.
  const mayShowMore = field !== entered.field || standsBeside(left, text, contents);
  const isUnsure = verdict === 'unchanged' ? !showsTyping : verdict === 'altered' && mayShowMore;
  const outcome = outcomeOf(isUnsure ? 'unsure' : verdict, contents.text, how);
  // Enter may well send the text off and empty the field.
  if (!outcome.verified || how.enter) return outcome;
  return { ...outcome, confirm: confirmation(stage, field, { ...write, before: before.text }, contents, how) };
}

/**
 * The outcome is undefined, and only the click was sent, if the field cannot be seen or the click opened another
 * screen.
 */
export async function writeDrawn(
  context: EngineContext,
  aimed: Aimed & { readonly target: PixelTarget },
  wanted: Wanted,
  how: Keying,
): Promise<{ pointed: Partial<Sent>; outcome: Partial<Sent> | undefined }> {
  const { op, target, initial } = aimed;
  const { now } = initial;
  const pointed = await enter(context, aimed, undefined, how);
  if (!now.picture || now.window.whyNotCaptured) return { pointed, outcome: undefined };
  const place = target.kind === 'point' ? { ...target.point, width: 1, height: 1 } : target.item.bounds;
  const field = new DrawnField(op, now, boxAt(op.vision, now, now.picture, place));
  await movePointerAside(aimed, field.box);
  const caret = await findCaret(aimed, field);
  const clicked = await field.capture();
  if (!clicked || (caret !== 'inside' && isNewScreen(aimed, clicked))) return { pointed, outcome: undefined };
  if (caret === 'elsewhere') throw noFocus('nothing was typed');
  const showsTyping = target.kind === 'region' || now.items.some(({ bounds }) => bounds === field.box);
  const entered = { field, before: await field.read(clicked), hasCaret: caret === 'inside', showsTyping };
  return { pointed, outcome: await writeEntered(context, aimed, entered, wanted, how) };
}
