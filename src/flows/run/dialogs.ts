// The dialogs that a round has opened, and whether a step has dealt with them. An app that rejects its input mostly says
// so in a dialog, and every step may still have done what it was told.
import type { Window } from '../../core/adapter.ts';
import {
  closesDialog,
  drawnMessageIn,
  type InnerDialog,
  isDialogWindow,
  messageOfDialog,
  treeDialogsIn,
} from '../../core/layout/dialogs.ts';
import { type Item, type Look, labelOf } from '../../core/look/look.ts';
import { isSameApp, isSameWindow } from '../../core/look/window-choice.ts';
import { has } from '../../core/vocabulary.ts';
import { lookOptions, observeScene } from '../../engine/look/looks.ts';
import type { Host, Reply } from './host.ts';
import type { PlannedStep } from './plan.ts';
import { matchesOf } from './step-window.ts';

/** These judge the whole window, and so whatever it shows. */
const SEE_ALL = ['audit', 'compare'];

export const STARTS = ['launch', 'open'];

interface Dialog {
  readonly window: Window;
  /** Missing where the window itself is the dialog. */
  readonly inner?: InnerDialog | undefined;
  /** The last action before it showed. Undefined if it was there before the round. */
  readonly opener: PlannedStep | undefined;
  /** It is no answer to the round's input: it was there before, or it came with its app. */
  readonly isUnprompted: boolean;
  isDealtWith: boolean;
}

export interface OpenDialog {
  readonly window: Window;
  readonly text: string;
  readonly opener: PlannedStep | undefined;
}

export interface Search {
  /** The last step's look may be out of date. */
  readonly looksAgain?: boolean;
  /** Also one that a step has dealt with. */
  readonly takesAll?: boolean;
}

const holds = ({ inner }: Dialog, { number }: Item): boolean =>
  !inner || inner.members.some((member) => member.number === number);

export class Dialogs {
  readonly #host: Host;
  readonly #known: Dialog[] = [];
  /** The last look at each window. It is missing after an action that made no report. */
  readonly #windows = new Map<string, { window: Window; look: Look | undefined }>();
  /** By device: the windows that were open before the first input went there. */
  readonly #openBefore = new Map<string, readonly Window[]>();
  #lastAction: PlannedStep | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Call it before each step that sends input to an app. A device that fails is left to that step to report. */
  async beforeInput(device = this.#host.session.apps.device ?? 'desktop'): Promise<void> {
    if (this.#openBefore.has(device)) return;
    const listing = this.#host
      .quietly()
      .open(device)
      .then(({ adapter }) => adapter.windows.list());
    this.#openBefore.set(device, await listing.catch(() => []));
  }

  /** Takes in what a step, or a check on its way, saw and aimed at. */
  note(step: PlannedStep, reply: Reply): void {
    const { before, after, refs, picks } = reply.trail;
    const isAction = this.#host.sendsInput(step.kind.syntax.name);
    if (before) this.#see(before);
    for (const target of isAction ? [...refs.values(), ...picks] : []) {
      const item = target.kind === 'point' ? undefined : target.item;
      // After its OK, a dialog that stays open has turned down what it was given.
      const isHandedIn = item !== undefined && closesDialog(item.name) && !step.leavesDialog;
      this.#mark(target.seen.window, item, !isHandedIn);
    }
    if (isAction) this.#lastAction = step;
    if (isAction && before) this.#windows.set(keyOf(before.window), { window: before.window, look: undefined });
    if (!after) return;
    const labels = new Set(reply.data.changes?.appeared.map(({ ref }) => ref.split(':')[1]));
    this.#see(
      after,
      after.items.filter((item) => labels.has(labelOf(item))),
    );
    if (SEE_ALL.includes(step.kind.syntax.name)) this.#mark(after.window, undefined, true);
    for (const item of isAction ? [] : matchesOf(reply)) this.#mark(after.window, item, true);
  }

