// Writing to a field that has no tree: click it, see that it has the focus, empty it, type, and read its pixels.
import type { PixelTarget } from '../../core/act/target.ts';
import { isVerified, type Verdict, type Write } from '../../core/act/written.ts';
import { type Contents, DrawnField } from '../../core/fields/drawn-field.ts';
import { boxAt } from '../../core/fields/place.ts';
import { judgeReadings } from '../../core/fields/readings.ts';
import { centre, contains, type Rect, sameSize, toScreen, whole } from '../../core/geometry.ts';
import { isRegion, type Observation } from '../../core/look/look.ts';
import { requirePicture } from '../../core/look/observe.ts';
import type { Picture } from '../../core/vision.ts';
import type { Context } from '../command.ts';
import type { Sent } from './acting.ts';
import { hasCaret, probe } from './drawn-focus.ts';
import { writeIgnored } from './elements.ts';
import { emptyField } from './erasing.ts';
import { pressDrawnKey } from './keys.ts';
import type { Aimed, Stage } from './targets.ts';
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

/** A game may draw its own pointer, which would hide the text. */
async function movePointerAside({ op, baseline: { now } }: Stage, box: Rect): Promise<void> {
  if (!now.pointer) return;
  const corner = { x: Math.min(box.x + box.width, now.window.size.width) - 1, y: box.y + box.height - 1 };
  await op.adapter.pointer?.move(toScreen(now.window, corner));
}

function isNewScreen({ op: { vision }, baseline }: Stage, picture: Picture): boolean {
  const before = requirePicture(baseline.now);
  const share = (from: Picture, to: Picture): number => vision.difference(from, to).share(whole(to));
  const moving = [baseline.earlier, baseline.lastSeen].map((old) => (old ? share(old, before) : 0));
  return share(before, picture) > NEW_SCREEN + 2 * Math.max(...moving);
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
  return ({ picture, items }: Observation): Partial<Sent> => {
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

/** The outcome is undefined, and only the click was sent, if the field cannot be seen or the click opened another screen. */
export async function writeDrawn(
  context: Context,
  aimed: Aimed & { readonly target: PixelTarget },
  { text, replaces }: Pick<Write, 'text' | 'replaces'>,
  how: Keying,
): Promise<{ pointed: Partial<Sent>; outcome: Partial<Sent> | undefined }> {
  const { op, target, baseline } = aimed;
  const pointed = await enter(context, aimed, undefined, how);
  if (!baseline.now.picture || baseline.now.window.concealed) return { pointed, outcome: undefined };
  const place = target.kind === 'point' ? { ...target.point, width: 1, height: 1 } : target.item.bounds;
  const field = new DrawnField(op, baseline.now, boxAt(op.vision, baseline.now, baseline.now.picture, place));
  // A point outside any box may be on something that hides what is typed, as a terminal's password prompt does.
  const showsTyping = target.kind === 'region' || baseline.now.items.some(({ bounds }) => bounds === field.box);
  await movePointerAside(aimed, field.box);
  const isFocused = await hasCaret(aimed, field);
  const clicked = await field.capture();
  if (!clicked || (!isFocused && isNewScreen(aimed, clicked))) return { pointed, outcome: undefined };

  const before = await field.read(clicked);
  let [rest, left] = [text, before];
  if (!replaces && before.ink.text) await pressDrawnKey(context, aimed, 'End');
  const mustErase = replaces && before.ink.text !== undefined;
  if (!isFocused && (mustErase || /^\S/.test(text))) {
    const [first = ''] = mustErase ? (/^\d/.test(before.text) ? '0' : 'a') : text;
    const takesKeys = await probe(context, aimed, field, first, mustErase);
    const mayHoldIt = replaces && before.text === text;
    if (!takesKeys && showsTyping) {
      const verdict = text === '' ? judgeCleared(before, before) : mayHoldIt ? 'taken' : 'unchanged';
      return { pointed, outcome: outcomeOf(verdict, before.text, how) };
    }
    if (!mustErase) rest = text.slice(first.length);
  }
  if (mustErase) left = await emptyField(context, aimed, field, before);
  if (text === '') return { pointed, outcome: replaces ? outcomeOf(judgeCleared(before, left), left.text, how) : {} };

  await typeKeys(aimed, rest, { delay: how.delay, isDrawn: true });
  const hasPrompt = replaces && PROMPT.test(left.text);
  const write = { text, replaces: replaces && !hasPrompt, before: left.text };
  const read = await field.readBack(write, left.picture);
  if (!read) return { pointed, outcome: NOT_READ_BACK };
  const { verdict, contents } = read;
  const isUnsure = verdict === 'unchanged' ? !showsTyping : verdict === 'altered' && standsBeside(left, text, contents);
  const outcome = outcomeOf(isUnsure ? 'unsure' : verdict, contents.text, how);
  // Enter may well send the text off and empty the field.
  if (!outcome.verified || how.enter) return { pointed, outcome };
  const confirm = confirmation(aimed, field, { ...write, before: before.text }, contents, how);
  return { pointed, outcome: { ...outcome, confirm } };
}
