// The second half of every action: deliver, settle, read back, report.

import { Refusal } from '../../core/act/target.ts';
import type { Window } from '../../core/adapter.ts';
import { isFrozenApp, reportUnlessFrozen } from '../../core/check/responsive.ts';
import { badArgs, type Delivery, messageOf } from '../../core/errors.ts';
import { type Rect, sameSize, scaleRect, toFrame } from '../../core/geometry.ts';
import { sameObject } from '../../core/identity/fate.ts';
import {
  type ElementItem,
  isRegion,
  type Look,
  labelOf,
  type StoredLook,
  scaleOf,
  shownRole,
} from '../../core/look/look.ts';
import { frameOf, type ItemData, type LookHeader, publishHeader } from '../../core/look/published.ts';
import { isSameProcess } from '../../core/look/window-choice.ts';
import { type Changed, differs } from '../../core/report/list-changes.ts';
import { Reel } from '../../core/report/reel.ts';
import { DEFAULT_SETTLE_MS, isRetitled, type Report, settle } from '../../core/report/settle.ts';
import { Traces } from '../../core/report/traces.ts';
import type { EngineContext } from '../context.ts';
import { type ListChangesData, leftOutNotes, publishListChanges } from '../look/changes-data.ts';
import { noteShown, record, writeImage } from '../look/looks.ts';
import type { ReportArgs } from '../options.ts';
import { CLEAN_EXIT, endOf, exitOf } from '../resolve/app-end.ts';
import type { Stage } from '../resolve/targets.ts';
import { describeInvalid, type InvalidFieldData, invalidFieldsSince } from './blocked-submit.ts';

/** The largest few show where to look in the image. */
const MAX_REPAINTED = 8;
/** How long an app gets to show any reaction before the report says that there was none. */
const QUIET_MS = 700;
/** Toolkits show a tooltip after 500 to 1,000 ms. */
const SLOW_QUIET_MS = 1300;

export type Via = 'accessibility' | 'pointer' | 'keyboard' | 'gamepad' | 'system';

export interface ChangesData extends LookHeader, ListChangesData {
  readonly settled: boolean;
  /** False if all that changed was the focus, or something that ticks by itself. */
  readonly reacted: boolean;
  /** How long the window was watched. */
  readonly waitedMs: number;
  /** What became of the window that the action went to. With `opened`, this look is of the new one. */
  readonly outcome: Report['outcome'];
  /** The window's title and size are as in the caller's last look, and it was read from pixels both times. */
  readonly sameFrame: boolean;
  /** Text that showed meanwhile and has gone again, for about `ms`. */
  readonly transient: readonly (Pick<ItemData, 'role' | 'name' | 'bounds'> & { readonly ms: number })[];
  /** Parts of the window that were redrawn with no item to show for it. */
  readonly repainted: readonly Rect[];
}

export interface ActionData {
  readonly delivery: Delivery;
  readonly via: Via;
  /** What was done, in words. */
  readonly summary: string;
  readonly value?: string | undefined;
  /** The field that a write went to. Its ref is of the new look, if that lists it. */
  readonly field?: (Pick<ItemData, 'role' | 'name'> & { readonly ref?: string | undefined }) | undefined;
  /** Set if it tried to submit a form, and these fields kept the form from being sent. */
  readonly invalid?: readonly InvalidFieldData[] | undefined;
  readonly warnings: readonly string[];
  /** For a region or point. `gapMs` runs from the last capture that was checked to the press. */
  readonly guard?: { readonly verdict: 'passed' | 'forced'; readonly gapMs?: number | undefined } | undefined;
  /** How well the target fits the template that selected it. */
  readonly score?: number | undefined;
  /** Missing with `--no-report`. */
  readonly changes?: ChangesData | undefined;
}

