// From a ref or a selector to a target, with the state of its window just before the action.

import { confine, recipientOf } from '../../core/act/confine.ts';
import { requireInFrame } from '../../core/act/reframe-target.ts';
import { Refusal, type Target } from '../../core/act/target.ts';
import type { Window } from '../../core/adapter.ts';
import { requireUncrashed } from '../../core/check/readable.ts';
import { badArgs, hasCode, TapsightError } from '../../core/errors.ts';
import {
  describe,
  type Item,
  isElement,
  isRegion,
  type Look,
  type LookOptions,
  type StoredLook,
} from '../../core/look/look.ts';
import { itemOf, parseRef, pointOf } from '../../core/look/ref.ts';
import { filterWindows, isSameApp, isSameWindow, namesWindow } from '../../core/look/window-choice.ts';
import type { Operation } from '../../core/operation.ts';
import { type InitialState, takeInitialState } from '../../core/report/initial-state.ts';
import type { Doubt } from '../../core/select/doubts.ts';
import { explainMiss } from '../../core/select/miss.ts';
import { describeSelector, isSelector, plainest, type Selector } from '../../core/select/selector.ts';
import { wordsIn } from '../../core/select/words.ts';
import { poll } from '../../core/time.ts';
import { has, isInteractive } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import { lookOptions, observeScene, select } from '../look/looks.ts';
import { missOf } from '../look/templates.ts';
import type { AimArgs, SeeingArgs, TargetArgs, WindowArgs } from '../options.ts';
import { uncoverCaption } from '../press/uncover.ts';
import { appExited, hasEnded } from './app-end.ts';
import { findWindow, ifNoWindow, type Scene } from './find-window.ts';

const SELECTOR_INTERVAL_MS = 100;

/** A window that is ready for an action. Input through `op` can reach no other window. */
export interface Stage {
  readonly op: Operation;
  readonly initial: InitialState;
  /** The caller's last look at the window. */
  readonly lastLookId: string | undefined;
}

export interface Aimed extends Stage {
  readonly target: Target;
}

export const isAimed = (args: TargetArgs): boolean => args.ref !== undefined || isSelector(args);

async function stageOf(
  { session, trail }: EngineContext,
  { op, window, windows }: Scene,
  options: LookOptions,
  { mayHaveCrashed = false, sparesCaptures = false } = {},
): Promise<Stage> {
  if (!mayHaveCrashed) requireUncrashed(window);
  const last = await session.looks.latest(window);
  const known = { items: session.looks.lastItems(window) ?? [], picture: last?.picture, slowTree: last?.slowTree };
  const initial = await takeInitialState(op, window, windows, options, known, sparesCaptures);
  trail.staged(initial.now);
  return { op: confine(op, recipientOf(window)), initial, lastLookId: last?.id };
}

export const stageWindow = async (context: EngineContext, args: WindowArgs & SeeingArgs): Promise<Stage> =>
  stageOf(context, await findWindow(context, args), lookOptions(context, args));

/** For a command that also works on a tab that has crashed. */
export const stageAnyWindow = async (context: EngineContext, args: WindowArgs & SeeingArgs): Promise<Stage> =>
  stageOf(context, await findWindow(context, args), lookOptions(context, args), { mayHaveCrashed: true });

function targetAt(seen: Look, item: Item): Target {
  if (isElement(item)) return { kind: 'element', seen, item };
  if (isRegion(item)) return { kind: 'region', seen, item };
  throw new TypeError('An item is an element or a region.');
}

export async function targetOfRef(
  { session, trail }: EngineContext,
  text: string,
): Promise<{ look: StoredLook; target: Target }> {
  const ref = parseRef(text);
  const look = await session.looks.get(ref.lookId);
  const target: Target =
    'label' in ref
      ? targetAt(look, itemOf(look, ref.label))
      : { kind: 'point', seen: look, point: pointOf(look, ref.point) };
  trail.refs.set(text, target);
  return { look, target };
}

