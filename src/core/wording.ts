// Text from the screen stays text: it cannot start a line of its own, reorder one, or reach a terminal as an escape.
import { MAX_SHOWN_TEXT } from './look/view.ts';

const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const escaped = (character: string): string =>
  character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line, with tabs kept. */
export const inert = (text: string): string =>
  text.replace(UNSAFE, (found) => (found === '\t' ? found : escaped(found)));

export function quote(text: string, limit = MAX_SHOWN_TEXT): string {
  if (text.length <= limit) return inert(JSON.stringify(text));
  const start = text.slice(0, limit).replace(/\p{Cs}$/u, '');
  return `${inert(JSON.stringify(start))}… (${text.length} characters)`;
}

type Part = string | false | undefined;

export const words = (...parts: readonly Part[]): string => parts.filter(Boolean).join(' ');
export const fields = (...parts: readonly Part[]): string => parts.filter(Boolean).join(' · ');
export const lines = (...parts: readonly (Part | readonly Part[])[]): string => parts.flat().filter(Boolean).join('\n');

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
