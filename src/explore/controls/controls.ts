// The controls of a screen: finding them in a look, and finding each of them again.
import { showsValue } from '../../core/appearance.ts';
import type { Comparer } from '../../core/comparison.ts';
import { gap, iou } from '../../core/geometry.ts';
import { drawnListIn, gripsOf } from '../../core/layout/drawn-list.ts';
import { hasWords, isWorded } from '../../core/layout/pieces.ts';
import { Family, type Item, isElement, isRegion, type Look, shownRole } from '../../core/look/look.ts';
import { shownStates } from '../../core/look/published.ts';
import { lettersOf, likeness, squash } from '../../core/look/text-match.ts';
import { has, isInteractive, oneOf } from '../../core/vocabulary.ts';
import type { Control, Screen } from '../map/format.ts';
import { differsInValue, standTogether } from '../screens/likeness.ts';
import { isReadout } from '../screens/signs.ts';
import { linesUp } from './entries.ts';
import { arrangesWindow, changesAllScreens, goesBack } from './words.ts';

/** Of a longer page, the rest is left out. */
const MAX_CONTROLS = 150;
/** A menu entry has no more words than this. */
const ENTRY_WORDS = 4;
/** So many controls that differ only in a number are a list. So are this many more that only have the same shape. */
const LONG = { numbered: 4, alike: 11 };
/** A drawn list with fewer rows is a menu, which has nothing to scroll. */
const SCROLLING_ROWS = 5;

const isField = oneOf('textbox', 'spinbutton');
const isSkipped = oneOf('scrollbar', 'rowheader');

export const bare = (kind: Control['kind'], caption: string): Control => ({
  kind,
  key: `${kind}:${caption}`,
  caption,
  role: '',
  view: 0,
  tries: 0,
  silences: 0,
  misses: 0,
});

/** A control as one look shows it. */
export interface Candidate {
  readonly item: Item;
  readonly control: Control;
}

const mayBeEntry = ({ name }: Item): boolean =>
  hasWords(name) && name.split(' ').length <= ENTRY_WORDS && !/[:：.!?,。]$/.test(name) && !isReadout(name);

function isCandidate(item: Item, labels: ReadonlySet<string | undefined>, family: Family): boolean {
  const states = shownStates(item);
  if (states.includes('disabled') || has(item, 'password') || isSkipped({ role: shownRole(item) })) return false;
  if (isRegion(item)) return isInteractive(item) || (mayBeEntry(item) && !labels.has(item.name));
  if ((isField(item) && has(item, 'readonly')) || arrangesWindow(item.name)) return false;
  // A row of a list is often only the frame around its link or its button.
  const isFrame = item.role === 'listitem' && family.descendants(item).some(isInteractive);
  return isInteractive(item) && !isFrame && !(item.role === 'tab' && has(item, 'selected'));
}

/** A row that has no name of its own is known by the texts in it. */
function captionOf(item: Item, family: Family): string {
  const { name, appearance } = item;
  if (isElement(item))
    return (
      name ||
      family
        .descendants(item)
        .map((part) => part.name)
        .filter(Boolean)
        .join(' ')
    );
  return showsValue(appearance?.role) || !isWorded({ text: name }) ? (appearance?.label ?? name) : name;
}

export function candidatesIn(vision: Comparer, { items, picture }: Look): Candidate[] {
  // The picture before a menu's entry may be only an ornament, so the label of a plain control is tried too.
  const labels = new Set(
    items.filter((item) => !['button', 'control'].includes(shownRole(item))).map(({ appearance }) => appearance?.label),
  );
  const family = new Family(items);
  // A row that scrolling has half hidden looks like an empty field.
  const isRowOfList = (item: Item): boolean => !item.appearance?.label && drawnListIn(items) !== undefined;
  return items
    .filter((item) => isCandidate(item, labels, family))
    .slice(0, 4 * MAX_CONTROLS)
    .map((item) => {
      const role = shownRole(item);
      const caption = captionOf(item, family).replace(/\s+/g, ' ').trim().slice(0, 120);
      const icon = item.appearance?.icon;
      const key = isWorded({ text: caption }) ? squash(caption) : icon ? `icon:${icon}` : '';
      const plate = isRegion(item) && picture && role === 'button' ? vision.surfaceOf(picture, item.bounds) : undefined;
      const colour = plate?.isClosed ? plate.colour : undefined;
      const kind =
        isField({ role }) && (isElement(item) || (item.name === '' && !isRowOfList(item))) ? 'fill' : 'press';
      return {
        item,
        control: { ...bare(kind, caption), key, role, icon, isDrawn: isRegion(item), colour, bounds: item.bounds },
      };
    });
}

const distance = ({ bounds: a }: Control, { bounds: b }: Control): number =>
  a && b ? Math.hypot(a.x - b.x, a.y - b.y) : 0;

const hasSamePlace = ({ bounds: a }: Control, { bounds: b }: Control): boolean =>
  a !== undefined && b !== undefined && iou(a, b) > 0.5;

/** It stands where the known one stood, and is misread, has another value, or is the same wordless thing. */
function isInItsPlace(known: Control, now: Control, screen: Screen): boolean {
  if (!standTogether(known, now)) return false;
  const isWordless = ({ key }: Control): boolean => key === '' || key.startsWith('icon:');
  if (isWordless(known) || isWordless(now)) return hasSamePlace(known, now) && (known.key === '' || now.key === '');
  if (lettersOf(known.caption) === lettersOf(now.caption)) return known.group === undefined && hasWords(now.caption);
  const hasChangedItself = known.outcome?.to === screen.id && known.silences === 0 && known.group === undefined;
  return hasChangedItself || differsInValue(known.caption, now.caption) || likeness(known.caption, now.caption) >= 0.8;
}

