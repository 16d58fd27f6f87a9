// Which controls a label names.
import { isNextTo, Labels } from '../layout/labels.ts';
import { labelsAmong } from '../layout/region-labels.ts';
import { type Item, isElement, isRegion, shownRole } from '../look/look.ts';
import { isCheckable, oneOf } from '../vocabulary.ts';
import { type Hits, hitsOf, queryOf, type Strictness } from './hits.ts';
import type { TextOrPattern } from './pattern.ts';

const isField = oneOf('textbox', 'spinbutton', 'combobox', 'listbox', 'slider', 'progressbar', 'meter');
const holdsValue = (item: Item): boolean => [isField, isCheckable].some((test) => test({ role: shownRole(item) }));
/** The name of one of these is its content. */
const isContent = oneOf('text', 'heading', 'cell', 'rowheader', 'columnheader', 'listitem', 'option', 'tooltip');

/** What a field holds is not its label. */
function nameHits(items: readonly Item[], label: TextOrPattern, strictness: Strictness): Hits {
  const bare = items.map((item) => (item.value === undefined ? item : { ...item, value: undefined }));
  const hits = hitsOf(bare, queryOf(label), strictness);
  return new Map(
    items.flatMap((item, index) => {
      const hit = hits?.get(bare[index] ?? item);
      return hit ? [[item, hit] as const] : [];
    }),
  );
}

/** The fields that the label names. Where it names none, any other control or group that goes by it. */
export function labelledBy(items: readonly Item[], label: TextOrPattern, strictness: Strictness): Hits {
  const names = nameHits(items, label, strictness);
  const named = new Map([...names].filter(([item]) => isElement(item) && !isContent(item)));
  for (const [control, text] of labelsAmong(items)) {
    const hit = names.get(text);
    if (hit) named.set(control, hit);
  }
  // A toolkit may not tie a label to its field.
  const unnamed = items.filter((item) => isElement(item) && holdsValue(item) && item.name === '');
  const labels = new Labels(items);
  for (const [text, hit] of names) {
    if (isRegion(text) || text.role !== 'text') continue;
    for (const field of labels.nearestOwn(text, unnamed)) if (isNextTo(text, field)) named.set(field, hit);
  }
  // A drawn control is not shown to be gone while its label is there, since it may only have been missed.
  if (strictness === 'loose') return new Map([...named, ...[...names].filter(([item]) => isRegion(item))]);
  const fields = [...named].filter(([item]) => holdsValue(item));
  return fields.length > 0 ? new Map(fields) : named;
}
