// Text with `${name}` in it. One pass fills it in, so what was put in is never read as a placeholder.

/** Only `files` is a list. */
export type Value = string | readonly string[];

/** `$$` stands for `$` where it comes before a brace, so that any text can be written. */
const TOKEN = /(\$+)\{(?:([^{}$]*)\})?/g;

/** Spreadsheets capitalise headers, and macOS decomposes Hangul. */
export const plainName = (name: string): string => name.normalize('NFC').trim().toLowerCase();

export const placeholder = (name: string): string => `\${${name}}`;

/** The template that gives exactly this text. */
export const literally = (text: string): string => text.replace(/\$+(?=\{)/g, (signs) => signs + signs);

/** An empty name stands for a brace that is not closed. */
export function fillText(template: string, lookUp: (name: string) => Value): string {
  return template.replace(TOKEN, (token, signs: string, name = '') => {
    const kept = '$'.repeat(Math.floor(signs.length / 2));
    return kept + (signs.length % 2 === 0 ? token.slice(signs.length) : [lookUp(plainName(name))].flat().join('\n'));
  });
}

/** The names in a template, or in all the templates of plain data. */
export function namesIn(data: unknown): string[] {
  if (typeof data === 'object') return Object.values(data ?? {}).flatMap(namesIn);
  const found = [...String(data).matchAll(TOKEN)].filter(([, signs = '']) => signs.length % 2 === 1);
  return found.map(([, , name = '']) => plainName(name));
}

export const isOnePlaceholder = (template: string): boolean => /^\$\{[^{}$]+\}$/.test(template);

/** A list stays a list where it is the whole template. */
export const fill = (template: string, lookUp: (name: string) => Value): Value =>
  isOnePlaceholder(template) ? lookUp(namesIn(template)[0] ?? '') : fillText(template, lookUp);
