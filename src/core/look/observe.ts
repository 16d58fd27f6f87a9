import type { Shot, TreeRead, Window } from '../adapter.ts';
import { hasCode, TapsightError } from '../errors.ts';
import { type Rect, type Size, toFrame, whole } from '../geometry.ts';
import { keyOfWindow } from '../identity/tracker.ts';
import type { Operation } from '../operation.ts';
import type { Picture, Region } from '../vision.ts';
import { areaInFrame } from './area.ts';
import { findSilence, type Silence } from './fallback.ts';
import { coversIn, flatten, hiddenItemsOf } from './flatten.ts';
import { keptTree, type TreeLook } from './kept-tree.ts';
import { type Item, type Look, type LookOptions, labelOf, scaleOf } from './look.ts';
import { merge } from './merge.ts';
import { withTreeIcons } from './tree-icons.ts';
import { notesOnScripts } from './unread-scripts.ts';

const REQUESTED: Silence = { kind: 'window', cause: 'requested', reason: 'pixels were asked for' };

export function requirePicture(look: Pick<Look, 'picture' | 'window'>): Picture {
  if (look.picture) return look.picture;
  throw new TapsightError('NOT_ACTIONABLE', `"${look.window.title}" is minimized, so it shows no pixels.`, {
    hint: 'Bring it back with `restore`, then look again.',
    details: { reason: 'minimized' },
  });
}

/** What is already in hand, so that it need not be fetched again. */
export interface Known {
  readonly picture?: (Shot & { readonly takenAt?: number }) | undefined;
  readonly tree?: TreeRead | undefined;
  /** An earlier look of the window, whose slow tree is reused if its picture matches `picture`. */
  readonly earlier?: TreeLook | undefined;
}

/** Whether a look may go without a capture, should its tree leave nothing to the pixels. */
export const maySkipCapture = ({ adapter }: Operation, { mode, withPicture }: LookOptions): boolean =>
  adapter.traits.slowCapture && (mode === 'auto' || mode === 'tree') && !withPicture;

/** A tree is read even where the models cannot run. */
const unlessNoModel =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (hasCode(error, 'MODEL_UNAVAILABLE')) return fallback;
    throw error;
  };

