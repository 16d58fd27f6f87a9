// One list of steps of one round, in order: with its branches, loops, popups and variables.
import { basename } from 'node:path';
import type { Window } from '../../core/adapter.ts';
import { hasCode, TapsightError } from '../../core/errors.ts';
import { cancelled, poll } from '../../core/time.ts';
import { takesText } from '../../core/vocabulary.ts';
import { counted, quote } from '../../core/wording.ts';
import type { Origin } from '../../trace/entry.ts';
import { plainName } from '../file/placeholders.ts';
import { ask, isEqualText, PopupSearch } from './conditions.ts';
import { Dialogs, type OpenDialog, type Search, STARTS } from './dialogs.ts';
import { DIALOG_HINT, dialogLeftOpen, StepFailure } from './failure.ts';
import type { Host, Reply } from './host.ts';
import type { Launches } from './launches.ts';
import type { PlannedStep } from './plan.ts';
import { isMismatch, OPTIONAL_MS, Player, type Setting, STEP_MS } from './player.ts';
import { StepWindow, type Surface, surfaceOf } from './step-window.ts';

/** Between two passes of a `repeat`. The action before it has waited for the app to settle. */
const UNTIL_MS = 300;
/** A server has mostly answered by then. */
const LATE_ANSWER_MS = 2500;
/** A popup that has been answered has faded out by then. */
export const CLOSING_MS = 2000;
/** A game may show a queue of rewards, one after the other. */
const MAX_POPUPS_A_STEP = 10;
/** Loops inside loops multiply. */
const MAX_PLAYED = 100_000;
/** These are pressed for their effect. */
const PRESSES = ['click', 'double-click', 'long-press', 'right-click'];

export interface Stage extends Omit<Setting, 'before' | 'handlePopups'> {
  readonly host: Host;
  readonly origin: Omit<Origin, 'step'>;
  readonly surface: Surface;
  readonly handlers: readonly PlannedStep[];
  readonly launches: Launches;
  /** Is called before each step of the list itself. */
  onStep(step: PlannedStep, index: number): void;
  /** Is called before each step that can send input. */
  onAction(step: PlannedStep): void;
}

interface Action {
  readonly step: PlannedStep;
  readonly reply: Reply;
}

/** A click into a field only moves the focus, and is meant to. */
function didNothing({ step, reply: { data, trail } }: Action): boolean {
  const [target] = trail.picks;
  const item = target?.kind === 'point' ? undefined : target?.item;
  const isField = item !== undefined && (takesText(item) || item.appearance?.role === 'textbox');
  return PRESSES.includes(step.kind.syntax.name) && !isField && data.changes?.reacted === false;
}

