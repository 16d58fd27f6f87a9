import { z } from 'zod';
import { centre } from '../../core/geometry.ts';
import { counted, fields, lines, quote, words } from '../../core/wording.ts';
import { MAX_EVENTS, type WatchEvent, watchWindow } from '../../engine/check/watch.ts';
import { surface } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { seeing, selector } from '../options.ts';

const WATCH_MS = 3000;
const MAX_WATCH_MS = 600_000;
const SIGNS = { appeared: '+', changed: '~', went: '-' } as const;

function renderEvent({ atMs, kind, role, name, value, states, bounds, was }: WatchEvent): string {
  const at = bounds && kind === 'appeared' ? centre(bounds) : undefined;
  const before =
    was &&
    words(
      was.name !== name && quote(was.name),
      was.value !== value && `= ${quote(was.value ?? '')}`,
      ...was.states.filter((state) => !states.includes(state)),
    );
  return words(
    `${(atMs / 1000).toFixed(1)}s ${SIGNS[kind]} ${role}`,
    name && quote(name),
    value !== undefined && `= ${quote(value)}`,
    ...(kind === 'went' ? [] : states),
    at && `${at.x},${at.y}`,
    before && `(was ${before})`,
  );
}

export const watch = command({
  name: 'watch',
  group: 'Check',
  summary: 'Watch a window for a while, and list when text appeared, changed and went',
  example: 'watch --for 5000 --region 0,0,400,80',
  effect: 'reads',
  args: z.strictObject({
    for: z
      .int()
      .min(1)
      .max(MAX_WATCH_MS)
      .optional()
      .meta({ description: `How long (default ${WATCH_MS})`, unit: 'MS' }),
    region: selector.region,
    ...surface,
    ...seeing,
  }),
  run: (args, context) => watchWindow(context, args, args.for ?? WATCH_MS),
  render: ({ events, cut, watchedMs, reads, look }) =>
    lines(
      fields(
        `watched for ${watchedMs} ms`,
        counted(reads, 'read'),
        events.length === 0 && 'no text changed',
        cut && `stopped at ${MAX_EVENTS} events`,
        ...look.notes,
      ),
      events.map(renderEvent),
    ),
});
