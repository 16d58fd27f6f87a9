// Changes as callers see them: in an action's report, and in a refusal.
import { type Rect, scaleRect } from '../../core/geometry.ts';
import { type Item, type StoredLook, scaleOf } from '../../core/look/look.ts';
import { type ItemData, publishItems, refOf, shownStates } from '../../core/look/published.ts';
import { withinBudget } from '../../core/look/view.ts';
import { type Changed, hasMoved, type ListChanges } from '../../core/report/list-changes.ts';
import { has } from '../../core/vocabulary.ts';

/** A closed dialog's hundred items need no listing. */
const MAX_DISAPPEARED = 60;
/** A few of a new list's rows that are out of view show that it goes on. */
const MAX_OFFSCREEN = 10;

export interface Was extends Pick<ItemData, 'name' | 'value' | 'states' | 'position'> {
  /** If it had another number: its ref in the look before. */
  readonly ref?: string | undefined;
  /** If it is a region that has moved, or an element that has changed places with others. */
  readonly bounds?: Rect | undefined;
}

export interface ListChangesData {
  readonly appeared: readonly ItemData[];
  /** Their refs are of the look before. */
  readonly disappeared: readonly ItemData[];
  readonly changed: readonly (ItemData & { readonly was: Was })[];
}

function publishWas(before: StoredLook, change: Changed): Was {
  const { item, was } = change;
  return {
    name: was.name,
    value: was.value,
    states: shownStates(was),
    position: was.appearance?.position,
    ref: was.number === item.number ? undefined : refOf(before, was),
    bounds: was.bounds && hasMoved(change) ? scaleRect(was.bounds, scaleOf(before)) : undefined,
  };
}

/** The changes within the budget of a look. `listed` are the items of `look` among them. */
export function publishListChanges(
  before: StoredLook,
  look: StoredLook,
  changes: ListChanges,
): { data: ListChangesData; listed: readonly Item[]; leftOut: number } {
  const news = [...changes.appeared, ...changes.changed.map(({ item }) => item)];
  const unseen = new Set(news.filter((item) => has(item, 'offscreen')).slice(MAX_OFFSCREEN));
  const listed = withinBudget(
    news.filter((item) => !unseen.has(item)),
    look.items,
  );
  const shown = new Set(listed);
  const changed = changes.changed.filter(({ item }) => shown.has(item));
  const data = {
    appeared: publishItems(
      look,
      changes.appeared.filter((item) => shown.has(item)),
    ),
    disappeared: publishItems(before, changes.disappeared.slice(0, MAX_DISAPPEARED)),
    changed: publishItems(
      look,
      changed.map(({ item }) => item),
    ).map((item, index) => ({ ...item, was: publishWas(before, changed[index] as Changed) })),
  };
  const leftOut = news.length - shown.size + Math.max(0, changes.disappeared.length - MAX_DISAPPEARED);
  return { data, listed, leftOut };
}

export const leftOutNotes = (count: number): string[] =>
  count > 0 ? [`${count} more changes left out: use snapshot or find`] : [];