  /** Takes in a `when` or an `until` that has found its target. */
  noteFound(look: Look, items: readonly Item[]): void {
    this.#see(look);
    for (const item of items) this.#mark(look.window, item, true);
  }

  /** The topmost dialog that the round's input has brought up, and that is open now. */
  async leftOpen({ looksAgain, takesAll }: Search): Promise<OpenDialog | undefined> {
    const context = this.#host.quietly();
    const visited = [...this.#windows.values()].map(({ window }) => window);
    for (const device of new Set(visited.map((window) => window.device))) {
      const op = await context.open(device);
      const windows = await op.adapter.windows.list();
      const isVisited = (window: Window): boolean =>
        visited.some((old) => old.device === device && isSameApp(old, window));
      for (const window of windows.filter(isVisited)) {
        const last = this.#windows.get(keyOf(window));
        if (!last && (!isDialogWindow(window) || this.#wasOpen(window))) continue;
        const lookAgain = (): Promise<Look> => observeScene({ op, window, windows }, lookOptions(context, {}));
        const look = (!looksAgain && last?.look) || (await lookAgain());
        const earlier = new Set((last?.look ?? look).items.map(({ number }) => number));
        this.#see(
          look,
          look.items.filter(({ number }) => !earlier.has(number)),
        );
        const isOpen = ({ inner }: Dialog): boolean =>
          !inner || look.items.some(({ number, name }) => number === inner.sign.number && name === inner.sign.name);
        const open = this.#in(window).findLast(
          (dialog) => !(takesAll ? dialog.isUnprompted : dialog.isDealtWith) && isOpen(dialog),
        );
        if (!open) continue;
        const text = messageOfDialog(open.inner?.members ?? (await lookAgain()).items);
        return { window, opener: open.opener, text: text || window.title };
      }
    }
    return undefined;
  }

  #wasOpen(window: Window): boolean {
    return [...this.#openBefore.values()].some((windows) => windows.some((old) => isSameWindow(old, window)));
  }

  #in(window: Window): Dialog[] {
    return this.#known.filter((dialog) => isSameWindow(dialog.window, window));
  }

  /** With no item: every dialog of the window. */
  #mark(window: Window, item: Item | undefined, isDealtWith: boolean): void {
    for (const dialog of this.#in(window))
      if (!item || holds(dialog, item)) dialog.isDealtWith = isDealtWith || dialog.isUnprompted;
  }

  #see(look: Look, appeared: readonly Item[] = []): void {
    const { window } = look;
    if (look.options.mode !== 'pixels') this.#windows.set(keyOf(window), { window, look });
    const opener = this.#lastAction;
    // What an app shows when it starts is no answer to any input.
    const isAnswer = opener !== undefined && !STARTS.includes(opener.kind.syntax.name);
    const add = (inner: InnerDialog | undefined, isNews: boolean): void => {
      const at = this.#known.findIndex(
        (old) => isSameWindow(old.window, window) && old.inner?.sign.number === inner?.sign.number,
      );
      const old = this.#known[at];
      const isUnprompted = !isAnswer || !isNews;
      const hasComeAgain = inner !== undefined && appeared.includes(inner.sign);
      const dialog =
        old && !hasComeAgain
          ? { ...old, inner }
          : { window, inner, opener, isUnprompted, isDealtWith: isUnprompted || Boolean(opener?.leavesDialog) };
      this.#known.splice(at < 0 ? this.#known.length : at, 1, dialog);
    };
    if (isDialogWindow(window)) {
      add(undefined, !this.#wasOpen(window));
      return;
    }
    // A banner may call itself a dialog, and come at any time.
    for (const inner of treeDialogsIn(look.items))
      add(inner, has(inner.sign, 'modal') || appeared.includes(inner.sign));
    const drawn = drawnMessageIn(appeared);
    if (drawn) add(drawn, true);
  }
}

const keyOf = ({ device, id, pid }: Window): string => JSON.stringify([device, id, pid]);
