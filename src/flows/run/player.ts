// Playing one step that is a command, a `read` or a `compare`: waiting for its target, and looking again if need be.
import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { hasCode, TapsightError } from '../../core/errors.ts';
import type { Look } from '../../core/look/look.ts';
import { sleep } from '../../core/time.ts';
import { Trail } from '../../engine/trail.ts';
import { compareArgs } from '../file/kinds.ts';
import type { Places } from '../file/step.ts';
import { isPoint, selectorOf } from '../file/vocabulary.ts';
import { Aim } from './aim.ts';
import { checkBaseline } from './baseline.ts';
import { completeCaptions } from './cut-captions.ts';
import type { Args, Reply } from './host.ts';
import type { PlannedStep } from './plan.ts';
import { readText } from './read.ts';
import { requireNew, requireValidity } from './requirements.ts';
import type { StepWindow } from './step-window.ts';

export const STEP_MS = 10_000;
/** A popup that is coming has come by now, and one that is not costs each round this much. */
export const OPTIONAL_MS = 1000;
/** Long enough for a transition to move on, so that the trace does not fill with one refusal. */
const RETRY_MS = 400;
/** On a busy machine, one attempt that the guard refuses may use up the whole timeout. */
const LEAST_ATTEMPTS = 3;
/** While a step waits, popups are looked for this often. */
const POPUP_MS = 200;
/** A target that may be a cut caption is waited for this long at a time, and then completed from the look. */
const CUT_CAPTION_MS = 1000;
/** Their own timeouts are for an app to start or end, which takes longer than a target takes to show. */
const SLOW = ['launch', 'open', 'close-app'];
/** Doing one of these twice is the same as doing it once. */
const REPEATABLE = ['set-value', 'clear', 'check', 'uncheck', 'select', 'focus', 'scroll-to', 'hover'];
const WRITES = ['type', 'set-value', 'clear', 'check', 'uncheck', 'select'];
/** Paths that may also start from the flow, so that a folder of tests runs from anywhere. */
const BESIDE_FLOW = ['url', 'program', 'map'];

export interface Setting {
  /** The flow's own, for steps that have none. */
  readonly timeout: number | undefined;
  readonly updateBaselines: boolean;
  /** Where the picture that differs from its baseline goes. */
  readonly actual: string;
  /** The window just before the last action. */
  readonly before: Look | undefined;
  /** Runs the handlers of popups that are showing, and says whether there was one. */
  readonly handlePopups: (() => Promise<boolean>) | undefined;
}

export interface Played {
  readonly reply: Reply;
  /** What a `read` has read. */
  readonly text?: string;
}

const NO_WINDOW = ['APP_NOT_FOUND', 'WINDOW_NOT_FOUND'] as const;
const REFUSED = ['STALE_FRAME', 'STALE_REF', 'TARGET_COVERED', 'NOT_ACTIONABLE'] as const;
const UNMET = ['ELEMENT_NOT_FOUND', 'TIMEOUT', 'EXPECTATION_FAILED'] as const;

/** The target is there, and is not yet as it should be. */
const isUnready = ({ details }: TapsightError): boolean =>
  ['baseline', 'not-new', 'unreadable'].includes(String(details.reason));

/** Waiting may fix these, and with nothing sent it is safe to look again. */
const isPassing = (error: TapsightError): boolean =>
  error.delivery === 'not_delivered' && (isUnready(error) || hasCode(error, ...NO_WINDOW, ...REFUSED));

const isAbsence = (error: TapsightError): boolean =>
  error.delivery === 'not_delivered' && !isUnready(error) && hasCode(error, ...NO_WINDOW, ...UNMET);

/** The app does not show what the step expects. An earlier step may be the cause. */
export const isMismatch = (error: TapsightError): boolean =>
  error.delivery === 'not_delivered' && hasCode(error, ...NO_WINDOW, ...UNMET, ...REFUSED);

export class Player {
  readonly #window: StepWindow;
  readonly #step: PlannedStep;
  readonly #setting: Setting;
  #deadline = 0;
  #places: Places;

  constructor(window: StepWindow, step: PlannedStep, setting: Setting) {
    this.#window = window;
    this.#step = step;
    this.#places = step.places;
    this.#setting = setting;
  }

