// What an action brought about, as checks that a replay can make.
import { shareInside } from '../../core/geometry.ts';
import { closesDialog, drawnMessageIn, isDialogWindow, treeDialogsIn } from '../../core/layout/dialogs.ts';
import { hasDigits, hasWords } from '../../core/layout/pieces.ts';
import { Family, type Item, isElement, isRegion, type Look, labelOf, shownRole } from '../../core/look/look.ts';
import { isSameProcess, isSameWindow } from '../../core/look/window-choice.ts';
import { tidy } from '../../core/select/caption.ts';
import { escapePattern } from '../../core/select/pattern.ts';
import { matches, type Selector } from '../../core/select/selector.ts';
import { has, isContainer, isInteractive, isRow, takesText } from '../../core/vocabulary.ts';
import type { Secrets } from '../../session/secrets.ts';
import type { CallTrail } from '../../trace/call-trail.ts';
import type { Recipe } from '../../trace/entry.ts';
import type { Changes } from '../../trace/outcome.ts';
import { type Namer, shortest, singlesOut } from './places.ts';
import { captionOf, hasStrays, isLandmark, MAX_CAPTION, withOtherNumbers, wordsFor } from './words.ts';

/** `flow save` passes over those that only repeat what was typed. */
const MAX_EXPECTATIONS = 3;
/** Each one that is tried costs a pass over the look. */
const MAX_TRIED = 4 * MAX_EXPECTATIONS;
/** What these bring into view depends on the size of the window, or is not meant to last. */
const UNCHECKED = `scroll scroll-to drag pinch hover mouse-down mouse-up mouse-move key-down key-up gamepad
  focus-window move-window resize-window minimize maximize restore`.split(/\s+/);
/** A line that lies this far inside a drawn field is its text. */
const INSIDE = 0.8;

type Check = Recipe['step'];
export type Effects = Pick<Recipe, 'expectations' | 'checks' | 'echoes' | 'ifUnchecked'>;

interface Action {
  readonly before: Look;
  readonly after: Look;
  readonly target: Item | undefined;
  readonly changes: Changes;
  readonly secrets: Secrets;
}

const shows = ({ items }: Look, text: string): boolean => matches(items, { text }, { strictness: 'loose' }).length > 0;

const listedIn = ({ items }: Look, listed: readonly { readonly ref: string }[]): Item[] => {
  const labels = new Set(listed.map(({ ref }) => ref.split(':')[1]));
  return items.filter((item) => labels.has(labelOf(item)));
};

const isInRow = (family: Family, item: Item): boolean =>
  [item, ...family.ancestors(item)].some((each) => isRow(each) || each.role === 'cell');

/** The selector, with the item's role if it needs that to match nothing else. */
const alone = (look: Look, item: Item, selector: Selector): Selector | undefined =>
  [selector, { role: item.role, ...selector }].find((each) => singlesOut(look, each, item));

/** Words that were not there before. In a tree, new text is the app's answer. In pixels it may be scenery, which a control is not. */
function newWords({ before, after, changes, secrets }: Action): Check[] {
  const tells = (item: Item): number => Number(isElement(item) !== isInteractive(item));
  return listedIn(after, [...changes.appeared, ...changes.changed])
    .filter((item) => isLandmark(item) && !secrets.showIn(item.name))
    .sort((a, b) => tells(b) - tells(a))
    .slice(0, MAX_TRIED)
    .filter(({ name }) => !shows(before, name))
    .flatMap((item) => alone(after, item, wordsFor(after, item)) ?? [])
    .slice(0, MAX_EXPECTATIONS)
    .map((selector) => ({ expect: shortest(selector) }));
}

/** "Saved 1" is "Saved 2" in the next round. It must be new then, or a round that was rejected would pass on the one before. */
function newCounts({ after, changes, secrets }: Action): Check[] {
  const isCount = (item: Item): boolean =>
    hasDigits(item.name) && hasWords(item.name.replace(/\d/g, '')) && item.name.length <= MAX_CAPTION;
  const isClear = (item: Item): boolean => !has(item, 'doubtful') && !hasStrays(item) && !secrets.showIn(item.name);
  return [...listedIn(after, changes.changed), ...listedIn(after, changes.appeared)]
    .filter(
      (item) => isCount(item) && isClear(item) && item.visible && !takesText(item) && shownRole(item) !== 'textbox',
    )
    .slice(0, MAX_TRIED)
    .flatMap((item) => {
      // OCR is unsure of the space beside a number.
      const words = (part: string): string => escapePattern(part).replace(/^ | $/g, isRegion(item) ? ' ?' : ' ');
      const regex = `^${withOtherNumbers(tidy(item.name), { words })}$`;
      const selector = alone(after, item, { regex });
      // Two rounds may fall into one minute.
      return selector
        ? { expect: selector, ...(!/\d:\d\d/.test(item.name) && { new: true }), shown: captionOf(item) }
        : [];
    })
    .slice(0, MAX_EXPECTATIONS);
}

