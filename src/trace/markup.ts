// HTML in which whatever is put in is text, unless it is markup that was made here.

export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Part = Markup | string | number | false | undefined | readonly Part[];

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (typeof part === 'object') return part.map(sourceOf).join('');
  if (part === false || part === undefined) return '';
  // A direction mark in a caption would turn the rest of its line round.
  return String(part)
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const html = (fixed: TemplateStringsArray, ...parts: readonly Part[]): Markup =>
  new Markup(String.raw({ raw: fixed }, ...parts.map(sourceOf)));
