import type { ItemData } from '../../core/look/published.ts';
import type { ActionData, ChangesData } from '../support/acting.ts';
import { factsOf, labelIn, renderHeader, renderItems } from './look.ts';
import { fields, inert, lines, quote, words } from './text.ts';

/** Enough to tell which dialog or page went away. */
const GONE = { items: 12, characters: 40 };

const OUTCOMES: Record<ChangesData['outcome'], string | undefined> = {
  same: undefined,
  opened: 'a new window opened',
  closed: 'the window closed',
  exited: 'the app exited',
};

function renderChanged(item: ChangesData['changed'][number]): string {
  const { was } = item;
  const lost = was.states.filter((state) => !item.states.includes(state) && state !== 'focused');
  const gained = item.states.some((state) => !was.states.includes(state));
  const before = words(
    was.name !== item.name && quote(was.name),
    was.value !== item.value && `= ${quote(was.value ?? '')}`,
    ...lost,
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

function renderChanges(changes: ChangesData): string {
  const { appeared, changed, disappeared, repainted, outcome, waitedMs } = changes;
  const body = lines(
    renderItems(appeared, '+ '),
    changed.map(renderChanged),
    renderGone(disappeared),
    repainted.length > 0 &&
      `redrawn: ${repainted.map(({ x, y, width, height }) => `${x},${y} ${width}x${height}`).join('; ')}`,
  );
  return lines(
    OUTCOMES[outcome],
    renderHeader(changes, [...appeared, ...changed]),
    body,
    !changes.reacted && `no ${body && 'other '}change (waited ${waitedMs} ms)`,
    !changes.settled && `did not settle in ${waitedMs} ms`,
  );
}

export const renderAction = ({ summary, via, value, delivery, warnings, guard, score, changes }: ActionData): string =>
  lines(
    fields(
      inert(summary),
      delivery !== 'not_delivered' && `via ${via}`,
      score !== undefined && `score ${score}`,
      guard?.verdict === 'forced' && 'forced',
      value !== undefined && `value: ${quote(value)}`,
    ),
    warnings.map((warning) => `warning: ${inert(warning)}`),
    changes && renderChanges(changes),
  );
