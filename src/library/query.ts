// A selector as the library takes it, with a RegExp wherever a text can be.
import { badArgs } from '../core/errors.ts';
import { patternOf, type TextOrPattern } from '../core/select/pattern.ts';
import type { Selector } from '../core/select/selector.ts';

export type Text = string | RegExp;

type Patterned = 'text' | 'contains' | 'regex' | 'label' | 'id' | 'near';

export type Query = Omit<Selector, Patterned> & { readonly [Key in Patterned]?: Selector[Key] | RegExp };

const plain = (text: TextOrPattern | RegExp | undefined): TextOrPattern | undefined =>
  text instanceof RegExp ? { regex: patternOf(text) } : text;

export function selectorOf({ text, contains, regex, label, id, near, ...rest }: Query): Selector {
  const patterns = [text, contains].filter((each) => each instanceof RegExp);
  const [pattern, second] = regex === undefined ? patterns : [regex, ...patterns];
  if (second)
    throw badArgs(
      'A locator takes one pattern for its text.',
      'Give only one of text, contains and regex as a pattern.',
    );
  const selector = {
    ...rest,
    text: text instanceof RegExp ? undefined : text,
    contains: contains instanceof RegExp ? undefined : contains,
    regex: pattern instanceof RegExp ? patternOf(pattern) : pattern,
    label: plain(label),
    id: plain(id),
    ...(near instanceof RegExp ? { nearRegex: patternOf(near) } : { near }),
  };
  return Object.fromEntries(Object.entries(selector).filter(([, value]) => value !== undefined));
}