  /** Only an optional step is skipped, if its target never shows. */
  async play(): Promise<Played | 'skipped'> {
    const { signal } = this.#window.host.client;
    this.#startClock();
    for (let attempt = 1; ; attempt += 1) {
      await this.#awaitAmidPopups();
      try {
        const played = await this.#attempt();
        if (!(await this.#wasInterrupted(played.reply))) return played;
      } catch (thrown) {
        const error = TapsightError.from(thrown);
        if (await this.#completesCaptions(error)) continue;
        if (this.#mayBePopup(error) && (await this.#handlePopups())) continue;
        // The keys that were meant for the field may have closed the popup again.
        if (this.#mayBePopup(error) && error.code === 'WRITE_IGNORED' && this.#setting.handlePopups && attempt === 1)
          continue;
        const isOwed = attempt < LEAST_ATTEMPTS && this.#timeout > 0 && hasCode(error, 'STALE_FRAME', 'STALE_REF');
        if (isPassing(error) && (this.#left > 0 || isOwed)) await sleep(Math.min(RETRY_MS, this.#left), signal);
        else if (this.#step.optional && isAbsence(error)) return 'skipped';
        else throw this.#withWholeWait(error);
      }
    }
  }

  get #timeout(): number {
    const { timeout, optional } = this.#step;
    return timeout ?? (optional ? OPTIONAL_MS : (this.#setting.timeout ?? STEP_MS));
  }

  #startClock(): void {
    this.#deadline = performance.now() + this.#timeout;
  }

  get #left(): number {
    return Math.max(0, Math.ceil(this.#deadline - performance.now()));
  }

  /** A check knows only of the last part of the step's wait. */
  #withWholeWait(error: TapsightError): TapsightError {
    const { waitedMs } = error.details;
    if (typeof waitedMs !== 'number' || waitedMs >= this.#timeout) return error;
    const message = error.message.replace(/^After \d+ ms/, `After ${this.#timeout} ms`);
    return TapsightError.of({ ...error.toJSON(), message }).with({ details: { waitedMs: this.#timeout } });
  }

  async #handlePopups(): Promise<boolean> {
    const hasHandled = (await this.#setting.handlePopups?.()) ?? false;
    if (hasHandled) this.#startClock();
    return hasHandled;
  }

  get #isRepeatable(): boolean {
    return REPEATABLE.includes(this.#step.kind.syntax.name) && !this.#step.args.enter;
  }

  /** A write that could not be read back may have lost its keys to a popup. True if it is to be done again. */
  async #wasInterrupted({ data: { delivery } }: Reply): Promise<boolean> {
    const mayBeCut = delivery === 'delivered_unverified' && WRITES.includes(this.#step.kind.syntax.name);
    if (!mayBeCut || this.#step.args.enter || !(await this.#handlePopups())) return false;
    if (this.#isRepeatable) return true;
    throw new TapsightError(
      'ACTION_FAILED',
      'A popup came while the text was typed, and may have taken a part of it.',
      {
        hint: 'Use `fill`, which can be done again.',
        delivery,
      },
    );
  }

  #mayBePopup(error: TapsightError): boolean {
    const isHarmless = error.delivery === 'not_delivered' || this.#isRepeatable;
    return isHarmless && hasCode(error, ...NO_WINDOW, ...UNMET, ...REFUSED, 'AMBIGUOUS_TARGET', 'WRITE_IGNORED');
  }

  /** A command would wait out its whole timeout behind a popup, so here the player does the waiting. */
  async #awaitAmidPopups(): Promise<void> {
    const { kind, args } = this.#step;
    // A handler's action would make the lines that were logged before it old ones.
    if (!this.#setting.handlePopups || (args.log ?? args.logRegex) !== undefined || SLOW.includes(kind.syntax.name))
      return;
    const { target } = this.#places;
    const selector = target === undefined || isPoint(target) ? undefined : selectorOf(target);
    const mayWait = selector && selector.region === undefined && !this.#mayBeCut && kind.syntax.name !== 'scroll-to';
    const probe = mayWait && kind.syntax.name !== 'read' ? await this.#window.probe({ ...selector }) : undefined;
    for (;;) {
      await this.#handlePopups();
      if (!probe || args.gone || args.count === 0 || this.#left === 0 || (await probe()).verdict === 'met') return;
      await sleep(Math.min(POPUP_MS, this.#left), this.#window.host.client.signal);
    }
  }

  get #mayBeCut(): boolean {
    const { hasCutCaptions = false, places, args } = this.#step;
    return hasCutCaptions && Object.keys(places).length > 0 && !args.gone && !args.stable;
  }

  /** How long the next command may wait for its target. */
  #patience = (): number => (this.#mayBeCut ? Math.min(this.#left, CUT_CAPTION_MS) : this.#left);

  /** After a miss of what may be a cut caption: completes it, and says whether another attempt is due. */
  async #completesCaptions(error: TapsightError): Promise<boolean> {
    const { client, lookOf } = this.#window.host;
    if (!this.#mayBeCut || !isAbsence(error) || client.signal.aborted) return false;
    const items = (await lookOf(error))?.items ?? [];
    const before = completeCaptions(this.#places, []);
    this.#places = completeCaptions(this.#places, items);
    if (!isDeepStrictEqual(this.#places, before)) return true;
    await sleep(Math.min(RETRY_MS, this.#left), client.signal);
    return this.#left > 0;
  }

  async #attempt(): Promise<Played> {
    const aim = new Aim(this.#window, this.#step.recorded, this.#patience);
    const [{ name }, { target }] = [this.#step.kind.syntax, this.#places];
    if (name === 'compare') return { reply: await this.#compare(aim) };
    if (name === 'read' && target && !isPoint(target))
      return readText(this.#window, await aim.selectorFor(target), this.#patience());
    const reply = await this.#act(aim);
    if (this.#step.mustBeNew) requireNew(reply, this.#setting.before);
    requireValidity(reply, this.#step.mustBeInvalid);
    return { reply };
  }

  async #act(aim: Aim): Promise<Reply> {
    const { kind, args, isSecret, timeout } = this.#step;
    const { name } = kind.syntax;
    const aimed = await aim.argsFor(this.#places, args.by);
    const { app: _app, device: _device, ...rest } = args;
    // The line end is the one that `--stdin` drops, so that a secret's own is kept.
    const [text, input] = isSecret ? [{ value: undefined, stdin: true }, `${args.value}\n`] : [];
    const wait = SLOW.includes(name) ? timeout : this.#patience();
    const own = { ...rest, ...this.#pathsBesideFlow(), ...aimed, ...text, timeout: wait };
    return this.#window.commands.run(name, this.#window.argsWith(own), input);
  }

  #pathsBesideFlow(): Args {
    const { args, folder } = this.#step;
    const paths = BESIDE_FLOW.flatMap((key) => {
      const path = args[key];
      // A bare name is a program on the PATH.
      if (typeof path !== 'string' || isAbsolute(path) || (key === 'program' && !/[\\/]/.test(path))) return [];
      const isOnlyBeside = !existsSync(resolve(this.#window.host.cwd, path)) && existsSync(resolve(folder, path));
      return isOnlyBeside ? [[key, resolve(folder, path)]] : [];
    });
    return Object.fromEntries(paths);
  }

  async #compare(aim: Aim): Promise<Reply> {
    const [{ args, folder }, { of }] = [this.#step, this.#places];
    const { file, region, tolerance = 0 } = z.object(compareArgs).parse(args);
    const { session, trace } = this.#window.host;
    const found = of && !isPoint(of) ? await aim.pictured(of) : undefined;
    const look = found?.look ?? (await session.looks.get((await this.#window.screenshot()).id));
    const [x = 0, y = 0, width = look.window.size.width, height = look.window.size.height] = region ?? [];
    await checkBaseline(session.platform.vision, trace.pictureOf(look), {
      baseline: resolve(folder, file),
      region: found?.bounds ?? { x, y, width, height },
      tolerance,
      actual: this.#setting.actual,
      update: this.#setting.updateBaselines,
    });
    return { data: {}, trail: Object.assign(new Trail(), { after: look }) };
  }
}
