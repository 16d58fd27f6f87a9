// The checks of `audit` on a running app. Each fault must show twice, so that an animation is not taken for one.
import { gistOf, isErrorLine } from '../../core/audit/error-lines.ts';
import { DRAWN_KINDS, type Fault, type FaultKind, faultsIn, isSameFault } from '../../core/audit/faults.ts';
import { requireResponsive } from '../../core/check/responsive.ts';
import { isUnchanged } from '../../core/comparison.ts';
import { sameSize } from '../../core/geometry.ts';
import type { Look, LookOptions } from '../../core/look/look.ts';
import { requirePicture } from '../../core/look/observe.ts';
import { poll, sleep } from '../../core/time.ts';
import type { EngineContext } from '../context.ts';
import { observeScene } from '../look/looks.ts';
import type { WindowArgs } from '../options.ts';
import { findWindow } from '../resolve/find-window.ts';
import { readLogs } from './app-logs.ts';

/** A marquee, a sliding panel or a cross-fade has moved on by then. */
const CONFIRM_MS = 500;
/** A screen that loads may be blank for this long. */
export const BLANK_MS = 3000;
/** An action that ends its app or logs an error has done so by then. */
const AFTERMATH_MS = 1000;
/** In pixels: how far a line's box differs between two looks at a line that stands still. */
const SLACK = 3;

const standsStill = ({ bounds: a }: Fault, { bounds: b }: Fault): boolean =>
  !a || !b || Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) <= SLACK;

export interface Audited {
  readonly seen: Look;
  readonly faults: readonly Fault[];
}

/** The faults of `first` that last. `look` takes another look at the same window. */
export async function lastingFaults(context: EngineContext, first: Look, look: () => Promise<Look>): Promise<Audited> {
  const { session, client } = context;
  const audit = async (seen: Look): Promise<Audited> => ({
    seen,
    faults: await faultsIn(session.platform.vision, { ...seen, picture: requirePicture(seen) }),
  });
  const isBlank = ({ faults }: Audited): boolean => faults.some(({ kind }) => kind === 'blank-screen');
  let earlier = await audit(first);
  if (isBlank(earlier)) {
    const patience = { timeout: BLANK_MS, interval: CONFIRM_MS, signal: client.signal };
    earlier = await poll(
      async () => audit(await look()),
      (now) => !isBlank(now),
      patience,
    );
  }
  if (earlier.faults.length === 0 || isBlank(earlier)) return earlier;
  await sleep(CONFIRM_MS, client.signal);
  const { seen, faults } = await audit(await look());
  const [before, now] = [requirePicture(earlier.seen), requirePicture(seen)];
  // A ticker's line keeps its box while its letters pass through.
  const keepsShapes = ({ bounds }: Fault): boolean =>
    !bounds ||
    (sameSize(before, now) &&
      isUnchanged(session.platform.vision.compare(before, now, bounds, { worded: true, inPlace: true })));
  const isOld = (fault: Fault): boolean =>
    earlier.faults.some((old) => isSameFault(old, fault) && standsStill(old, fault)) && keepsShapes(fault);
  return { seen, faults: faults.filter(isOld) };
}

/** An app that has ended or is frozen fails every audit, with `APP_EXITED` or `APP_UNRESPONSIVE`. */
export async function auditApp(
  context: EngineContext,
  args: WindowArgs,
  options: LookOptions,
  kinds: readonly FaultKind[],
): Promise<Audited> {
  const isDrawn = (kind: FaultKind): boolean => DRAWN_KINDS.some((drawn) => drawn === kind);
  const look = async (): Promise<Look> =>
    observeScene(await findWindow(context, args), { ...options, withPicture: true });
  if (!kinds.every(isDrawn)) await sleep(AFTERMATH_MS, context.client.signal);
  const first = await look();
  await requireResponsive(await context.open(first.window.device), first);
  const { seen, faults } = kinds.some(isDrawn)
    ? await lastingFaults(context, first, look)
    : { seen: first, faults: [] };
  const lines = kinds.includes('log-error') ? (await readLogs(context, args, {})).lines.filter(isErrorLine) : [];
  const errors = [...new Map(lines.map((text) => [gistOf(text), { kind: 'log-error', text } as const])).values()];
  return { seen, faults: [...faults.filter(({ kind }) => kinds.includes(kind)), ...errors] };
}
