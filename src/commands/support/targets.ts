// From a ref or a selector to a target, with a fresh baseline of its window.

import { confine, recipientOf } from '../../core/act/confine.ts';
import { requireInFrame } from '../../core/act/reframe-target.ts';
import { Refusal, type Target } from '../../core/act/target.ts';
import type { Window } from '../../core/adapter.ts';
import { requireUncrashed } from '../../core/check/readable.ts';
import { hasCode, TapsightError } from '../../core/errors.ts';
import {
  describe,
  type Item,
  isElement,
  isRegion,
  type Look,
  type LookOptions,
  type Observation,
} from '../../core/look/look.ts';
import { itemOf, parseRef, pointOf } from '../../core/look/ref.ts';
import { describeSelector, isSelector, plainest, type Selector } from '../../core/look/selector.ts';
import { filterWindows, isSameApp, isSameWindow, namesWindow } from '../../core/look/window-choice.ts';
import type { Operation } from '../../core/operation.ts';
import { type Baseline, takeBaseline } from '../../core/report/baseline.ts';
import { explainMiss } from '../../core/select/miss.ts';
import { poll } from '../../core/time.ts';
import { has, isInteractive } from '../../core/vocabulary.ts';
import { appExited, hasEnded } from '../../engine/app-end.ts';
import { findWindow, ifNoWindow, type Scene } from '../../engine/find-window.ts';
import type { Context } from '../command.ts';
import { lookOptions, observeScene, type SeeingArgs, type SurfaceArgs, select } from './looks.ts';
import { type aiming, badArgs, type Parsed } from './options.ts';
import { missOf } from './templates.ts';

const SELECTOR_INTERVAL_MS = 100;

export type AimArgs = Parsed<typeof aiming> & SurfaceArgs & SeeingArgs;

/** A window just before an action. */
export interface Stage {
  readonly op: Operation;
  readonly baseline: Baseline;
  /** The caller's last look at the window. */
  readonly lastLookId: string | undefined;
}

export interface Aimed extends Stage {
  readonly target: Target;
}

export const isAimed = (args: Parsed<typeof aiming>): boolean => args.ref !== undefined || isSelector(args);

async function stageOf(
  { session, witness }: Context,
  { op, window, windows }: Scene,
  options: LookOptions,
  { mayHaveCrashed = false } = {},
): Promise<Stage> {
  if (!mayHaveCrashed) requireUncrashed(window);
  const last = await session.looks.latest(window);
  const known = { items: session.looks.lastItems(window) ?? [], picture: last?.picture, slowTree: last?.slowTree };
  const baseline = await takeBaseline(op, window, windows, options, known);
  witness.staged(baseline.now);
  return { op: confine(op, recipientOf(window)), baseline, lastLookId: last?.id };
}

export const stageWindow = async (context: Context, args: SurfaceArgs & SeeingArgs): Promise<Stage> =>
  stageOf(context, await findWindow(context, args), lookOptions(context, args));

/** For a command that also works on a tab that has crashed. */
export const stageAnyWindow = async (context: Context, args: SurfaceArgs & SeeingArgs): Promise<Stage> =>
  stageOf(context, await findWindow(context, args), lookOptions(context, args), { mayHaveCrashed: true });

function targetAt(seen: Observation, item: Item): Target {
  if (isElement(item)) return { kind: 'element', seen, item };
  if (isRegion(item)) return { kind: 'region', seen, item };
  throw new TypeError('An item is an element or a region.');
}

export async function targetOfRef(
  { session, witness }: Context,
  text: string,
): Promise<{ look: Look; target: Target }> {
  const ref = parseRef(text);
  const look = await session.looks.get(ref.lookId);
  const target: Target =
    'label' in ref
      ? targetAt(look, itemOf(look, ref.label))
      : { kind: 'point', seen: look, point: pointOf(look, ref.point) };
  witness.refs.set(text, target);
  return { look, target };
}

