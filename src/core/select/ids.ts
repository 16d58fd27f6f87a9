// Matching the ids that developers give their controls.
import { compile, type TextOrPattern, withPatternDeadline } from './pattern.ts';

/** The members whose id is this one, letter for letter, or has a match of this pattern. */
export function withId<T extends { readonly id?: string | undefined }>(all: readonly T[], wanted: TextOrPattern): T[] {
  if (typeof wanted === 'string') return all.filter(({ id }) => id === wanted);
  const pattern = compile(wanted.regex);
  return withPatternDeadline(wanted.regex, () => all.filter(({ id }) => id !== undefined && pattern.test(id)));
}
