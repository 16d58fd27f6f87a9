import { fields, inert, lines, quote } from '../../core/wording.ts';
import type { ActionData, ChangesData } from '../../engine/act/act.ts';
import { describeInvalid } from '../../engine/act/blocked-submit.ts';
import { renderListChanges } from './changes.ts';
import { renderHeader } from './look.ts';

const OUTCOMES: Record<ChangesData['outcome'], string | undefined> = {
  same: undefined,
  opened: 'a new window opened',
  closed: 'the window closed',
  exited: 'the app exited',
};

function renderChanges(changes: ChangesData): string {
  const { appeared, changed, transient, repainted, outcome, waitedMs } = changes;
  const body = lines(
    renderListChanges(changes),
    transient.map(({ name, ms }) => `came and went: ${quote(name)} (${ms} ms)`),
    repainted.length > 0 &&
      `redrawn: ${repainted.map(({ x, y, width, height }) => `${x},${y} ${width}x${height}`).join('; ')}`,
  );
  return lines(
    OUTCOMES[outcome],
    renderHeader(changes, [...appeared, ...changed], changes.sameFrame),
    body,
    !changes.reacted && `no ${body && 'other '}change (waited ${waitedMs} ms)`,
    !changes.settled && `did not settle in ${waitedMs} ms`,
  );
}

export const renderAction = ({
  summary,
  via,
  value,
  delivery,
  invalid,
  warnings,
  guard,
  score,
  changes,
}: ActionData): string =>
  lines(
    fields(
      inert(summary),
      delivery !== 'not_delivered' && `via ${via}`,
      score !== undefined && `score ${score}`,
      guard?.verdict === 'forced' && 'forced',
      value !== undefined && `value: ${quote(value)}`,
    ),
    invalid?.map((field) => `the form was NOT submitted: ${describeInvalid(field)}`),
    warnings.map((warning) => `warning: ${inert(warning)}`),
    changes && renderChanges(changes),
  );