/** The window that a look was taken of. No other will do, however like it. */
export async function sceneOfLook(
  context: EngineContext,
  look: StoredLook,
  target: Target,
  args: WindowArgs,
): Promise<Scene> {
  const op = await context.open(look.window.device);
  const windows = await op.adapter.windows.list();
  const window = windows.find((other) => isSameWindow(other, look.window));
  if (window && namesWindow(args) && filterWindows([window], args).length === 0) {
    throw badArgs(
      `Look ${look.id} is of ${JSON.stringify(window.app)}, not of the window that was named.`,
      'Leave out --app, --pid and --window-id: a ref already names its window.',
    );
  }
  context.trail.window = window;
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

export const refusalOf = ({ why, parents }: Doubt, selector: Selector, fresh: Look): Refusal =>
  new Refusal(
    parents ? 'AMBIGUOUS_TARGET' : 'ELEMENT_NOT_FOUND',
    `Cannot choose ${describeSelector(selector)}: ${why}.`,
    {
      hint: parents
        ? 'Narrow the parent until it fits one item.'
        : 'Name the item by its text, and not by its place from the end.',
      details: { reason: parents ? 'several' : 'incomplete', matches: parents?.length ?? 0 },
      fresh,
      only: parents,
    },
  );

/** The one item that a selector means, or the refusal that says why there is none. */
export async function pickOne(
  context: EngineContext,
  look: Look,
  selector: Selector,
  suits: (item: Item) => boolean,
): Promise<Target | Refusal> {
  const { seen, found, doubt, options } = await select(context, look, selector);
  if (doubt) return refusalOf(doubt, selector, seen);
  const best = plainest(found, selector, suits);
  if (best[0] && best.length === 1) {
    const target = targetAt(seen, best[0]);
    return context.trail.picked(
      target.kind === 'region' ? { ...target, words: wordsIn(target.item, selector) } : target,
    );
  }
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
  const { why, nearest } = explainMiss(seen.items, selector, options);
  return new Refusal('ELEMENT_NOT_FOUND', `Nothing matches ${wanted}${why}${missOf(seen)}.`, {
    hint: 'Pick a ref from the fresh look, or wait for the target with --timeout.',
    details,
    fresh: seen,
    nearest,
  });
}

/** `suits` picks the control over its label where a selector fits both. `sparesCaptures` is for a plain tap. */
export async function aim(
  context: EngineContext,
  args: AimArgs & { readonly sparesCaptures?: boolean },
  suits: (item: Item) => boolean = isInteractive,
): Promise<Aimed> {
  const { sparesCaptures = false } = args;
  if (args.ref !== undefined) {
    if (isSelector(args)) throw badArgs('Both a ref and a selector were given.', 'Give one or the other.');
    const { look, target } = await targetOfRef(context, args.ref);
    const scene = await sceneOfLook(context, look, target, args);
    const stage = await stageOf(context, scene, lookOptions(context, args, look.options), { sparesCaptures });
    return { ...stage, target: requireInFrame(target, stage.initial.now) };
  }
  if (!isSelector(args))
    throw badArgs('No target was given.', 'Give a ref such as @k3f9x2:e7, or a selector such as --text Save.');

  let mayUncover = true;
  const attempt = async (): Promise<Aimed | TapsightError> => {
    const stage = await stageOf(context, await findWindow(context, args), lookOptions(context, args), {
      sparesCaptures,
    });
    const target = await pickOne(context, stage.initial.now, args, suits);
    const moveBack =
      mayUncover && hasCode(target, 'ELEMENT_NOT_FOUND') && (await uncoverCaption(context, stage, args.text));
    if (moveBack) {
      mayUncover = false;
      const again = await attempt();
      if (again instanceof TapsightError) await moveBack();
      return again;
    }
    return target instanceof Refusal ? target : { ...stage, target };
  };
  function isFinal(result: Aimed | TapsightError): boolean {
    if (result instanceof TapsightError) return result.code === 'AMBIGUOUS_TARGET';
    return result.target.kind === 'point' || !has(result.target.item, 'disabled');
  }
  const patience = {
    timeout: context.lifetime.timeLeft,
    interval: SELECTOR_INTERVAL_MS,
    signal: context.client.signal,
  };
  const result = await poll(() => attempt().catch(ifNoWindow), isFinal, patience);
  if (result instanceof TapsightError) throw result;
  return result;
}

/**
 * A selector with a timeout may match on a screen that is still sliding in. For as long as it may wait, and nothing has
 * been sent, it then chooses again. Standard input can be read only once.
 */
export async function choosingAgain<T>(
  args: TargetArgs & { readonly stdin?: boolean | undefined },
  { ledger, lifetime }: Pick<EngineContext, 'ledger' | 'lifetime'>,
  action: () => Promise<T>,
): Promise<T> {
  for (;;) {
    try {
      return await action();
    } catch (error) {
      const mayRetry = isSelector(args) && !args.stdin && ledger.delivery === 'not_delivered' && lifetime.timeLeft > 0;
      if (!mayRetry || !hasCode(error, 'STALE_FRAME')) throw error;
    }
  }
}
