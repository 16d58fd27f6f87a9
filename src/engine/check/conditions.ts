// What `wait` and `expect` can wait for. Each condition is a probe that is called until it is met.

import { type Followed, follow, type ItemTarget } from '../../core/check/follow.ts';
import { asksOfText, judgeText, type TextConditions } from '../../core/check/has-text.ts';
import { parseComparison } from '../../core/check/number.ts';
import { hasNumber, judgeNumber, numberHolders } from '../../core/check/shown-number.ts';
import { holdsState, type QUESTIONS, subjectOf } from '../../core/check/state.ts';
import { watchStillness } from '../../core/check/stillness.ts';
import { badArgs, hasCode } from '../../core/errors.ts';
import { describe, type Item, isRegion, type Look, type RegionItem, scaleOf } from '../../core/look/look.ts';
import { isSameWindow, namesWindow } from '../../core/look/window-choice.ts';
import type { Transient } from '../../core/report/transient.ts';
import { readsAs } from '../../core/select/hits.ts';
import { explainMiss, type NearCaption } from '../../core/select/miss.ts';
import { compile, describeText, type TextOrPattern, withPatternDeadline } from '../../core/select/pattern.ts';
import { describeSelector, matches, plainest } from '../../core/select/selector.ts';
import type { EngineContext } from '../context.ts';
import { createWatcher, lookOptions, select } from '../look/looks.ts';
import { missOf } from '../look/templates.ts';
import type { AimArgs } from '../options.ts';
import { appExited, exitOf, requireRunning } from '../resolve/app-end.ts';
import { findWindow, ifNoWindow } from '../resolve/find-window.ts';
import { isAimed, sceneOfLook, targetOfRef } from '../resolve/targets.ts';
import { readLogs } from './app-logs.ts';
import { countProbe } from './count.ts';
import { goneProbe } from './gone.ts';
import { whileLive } from './while-live.ts';

/** How much of a log a failure shows. */
const LOG_TAIL = 10;

export interface Conditions extends AimArgs, TextConditions {
  readonly gone?: boolean | undefined;
  readonly count?: number | undefined;
  readonly value?: string | undefined;
  /** A comparison, such as `>12000`. */
  readonly number?: string | undefined;
  readonly state?: (typeof QUESTIONS)[number] | undefined;
  readonly stable?: boolean | undefined;
  readonly log?: string | undefined;
  readonly logRegex?: string | undefined;
  readonly logFile?: string | undefined;
}

export interface Finding {
  readonly verdict: 'met' | 'unmet' | 'unknown';
  /** What is the case, as a clause. */
  readonly says: string;
  readonly seen?: Look | undefined;
  /** The items of `seen` that it is about. */
  readonly items?: readonly Item[] | undefined;
  readonly nearest?: readonly NearCaption[];
  readonly lines?: readonly string[];
  /** It was met by a text that has come and gone. */
  readonly transient?: Transient;
  readonly caveat?: string | undefined;
  /** It holds so far, and needs only a few more looks to be sure. */
  readonly isConfirming?: boolean;
}

export type Probe = () => Promise<Finding>;

/** Whether an item has the value and state that were asked for. */
function examine(
  { session }: EngineContext,
  item: Item,
  seen: Look,
  around: readonly Item[],
  args: Conditions,
): Pick<Finding, 'verdict' | 'says'> {
  const { value, number, regex, state } = args;
  const subject = subjectOf(seen.items, item, state);
  const name = describe(subject);
  const { vision } = session.platform;
  const isBlankField = ({ bounds }: RegionItem): boolean =>
    seen.picture !== undefined &&
    vision.surfaceOf(seen.picture, bounds).isClosed &&
    !vision.inkIn(seen.picture, bounds).text;
  if (value !== undefined) {
    if (item.states.includes('password'))
      return { verdict: 'unknown', says: `${name} is a password, which is never read` };
    const own = item.value ?? item.name;
    const isEqual = isRegion(item) ? readsAs(around, item, value) : own === value;
    if (isEqual && isRegion(item) && value === '' && !isBlankField(item))
      return { verdict: 'unknown', says: `${name} shows no text that can be read, and may not be an empty field` };
    if (!isEqual) return { verdict: 'unmet', says: `${name} holds ${JSON.stringify(own.slice(0, 200))}` };
  }
  const holds = state === undefined || holdsState(subject, state);
  if (holds === undefined) return { verdict: 'unknown', says: `pixels do not show whether ${name} is ${state}` };
  if (!holds) return { verdict: 'unmet', says: `${name} is not ${state}` };
  const shown = asksOfText(args) ? judgeText(seen, item, args) : undefined;
  if (shown && (shown.verdict !== 'met' || number === undefined)) return shown;
  if (number !== undefined) return judgeNumber(item, parseComparison(number), regex);
  return {
    verdict: 'met',
    says: `${name} ${state ? `is ${state}` : value === undefined ? 'is there' : 'holds that value'}`,
  };
}

