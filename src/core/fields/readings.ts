// Judging a write by what OCR reads in the field. Only an exact reading verifies it, and only a difference that no
// misreading explains fails it.
import { judgeWrite, type Verdict, type Write } from '../act/written.ts';

/** One reading of a drawn field. */
export interface Reading {
  readonly text: string;
  readonly doubtful: boolean;
}

/** What a caret at the end of a line is read as. */
export const CARET = /\s*[|_lI1!\][]$/;
/** At most this share of a text's characters are misread as others. */
const MISREAD_SHARE = 1 / 3;

const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Merges the characters that OCR confuses even when it is sure, and drops those that it loses or invents. */
const lookAlike = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}|[\s'"`‘’“”_]/gu, '')
    .replace(/(?<!\d)[.,]|[.,](?!\d)/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/[il1|!]/g, 'l')
    .replace(/0/g, 'o')
    .replace(/,/g, '.')
    .replace(/[–—~]/g, '-')
    .replace(/rn/g, 'm')
    .replace(/vv/g, 'w');

/** Whether a few characters stand for others. Characters that have only changed places are the field's doing. */
function isMisreading(meant: string, read: string): boolean {
  if (meant.length !== read.length) return false;
  const places = meant.split('').flatMap((character, at) => (character === read[at] ? [] : at));
  const sorted = (text: string): string =>
    places
      .map((at) => text[at])
      .sort()
      .join('');
  return (
    places.length === 0 || (places.length <= Math.ceil(MISREAD_SHARE * meant.length) && sorted(meant) !== sorted(read))
  );
}

/** Whether two texts share most of the shorter one's characters. A password and its dots do not. */
function resembles(meant: string, read: string): boolean {
  const left = [...meant];
  const shared = [...read].filter((character) => left.includes(character) && left.splice(left.indexOf(character), 1));
  return 2 * shared.length > Math.min(meant.length, read.length);
}

function judgeOne(write: Write, reading: string): Verdict {
  const [text, before, read] = [tidy(write.text), tidy(write.before), tidy(reading)];
  const exact = judgeWrite({ ...write, before, text }, read);
  if (exact === 'unchanged' && !write.replaces) return exact;
  // A space between the old text and the new could not be seen in either.
  if (exact === 'taken' || (!write.replaces && read === `${before} ${text}`)) return 'taken';
  // Pixels do not tell an app's own layout from a misread sign or point.
  if (exact === 'reformatted' || exact === 'unsure') return 'unsure';

  const loose = { ...write, text: lookAlike(text), before: lookAlike(before) };
  const whole = write.replaces ? loose.text : lookAlike(before + text);
  const mayBeRight = (shown: string): boolean =>
    isMisreading(whole, shown) || !['unchanged', 'altered'].includes(judgeWrite(loose, shown));
  const variants = [read.replace(/\|$/, ''), read.replace(CARET, '')].map(lookAlike);
  if (variants.some(mayBeRight)) return 'unsure';
  return exact === 'unchanged' || resembles(loose.before + loose.text, variants[0] ?? '') ? exact : 'unsure';
}

/**
 * A pass needs one sure reading for it and no sure one against it. A failure needs all readings to agree, and one to
 * be sure.
 */
export function judgeReadings(write: Write, readings: readonly Reading[]): Verdict {
  const all = readings.map(({ text }) => judgeOne(write, text));
  const sure = all.filter((_, index) => !readings[index]?.doubtful);
  if (sure.includes('taken'))
    return sure.every((verdict) => verdict === 'taken' || verdict === 'unsure') ? 'taken' : 'unsure';
  const [first = 'unsure'] = sure;
  const lengths = new Set(readings.map(({ text }) => lookAlike(text).length));
  return lengths.size === 1 && all.every((verdict) => verdict === first) ? first : 'unsure';
}

/** Whether OCR could give `reading` for a field that holds `text`. */
export const mayRead = (text: string, reading: string): boolean => isMisreading(lookAlike(text), lookAlike(reading));