/** The window that a look was taken of. No other will do, however like it. */
export async function sceneOfLook(context: Context, look: Look, target: Target, args: SurfaceArgs): Promise<Scene> {
  const op = await context.open(look.window.device);
  const windows = await op.adapter.windows.list();
  const window = windows.find((other) => isSameWindow(other, look.window));
  if (window && namesWindow(args) && filterWindows([window], args).length === 0) {
    throw badArgs(
      `Look ${look.id} is of ${JSON.stringify(window.app)}, not of the window that was named.`,
      'A ref remembers its window, so name none.',
    );
  }
  context.witness.window = window;
  if (window) return { op, window, windows };

  const code = target.kind === 'element' ? 'STALE_REF' : 'STALE_FRAME';
  const message = `The window of look ${look.id} has closed. Nothing was sent.`;
  const details = { check: 'identity', reason: 'window-closed' };
  const { session } = context;
  const isOtherRun = (other: Window): boolean =>
    other.app === look.window.app && isSameApp(other, session.apps.window ?? look.window);
  // The fresh look makes its window the session's, so it must be of this app, or of one that the caller has gone on to.
  const successor = windows.find((other) => isSameApp(other, look.window)) ?? windows.find(isOtherRun);
  if (successor) {
    const fresh = await observeScene({ op, window: successor, windows }, lookOptions(context, {}, look.options));
    throw new Refusal(code, message, {
      hint: 'Choose again from the fresh look, which is of another window.',
      details,
      fresh,
    });
  }
  if (await hasEnded(session, op, look.window)) {
    throw (await appExited(session, look.window)).with({ details });
  }
  throw new TapsightError(code, message, { hint: 'See what is open with `list-windows`.', details });
}

/** The one item that a selector means, or the refusal that says why there is none. */
export async function pickOne(
  context: Context,
  observation: Observation,
  selector: Selector,
  suits: (item: Item) => boolean,
): Promise<Target | Refusal> {
  const { seen, found } = await select(context, observation, selector);
  const best = plainest(found, selector, suits);
  if (best[0] && best.length === 1) return context.witness.picked(targetAt(seen, best[0]));
  const wanted = describeSelector(selector);
  const details = { reason: seen.unknown ? 'incomplete' : best.length > 0 ? 'several' : 'none', matches: best.length };
  if (best.length > 0) {
    const examples = best.slice(0, 3).map(describe).join(', ');
    return new Refusal('AMBIGUOUS_TARGET', `${best.length} items match ${wanted}: ${examples}.`, {
      hint: 'Use the ref of one, or narrow it with --role, --near or --nth.',
      details,
      fresh: seen,
      only: best,
    });
  }
  const { why, nearest } = explainMiss(seen.items, selector);
  return new Refusal('ELEMENT_NOT_FOUND', `Nothing matches ${wanted}${why}${missOf(seen)}.`, {
    hint: 'Pick a ref from the fresh look, or wait for the target with --timeout.',
    details,
    fresh: seen,
    nearest,
  });
}

/** `suits` picks the control over its label where a selector fits both. */
export async function aim(
  context: Context,
  args: AimArgs,
  suits: (item: Item) => boolean = isInteractive,
): Promise<Aimed> {
  if (args.ref !== undefined) {
    if (isSelector(args)) throw badArgs('Both a ref and a selector were given.', 'Give one or the other.');
    const { look, target } = await targetOfRef(context, args.ref);
    const scene = await sceneOfLook(context, look, target, args);
    const stage = await stageOf(context, scene, lookOptions(context, args, look.options));
    return { ...stage, target: requireInFrame(target, stage.baseline.now) };
  }
  if (!isSelector(args))
    throw badArgs('No target was given.', 'Give a ref such as @k3f9x2:e7, or a selector such as --text Save.');

  const attempt = async (): Promise<Aimed | TapsightError> => {
    const stage = await stageWindow(context, args);
    const target = await pickOne(context, stage.baseline.now, args, suits);
    return target instanceof Refusal ? target : { ...stage, target };
  };
  function isFinal(result: Aimed | TapsightError): boolean {
    if (result instanceof TapsightError) return result.code === 'AMBIGUOUS_TARGET';
    return result.target.kind === 'point' || !has(result.target.item, 'disabled');
  }
  const patience = { timeout: args.timeout ?? 0, interval: SELECTOR_INTERVAL_MS, signal: context.client.signal };
  const result = await poll(() => attempt().catch(ifNoWindow), isFinal, patience);
  if (result instanceof TapsightError) throw result;
  return result;
}

/**
 * A selector with a timeout may match on a screen that is still sliding in. For as long as it may wait, and nothing has
 * been sent, it then chooses again. Standard input can be read only once.
 */
export async function choosingAgain<Args extends Parsed<typeof aiming> & { readonly stdin?: boolean | undefined }, T>(
  args: Args,
  { ledger }: Context,
  action: (args: Args) => Promise<T>,
): Promise<T> {
  const end = performance.now() + (isSelector(args) && !args.stdin ? (args.timeout ?? 0) : 0);
  for (let attempt = args; ; ) {
    try {
      return await action(attempt);
    } catch (error) {
      const timeout = Math.ceil(end - performance.now());
      if (!hasCode(error, 'STALE_FRAME') || ledger.delivery !== 'not_delivered' || timeout <= 0) throw error;
      attempt = { ...args, timeout };
    }
  }
}