/** Reads a window: its tree, and its pixels wherever the tree is silent. */
export async function observe(op: Operation, listed: Window, options: LookOptions, known: Known = {}): Promise<Look> {
  const takenAt = known.picture?.takenAt ?? performance.now();
  const usesTree = options.mode !== 'vision' && options.mode !== 'pixels';
  const mayKeep = usesTree && !listed.whyNotCaptured;
  const inHand = known.tree ?? (mayKeep ? keptTree(op.vision, known.earlier, known.picture) : undefined);
  const reading = Promise.resolve(
    inHand ?? (usesTree && op.adapter.tree ? op.adapter.tree.read(listed) : ({ kind: 'absent' } as const)),
  );
  const treeSaysAll = async (): Promise<boolean> =>
    findSilence(await reading, whole(listed.size), () => false).kind === 'none';
  const capture = async (): Promise<Shot | undefined> =>
    listed.minimized || (maySkipCapture(op, options) && (await treeSaysAll()))
      ? undefined
      : op.adapter.capture.grab(listed);
  const [tree, picture, mouse] = await Promise.all([
    reading,
    known.picture ?? capture(),
    op.adapter.pointer?.position(),
  ]);
  // The window may have been resized or rotated since it was listed; the capture is what the caller will see.
  const { width, height, rotation = listed.rotation }: Size & Pick<Shot, 'rotation'> = picture ?? listed.size;
  const window = { ...listed, size: { width, height }, rotation };
  const frame = whole(window.size);
  const isBlank = (place: Rect): boolean =>
    !picture || Boolean(window.whyNotCaptured) || op.vision.isOneColour(picture, place);

  const found = usesTree ? findSilence(tree, frame, isBlank) : REQUESTED;
  const silence = options.mode === 'hybrid' && found.kind !== 'window' ? REQUESTED : found;
  const area =
    options.region === undefined ? undefined : areaInFrame(options.region, scaleOf({ window, options }), frame);
  const listedElements = flatten(
    tree.kind === 'known' ? tree.roots : [],
    frame,
    new Set(found.kind === 'leaves' ? found.leaves : []),
    options.ids,
  );
  const showsIcons = picture && options.mode !== 'tree' && !window.whyNotCaptured;
  const elements = showsIcons
    ? await withTreeIcons(op.vision, picture, listedElements).catch(unlessNoModel(listedElements))
    : listedElements;
  const leafHandles = new Set(found.kind === 'leaves' ? found.leaves.map((leaf) => leaf.handle) : []);
  const isLeaf = (item: Item): boolean => item.handle !== undefined && leafHandles.has(item.handle);
  const silent = silence.kind === 'window' ? [frame] : elements.filter(isLeaf).flatMap((item) => item.visible ?? []);

  let unknown = tree.kind === 'unknown' ? `the tree failed: ${tree.why}` : tree.kind === 'known' ? tree.cut : undefined;
  let regions: Region[] = [];
  if (silent.length > 0 && options.mode === 'tree') {
    unknown ??= `${silence.kind === 'window' ? silence.reason : 'a canvas was not read'}; --mode auto reads the pixels`;
  } else if (silent.length > 0) {
    if (!picture) {
      unknown ??= 'a minimized window shows no pixels: bring it back with `restore`';
    } else if (window.whyNotCaptured) {
      unknown ??= window.whyNotCaptured;
    } else if (isBlank(frame)) {
      unknown ??=
        picture.missing ??
        'the frame is one colour: the app may still be starting, or may hide its content from capture';
    } else if (options.mode !== 'pixels') {
      try {
        // A picture that was handed in may be an old one.
        const canRecapture = !known.picture && !op.adapter.traits.slowCapture;
        regions = await op.vision.detect(picture, {
          areas: silent,
          closely: area,
          lang: options.lang,
          words: options.words,
          detector: options.detector,
          window: keyOfWindow(window),
          recapture: canRecapture ? () => op.frames.latest(window) : undefined,
        });
      } catch (error) {
        if (elements.length === 0 || !hasCode(error, 'MODEL_UNAVAILABLE')) throw error;
        unknown ??= `pixels could not be read: ${error.message}`;
      }
    }
    unknown ??= picture?.missing;
  }
  const notes = notesOnScripts(regions);
  if (window.minimized && !unknown) notes.push('the window is minimized');
  if (window.isLockScreen) notes.push('this is the lock screen: unlock the phone to reach its apps');
  if (window.whyNotCaptured && unknown !== window.whyNotCaptured) notes.push(window.whyNotCaptured);

  const { handles } = op.adapter.traits;
  const hasPositionalHandles = tree.kind === 'known' && handles === 'positional';
  const items = op.tracker.number(window, { items: merge(elements, regions), picture, hasPositionalHandles });
  const covers = tree.kind === 'known' ? coversIn(tree.roots) : undefined;
  const usedPixels = silent.length > 0 && options.mode !== 'tree';
  return {
    window,
    options,
    mode: usedPixels ? (elements.length > 0 ? 'hybrid' : 'vision') : 'tree',
    fallback: usedPixels ? explain(silence, items.filter(isLeaf)) : undefined,
    silent: usedPixels ? silent : [],
    area,
    unknown,
    notes,
    picture,
    takenAt,
    pointer: mouse && toFrame(window, mouse),
    items,
    ...(tree.kind === 'known' && {
      covers,
      hiddenItems: covers?.size ? hiddenItemsOf(tree.roots, frame, options.ids) : undefined,
      handlesLast: handles === 'permanent',
      hasPositionalHandles,
      slowTree: tree.isSlowToRead ? tree : undefined,
    }),
  };
}

function explain(silence: Silence, leaves: readonly Item[]): Look['fallback'] {
  if (silence.kind === 'window') return { cause: silence.cause, reason: silence.reason };
  const labels = leaves.map(labelOf).join(', ');
  return { cause: 'large-leaf', reason: `${labels} ${leaves.length > 1 ? 'are canvases' : 'is a canvas'}` };
}
