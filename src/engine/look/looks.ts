// Taking looks and handing them to the caller.

import { resolve } from 'node:path';
import { requireUncrashed } from '../../core/check/readable.ts';
import { badArgs } from '../../core/errors.ts';
import type { Item, Look, LookOptions, StoredLook } from '../../core/look/look.ts';
import { type Known, observe, requirePicture } from '../../core/look/observe.ts';
import { frameOf, type LookData, marksOf, publishHeader, publishItems } from '../../core/look/published.ts';
import { show, type View } from '../../core/look/view.ts';
import { blockerOf, isSameWindow } from '../../core/look/window-choice.ts';
import { covered } from '../../core/pictures.ts';
import { type Doubt, doubtAbout } from '../../core/select/doubts.ts';
import type { Strictness } from '../../core/select/hits.ts';
import { optionsFor } from '../../core/select/options.ts';
import { chainOf, type MatchOptions, matches, type Selector } from '../../core/select/selector.ts';
import type { EngineContext } from '../context.ts';
import type { SeeingArgs } from '../options.ts';
import type { Scene } from '../resolve/find-window.ts';
import { searchImage } from './templates.ts';

/** The options that work on the picture itself. */
interface PictureArgs {
  readonly image?: string | undefined;
  readonly marks?: boolean | string | undefined;
  readonly stable?: boolean | undefined;
  readonly region?: string | undefined;
  readonly icon?: string | undefined;
}

const limitIn = (variable: string | undefined): number | undefined =>
  Number(variable) > 0 ? Number(variable) : undefined;

/** What is not asked for is taken from `base`: the look that a ref came from. */
export function lookOptions(
  { client, keepsFrames }: EngineContext,
  args: SeeingArgs & PictureArgs & Pick<Selector, 'id' | 'within'>,
  base?: LookOptions,
): LookOptions {
  const detector = args.detector ?? client.env.TAPSIGHT_DETECTOR;
  const words = args.words ?? client.env.TAPSIGHT_WORDS;
  const inherited = base?.mode === 'pixels' ? undefined : base?.mode;
  const chain = chainOf(args);
  const ids = chain.flatMap(({ id }) => id ?? []);
  return {
    mode: args.mode ?? inherited ?? 'auto',
    lang: args.lang ?? base?.lang ?? (client.env.TAPSIGHT_LANG || undefined),
    words: words ? resolve(client.cwd, words) : base?.words,
    region: args.region ?? base?.region,
    detector: detector ? resolve(client.cwd, detector) : base?.detector,
    ids: ids.length > 0 ? ids : base?.ids,
    maxSize: args.maxSize ?? base?.maxSize ?? limitIn(client.env.TAPSIGHT_MAX_SIZE),
    maxPixels: args.maxPixels ?? base?.maxPixels ?? limitIn(client.env.TAPSIGHT_MAX_PIXELS),
    withPicture:
      keepsFrames ||
      chain.some(({ icon }) => icon) ||
      Boolean(args.image || args.marks || args.stable || base?.withPicture || base?.mode === 'pixels'),
  };
}

export async function observeScene(
  { op, window, windows }: Scene,
  options: LookOptions,
  known: Known = {},
): Promise<Look> {
  requireUncrashed(window);
  const seen = await observe(op, window, options, known);
  const blocker = blockerOf(window, windows);
  const note = blocker && `blocked by the dialog ${JSON.stringify(blocker.title)}: --window-id ${blocker.id}`;
  return note ? { ...seen, notes: [...seen.notes, note] } : seen;
}

/** `observeScene` for one wait. A slow tree is read at its start, and again only when the pixels call for it. */
export function createWatcher(): (scene: Scene, options: LookOptions) => Promise<Look> {
  let last: Look | undefined;
  return async (scene, options) => {
    const earlier = last?.slowTree && isSameWindow(last.window, scene.window) ? last : undefined;
    const picture = earlier && (await scene.op.adapter.capture.grab(scene.window));
    last = await observeScene(scene, options, { earlier, picture });
    return last;
  };
}

/** Stores a look so that refs can name it, and makes its window the session's last. */
export function record({ session, client, trail }: EngineContext, look: Look): StoredLook {
  // A look from outside a run must not send the run's next step to another window.
  if (!session.turns.hasOtherRun(client)) session.apps.saw(look.window);
  session.tracker.keep(look);
  trail.after = { ...session.looks.add(look), screen: session.map?.nameOf(look) };
  return trail.after;
}

/** Those of `items` that show a secret are covered. */
export async function writeImage(
  context: EngineContext,
  look: StoredLook,
  { marked = true, file = '', items = look.items } = {},
): Promise<string> {
  const { session, client } = context;
  const path = file ? resolve(client.cwd, file) : session.looks.imagePath(look.id);
  await session.platform.vision.save(covered(requirePicture(look), session.secrets.placesAmong(items)), path, {
    size: frameOf(look),
    marks: marked ? marksOf(look) : undefined,
  });
  return path;
}

/** Records which items an answer lists. The caller does not read the answers of a flow's steps. */
export function noteShown({ session, isStep }: EngineContext, look: StoredLook, items: readonly Item[]): void {
  if (!isStep) session.looks.noteShown(look, items);
}

/** A marked image comes with every look that used pixels. */
export async function present(context: EngineContext, look: StoredLook, view: View = {}): Promise<LookData> {
  const image = look.mode !== 'tree' && look.picture ? await writeImage(context, look) : undefined;
  const { items, leftOut } = show(look.items, view);
  noteShown(context, look, items);
  return { ...publishHeader(look, image, leftOut), items: publishItems(look, items) };
}

export interface Selection {
  readonly seen: Look;
  /** Empty while there is a `doubt`. */
  readonly found: Item[];
  readonly doubt: Doubt | undefined;
  /** For matching again in the same look. */
  readonly options: MatchOptions;
}

/** What a selector fits. A template's matches become regions of the look, so that refs can name them. */
export async function select(
  context: EngineContext,
  look: Look,
  selector: Selector,
  strictness: Strictness = 'whole',
): Promise<Selection> {
  const { image, threshold } = selector;
  if (image === undefined && threshold !== undefined)
    throw badArgs('--threshold needs --image.', 'Give both, or neither.');
  const { seen, candidates } =
    image === undefined ? { seen: look, candidates: undefined } : await searchImage(context, look, image, threshold);
  const options = { ...optionsFor(context.session.platform.vision, seen), strictness, candidates };
  const doubt = doubtAbout(seen, selector, options);
  return { seen, found: doubt ? [] : matches(seen.items, selector, options), doubt, options };
}