/** Only the words of a text that has gone can be checked. */
function findTransient({ session }: EngineContext, seen: Look, args: Conditions): Transient | undefined {
  const { text, contains, regex, value, number, state, image, nth } = args;
  const isOfWords =
    (text ?? contains ?? regex) !== undefined &&
    (value ?? number ?? state ?? image ?? nth) === undefined &&
    !asksOfText(args);
  if (!isOfWords || !session.transient || !isSameWindow(session.transient.seen.window, seen.window)) return undefined;
  return session.transient.texts.find(({ item, around }) =>
    matches(around, args, { scale: scaleOf(seen) }).includes(item),
  );
}

function selectorProbe(context: EngineContext, args: Conditions): Probe {
  const wanted = describeSelector(args);
  const observe = createWatcher();
  return async () => {
    const scene = await findWindow(context, args);
    const { seen, found, doubt, options } = await select(
      context,
      await observe(scene, lookOptions(context, args)),
      args,
    );
    if (doubt) return { verdict: 'unknown', says: doubt.why, seen, items: doubt.parents };
    const holders =
      args.number === undefined ? [] : numberHolders(seen.items, found, args, { ...options, candidates: undefined });
    // A match whose number is not the label's must not be judged by it.
    const others = args.number === undefined ? found : found.filter((item) => !hasNumber(item));
    const items = holders.length > 0 ? holders : plainest(others, args, (item) => item.role !== 'text');
    const [first] = items;
    const shown = first ? undefined : findTransient(context, seen, args);
    if (shown)
      return {
        verdict: 'met',
        says: `${JSON.stringify(shown.item.name)} showed for ${shown.ms} ms after the last action, and has gone`,
        seen,
        items: [],
        transient: shown,
      };
    if (!first) {
      const { why, nearest } = explainMiss(seen.items, args, options);
      const says = `nothing matches ${wanted}${why}${missOf(seen)}${seen.unknown ? `, but ${seen.unknown}` : ''}`;
      return { verdict: seen.unknown ? 'unknown' : 'unmet', says, seen, nearest };
    }
    const visible = args.state === 'visible' ? items.find((item) => holdsState(item, 'visible')) : undefined;
    const asksOfContent = args.value !== undefined || args.number !== undefined || asksOfText(args);
    if (visible && !asksOfContent) return { ...examine(context, visible, seen, seen.items, args), seen, items };
    if (items.length > 1 && (asksOfContent || args.state !== undefined)) {
      const says = `${items.length} items match ${wanted}; narrow it with --role, --near or --nth`;
      return { verdict: 'unknown', says, seen, items };
    }
    return { ...examine(context, first, seen, seen.items, args), seen, items };
  };
}

/** A region is gone once its place shows something else. An element is gone once it is not in the tree. */
function judgeRef(context: EngineContext, followed: Followed, target: ItemTarget, args: Conditions): Finding {
  if (followed.kind !== 'present') {
    const verdict = followed.kind === 'unknown' ? 'unknown' : args.gone ? 'met' : 'unmet';
    const { message, fresh } = followed.refusal;
    return { verdict, says: message.replace(/\.$/, ''), seen: fresh, items: verdict === 'met' ? [] : undefined };
  }
  const { item, seen, isReplaced } = followed;
  if (!args.gone) return { ...examine(context, item, seen, [item], args), seen, items: [item] };
  const says = `${describe(target.item)} is ${isReplaced ? 'gone' : 'still there'}`;
  return { verdict: isReplaced ? 'met' : 'unmet', says, seen, items: [item] };
}