/** For each known control that the look shows, how it shows. */
export function pairControls(screen: Screen, candidates: readonly Candidate[]): Map<Control, Candidate> {
  const pairs = new Map<Control, Candidate>();
  const free = new Set(candidates);
  const pair = (known: Control, found: Candidate | undefined): void => {
    if (found && free.delete(found)) pairs.set(known, found);
  };
  const known = screen.controls.filter(({ kind }) => kind === 'press' || kind === 'fill');
  for (const key of new Set(known.map((control) => control.key).filter(Boolean))) {
    const [own, found] = [
      known.filter((each) => each.key === key),
      candidates.filter(({ control }) => control.key === key),
    ];
    // Like captions keep their order when a page scrolls. If some are missing, only their places tell them apart.
    for (const [at, control] of own.entries()) {
      const nearest = found
        .filter((each) => free.has(each))
        .sort((a, b) => distance(a.control, control) - distance(b.control, control));
      const isOnly = own.length === 1;
      pair(
        control,
        own.length === found.length
          ? found[at]
          : nearest.find((each) => isOnly || standTogether(each.control, control)),
      );
    }
  }
  for (const control of known.filter((each) => !pairs.has(each)))
    pair(
      control,
      [...free].find((each) => isInItsPlace(control, each.control, screen)),
    );
  return pairs;
}

function regroup(controls: readonly Control[]): void {
  const aimed = controls.filter(({ bounds }) => bounds);
  const step = (length = 0): number => Math.round(Math.log(length) / Math.log(1.25));
  const byWords = ({ key, role }: Control): string => `${role} ${key.replace(/\d+/g, '#')}`;
  // A link or a bare text is as wide as its words, so it is known by where it starts.
  const byShape = ({ role, bounds }: Control): string =>
    `${role} ${step(bounds?.height)} ${['link', 'text'].includes(role) ? Math.round((bounds?.x ?? 0) / 16) : step(bounds?.width)}`;
  const sizeOf = (name: (control: Control) => string, control: Control): number =>
    aimed.filter((other) => name(other) === name(control)).length;
  for (const control of aimed) {
    if (control.key === '' || sizeOf(byWords, control) >= LONG.numbered) control.group = `same ${byWords(control)}`;
    else if (control.role !== 'menuitem' && sizeOf(byShape, control) >= LONG.alike)
      control.group = `like ${byShape(control)}`;
  }
}

/** Adds the controls that a look shows and the screen lacks. Returns how many there were. */
export function addControls(screen: Screen, candidates: readonly Candidate[], view: number): number {
  const known = new Set(pairControls(screen, candidates).values());
  const signAt = (control: Control): Screen['signs'][number] | undefined =>
    screen.signs.find(
      (sign) =>
        standTogether(sign, control) &&
        (sign.text === '' ? !hasWords(control.caption) : sign.key.endsWith(lettersOf(control.caption))),
    );
  // In a list of languages, some are misread and some are not known.
  const settings = candidates.filter(({ control }) => changesAllScreens(control.caption));
  const isDisruptive = ({ caption, bounds }: Control): boolean =>
    changesAllScreens(caption) ||
    (settings.length >= LONG.numbered &&
      !goesBack(caption) &&
      settings.some(({ control }) => linesUp(control.bounds, bounds)));
  const mayBeEntryAt = (control: Control): boolean =>
    signAt(control)?.kind === 'title'
      ? candidates.some(({ control: other }) => other.role === 'text' && linesUp(other.bounds, control.bounds))
      : signAt(control) !== undefined;
  const isFirst = screen.controls.length === 0;
  const added = candidates
    .filter((each) => !known.has(each) && (isFirst || each.control.key !== ''))
    .filter(({ control }) => !screen.controls.some((old) => old.isRestless && standTogether(old, control)))
    // A text that was not in both of the first looks is scenery, and a title is no menu entry.
    .filter(({ control }) => control.role !== 'text' || view > 0 || (isFirst && mayBeEntryAt(control)))
    .slice(0, Math.max(0, MAX_CONTROLS - screen.controls.length))
    .map(({ control }) => ({
      ...control,
      view,
      isInherited: signAt(control)?.isInherited,
      isDisruptive: isDisruptive(control),
    }));
  screen.controls.push(...added);
  if (added.length > 0) regroup(screen.controls);
  return added.length;
}

/** Whether scrolling may show more. */
export function mayScroll({ items }: Look): boolean {
  if (items.some((item) => item.unread || has(item, 'offscreen') || item.appearance?.role === 'scrollbar')) return true;
  const list = drawnListIn(items);
  const isTight = list?.rows.every(
    ({ bounds }, at) => gap(bounds, list.rows[at - 1]?.bounds ?? bounds) <= 1.5 * bounds.height,
  );
  return (list?.rows.length ?? 0) >= SCROLLING_ROWS && isTight === true;
}

/** Whether a list that the wheel does not move is long enough to be one that is dragged. */
export function mayBeDragged({ items, window: { size } }: Look): boolean {
  const list = drawnListIn(items);
  if (!list || !gripsOf(list, items, size)) return false;
  const runsOff = list.bounds.y + list.bounds.height + list.pitch / 2 > size.height;
  return (
    runsOff ||
    list.rows.length >= SCROLLING_ROWS + 3 ||
    list.rows.filter(({ name }) => /\d/.test(name)).length >= LONG.numbered
  );
}
