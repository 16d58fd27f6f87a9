// Making sure that a drawn field has taken the focus, so that no other field is erased or written to.

import { TapsightError } from '../../core/errors.ts';
import { fieldsIn, watchForCaret } from '../../core/fields/caret.ts';
import { DrawnField, FRAME_INTERVAL_MS, isCaretShaped } from '../../core/fields/drawn-field.ts';
import { roomFor } from '../../core/fields/place.ts';
import { intersect, type Rect } from '../../core/geometry.ts';
import { isRegion } from '../../core/look/look.ts';
import { requirePicture } from '../../core/look/observe.ts';
import { poll } from '../../core/time.ts';
import type { Picture } from '../../core/vision.ts';
import { pressDrawnKey } from '../act/keys.ts';
import type { EngineContext } from '../context.ts';
import type { Stage } from '../resolve/targets.ts';
import { typeKeys } from './typing.ts';

/** How long a field gets to show a key. A game at 15 fps needs 200 ms, and a remote desktop more. */
const ECHO_MS = 800;

export const noFocus = (what: string): TapsightError =>
  new TapsightError('NOT_ACTIONABLE', `The click left the focus in another field, so ${what}.`, {
    hint: 'Aim at the field itself, or move the focus there with `press Tab` and `type` with no target.',
    details: { reason: 'no-focus' },
  });

/**
 * Where else the keys could go: the other boxes, and the lines of text, which may be fields with no box. A place that
 * changed before the click and again by `latest` moves by itself. One that changed only once was filled in by the app.
 */
function rivalsOf(
  { op, initial: { now, earlier } }: Stage,
  field: DrawnField,
  latest: Picture | undefined,
): { boxes: Rect[]; lines: Rect[] } {
  const picture = requirePicture(now);
  // A caret that touches the last letter widens the ink at each blink, so only the shape of the change can tell.
  const keepsChanging = (place: Rect): boolean =>
    [earlier, latest].every((other) => {
      const change = other && op.vision.changeIn(other, picture, place);
      return change && !isCaretShaped(change);
    });
  const isRival = (place: Rect): boolean => !intersect(place, field.box) && !keepsChanging(place);
  // When a clock's 5 turns into a 6, one stroke appears, as a caret would.
  const texts = now.items.filter(isRegion).filter(({ role, name }) => role === 'text' && !/\d:\d\d/.test(name));
  return {
    boxes: fieldsIn(op, now)
      .map(({ bounds }) => bounds)
      .filter(isRival),
    lines: texts.map(({ bounds }) => roomFor(picture, bounds)).filter(isRival),
  };
}

/** Where a caret shows the focus to be, after a click on the field. */
export async function findCaret(stage: Stage, field: DrawnField): Promise<'inside' | 'elsewhere' | 'nowhere'> {
  const { op, initial } = stage;
  const { now } = initial;
  const { boxes, lines } = rivalsOf(stage, field, await field.capture());
  const holder = await watchForCaret(op, now, [...boxes, ...lines], field.box);
  if (holder) return holder === field.box ? 'inside' : 'elsewhere';

  // Some carets do not blink.
  const picture = await field.capture();
  if (!picture) return 'nowhere';
  const hasBar = (box: Rect): boolean => op.vision.inkIn(picture, box).caret !== undefined;
  // A Hangul syllable may end in a stroke just like a caret.
  const isHangul = (box: Rect): boolean =>
    now.items.some(({ bounds, name }) => bounds === box && /\p{Script=Hangul}$/u.test(name));
  const isElsewhere = boxes.some((box) => hasBar(box) && !isHangul(box));
  if (hasBar(field.box)) return isElsewhere || isHangul(field.box) ? 'nowhere' : 'inside';
  return isElsewhere && !op.vision.changeIn(requirePicture(now), picture, field.box) ? 'elsewhere' : 'nowhere';
}

/**
 * Where no caret tells, one typed character does. Returns whether the field takes keys. If the character shows in
 * another field, takes it back and throws. A full field shows no character, so one that `mayErase` is tried with
 * Backspace too.
 */
export async function probe(
  context: EngineContext,
  stage: Stage,
  field: DrawnField,
  character: string,
  mayErase: boolean,
): Promise<boolean> {
  const { op, initial } = stage;
  const before = await field.capture();
  if (!before) return true;
  const { boxes, lines } = rivalsOf(stage, field, before);
  const fieldsAt = (places: readonly Rect[]): DrawnField[] => places.map((box) => new DrawnField(op, initial.now, box));
  const echoIn = (fields: readonly DrawnField[], timeout: number): Promise<DrawnField | undefined> => {
    const echo = async (): Promise<DrawnField | undefined> => {
      const after = await field.capture();
      return after && fields.find((each) => each.differs(before, after));
    };
    return poll(echo, Boolean, { timeout, interval: FRAME_INTERVAL_MS, signal: op.signal });
  };

  await typeKeys(context, stage, character, { isDrawn: true });
  // A line of text may be a clock, so it counts only once the field has had its time.
  const shownIn = (await echoIn([field, ...fieldsAt(boxes)], ECHO_MS)) ?? (await echoIn(fieldsAt(lines), 0));
  if (shownIn === field) return true;
  if (!shownIn && !mayErase) return false;
  await pressDrawnKey(context, stage, 'Backspace');
  if (shownIn && boxes.includes(shownIn.box)) throw noFocus('one character went there and was erased again');
  return mayErase && (await echoIn([field], ECHO_MS)) !== undefined;
}
