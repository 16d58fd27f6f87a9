// Reading back text that went to whichever field had the focus.
import { isVerified, type Verdict, type Write } from '../../core/act/written.ts';
import { fieldsIn, steadyCaretIn, watchForCaret } from '../../core/fields/caret.ts';
import { DrawnField } from '../../core/fields/drawn-field.ts';
import { boxAt } from '../../core/fields/place.ts';
import { iou, type Rect, sameSize } from '../../core/geometry.ts';
import { type ElementItem, isElement, isRegion, type Look } from '../../core/look/look.ts';
import { observe } from '../../core/look/observe.ts';
import { has } from '../../core/vocabulary.ts';
import type { Sent } from '../act/act.ts';
import type { Stage } from '../resolve/targets.ts';
import { type Keying, NOT_READ_BACK, outcomeOf } from './drawn-writing.ts';

/** If more lines than this have changed, the keys did more than fill a field. */
const MOST_CHANGED = 3;
/** In pixels. A page's editor or terminal takes its keys through a smaller field, which it keeps empty. */
const LEAST_FIELD_WIDTH = 16;

/** A cell keeps typed text in an editor until Enter, and a terminal's text is not its input. */
export const focusedField = ({ items }: Look): ElementItem | undefined =>
  items
    .filter(isElement)
    .filter((item) => has(item, 'focused') && item.nativeRole !== 'terminal')
    .filter(({ bounds }) => !bounds || bounds.width >= LEAST_FIELD_WIDTH)
    .findLast(
      (item) => ['textbox', 'spinbutton'].includes(item.role) || (item.role === 'combobox' && has(item, 'editable')),
    );

/** The boxes around the text that is new in `after`. */
function changedBoxes({ op, initial }: Stage, after: Look): Rect[] {
  const { picture: was, items } = initial.now;
  const { picture } = after;
  if (!was || !picture || !sameSize(was, picture)) return [];
  const isNew = ({ name, bounds }: { name: string; bounds: Rect }): boolean =>
    name !== '' && !items.some((old) => old.name === name && old.bounds && iou(old.bounds, bounds) > 0.5);
  return after.items
    .filter(isRegion)
    .filter(isNew)
    .map(({ bounds }) => boxAt(op.vision, after, picture, bounds))
    .filter((box) => new DrawnField(op, after, box).differs(was, picture));
}

/**
 * Keys with no target may be a game's commands, so a mismatch is an error only in something that is surely a field:
 * a box with its text at one end, or one with a caret.
 */
export async function readBackDrawn(
  stage: Stage,
  { text, replaces }: Pick<Write, 'text' | 'replaces'>,
  how: Keying,
): Promise<Partial<Sent>> {
  const { op, initial } = stage;
  const { window, options, picture: was } = initial.now;
  if (!was || text.trim() === '') return NOT_READ_BACK;
  const after = await observe(op, window, options);
  if (!sameSize(after.window.size, window.size)) return NOT_READ_BACK;
  const fields = fieldsIn(op, after).map(({ bounds }) => bounds);
  const changed = changedBoxes(stage, after);
  if (changed.length > MOST_CHANGED) return NOT_READ_BACK;

  async function judge(
    box: Rect,
    from: NonNullable<typeof was>,
  ): Promise<{ verdict: Verdict; read: string; box: Rect }> {
    const field = new DrawnField(op, after, box);
    const result = await field.readBack({ text, replaces, before: (await field.read(from)).text }, from);
    return { box, verdict: result?.verdict ?? 'unsure', read: result?.contents.text ?? '' };
  }
  const results = await Promise.all(changed.map((box) => judge(box, was)));
  const taken = results.find(({ verdict }) => isVerified(verdict));
  if (taken) return outcomeOf(taken.verdict, taken.read, how);
  const [only] = results;
  if (only && results.length === 1 && fields.includes(only.box) && only.verdict === 'altered') {
    return outcomeOf(only.verdict, only.read, how);
  }
  const candidates = [...fields, ...changed];
  const blinking = candidates.length > 0 ? await watchForCaret(op, after, candidates) : undefined;
  const holder = blinking ?? steadyCaretIn(op, after);
  if (!holder) return NOT_READ_BACK;
  const { verdict, read } = results.find(({ box }) => box === holder) ?? (await judge(holder, was));
  // A terminal shows nothing of a password.
  return outcomeOf(verdict === 'unchanged' && !fields.includes(holder) ? 'unsure' : verdict, read, how);
}
