import { centre } from '../../core/geometry.ts';
import { factsOf, percent } from '../../core/look/facts.ts';
import type { ItemData, LookData } from '../../core/look/published.ts';
import { lines, quote, words } from '../../core/wording.ts';
import { type ListChangesData, leftOutNotes } from '../../engine/look/changes-data.ts';
import type { ChangesSince } from '../../engine/look/fresh-look.ts';
import { labelIn, renderHeader, renderItems } from './look.ts';

/** Enough to tell which dialog or page went away. */
const GONE = { items: 12, characters: 40 };

function renderChanged(item: ListChangesData['changed'][number]): string {
  const { was } = item;
  const lost = was.states.filter((state) => !item.states.includes(state) && state !== 'focused');
  const gained = item.states.some((state) => !was.states.includes(state));
  const from = was.bounds && centre(was.bounds);
  const before = words(
    was.ref && labelIn(was.ref),
    was.name !== item.name && quote(was.name),
    was.value !== item.value && `= ${quote(was.value ?? '')}`,
    was.position !== undefined && was.position !== item.position && percent(was.position),
    ...lost,
    from && `at ${from.x},${from.y}`,
  );
  return words(`~ ${labelIn(item.ref)}`, factsOf(item), before ? `(was ${before})` : !gained && '(looks different)');
}

function renderGone(items: readonly ItemData[]): string | undefined {
  if (items.length === 0) return undefined;
  const named = items.filter((item) => item.name).slice(0, GONE.items);
  const shown = named.length > 0 ? named : items.slice(0, GONE.items);
  const list = shown.map((item) => `${labelIn(item.ref)} ${item.name ? quote(item.name, GONE.characters) : item.role}`);
  const more = items.length - shown.length;
  return `gone: ${list.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

export const renderListChanges = ({ appeared, changed, disappeared }: ListChangesData): string =>
  lines(renderItems(appeared, '+ '), changed.map(renderChanged), renderGone(disappeared));

/** A refusal's fresh look, as its differences from a look that the caller knows. */
export function renderChangesSince(look: LookData, changes: ChangesSince): string {
  const { since, appeared, changed, unchanged, leftOut } = changes;
  const body = renderListChanges(changes);
  const count = `${unchanged} ${body && 'other '}item${unchanged === 1 ? '' : 's'}`;
  return lines(
    renderHeader({ ...look, notes: [...look.notes, ...leftOutNotes(leftOut)] }, [
      ...appeared,
      ...changed,
      ...look.items,
    ]),
    body,
    `${count} as in look ${since}, with the same numbers`,
  );
}
