// What the script in page/ offers. Arguments and results cross as data, so no text is ever read as code.
import type { Element, ElementAction, InvalidField } from '../../src/core/adapter.ts';
import type { Point, Rect, Size } from '../../src/core/geometry.ts';
import type { State } from '../../src/core/vocabulary.ts';
import type { Place } from './place.ts';

/** Twice the longest text that can be written, so that any write can be read back. */
export const MAX_VALUE = 200_000;

export interface PageElement extends Element {
  value?: string | undefined;
  /** Set on a code editor, until its whole text has been fetched. */
  isValuePartial?: boolean | undefined;
  states: State[];
  children: PageElement[];
  unread?: number | undefined;
  cover?: string | undefined;
  isCoverTemporary?: boolean | undefined;
  /** Set on an iframe, whose own document is read separately. */
  inner?: Place;
}

export interface Reading {
  /** Starts every handle of this document, and of no other. */
  readonly document: string;
  readonly elements: PageElement[];
  readonly cut?: string | undefined;
  /** Some elements may have a closed shadow root, which only the protocol can open. */
  readonly hasSuspects: boolean;
}

export interface Measures {
  readonly title: string;
  readonly url: string;
  readonly size: Size;
  readonly pixelRatio: number;
  readonly viewport: string;
  readonly isVisible: boolean;
}

/** The points at which a press reaches an element, and what takes it at the others. */
export interface Reach {
  readonly free: Point[];
  readonly cover?: string | undefined;
}

/** Whether anything was done. A field that takes text of one form alone answers other text with an example. */
export type Performed = boolean | { readonly example: string };

export type BlockedSubmit = readonly InvalidField[];

/** `place` is left out for the top document, which knows its own. An element that is gone gives undefined. */
export interface PageApi {
  measure(): Measures;
  read(place?: Place): Reading;
  /** Where an iframe's document lies. */
  placeOf(handle: string, place?: Place): Place | undefined;
  /** Tries the given points, or else points of its own choice. */
  reach(handle: string, place?: Place, points?: Point[]): Reach | undefined;
  /** For each of these boxes in an iframe, what this document lays over all of it. */
  coversOver(handle: string, place: Place | undefined, boxes: Rect[]): (string | null)[];
  perform(handle: string, action: ElementAction): Performed;
  paste(handle: string, text: string): boolean;
  /** The last one, if it is no older than this. */
  takeBlockedSubmit(withinMs: number): BlockedSubmit;
  /** Whether the focus is in a text field of this very document. */
  isEditing(): boolean;
  hasPointerLock(): boolean;
  endPointerLock(): void;
}

/** The part that deals in nodes, which cross as the protocol's remote objects. */
export interface NodeApi<Node> {
  nodeOf(handle: string): Node | undefined;
  takeSuspects(): Node[];
  /** Takes note of closed shadow roots, and of elements that listen for clicks. */
  learn(...nodes: Node[]): void;
}
