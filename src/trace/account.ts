// From a command and its answer to what the trace says of them.

import { describeTarget, type Target } from '../core/act/target.ts';
import type { ErrorCode, Failure } from '../core/errors.ts';
import { centre } from '../core/geometry.ts';
import { factsOf } from '../core/look/facts.ts';
import type { ItemData } from '../core/look/published.ts';
import { WITHHELD } from '../session/secrets.ts';
import type { Envelope } from '../session/wire.ts';
import type { CallTrail } from './call-trail.ts';
import type { Aim, Entry } from './entry.ts';
import type { Changes, Outcome } from './outcome.ts';

/** Enough of each kind of change to tell which screen it was. */
const MAX_LISTED = 12;
const GUARD_CODES: readonly ErrorCode[] = ['STALE_FRAME', 'STALE_REF', 'TARGET_COVERED'];

function aimOf(target: Target): Aim {
  const what = describeTarget(target);
  if (target.kind === 'point') return { what, point: target.point };
  const { visible } = target.item;
  return { what, bounds: visible, point: visible && centre(visible) };
}

function changesOf({
  outcome,
  settled,
  appeared,
  changed,
  disappeared,
  transient,
  repainted,
}: Changes): Entry['changes'] {
  const named = (items: readonly ItemData[]): ItemData[] => items.filter((item) => item.name || item.value);
  const tell = (item: ItemData): string => factsOf({ ...item, bounds: undefined });
  const lists = {
    appeared: named(appeared).slice(0, MAX_LISTED).map(tell),
    changed: changed
      .slice(0, MAX_LISTED)
      .map((item) =>
        tell(item) === tell({ ...item, ...item.was, ref: item.ref })
          ? tell(item)
          : `${tell({ ...item, ...item.was, ref: item.ref })} → ${tell(item)}`,
      ),
    disappeared: named(disappeared).slice(0, MAX_LISTED).map(tell),
  };
  const unlisted = appeared.length + changed.length + disappeared.length - Object.values(lists).flat().length;
  return {
    outcome,
    settled,
    ...lists,
    transient: transient.map(({ name }) => name),
    unlisted,
    repainted: [...repainted],
  };
}

function failureOf({ code, message, hint, delivery, details }: Failure): Partial<Entry> {
  const check = details.check ?? details.reason;
  const refused = { verdict: 'refused', check: typeof check === 'string' ? check : undefined } as const;
  return { error: { code, message, hint }, delivery, guard: GUARD_CODES.includes(code) ? refused : undefined };
}

/** Of a read, only its summary is kept: what it read may be a clipboard, a log or a whole document. */
function successOf({ summary, delivery, via, guard, warnings = [], changes }: Outcome): Partial<Entry> {
  return { summary, delivery, via, guard, warnings: [...warnings], changes: changes && changesOf(changes) };
}

/** An address may carry a password before its host, and a token in its query. */
const withoutCredentials = (address: string): string =>
  address.replace(/\/\/[^/]*@/, `//${WITHHELD}@`).replace(/([?#&][^=&#]*=)[^&#]+/g, `$1${WITHHELD}`);

function argsOf({ call }: CallTrail, withheld: readonly string[]): Entry['args'] {
  const shown = Object.entries(call.args).map(([name, value]) => {
    if (withheld.includes(name) && value !== undefined) return [name, WITHHELD];
    return [name, ['url', 'device'].includes(name) && typeof value === 'string' ? withoutCredentials(value) : value];
  });
  return Object.fromEntries(shown);
}

export function accountOf(
  trail: CallTrail,
  envelope: Envelope<Outcome>,
  withheld: readonly string[] = [],
): Omit<Entry, 'number'> {
  const { began, origin, before, after, targets } = trail;
  const window = (before ?? after ?? targets[0]?.seen)?.window;
  const [ref] = trail.refs.keys();
  return {
    at: began.toISOString(),
    ms: Date.now() - began.getTime(),
    command: envelope.command,
    args: argsOf(trail, withheld),
    origin,
    window: window && { device: withoutCredentials(window.device), app: window.app, title: window.title },
    bound: ref
      ?.trim()
      .toLowerCase()
      .replace(/^@|:.*/g, ''),
    look: after?.id,
    aims: targets.map(aimOf),
    warnings: [],
    frames: [],
    ...(envelope.ok ? successOf(envelope.data) : failureOf(envelope.error)),
    // The summary of a key press spells out its keys.
    ...(withheld.includes('keys') && { summary: undefined }),
  };
}
