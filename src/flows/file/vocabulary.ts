// The commands that can be steps, and how a step names what they act on.
import type { Rect } from '../../core/geometry.ts';
import { SELECTOR_KEYS, type Selector } from '../../core/select/selector.ts';

export const FLOW_VERSION = 1;
/** Every round is planned and checked before the first one runs. */
export const MAX_ROUNDS = 10_000;

/** A caption, or a selector in full. */
export type Named = string | Selector;

/** Something that a selector finds, a point at an offset from one, or a share of the frame while one is showing. */
export type Place =
  | Named
  | { readonly anchor: Named; readonly offset: readonly [number, number] }
  | { readonly at: readonly [number, number]; readonly screen: Named };

export const selectorOf = (named: Named): Selector => (typeof named === 'string' ? { text: named } : named);

export const isPoint = (place: Place): place is Exclude<Place, Named> =>
  typeof place === 'object' && ('at' in place || 'anchor' in place);

/** A copy with one key renamed at every depth. A file spells a selector's keys as the command line does. */
export function respelled<T>(data: T, from: string, to: string): T {
  if (Array.isArray(data)) return data.map((member) => respelled(member, from, to)) as T;
  if (!(data instanceof Object)) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, member]) => [key === from ? to : key, respelled(member, from, to)]),
  ) as T;
}

/** A rectangle as a step has it. */
export const spelled = ({ x, y, width, height }: Rect): string => [x, y, width, height].join(',');

const each = (main: string, names: string): [string, string][] => names.split(/\s+/).map((name) => [name, main]);

/** Each with the argument that follows its name. `target` is a place, and an empty string is none. */
export const STEP_COMMANDS: ReadonlyMap<string, string> = new Map([
  ...each(
    'target',
    `click double-click triple-click right-click long-press hover pinch scroll scroll-to type set-value clear focus
     select toggle check uncheck expand collapse upload mouse-down mouse-up mouse-move wait expect`,
  ),
  ...each('from', 'drag'),
  ...each('keys', 'press key-down key-up'),
  ...each('buttons', 'gamepad'),
  ...each('program', 'launch'),
  ...each('url', 'open'),
  ...each('value', 'clipboard-set'),
  ...each('file', 'screenshot'),
  ...each('app', 'close-app'),
  ...each('kind', 'audit'),
  ...each('screen', 'goto'),
  ...each(
    '',
    `release back forward reload close-window focus-window move-window resize-window minimize maximize restore
     clipboard-clear`,
  ),
]);

/** Arguments that mean something in one session only. */
export const SESSION_ONLY: ReadonlySet<string> = new Set(['ref', 'pid', 'windowId', 'stdin', 'maxSize', 'maxPixels']);

/** Those, and the arguments that a step gives as its target. */
export const NOT_OPTIONS: ReadonlySet<string> = new Set([...SELECTOR_KEYS, ...SESSION_ONLY]);
