import type { Item } from '../look/look.ts';
import { carryNumbers } from '../look/numbering.ts';

/** Numbers the items of a session's windows. */
export class Tracker {
  number(items: readonly Item[], earlier: readonly Item[]): Item[] {
    return carryNumbers(items, earlier);
  }
}