export class Sequence {
  readonly variables = new Map<string, string>();
  /** The places of the optional steps whose targets did not show. */
  readonly skipped: string[] = [];
  /** The places of the handlers that ran. */
  readonly handled: string[] = [];
  /** The windows in which a `type` has added to a field. */
  readonly typedIn: Window[] = [];
  readonly #stage: Stage;
  readonly #dialogs: Dialogs;
  #hasSent = false;
  #played = 0;
  #lastAction: Action | undefined;
  #last: { step: PlannedStep; window: StepWindow } | undefined;
  #isInHandler = false;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#dialogs = new Dialogs(stage.host);
  }

  get hasSent(): boolean {
    return this.#hasSent;
  }

  /** The dialog that is open, and that no step has dealt with. A window that has gone has none. */
  openDialog(search: Search = {}): Promise<OpenDialog | undefined> {
    return this.#dialogs.leftOpen(search).catch((error: unknown) => {
      if (hasCode(error, 'WINDOW_NOT_FOUND', 'APP_EXITED', 'DEVICE_NOT_FOUND')) return undefined;
      throw error;
    });
  }

  /** Gives the failure that stopped it, if one did. */
  async play(steps: readonly PlannedStep[], { mayLeaveDialog = false } = {}): Promise<StepFailure | undefined> {
    try {
      for (const [index, step] of steps.entries()) {
        this.#stage.onStep(step, index);
        await this.#play(step, this.#stage.surface);
      }
      if (!mayLeaveDialog) await this.#requireNoDialog();
      return undefined;
    } catch (thrown) {
      if (thrown instanceof StepFailure) return this.#withCause(thrown);
      throw thrown;
    }
  }

  async #requireNoDialog(): Promise<void> {
    const [last, action] = [this.#last, this.#lastAction];
    // An app that has not answered the round's last press yet may still reject it.
    const isPending = action !== undefined && action.step === last?.step && didNothing(action);
    const patience = { timeout: isPending ? LATE_ANSWER_MS : 0, interval: 200, signal: this.#stage.host.client.signal };
    const first = await poll(() => this.openDialog({ looksAgain: isPending }), Boolean, patience);
    if (!last || !first) return;
    const { device, pid, id, url } = first.window;
    // Tabs share their process.
    const surface = url === undefined ? { device, pid } : { device, windowId: id };
    const dialog = (await this.#popupsOf(surface)()) ? await this.openDialog({ looksAgain: true }) : first;
    if (!dialog) return;
    const error = dialogLeftOpen(dialog).with({ delivery: this.#hasSent ? 'delivered_verified' : 'not_delivered' });
    throw new StepFailure(dialog.opener ?? last.step, error, last.window);
  }

  /** A step that misses its target is often only the first to notice what an earlier one has done, or failed to do. */
  async #withCause(failure: StepFailure): Promise<StepFailure> {
    const { step, error } = failure;
    const mayHaveCause = isMismatch(error) || error.code === 'WRITE_IGNORED';
    if (!mayHaveCause || ['audit', 'goto'].includes(step.kind.syntax.name) || this.#stage.host.client.signal.aborted)
      return failure;
    const dialog = await this.openDialog({ looksAgain: true }).catch(() => undefined);
    if (dialog) {
      const since = dialog.opener ? ` since ${basename(dialog.opener.place)}` : '';
      return failure.retold(
        `A dialog is open${since}: ${quote(dialog.text)}. ${error.message}`,
        'dialog-open',
        DIALOG_HINT,
      );
    }
    const action = this.#lastAction;
    if (!action || !didNothing(action) || !isMismatch(error)) return failure;
    const message = `Nothing changed after it ${action.reply.data.summary}. Then ${basename(step.place)} failed: ${error.message}`;
    const hint = 'The control may be dead, or not ready yet: `wait` for the app before the step.';
    return failure.retold(message, 'no-effect', hint, action.step);
  }

  #windowFor(step: PlannedStep, around: Surface): StepWindow {
    const { host, origin, launches } = this.#stage;
    const commands = host.forStep({ ...origin, step: basename(step.place) });
    return new StepWindow(host, commands, launches.pinned(surfaceOf(step.args, around)), step.args);
  }

  async #playAll(steps: readonly PlannedStep[], surface: Surface): Promise<void> {
    for (const step of steps) await this.#play(step, surface);
  }

  async #play(planned: PlannedStep, around: Surface): Promise<void> {
    let window = this.#windowFor(planned, around);
    try {
      if (this.#stage.host.client.signal.aborted) throw cancelled();
      if (++this.#played > MAX_PLAYED) {
        const hint = 'Lower the counts of the `repeat` steps.';
        throw new TapsightError('LIMIT_EXCEEDED', `A round plays at most ${MAX_PLAYED} steps.`, { hint });
      }
      const step = planned.withVariables?.(this.variables) ?? planned;
      if (step !== planned) window = this.#windowFor(step, around);
      const { name } = step.kind.syntax;
      if (name === 'when') await this.#when(step, window);
      else if (name === 'repeat') await this.#repeat(step, window);
      else await this.#single(step, window);
    } catch (thrown) {
      throw thrown instanceof StepFailure ? thrown : new StepFailure(planned, TapsightError.from(thrown), window);
    } finally {
      const hasSent = window.commands.delivery !== 'not_delivered';
      const current = this.#stage.host.session.apps.window;
      if (hasSent && planned.kind.syntax.name === 'type' && current) this.typedIn.push(current);
      this.#hasSent ||= hasSent;
    }
  }

  async #single(planned: PlannedStep, window: StepWindow): Promise<void> {
    const { host, launches, onAction } = this.#stage;
    const { name } = planned.kind.syntax;
    const isAction = host.sendsInput(name);
    if (isAction) onAction(planned);
    if (isAction && !STARTS.includes(name)) await this.#dialogs.beforeInput(window.surface.device);
    const before = this.#lastAction?.reply.trail.before;
    const handlePopups =
      this.#stage.handlers.length > 0 && !this.#isInHandler ? this.#popupsOf(window.surface) : undefined;
    const played = await launches.around(planned, window, (step) =>
      new Player(window, step, { ...this.#stage, before, handlePopups }).play(),
    );
    if (played === 'skipped') return void this.skipped.push(planned.place);
    const { reply, text } = played;
    this.#dialogs.note(planned, reply);
    if (text !== undefined) this.variables.set(plainName(String(planned.args.as)), text);
    if (this.#isInHandler) return;
    if (isAction) this.#lastAction = { step: planned, reply };
    this.#last = { step: planned, window };
  }

  async #holds(step: PlannedStep, window: StepWindow, forYes: number): Promise<boolean> {
    const handlePopups = this.#popupsOf(window.surface);
    const waits = { forYes, forAnswer: this.#stage.timeout ?? STEP_MS };
    await handlePopups();
    let finding = await ask(window, step, waits);
    // A popup that came meanwhile may have hidden the target.
    while (finding.verdict !== 'met' && (await handlePopups())) finding = await ask(window, step, waits);
    const { verdict, seen, items = [] } = finding;
    if (verdict === 'met' && seen) this.#dialogs.noteFound(seen, items);
    return verdict === 'met';
  }

  async #when(step: PlannedStep, window: StepWindow): Promise<void> {
    const holds =
      'equals' in step.args ? isEqualText(step) : await this.#holds(step, window, step.timeout ?? OPTIONAL_MS);
    await this.#playAll(holds ? step.body : step.otherwise, window.surface);
  }

  async #repeat(step: PlannedStep, window: StepWindow): Promise<void> {
    const times = Number(step.args.times);
    const isOver = async (wait: number): Promise<boolean> =>
      step.places.until !== undefined && (await this.#holds(step, window, wait));
    for (let pass = 0; pass < times; pass += 1) {
      if (await isOver(pass === 0 ? 0 : (step.timeout ?? UNTIL_MS))) return;
      const actionBefore = this.#lastAction;
      try {
        await this.#playAll(step.body, window.surface);
      } catch (thrown) {
        // A slow app may have got there while the pass was still waiting for its first target.
        const hasNotBegun =
          thrown instanceof StepFailure && isMismatch(thrown.error) && this.#lastAction === actionBefore;
        if (hasNotBegun && (await isOver(0))) return;
        throw thrown;
      }
    }
    if (step.places.until === undefined || (await isOver(step.timeout ?? this.#stage.timeout ?? STEP_MS))) return;
    const { says } = await ask(window, step, { forYes: 0, forAnswer: 0 });
    throw new TapsightError('EXPECTATION_FAILED', `After ${counted(times, 'repeat')}, ${says}.`, {
      hint: 'Raise the number after `repeat`, or fix its `until`.',
      details: { reason: 'repeat-limit' },
    });
  }

  /** For one step: runs the handlers of the popups that show, and says whether there was one. */
  #popupsOf(surface: Surface): () => Promise<boolean> {
    let count = 0;
    return async () => {
      const before = count;
      for (let handler = await this.#popupIn(surface); handler; handler = await this.#popupIn(surface)) {
        const window = this.#windowFor(handler, surface);
        if (++count > MAX_POPUPS_A_STEP) {
          const message = `Its popup showed more than ${MAX_POPUPS_A_STEP} times during one step.`;
          const hint = "Make the handler's steps close the popup, and its `when` name what only the popup shows.";
          throw new StepFailure(handler, new TapsightError('ACTION_FAILED', message, { hint }), window);
        }
        await this.#handle(handler, window);
      }
      return count > before;
    };
  }

  async #popupIn(surface: Surface): Promise<PlannedStep | undefined> {
    const search = new PopupSearch();
    for (const handler of this.#isInHandler ? [] : this.#stage.handlers)
      if (await search.shows(this.#windowFor(handler, surface), handler)) return handler;
    return undefined;
  }

  async #handle(handler: PlannedStep, window: StepWindow): Promise<void> {
    const { session, client } = this.#stage.host;
    const { device } = session.apps;
    const current = session.apps.on(device);
    this.#isInHandler = true;
    try {
      await this.#playAll(handler.body, window.surface);
    } finally {
      this.#isInHandler = false;
    }
    this.handled.push(handler.place);
    // A flow that names no app goes on in the one that it was in.
    if (handler.args.app !== undefined && device && current) session.apps.set(device, current);
    const shows = (): Promise<boolean> => new PopupSearch().shows(window, handler);
    await poll(shows, (isShown) => !isShown, { timeout: CLOSING_MS, interval: 100, signal: client.signal });
  }
}