/** What a command's own part tells the report. */
export interface Sent extends Pick<ActionData, 'via' | 'summary' | 'value' | 'guard'> {
  readonly warnings?: readonly string[];
  readonly field?: ElementItem;
  /** The effect has been read back. */
  readonly verified?: boolean;
  /** The reaction comes late by design, as a tooltip does. */
  readonly isSlow?: boolean;
  /** A write and then Enter: the change that the first makes is no sign that the app has dealt with the second. */
  readonly twofold?: boolean;
  /** It pressed keys or buttons, and wrote no text. */
  readonly isPlay?: boolean;
  /** It was so already, and nothing was sent. */
  readonly needless?: boolean;
  /** Reads back once more after the app has settled, since some undo a write a moment later. May throw. */
  readonly confirm?: (after: Look) => Partial<Sent>;
  /** Runs before the app is watched, and not at all with `--no-report`. */
  readonly tidy?: (() => Promise<void>) | undefined;
}

const nothingChanged = ({ summary }: Sent, { after, waited }: Report, invalid: ActionData['invalid']): Refusal =>
  new Refusal('EXPECTATION_FAILED', `Nothing changed in ${waited} ms after tapsight ${summary}.`, {
    hint: invalid
      ? `The form was not submitted: ${invalid.map(describeInvalid).join(' ')}`
      : 'The control may be dead.',
    details: { reason: 'no-change', invalid },
    fresh: after,
  });

export async function act(
  context: EngineContext,
  args: ReportArgs,
  stage: Stage,
  deliver: () => Promise<Sent>,
): Promise<ActionData> {
  const { session } = context;
  if (args.mustChange && !args.report)
    throw badArgs('--must-change needs the change report.', 'Leave out --no-report.');
  session.apps.saw(stage.initial.now.window);
  session.logs.mark();
  session.tracker.keep(stage.initial.now);
  const isAfterUnseenInput = session.looks.noteInput(stage.lastLookId);
  const traces = args.mustChange ? new Traces(stage.op.vision, stage.initial) : undefined;
  const hasReel = args.report && !stage.initial.lacksMotion;
  using reel = new Reel(stage.op, stage.initial.now, () => hasReel && context.ledger.delivery !== 'not_delivered');
  const startedAt = performance.now();
  let sent = await deliver();
  // A text that is being typed passes through parts of itself, and may be a secret.
  if (sent.via !== 'pointer' && !sent.isPlay) reel.clear();
  const warnings: string[] = [];
  let report: Report | undefined;
  let changes: ChangesData | undefined;
  if (args.report) {
    // The action has happened, so a failure to look afterwards must not read as its failure.
    try {
      const pointer = sent.via === 'pointer' ? await stage.op.adapter.pointer?.position() : undefined;
      await sent.tidy?.();
      const isSlow = sent.isSlow || args.mustChange;
      const options = {
        reel,
        onLook: traces?.add,
        limit: args.settle ?? DEFAULT_SETTLE_MS,
        patience: isSlow ? SLOW_QUIET_MS : sent.verified || sent.needless ? 0 : QUIET_MS,
        least: sent.twofold ? QUIET_MS : 0,
        lastItemsOf: session.looks.lastItems,
        pointer: pointer && toFrame(stage.initial.now.window, pointer),
      };
      // What an unreported action has changed since the last look did not change by itself.
      const initial = isAfterUnseenInput
        ? { ...stage.initial, lastSeen: undefined, ticking: undefined }
        : stage.initial;
      const watch = (): Promise<Report> => settle(stage.op, initial, options);
      const doubt = { before: stage.initial.now, patience: options.limit, isDue: options.patience > 0 };
      report = await (sent.via === 'system' ? watch() : reportUnlessFrozen(stage.op, watch, doubt));
      reel[Symbol.dispose]();
      session.transient = {
        seen: { window: report.after.window },
        texts: report.transient.filter(({ isSuperseded }) => !isSuperseded),
      };
      changes = await publishChanges(context, stage, report);
      await keepOrFollow(context, stage, report.after.window);
    } catch (error) {
      if (isFrozenApp(error)) throw error;
      warnings.push(`no change report: ${messageOf(error)}`);
    }
  }
  const invalid = await invalidFieldsSince(
    stage,
    startedAt,
    report && changes && { look: report.after, id: changes.id },
  );
  if (traces && report && !report.reacted && !traces.showReaction) throw nothingChanged(sent, report, invalid);
  if (report?.outcome === 'same') sent = { ...sent, ...sent.confirm?.(report.after) };
  const { via, summary, value, guard } = sent;
  const isVerified = !invalid && (sent.verified ?? report?.reacted);
  const delivery = sent.needless ? 'not_delivered' : isVerified ? 'delivered_verified' : 'delivered_unverified';
  const listed = sent.field && report && sameObject(sent.field, report.after);
  const field = sent.field && {
    role: sent.field.role,
    name: sent.field.name,
    ref: listed && changes && `@${changes.id}:${labelOf(listed)}`,
  };
  const [picked] = context.trail.picks;
  const score = picked?.kind === 'point' ? undefined : picked?.item.score;
  warnings.unshift(...(sent.warnings ?? []));
  return { delivery, via, summary, value, field, invalid, warnings, guard, score, changes };
}

