// A look as callers see it: the JSON contract, in the pixels of the image as returned.
import type { Window } from '../adapter.ts';
import type { Appearance, DrawnState } from '../appearance.ts';
import { type Rect, type Size, scaleRect } from '../geometry.ts';
import type { Mark, Region } from '../vision.ts';
import { isInteractive, type Role, type State } from '../vocabulary.ts';
import {
  type Cause,
  Family,
  type Item,
  isElement,
  type Look,
  labelOf,
  type StoredLook,
  scaleOf,
  shownRole,
} from './look.ts';

export interface ItemData extends Pick<Appearance, 'icon' | 'label' | 'position'> {
  readonly ref: string;
  readonly source: 'tree' | 'vision';
  /** For a region: what the detector found, whatever its `role`. */
  readonly kind?: Region['kind'] | undefined;
  readonly role: Role;
  readonly nativeRole: string;
  /** The id that the app's developer gave it. */
  readonly id?: string | undefined;
  readonly name: string;
  readonly value?: string | undefined;
  readonly states: readonly (State | DrawnState)[];
  /** Missing where the toolkit does not know the place of an off-screen element. */
  readonly bounds?: Rect | undefined;
  readonly parent?: string | undefined;
  /** How many of its rows are out of view and were not read. */
  readonly unread?: number | undefined;
  /** How well it fits the template that selected it, from 0 to 1. */
  readonly score?: number | undefined;
}

export interface LookHeader {
  readonly id: string;
  readonly app: string;
  readonly window: Pick<Window, 'id' | 'title' | 'url'> & Partial<Pick<Window, 'pid'>>;
  /** Its name on the map, if one is in use and has it. */
  readonly screen?: string | undefined;
  readonly mode: Look['mode'];
  readonly reason?: string | undefined;
  readonly cause?: Cause | undefined;
  readonly complete: boolean;
  readonly frame: Size;
  readonly image?: string | undefined;
  /** What else the caller should know, including what is missing when `complete` is false. */
  readonly notes: readonly string[];
}

export interface LookData extends LookHeader {
  readonly items: readonly ItemData[];
}

export const refOf = (look: StoredLook, item: Item): string => `@${look.id}:${labelOf(item)}`;

export function frameOf(look: Pick<StoredLook, 'window' | 'options'>): Size {
  const scale = scaleOf(look);
  // The small addend keeps 1280 * (640 / 1280) from landing just under 640.
  const scaled = (length: number): number => Math.max(1, Math.floor(length * scale + 1e-6));
  return { width: scaled(look.window.size.width), height: scaled(look.window.size.height) };
}

/** `leftOut` says what the list that goes with the header omits. */
export function publishHeader(look: StoredLook, image?: string, leftOut?: string): LookHeader {
  const { id, app, title, url, pid } = look.window;
  return {
    id: look.id,
    app,
    window: { id, title, url, pid },
    screen: look.screen,
    mode: look.mode,
    reason: look.fallback?.reason,
    cause: look.fallback?.cause,
    complete: look.unknown === undefined && leftOut === undefined && !look.items.some((item) => item.unread),
    frame: frameOf(look),
    image,
    notes: [look.fallback?.cause === 'tree-failed' ? undefined : look.unknown, ...look.notes, leftOut].filter(
      (note) => note !== undefined,
    ),
  };
}

const kindOf = ({ role }: Item): Region['kind'] => (role === 'text' ? 'text' : 'control');

export const shownStates = (item: Item): ItemData['states'] => [...(item.appearance?.states ?? []), ...item.states];

/** An item's `parent` is its nearest ancestor among those listed. */
export function publishItems(look: StoredLook, items: readonly Item[]): ItemData[] {
  const family = new Family(look.items);
  const listed = new Set(items.map((item) => item.number));
  const scale = scaleOf(look);
  return items.map((item) => {
    const parent = family.ancestors(item).find((ancestor) => listed.has(ancestor.number));
    return {
      ref: refOf(look, item),
      source: isElement(item) ? 'tree' : 'vision',
      kind: isElement(item) ? undefined : kindOf(item),
      role: shownRole(item),
      nativeRole: item.nativeRole,
      id: item.id,
      name: item.name,
      value: item.value,
      states: shownStates(item),
      icon: item.appearance?.icon,
      label: item.appearance?.label,
      position: item.appearance?.position,
      bounds: item.bounds && scaleRect(item.bounds, scale),
      parent: parent && refOf(look, parent),
      unread: item.unread,
      score: item.score,
    };
  });
}

export function marksOf(look: StoredLook): Mark[] {
  const scale = scaleOf(look);
  return look.items.flatMap((item) => {
    if (!item.visible || (isElement(item) && !isInteractive(item))) return [];
    const kind = isElement(item) ? 'element' : kindOf(item);
    return { number: item.number, bounds: scaleRect(item.visible, scale), kind };
  });
}
