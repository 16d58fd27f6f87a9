// The faults that one look can show.
import { area, type Rect, shareInside, whole } from '../geometry.ts';
import { keyOfWindow } from '../identity/tracker.ts';
import { Family, type Item, isElement, type Look } from '../look/look.ts';
import type { Vision } from '../operation.ts';
import type { FlawedLine, Picture } from '../vision.ts';
import { has, isContainer, oneOf } from '../vocabulary.ts';
import { rawTextIn } from './raw-text.ts';

export const DRAWN_KINDS = ['clipped-text', 'overlapping-text', 'missing-glyph', 'raw-text', 'blank-screen'] as const;
export const FAULT_KINDS = ['crash', 'freeze', 'log-error', 'dead-control', 'dead-end', ...DRAWN_KINDS] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

export interface Fault {
  readonly kind: FaultKind;
  /** The faulty text as far as it can be read, or what happened. */
  readonly text: string;
  /** In the frame's pixels. */
  readonly bounds?: Rect | undefined;
}

const KINDS: Record<FlawedLine['flaw'], FaultKind> = {
  cut: 'clipped-text',
  overlap: 'overlapping-text',
  boxes: 'missing-glyph',
  underscores: 'raw-text',
};

/** Lettering that is higher than both is a logo, whose letters overlap or run off by design. */
const [LOGO_SHARE, LOGO_PIXELS] = [0.15, 64];

/** What these show is the user's, and they cut it off by design. */
const holdsData = oneOf('textbox', 'spinbutton', 'cell');

const isField = (item: Item): boolean =>
  holdsData(item) || has(item, 'editable') || item.appearance?.role === 'textbox';

const isSample = ({ nativeRole }: Item): boolean => /^(code|pre|kbd|samp|terminal)$/.test(nativeRole);

/** The faults that need no pixels. */
export function wordingFaults(items: readonly Item[]): Fault[] {
  const family = new Family(items);
  return items.flatMap((item): Fault[] => {
    const isData = [item, ...family.ancestors(item)].some((each) => isField(each) || isSample(each));
    if (!item.visible || isContainer(item) || item.role === 'img' || isData) return [];
    // The recogniser writes this character for a letter that it cannot read. In a tree it is the app's own.
    if (isElement(item) && item.name.includes('\ufffd'))
      return [{ kind: 'missing-glyph', text: item.name, bounds: item.visible }];
    const raw = rawTextIn(item.name, !isElement(item));
    return raw === undefined ? [] : [{ kind: 'raw-text', text: item.name, bounds: item.visible }];
  });
}

/** The smallest item that a line is drawn in. */
const holderOf = (items: readonly Item[], line: Rect): Item | undefined =>
  items
    .filter((item) => item.visible && shareInside(line, item.visible) > 0.5)
    .sort((a, b) => area(a.visible ?? line) - area(b.visible ?? line))[0];

type Seen = Pick<Look, 'items' | 'options'> & Partial<Pick<Look, 'window' | 'silent'>> & { readonly picture: Picture };

export async function drawnFaults(vision: Vision, { items, picture, options, window, silent }: Seen): Promise<Fault[]> {
  if (window?.whyNotCaptured || window?.minimized) return [];
  if (vision.isOneColour(picture, whole(picture))) return [{ kind: 'blank-screen', text: 'Nothing is drawn.' }];
  const family = new Family(items);
  const lines = await vision.inspectText(picture, { ...options, window: window && keyOfWindow(window) });
  return lines.flatMap(({ flaw, bounds, text }): Fault[] => {
    const holder = holderOf(items, bounds);
    const isFromPixels = silent?.some((part) => shareInside(bounds, part) > 0.5) ?? true;
    // Where a tree speaks, a line that is none of its texts is a part of a picture.
    if (!isFromPixels && (!holder?.name || isContainer(holder) || holder.role === 'img')) return [];
    const around = holder ? [holder, ...family.ancestors(holder)] : [];
    if (bounds.height > LOGO_SHARE * picture.height && bounds.height > LOGO_PIXELS) return [];
    if (flaw === 'underscores' && (!isFromPixels || rawTextIn(text, true) === undefined)) return [];
    if (['cut', 'underscores'].includes(flaw) && around.some((item) => isField(item) || isSample(item))) return [];
    return [{ kind: KINDS[flaw], text: holder && isElement(holder) && !isFromPixels ? holder.name : text, bounds }];
  });
}

/** Whether two faults are one, seen twice. */
export const isSameFault = (a: Fault, b: Fault): boolean =>
  a.kind === b.kind &&
  (a.bounds && b.bounds ? Math.max(shareInside(a.bounds, b.bounds), shareInside(b.bounds, a.bounds)) > 0.6 : true);

export async function faultsIn(vision: Vision, seen: Seen): Promise<Fault[]> {
  const all = [...(await drawnFaults(vision, seen)), ...wordingFaults(seen.items)];
  // OCR makes braces and underscores out of boxes and of letters that lie on each other.
  const isMisread = (fault: Fault): boolean =>
    fault.kind === 'raw-text' &&
    all.some(
      (other) =>
        ['missing-glyph', 'overlapping-text'].includes(other.kind) &&
        isSameFault({ ...other, kind: 'raw-text' }, fault),
    );
  return all.filter((fault, at) => !isMisread(fault) && all.findIndex((other) => isSameFault(other, fault)) === at);
}
