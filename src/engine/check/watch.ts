// Watching a window for a while, with no input.

import { requireResponsive } from '../../core/check/responsive.ts';
import { TapsightError } from '../../core/errors.ts';
import { type Rect, scaleRect, shareInside } from '../../core/geometry.ts';
import { type Item, type Look, scaleOf, shownRole } from '../../core/look/look.ts';
import { type ItemData, type LookHeader, publishHeader, shownStates } from '../../core/look/published.ts';
import { isSameWindow } from '../../core/look/window-choice.ts';
import { Reel } from '../../core/report/reel.ts';
import { type Spell, Timeline } from '../../core/report/timeline.ts';
import { sleep } from '../../core/time.ts';
import type { Role } from '../../core/vocabulary.ts';
import type { Secrets } from '../../session/secrets.ts';
import type { EngineContext } from '../context.ts';
import { createWatcher, lookOptions, record } from '../look/looks.ts';
import type { SeeingArgs, WindowArgs } from '../options.ts';
import { findWindow } from '../resolve/find-window.ts';
import { focusBorrower } from './borrow-focus.ts';

export const MAX_EVENTS = 500;
const INTERVAL_MS = 40;
/** After each look. With more, the looks would fall ever further behind. */
const EXTRA_READS = 2;

interface Said {
  readonly name: string;
  readonly value?: string | undefined;
  readonly states: ItemData['states'];
}

export interface WatchEvent extends Said {
  readonly atMs: number;
  readonly kind: 'appeared' | 'changed' | 'went';
  readonly role: Role;
  readonly bounds: Rect | undefined;
  readonly was?: Said | undefined;
}

export interface WatchData {
  readonly events: readonly WatchEvent[];
  /** It has ended early, at the limit of events. */
  readonly cut: boolean;
  readonly watchedMs: number;
  /** How many frames or trees were read. */
  readonly reads: number;
  /** The last look. */
  readonly look: LookHeader;
}

function eventsOf(spells: readonly Spell[], first: Look, secrets: Secrets): WatchEvent[] {
  const saidBy = (item: Item): Said => ({
    name: secrets.withholdCut(item.name),
    value: item.value,
    states: shownStates(item),
  });
  const followed = new Set(spells.map(({ follows }) => follows));
  const event = (kind: WatchEvent['kind'], at: number, { item }: Spell, was?: Spell): WatchEvent => ({
    ...{ atMs: Math.round(at - first.takenAt), kind, role: shownRole(item), ...saidBy(item) },
    ...{ bounds: item.visible && scaleRect(item.visible, scaleOf(first)), was: was && saidBy(was.item) },
  });
  const isInArea = ({ item: { visible } }: Spell): boolean =>
    !first.area || (!!visible && shareInside(visible, first.area) > 0.5);
  return spells
    .filter(isInArea)
    .flatMap((spell) => [
      ...(spell.notBefore === undefined
        ? []
        : [event(spell.follows ? 'changed' : 'appeared', spell.from, spell, spell.follows)]),
      ...(spell.until === undefined || followed.has(spell) ? [] : [event('went', spell.until, spell)]),
    ])
    .sort((a, b) => a.atMs - b.atMs || Number(b.kind === 'went') - Number(a.kind === 'went'));
}

export async function watchWindow(
  context: EngineContext,
  args: WindowArgs & SeeingArgs & { readonly region?: string | undefined },
  ms: number,
): Promise<WatchData> {
  const [observe, options] = [createWatcher(), lookOptions(context, args)];
  const scene = await findWindow(context, args);
  const { op, window } = scene;
  await focusBorrower(context)(window);
  using reel = new Reel(op, { window });
  const first = await observe(scene, options);
  if (first.silent.length === 0) reel[Symbol.dispose]();
  record(context, first);
  const timeline = new Timeline(op.vision, first);
  const eventsSoFar = (): WatchEvent[] => eventsOf(timeline.spells, first, context.session.secrets);
  let [look, reads, cut] = [first, 1, false];
  while (look.takenAt - first.takenAt < ms && !cut) {
    await sleep(INTERVAL_MS, op.signal);
    const last = look;
    look = await findWindow(context, args)
      .then((now) => observe(now, options))
      .catch((error: unknown) => {
        // What an app showed last may be why it has ended.
        throw TapsightError.from(error).with({ details: { events: eventsSoFar() } });
      });
    context.session.tracker.keep(look);
    // A dialog that opens is followed. Its items have numbers of their own, so all the old ones go first.
    if (!isSameWindow(look.window, last.window)) timeline.add({ ...look, items: [], picture: undefined });
    const between = isSameWindow(look.window, window) ? await reel.between(timeline.last, look, EXTRA_READS) : [];
    for (const moment of [...between, look]) timeline.add(moment);
    reads += between.length + 1;
    cut = eventsSoFar().length > MAX_EVENTS;
  }
  timeline.finish();
  const events = eventsSoFar().slice(0, MAX_EVENTS);
  // A frozen app shows nothing new either.
  if (events.length === 0) await requireResponsive(op, look);
  const watchedMs = Math.round(look.takenAt - first.takenAt);
  return { events, cut, watchedMs, reads, look: publishHeader(record(context, look), undefined) };
}
