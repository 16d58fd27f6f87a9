// Many fields check their text only when they lose the focus, and then put back the old value or the nearest one allowed.
// So the field that was last written is left, and read once more, before the next control is used.
import { type LastWrite, undoneOnLeaving } from '../../core/act/written.ts';
import type { ElementAction } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import { sameObject } from '../../core/identity/fate.ts';
import { describe, type Item } from '../../core/look/look.ts';
import { isSameWindow } from '../../core/look/window-choice.ts';
import { wholeWordsTest } from '../../core/select/caption.ts';
import { sleep } from '../../core/time.ts';
import { has, oneOf } from '../../core/vocabulary.ts';
import { rereadUntil } from '../act/elements.ts';
import { focusFor } from '../act/field-focus.ts';
import type { EngineContext } from '../context.ts';
import type { Route } from '../options.ts';
import type { Aimed } from '../resolve/targets.ts';

/** A page that asks its own server about the value has drawn the answer by then. */
const CHECK_MS = 120;

const endsEditing = oneOf('textbox', 'spinbutton', 'combobox', 'slider', 'button', 'checkbox', 'radio', 'switch');

/** What has opened since the write, such as a list of suggestions or a calendar, would close if the field were left. */
function isLeftFor(last: LastWrite, { initial: { now } }: Aimed, item: Item): boolean {
  const field = isSameWindow(last.window, now.window) ? sameObject(last.field, now) : undefined;
  const isUntouched = field !== undefined && has(field, 'focused') && field.value === last.held;
  return isUntouched && item.handle !== field.handle && endsEditing(item) && last.handlesBefore.has(item.handle);
}

/** `next` is what is about to be done to the target. Throws if the app undoes the last write. */
export async function leaveWrittenField(
  { session }: EngineContext,
  aimed: Aimed,
  next: ElementAction,
  { via }: Route,
): Promise<void> {
  const { op, target, initial } = aimed;
  const last = session.lastWrite;
  if (!last || via === 'accessibility' || target.kind !== 'element' || !isLeftFor(last, aimed, target.item)) return;
  session.lastWrite = undefined;
  const isLeft =
    (await op.adapter.tree?.perform(initial.now.window, last.field.handle, { kind: 'blur' })) ||
    (await focusFor(aimed, target.item, next));
  if (!isLeft) return;
  await sleep(CHECK_MS, op.signal);
  const seen = await rereadUntil(aimed, () => true);
  const value = seen && sameObject(last.field, seen)?.value;
  if (value === undefined || !undoneOnLeaving(last.write, value)) return;
  // A field for tags turns its text into an item of its own.
  const holdsText = wholeWordsTest(last.write.text);
  if (value === '' && seen?.items.some(({ name }) => holdsText(name))) return;
  const holds = last.isSecret ? 'something else' : JSON.stringify(value.slice(0, 200));
  throw new TapsightError(
    'WRITE_IGNORED',
    `${describe(last.field)} did not keep its text when it lost the focus: it holds ${holds}. ${describe(target.item)} was not used.`,
    {
      hint: 'Write a value that the field allows. If the change is meant, `press Tab` after the write.',
      details: { reason: 'undone', ...(!last.isSecret && { value }) },
    },
  );
}
