// Answering a desktop's file dialog as a person would: the path goes into its field, then Enter.
import { basename } from 'node:path';
import { confine, recipientOf } from '../../core/act/confine.ts';
import { Refusal } from '../../core/act/target.ts';
import { type Adapter, need, type Window } from '../../core/adapter.ts';
import { hasCode, TapsightError } from '../../core/errors.ts';
import { centre, onOneLine } from '../../core/geometry.ts';
import { type FileDialog, fileDialogIn } from '../../core/layout/file-dialog.ts';
import { type ElementItem, type Item, isElement, isRegion, type Look } from '../../core/look/look.ts';
import { observe } from '../../core/look/observe.ts';
import { frontOf, isSameApp, isSameWindow } from '../../core/look/window-choice.ts';
import { takeInitialState } from '../../core/report/initial-state.ts';
import { keyOf } from '../../core/select/caption.ts';
import { poll, sleep } from '../../core/time.ts';
import { has, takesText } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import { clickAt } from '../press/press.ts';
import type { Stage } from '../resolve/targets.ts';
import { enter, typeKeys } from '../write/typing.ts';
import type { Sent } from './act.ts';
import { perform } from './elements.ts';
import { pressChord, takeKeyboard } from './keys.ts';

/** An app's first file dialog can take seconds to build. */
const OPEN_MS = 10_000;
/** How long a new window gets to draw what shows it to be one. */
const DRAW_MS = 3000;
const READ_BACK_MS = 2000;
/** GTK ignores Enter until it has checked the path. */
const BEFORE_ENTER_MS = 300;
/** An app may read the file before it takes the dialog away. */
const CLOSE_MS = 5000;
const INTERVAL_MS = 100;
/** In heights of its label: how far to the right the field is clicked. Labels stand in a column of the widest's width. */
const FIELD_OFFSET = 8;
/** Of what OCR reads in the field, more than this share is in the path. Each misread letter spoils three triples. */
const LEAST_SHARED = 0.4;

/** On a Mac the dialog has no such field. */
export const hasFileDialogs = ({ uploads, traits }: Adapter): boolean =>
  !uploads && traits.inputCanStray && traits.shortcutKey === 'Control';

/** Asked before anything is clicked. Dialogs differ on a list of paths, and some take only the first with no error. */
export async function typablePath({ op }: Stage, [path = '', ...others]: readonly string[]): Promise<string> {
  if (others.length > 0) {
    throw new TapsightError('NOT_SUPPORTED', 'A desktop file dialog can be given only one file.', {
      hint: 'Upload each on its own.',
      details: { reason: 'one-file' },
    });
  }
  if (/\p{Cc}/u.test(path))
    throw new TapsightError('INVALID_FILE', 'The path holds a control character.', { hint: 'Rename the file.' });
  await need(op.adapter, 'keyboard').requireTypable?.(path);
  return path;
}

const notFileDialog = (fresh: Look): Refusal =>
  new Refusal(
    'ACTION_FAILED',
    `${JSON.stringify(fresh.window.title)} is not a file dialog that tapsight knows, so no path was typed.`,
    {
      hint: 'Aim at what opens the dialog. If this is one, `fill` its field with the path and --enter.',
      details: { reason: 'no-chooser' },
      fresh,
    },
  );

/** The window that the last click has opened, once it shows as a file dialog or its time is up. */
export async function fileDialogAfter(context: EngineContext, { initial }: Stage): Promise<Stage> {
  const { window: opener, options } = initial.now;
  const op = await context.open(opener.device);
  const patience = { interval: INTERVAL_MS, signal: op.signal };
  // A portal's dialog belongs to another process.
  const isOpened = (window: Window): boolean =>
    !initial.windows.some((old) => isSameWindow(old, window)) &&
    (isSameApp(window, opener) || window.owner === opener.id || window.focused);
  async function stageOpened(): Promise<Stage | undefined> {
    const windows = await op.adapter.windows.list();
    const window = windows.find(isOpened);
    const state = window && (await takeInitialState(op, window, windows, options, undefined).catch(ifClosed));
    return window && state && { op: confine(op, recipientOf(window)), initial: state, lastLookId: undefined };
  }
  const isReady = (stage: Stage | undefined): boolean => Boolean(stage && fileDialogIn(stage.initial.now));
  const first = await poll(stageOpened, Boolean, { ...patience, timeout: OPEN_MS });
  const stage = first && !isReady(first) ? await poll(stageOpened, isReady, { ...patience, timeout: DRAW_MS }) : first;
  if (stage) return stage;
  throw new TapsightError('ACTION_FAILED', 'The click opened no file dialog, so no file was given.', {
    hint: 'Aim at the button or the menu item that opens it.',
    details: { reason: 'no-chooser' },
  });
}

function ifClosed(error: unknown): undefined {
  if (!hasCode(error, 'WINDOW_NOT_FOUND')) throw error;
}

const lookAgain = ({ op, initial: { now } }: Stage): Promise<Look> => observe(op, now.window, now.options);

const isRightOf = ({ bounds: label }: Item, { bounds }: Item): boolean =>
  label !== undefined && bounds !== undefined && onOneLine(label, bounds) && bounds.x > label.x;

