// One item of input data, which makes one round.
import { tooMuch } from '../../session/stored.ts';
import type { Value } from '../file/placeholders.ts';
import { MAX_ROUNDS } from '../file/vocabulary.ts';

/** A field that an item does not have, and why. An input's default may stand in for it. */
export interface Lack {
  readonly lacks: string;
}

/** Each is read only if a flow asks for it. Reading throws for one that is there and cannot be used, such as #N/A. */
export interface Fields {
  get(name: string): (() => Value | Lack) | undefined;
  keys(): Iterable<string>;
}

export interface DataItem {
  /** It stays the same when other items come or go. A row's is a hash of its cells, so it is never stored as it is. */
  readonly id: string;
  readonly label: string;
  readonly fields: Fields;
}

export const tooManyItems = (source: string): Error =>
  tooMuch(`${source} has more than ${MAX_ROUNDS} items.`, 'Split it.');
