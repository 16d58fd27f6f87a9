// The `read` step: from an item on the screen to a variable's text.
import { groupOf, type Part, textShownBy, valuesOf } from '../../core/check/shown-text.ts';
import { TapsightError } from '../../core/errors.ts';
import type { Item } from '../../core/look/look.ts';
import { isSelector, matches, type Selector } from '../../core/select/selector.ts';
import type { Reply } from './host.ts';
import { ambiguous, type StepWindow } from './step-window.ts';

/** The longest value of a variable. */
const MAX_VALUE = 100_000;

interface Holder {
  readonly item: Item;
  readonly part: Part;
  readonly reply: Reply;
}

async function valueOfLabel(window: StepWindow, label: string, selector: Selector, timeout: number): Promise<Holder> {
  const reply = await window.waitFor({ contains: label }, timeout);
  const all = reply.trail.after?.items ?? [];
  const { items, part } = valuesOf(all, label);
  const found = matches(all, { ...selector, near: undefined }, { candidates: items });
  if (found[0] && found.length === 1) return { item: found[0], part, reply };
  if (found.length > 1) throw ambiguous(found.length, selector, reply.data.look);
  throw new TapsightError('ELEMENT_NOT_FOUND', `No value belongs to the label ${JSON.stringify(label)}.`, {
    hint: 'Give the whole label, or name the value itself by its role, regex or region.',
    details: { reason: 'unreadable', look: reply.data.look },
  });
}

/** A selector that has only a label means that label's value. */
export async function readText(
  window: StepWindow,
  selector: Selector,
  timeout: number,
): Promise<{ text: string; reply: Reply }> {
  const { near, regex } = selector;
  const isLabel = near !== undefined && !isSelector({ ...selector, near: undefined, region: undefined });
  const { item, part, reply } = isLabel
    ? await valueOfLabel(window, near, selector, timeout)
    : { ...(await window.find(selector, timeout)), part: groupOf(regex) };
  const shown = textShownBy(reply.trail.after?.items ?? [], item, part);
  const refusal = (message: string, hint: string): TapsightError =>
    new TapsightError('NOT_SUPPORTED', message, { hint, details: { reason: 'unreadable', look: reply.data.look } });
  if ('doubt' in shown)
    throw refusal(`${shown.doubt}.`, 'A `region` is read more closely, and `words` or `lang` help too.');
  const { text } = shown;
  if (text.length > MAX_VALUE)
    throw refusal(`The text is longer than ${MAX_VALUE} characters.`, 'Take a part with `regex`.');
  if (window.host.session.secrets.withhold(text) !== text)
    throw refusal('The text holds a secret.', 'Take another part with `regex`, or use the input that has the secret.');
  return { text, reply };
}
