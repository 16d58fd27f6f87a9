import type { Element, Window } from '../../src/core/adapter.ts';
import type { Rect } from '../../src/core/geometry.ts';
import type { Item, StoredLook } from '../../src/core/look/look.ts';
import type { Role } from '../../src/core/vocabulary.ts';

export const SEEDED = { seed: 7, numRuns: 300 };

export const box = (x: number, y: number, width: number, height: number): Rect => ({ x, y, width, height });

export function region(number: number, role: Role, name: string, bounds: Rect): Item {
  return {
    number,
    parent: undefined,
    handle: undefined,
    role,
    nativeRole: 'region',
    name,
    value: undefined,
    states: [],
    bounds,
    visible: bounds,
  };
}

export function element(role: Role, name: string, bounds: Rect | undefined, ...children: Element[]): Element {
  return {
    handle: `${role} ${name} ${bounds?.x},${bounds?.y}`,
    role,
    nativeRole: role,
    name,
    states: [],
    bounds,
    children,
  };
}

export function windowOf(more: Partial<Window> = {}): Window {
  return {
    ...{ device: 'desktop', id: '1', pid: 10, app: 'app', appNames: ['app'], title: 'App', owner: undefined },
    ...{ origin: { screenX: 0, screenY: 0 }, pixelRatio: 1, size: { width: 800, height: 600 }, rotation: 0 },
    ...{ focused: false, minimized: false, maximized: false, modal: false },
    ...more,
  };
}

export function lookOf(items: readonly Item[], more: Partial<StoredLook> = {}): StoredLook {
  return {
    ...{ id: 'abc234', window: windowOf(), options: { mode: 'auto' }, mode: 'tree', fallback: undefined, silent: [] },
    ...{ unknown: undefined, notes: [], picture: undefined, pointer: undefined, takenAt: 0, items },
    ...more,
  } as StoredLook;
}

/** A layout drawn in characters of 10 × 20 px, on lines 30 px apart. `[…]` is a control, and two spaces end a text. */
export function layout(picture: string): Item[] {
  const pieces = picture.split('\n').flatMap((line, row) =>
    [...line.matchAll(/\[[^\]]*\]|[^\s[]+(?: [^\s[]+)*/g)].map(({ 0: piece, index }) => {
      const role: Role = piece.startsWith('[') ? 'control' : 'text';
      return { role, name: piece.replace(/^\[|\]$/g, '').trim(), at: box(10 * index, 30 * row, 10 * piece.length, 20) };
    }),
  );
  return pieces.map(({ role, name, at }, index) => region(index + 1, role, name, at));
}
