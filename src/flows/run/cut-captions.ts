// Flows that release 0.1.0 saved. It wrote only the first line of a caption, cut at 80 characters, and took one drawn
// line for a whole paragraph. A selector matches whole captions, so such a target is completed from a look.
import { type Item, isRegion } from '../../core/look/look.ts';
import { matches, type Selector } from '../../core/select/selector.ts';
import type { Places } from '../file/step.ts';
import { isPoint, type Named, type Place, selectorOf } from '../file/vocabulary.ts';

const CUT_AT = 80;
/** The longest text that a selector takes. */
const MAX_TEXT = 1000;

const cutCaptionOf = ({ name }: Item): string | undefined => name.trim().split('\n')[0]?.slice(0, CUT_AT);

/** The items that would have been saved as this text, if none has it as its whole caption. */
const savedAs = (text: string | undefined, items: readonly Item[]): Item[] =>
  text === undefined || matches(items, { text }).length > 0 ? [] : items.filter((item) => cutCaptionOf(item) === text);

function completeNamed(named: Named, items: readonly Item[]): Selector {
  const { text, near, ...rest } = selectorOf(named);
  const [anchor] = savedAs(near, items);
  const own = { ...rest, near: anchor?.name ?? near };
  const [item, ...others] = savedAs(text, items);
  if (!item || text === undefined) return { ...own, text };
  const isWhole = !isRegion(item) && item.name.length <= MAX_TEXT && others.every(({ name }) => name === item.name);
  if (isWhole) return { ...own, text: item.name };
  return { ...own, contains: text.length < CUT_AT ? text : text.replace(/ \S*$/, '') };
}

export function completeCaptions({ target, from, to, path, of }: Places, items: readonly Item[]): Places {
  const complete = (place: Place): Place => {
    if (!isPoint(place)) return completeNamed(place, items);
    return 'at' in place
      ? { ...place, screen: completeNamed(place.screen, items) }
      : { ...place, anchor: completeNamed(place.anchor, items) };
  };
  return {
    ...(target && { target: complete(target) }),
    ...(from && { from: complete(from) }),
    ...(to && { to: complete(to) }),
    ...(path && { path: path.map(complete) }),
    ...(of && { of: complete(of) }),
  };
}
