import { centre } from '../../core/geometry.ts';
import { hasWords } from '../../core/layout/pieces.ts';
import { factsOf, percent } from '../../core/look/facts.ts';
import type { ItemData, LookData } from '../../core/look/published.ts';
import { isSameCaption } from '../../core/select/caption.ts';
import { lines, quote, words } from '../../core/wording.ts';
import { type ListChangesData, leftOutNotes } from '../../engine/look/changes-data.ts';
import type { ChangesSince } from '../../engine/look/fresh-look.ts';
import { labelIn, renderHeader, renderItems } from './look.ts';

/** Enough to tell which dialog or page went away. */
const GONE = { items: 3, characters: 40 };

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

/** `r2-r5 r9` */
function rangesOf(items: readonly ItemData[]): string {
  const runs: { source: string; from: number; to: number }[] = [];
  const labels = items.map(({ ref }) => ({ source: labelIn(ref).charAt(0), number: Number(labelIn(ref).slice(1)) }));
  for (const { source, number } of labels.sort((a, b) => a.number - b.number)) {
    const run = runs.at(-1);
    if (run?.source === source && run.to === number - 1) run.to = number;
    else runs.push({ source, from: number, to: number });
  }
  return runs
    .map(({ source, from, to }) => (from === to ? `${source}${from}` : `${source}${from}-${source}${to}`))
    .join(' ');
}

function renderGone(items: readonly ItemData[]): string | undefined {
  if (items.length === 0) return undefined;
  const named = items.filter((item) => item.name).slice(0, GONE.items);
  const shown = named.length > 0 ? named : items.slice(0, GONE.items);
  const list = shown.map((item) => `${labelIn(item.ref)} ${item.name ? quote(item.name, GONE.characters) : item.role}`);
  const rest = items.filter((item) => !shown.includes(item));
  return `gone: ${[...list, ...(rest.length > 0 ? [rangesOf(rest)] : [])].join(', ')}`;
}

/** A place tells a region from others with its caption. A label is said with its control. */
function briefly(items: readonly ItemData[]): ItemData[] {
  const isOnly = ({ name }: ItemData): boolean => items.filter((other) => other.name === name).length === 1;
  const isLabel = ({ role, name }: ItemData): boolean =>
    role === 'text' && items.some(({ label }) => label !== undefined && isSameCaption(label, name));
  return items.flatMap((item) => {
    if (item.source !== 'vision' || !hasWords(item.name) || !isOnly(item)) return item;
    return isLabel(item) ? [] : { ...item, bounds: undefined };
  });
}

export const renderListChanges = ({ appeared, changed, disappeared }: ListChangesData): string =>
  lines(renderItems(briefly(appeared), '+ '), changed.map(renderChanged), renderGone(disappeared));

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
