import type { TreeRead, Window } from '../adapter.ts';
import type { Appearance } from '../appearance.ts';
import type { Point, Rect } from '../geometry.ts';
import type { TextOrPattern } from '../select/pattern.ts';
import type { Picture } from '../vision.ts';
import type { Role, State } from '../vocabulary.ts';
import type { TemplateMiss } from './template.ts';

/** One line of a look: an element or a region. */
export interface Item {
  /** Unique within its look. */
  readonly number: number;
  readonly parent: number | undefined;
  /** An element's handle. A region has none. */
  readonly handle: string | undefined;
  /** As an element's. */
  readonly id?: string | undefined;
  /** A region's is `control` or `text`, whatever it looks like. */
  readonly role: Role;
  readonly nativeRole: string;
  readonly name: string;
  readonly value: string | undefined;
  readonly states: readonly State[];
  /** In the pixels of the capture, whatever size the caller's image has. */
  readonly bounds: Rect | undefined;
  /** The part of `bounds` that scrolling leaves in view. */
  readonly visible: Rect | undefined;
  /** How many of its rows were not read. */
  readonly unread?: number | undefined;
  /** What else a region's name may be, as far as the recogniser can tell. */
  readonly otherReadings?: readonly string[] | undefined;
  /** A region's, or an unnamed button's icon. It may vary between looks, so it is no evidence that two items are or are not the same. */
  readonly appearance?: Appearance | undefined;
  /** How well it fits the template that selected it, from 0 to 1. */
  readonly score?: number | undefined;
  /** As an element's. */
  readonly inUnplacedPopup?: boolean | undefined;
  /** As an element's. */
  readonly isValuePartial?: boolean | undefined;
}

export interface RegionItem extends Item {
  readonly handle: undefined;
  readonly bounds: Rect;
}

export interface ElementItem extends Item {
  readonly handle: string;
}

/** The text that the tree or OCR gave for the item itself. Only this is evidence of what the screen shows there. */
export const textReadIn = (item: Item): string => item.name;

export const isElement = (item: Item): item is ElementItem => item.handle !== undefined;
export const isRegion = (item: Item): item is RegionItem => item.handle === undefined;

/** A sheet names each cell by its address, and the blank ones are most of it. */
export const isBlank = (item: Item): boolean => item.role === 'cell' && item.value === '' && item.states.length === 0;

export const MODES = ['auto', 'tree', 'vision', 'hybrid'] as const;

/** How to look. A look keeps these, so that the looks that follow from it are taken the same way. */
export interface LookOptions {
  /** `pixels` is a plain screenshot: no tree and no inference. */
  readonly mode: (typeof MODES)[number] | 'pixels';
  readonly lang?: string | undefined;
  readonly words?: string | undefined;
  readonly detector?: string | undefined;
  /** `X,Y,W,H` in the caller's image. It is read closely. The look still holds the whole window, which the guard needs. */
  readonly region?: string | undefined;
  /** Elements with these ids are listed even if they are plain boxes, which a look otherwise leaves out. */
  readonly ids?: readonly TextOrPattern[] | undefined;
  /** The longest side of the caller's image. */
  readonly maxSize?: number | undefined;
  readonly maxPixels?: number | undefined;
  /** The picture is wanted for its own sake, even if the tree says everything. */
  readonly withPicture?: boolean | undefined;
}

/** Why pixels were used. */
export type Cause = 'no-tree' | 'tree-off' | 'tree-failed' | 'chrome-only' | 'large-leaf' | 'requested';

/** What a window showed at one moment. */
export interface Look {
  readonly window: Window;
  readonly options: LookOptions;
  readonly mode: 'tree' | 'vision' | 'hybrid';
  readonly fallback: { readonly cause: Cause; readonly reason: string } | undefined;
  /** The parts of the frame that were read from pixels. */
  readonly silent: readonly Rect[];
  /** `options.region`, in the frame's pixels. */
  readonly area?: Rect | undefined;
  /** What could not be read. Nothing is known to be absent while this is set. */
  readonly unknown: string | undefined;
  readonly notes: readonly string[];
  /** A minimized window has none. Nor has a look that needed none, on a device where capture is slow. */
  readonly picture: Picture | undefined;
  /** Where the mouse was, in the frame's pixels. */
  readonly pointer: Point | undefined;
  /** When the window showed this, on the `performance.now` clock. */
  readonly takenAt: number;
  readonly items: readonly Item[];
  /** The handles of the elements that were left out for being covered, each with the name of its cover. */
  readonly covers?: ReadonlyMap<string, string> | undefined;
  /** Those of them that will show again, since their cover is a dialog or the like. */
  readonly hiddenItems?: readonly Item[] | undefined;
  /** Set when a template was searched for in it and not found. */
  readonly templateMiss?: TemplateMiss | undefined;
  /** The device's handles are `permanent`. */
  readonly handlesLast?: boolean | undefined;
  /** Its elements are from a copy of the tree, so only pixels can show that one is still there at the press. */
  readonly hasPositionalHandles?: boolean | undefined;
  /** The tree itself, if it is worth keeping. */
  readonly slowTree?: Extract<TreeRead, { kind: 'known' }> | undefined;
}

/** A look that was given to the caller, so that refs can name it. */
export interface StoredLook extends Look {
  readonly id: string;
  /** Its name on the session's map. */
  readonly screen?: string | undefined;
}

/** Caller's pixels per captured pixel. Images are never enlarged. */
export function scaleOf({ window: { size }, options }: Pick<Look, 'window' | 'options'>): number {
  const { maxSize = Infinity, maxPixels = Infinity } = options;
  return Math.min(1, maxSize / Math.max(size.width, size.height), Math.sqrt(maxPixels / (size.width * size.height)));
}

/** Walks the parent links of a list of items. */
export class Family {
  readonly #byNumber = new Map<number, Item>();
  readonly #children = new Map<number | undefined, Item[]>();

  constructor(items: readonly Item[]) {
    for (const item of items) {
      this.#byNumber.set(item.number, item);
      const siblings = this.#children.get(item.parent);
      if (siblings) siblings.push(item);
      else this.#children.set(item.parent, [item]);
    }
  }

  get(number: number | undefined): Item | undefined {
    return number === undefined ? undefined : this.#byNumber.get(number);
  }

  /** Without an item: those at the top. */
  children(item?: Item): readonly Item[] {
    return this.#children.get(item?.number) ?? [];
  }

  /** Nearest first. */
  ancestors(item: Item): Item[] {
    const parent = this.get(item.parent);
    return parent ? [parent, ...this.ancestors(parent)] : [];
  }

  descendants(item: Item): Item[] {
    return this.children(item).flatMap((child) => [child, ...this.descendants(child)]);
  }
}

/** `e7` or `r12`. */
export const labelOf = (item: Item): string => `${isElement(item) ? 'e' : 'r'}${item.number}`;

/** The role that callers see. */
export const shownRole = (item: Item): Role => item.appearance?.role ?? item.role;

/** An item as messages name it: `e7 button "Save"`. */
export function describe(item: Item): string {
  const { label, icon } = item.appearance ?? {};
  const name = item.appearance?.role === 'button' && item.name ? item.name : (label ?? item.name);
  const sign = name ? JSON.stringify(name.slice(0, 60)) : icon && `icon:${icon}`;
  return `${labelOf(item)} ${shownRole(item)}${sign ? ` ${sign}` : ''}`;
}