async function refProbe(context: EngineContext, ref: string, args: Conditions): Promise<Probe> {
  const { look, target } = await targetOfRef(context, ref);
  if (target.kind === 'point') throw badArgs('A point cannot be checked.', 'Give an element, a region or a selector.');
  const observe = createWatcher();
  return async () => {
    try {
      const scene = await sceneOfLook(context, look, target, args);
      const seen = await observe(scene, lookOptions(context, args, look.options));
      const finding = judgeRef(context, follow(scene.op.vision, target, seen), target, args);
      if (args.gone && finding.verdict === 'met') await requireRunning(context.session, scene.op, seen.window);
      return finding;
    } catch (error) {
      if (!args.gone || !hasCode(error, 'STALE_REF', 'STALE_FRAME')) throw error;
      await requireRunning(context.session, await context.open(look.window.device), look.window);
      return { verdict: 'met', says: `${describe(target.item)} is gone, with its window` };
    }
  };
}

function stableProbe(context: EngineContext, args: Conditions): Probe {
  const observe = createWatcher();
  const watch = watchStillness(context.session.platform.vision);
  return async () => {
    const seen = await observe(await findWindow(context, args), lookOptions(context, args));
    const stillness = watch(seen);
    if (seen.unknown) return { verdict: 'unknown', says: seen.unknown, seen };
    if (stillness === 'changing') return { verdict: 'unmet', says: 'the window is still changing', seen };
    return {
      verdict: 'met',
      says: 'the window is stable',
      seen,
      caveat: stillness === 'steady' ? 'its scenery still moves' : undefined,
    };
  };
}

function linesWith(lines: readonly string[], text: TextOrPattern): string[] {
  if (typeof text === 'string') return lines.filter((line) => line.includes(text));
  const pattern = compile(text.regex);
  return withPatternDeadline(text.regex, () => lines.filter((line) => pattern.test(line)));
}

function logProbe(context: EngineContext, text: TextOrPattern, args: Conditions): Probe {
  return async () => {
    // The end is looked for first, so that a line from just before it is still read.
    const { window } = context.session.apps;
    const isOwnLog = window !== undefined && args.logFile === undefined && !namesWindow(args) && !args.device;
    const hasEnded = isOwnLog && exitOf(context.session, window) !== undefined;
    const { lines, since, complete } = await readLogs(context, args, { mayBeMissing: true });
    const found = linesWith(lines, text);
    const says = `${found.length > 0 ? 'a' : 'no'} line with ${describeText(text)} was logged since the ${since}`;
    if (found.length > 0) return { verdict: 'met', says, lines: found.slice(0, LOG_TAIL) };
    if (hasEnded) throw await appExited(context.session, window);
    return { verdict: complete ? 'unmet' : 'unknown', says, lines: lines.slice(-LOG_TAIL) };
  };
}

/** A window that is not there yet is a reason to go on waiting, and never shows that something is gone. */
const patient =
  (probe: Probe): Probe =>
  () =>
    probe().catch((error: unknown) => ({ verdict: 'unknown', says: ifNoWindow(error).message.replace(/\.$/, '') }));

/** All of them must be met. */
export async function probesFor(context: EngineContext, args: Conditions): Promise<Probe[]> {
  const { ref, log, logRegex, stable, gone, count, value, number, state } = args;
  if (number !== undefined) parseComparison(number);
  const asksOfTarget = [value, number, state].some((part) => part !== undefined) || asksOfText(args);
  if (count !== undefined && (ref !== undefined || !isAimed(args) || gone || asksOfTarget))
    throw badArgs(
      '--count takes a selector, and no other condition on it.',
      'Give a selector such as --role row, with --count alone.',
    );
  if (!isAimed(args) && (gone || asksOfTarget)) {
    throw badArgs(
      '--gone, and a condition on a value, text, number or state, need a target.',
      'Give a ref, or a selector such as --text Saving.',
    );
  }
  if (gone && asksOfTarget)
    throw badArgs(
      '--gone cannot be combined with a condition on a value, text, number or state.',
      'Give --gone alone.',
    );
  const bySelector = (): Probe =>
    count ? countProbe(context, args, count) : (gone || count === 0 ? goneProbe : selectorProbe)(context, args);
  const probes = [
    isAimed(args) && patient(ref === undefined ? bySelector() : await refProbe(context, ref, args)),
    stable && patient(stableProbe(context, args)),
    log !== undefined && logProbe(context, log, args),
    logRegex !== undefined && logProbe(context, { regex: logRegex }, args),
  ];
  return probes.filter((probe) => typeof probe === 'function').map((probe) => whileLive(context, args, probe));
}