function otherSigns({ after, target, changes, secrets }: Action, namer: Namer): Check[] {
  const [brief] = changes.transient.filter(({ name }) => hasWords(name) && !hasDigits(name) && !secrets.showIn(name));
  if (brief) return [{ expect: brief.name }];
  if (!target || secrets.showIn(target.name)) return [];
  if (isLandmark(target) && !hasStrays(target) && changes.complete && !shows(after, target.name))
    return [{ expect: target.name, gone: true }];
  // What is chosen already does not change when it is pressed again, and the action has done its job all the same.
  const now = after.items.find(({ number }) => number === target.number);
  const state =
    now && (has(now, 'selected') ? 'selected' : now.role === 'radio' && has(now, 'checked') ? 'checked' : undefined);
  const selector = now && state && isElement(now) && namer.unique(after, now);
  return selector ? [{ expect: shortest(selector), state }] : [];
}

/** A form that has taken its input mostly empties its fields, in every round alike. */
function emptiedField({ before, after }: Action, namer: Namer): Check[] {
  const isEmpty = (item: Item): boolean =>
    shownRole(item) === 'textbox' && !has(item, 'password') && (isElement(item) ? item.value : item.name) === '';
  const wasFilled = (field: Item): boolean =>
    before.items.some((old) =>
      isElement(field)
        ? old.number === field.number && old.value
        : isRegion(old) && old.name && field.bounds && shareInside(old.bounds, field.bounds) > INSIDE,
    );
  const field =
    isSameWindow(before.window, after.window) && after.items.find((item) => isEmpty(item) && wasFilled(item));
  const selector = field && namer.unique(after, field);
  return selector && !selector.image ? [{ expect: shortest(selector), value: '' }] : [];
}

/** A drawn text is left out, since another round's value could be misread. */
function echoesOf({ after, changes, secrets }: Action): Recipe['echoes'] {
  const family = new Family(after.items);
  return listedIn(after, [...changes.appeared, ...changes.changed])
    .filter(
      (item) => isElement(item) && hasWords(item.name) && item.name.length <= MAX_CAPTION && !secrets.showIn(item.name),
    )
    .filter((item) => !isContainer(item) && (item.role === 'cell' || !takesText(item)))
    .slice(0, MAX_TRIED)
    .map((item) => ({ text: captionOf(item), role: item.role, isInRow: isInRow(family, item) }));
}

function leavesDialog({ before, after, target, changes }: Action): boolean {
  const appeared = listedIn(after, changes.appeared);
  const isHandedIn = target !== undefined && closesDialog(target.name);
  if (isDialogWindow(after.window)) return isHandedIn || !isSameWindow(before.window, after.window);
  return (
    drawnMessageIn(appeared) !== undefined ||
    treeDialogsIn(after.items).some(({ sign }) => isHandedIn || appeared.includes(sign))
  );
}

export function effectsOf(trail: CallTrail, changes: Changes | undefined, secrets: Secrets, namer: Namer): Effects {
  const { before, after, command, call, targets } = trail;
  if (!changes || !before || !after || changes.outcome === 'exited') return { expectations: [] };
  const { shape = {} } = command?.args ?? {};
  const action = {
    before,
    after,
    changes,
    secrets,
    target: targets[0]?.kind === 'point' ? undefined : targets[0]?.item,
  };
  const isPress =
    'mustChange' in shape && action.target !== undefined && !takesText({ role: shownRole(action.target) });
  if (isPress && !changes.reacted)
    namer.caveats.push('nothing changed after it, so it has no check. If the app was slow, add an `expect`');
  // A key that only moves a sprite may find it against a wall next time.
  const hasListed = changes.appeared.length + changes.changed.length + changes.disappeared.length > 0;
  const mustChange = 'mustChange' in shape && changes.reacted && !call.args.force && (hasListed || targets.length > 0);
  const ifUnchecked = {
    ...(mustChange && { 'must-change': true }),
    ...(leavesDialog(action) && { 'leaves-dialog': true }),
  };
  // A write or a choice is read back by its own command.
  const isWrite = ('value' in shape && !call.args.enter) || call.args.option !== undefined;
  if (isWrite || UNCHECKED.includes(command?.name ?? '') || !isSameProcess(before.window, after.window))
    return { expectations: [], ifUnchecked };
  // A toolkit may give its dialogs another name than their app's.
  const app = after.window.app === before.window.app ? {} : { app: after.window.app };
  const expectations = [...newWords(action), ...newCounts(action), ...otherSigns(action, namer)].map((check) => ({
    ...check,
    ...app,
  }));
  return {
    expectations,
    checks: command?.name === 'clear' ? [] : emptiedField(action, namer),
    echoes: echoesOf(action),
    ifUnchecked,
  };
}