/**
 * The session follows an action into another app's window, such as a file chooser. It stays with an app that has
 * crashed, since what opens then is a crash reporter or a phone's home screen.
 */
async function keepOrFollow({ session }: EngineContext, { op, initial }: Stage, after: Window): Promise<void> {
  const before = initial.now.window;
  if (isSameProcess(before, after)) return;
  const hasCrashed = (await endOf(session, op, before)) !== undefined && exitOf(session, before) !== CLEAN_EXIT;
  if (hasCrashed && !before.modal) session.apps.saw(before);
  else if (!hasCrashed) session.apps.saw(after, before);
}

async function publishChanges(
  context: EngineContext,
  { initial, lastLookId }: Stage,
  report: Report,
): Promise<ChangesData> {
  const { after, changes, settled, waited, outcome } = report;
  const last = context.session.looks.lastShown(initial.now.window);
  const look = record(context, after);
  const before: StoredLook = { ...initial.now, id: lastLookId ?? look.id };
  const { data, listed, leftOut } = publishListChanges(before, look, changes);
  noteShown(context, look, listed);
  const needsEyes =
    changes.repainted.length > 0 ||
    listed.some((item) => isRegion(item) && !item.name) ||
    changes.changed.some(looksDifferent);
  const image = needsEyes && look.picture && !context.isStep ? await writeImage(context, look) : undefined;
  const header = publishHeader(look, image);

  const was = initial.now.window;
  const retitled =
    outcome === 'same' && isRetitled(was, after.window) ? [`its title was ${JSON.stringify(was.title)}`] : [];
  const isSameFrame =
    last?.mode === 'vision' &&
    after.mode === 'vision' &&
    last.window.title === after.window.title &&
    sameSize(frameOf(last), frameOf(look));
  const exit = outcome === 'exited' ? exitOf(context.session, after.window) : undefined;
  return {
    ...header,
    complete: header.complete && leftOut === 0,
    notes: [...header.notes, ...(exit ? [`it ended with ${exit}`] : []), ...retitled, ...leftOutNotes(leftOut)],
    settled,
    reacted: report.reacted,
    waitedMs: waited,
    outcome,
    sameFrame: isSameFrame,
    ...data,
    transient: report.transient.map(({ item, ms }) => ({
      role: shownRole(item),
      name: context.session.secrets.withholdCut(item.name),
      bounds: item.bounds && scaleRect(item.bounds, scaleOf(look)),
      ms,
    })),
    repainted: changes.repainted.slice(0, MAX_REPAINTED).map((patch) => scaleRect(patch, scaleOf(look))),
  };
}

/** Its pixels changed and its text did not, as with a tick beside a caption. */
const looksDifferent = ({ item, was }: Changed): boolean => isRegion(item) && !differs(item, was);