/** The field for the path, where the tree lists one. */
const fieldIn = ({ items }: Look, { nameLabel }: FileDialog): ElementItem | undefined =>
  items
    .filter(isElement)
    .findLast((item) => takesText(item) && (nameLabel ? isRightOf(nameLabel, item) : has(item, 'focused')));

async function focusField(context: EngineContext, stage: Stage, dialog: FileDialog): Promise<ElementItem | undefined> {
  const seen = stage.initial.now;
  const label = dialog.nameLabel?.bounds;
  if (!label) {
    await pressChord(context, stage, ['Control', 'l']);
    // Ctrl+L closes the field if it was open. A path's first slash then opens it again.
    return undefined;
  }
  const item = fieldIn(seen, dialog);
  if (item) await enter(context, { ...stage, target: { kind: 'element', seen, item } }, item, {});
  else {
    const point = { x: label.x + label.width + FIELD_OFFSET * label.height, y: centre(label).y };
    await clickAt(context, { ...stage, target: { kind: 'point', seen, point } }, { force: true });
  }
  return item;
}

/** Each run of three letters or digits. */
function triplesOf(text: string): string[] {
  const letters = keyOf(text).replace(/[^\p{L}\p{N}]/gu, '');
  return Array.from({ length: Math.max(0, letters.length - 2) }, (_, at) => letters.slice(at, at + 3));
}

/** OCR may take a slash for a letter, and a long path shows only its end. A dialog opens no path that does not exist. */
function readsLike(path: string, text: string): boolean {
  const [known, read] = [new Set(triplesOf(path)), triplesOf(text)];
  return /[/\\].*[/\\]/.test(text) || read.filter((triple) => known.has(triple)).length > LEAST_SHARED * read.length;
}

/** Keys that miss the field may pick a file from the list, which Enter would then open. */
function showsPath(before: Look, now: Look, dialog: FileDialog, path: string): boolean {
  const field = fieldIn(now, dialog);
  if (field) return field.value === path;
  const { nameLabel } = dialog;
  const isNew = (item: Item): boolean => !before.items.some(({ name }) => name === item.name);
  const inField = now.items.filter((item) => isRegion(item) && (!nameLabel || isRightOf(nameLabel, item)));
  return inField.some((item) => isNew(item) && readsLike(path, item.name));
}

async function writePath(context: EngineContext, stage: Stage, dialog: FileDialog, path: string): Promise<void> {
  await takeKeyboard(stage);
  const field = await focusField(context, stage, dialog);
  if (!field || !(await perform(stage, field, { kind: 'replace', text: path }, {}))) {
    // Typing replaces what is selected. In Tk, Ctrl+A only goes to the start.
    for (const keys of [['End'], ['Shift', 'Home']]) await pressChord(context, stage, keys);
    await typeKeys(context, stage, path, {});
  }
  const isWritten = (now: Look): boolean => showsPath(stage.initial.now, now, dialog, path);
  const fresh = await poll(() => lookAgain(stage), isWritten, { timeout: READ_BACK_MS, signal: stage.op.signal });
  if (isWritten(fresh)) return;
  throw new Refusal(
    'WRITE_IGNORED',
    'The file dialog does not show the path that was typed, so Enter was not pressed.',
    {
      hint: 'Look at its field. If the path is there, `press Enter`.',
      details: { reason: 'altered' },
      fresh,
    },
  );
}

async function requireClosed({ op, initial: { now } }: Stage): Promise<void> {
  const dialogIn = (windows: readonly Window[]): Window | undefined =>
    windows.find((one) => isSameWindow(one, now.window));
  const patience = { timeout: CLOSE_MS, interval: INTERVAL_MS, signal: op.signal };
  const windows = await poll(
    () => op.adapter.windows.list(),
    (listed) => !dialogIn(listed),
    patience,
  );
  const dialog = dialogIn(windows);
  const fresh = dialog && (await observe(op, frontOf(dialog, windows), now.options).catch(ifClosed));
  if (!fresh) return;
  throw new Refusal('ACTION_FAILED', 'The file dialog is still open, so it has not taken the file.', {
    hint: 'It may want a folder or another kind of file. See what it shows.',
    details: { reason: 'dialog-open' },
    fresh,
  });
}

/** Types nothing unless the stage's window is a dialog for opening files. */
export async function answerFileDialog(context: EngineContext, stage: Stage, path: string): Promise<Sent> {
  const { now } = stage.initial;
  const dialog = fileDialogIn(now);
  if (!dialog) throw notFileDialog(now);
  if (dialog.saves) {
    throw new Refusal(
      'ACTION_FAILED',
      'This dialog saves a file, and would overwrite the one given. No path was typed.',
      {
        hint: 'To save, `fill` its field with a path and --enter.',
        details: { reason: 'save-dialog' },
        fresh: now,
      },
    );
  }
  await writePath(context, stage, dialog, path);
  await sleep(BEFORE_ENTER_MS, stage.op.signal);
  await pressChord(context, stage, ['Enter']);
  await requireClosed(stage);
  const summary = `gave 1 file to the dialog ${JSON.stringify(now.window.title)}`;
  return { via: 'keyboard', summary, value: basename(path), verified: true };
}
