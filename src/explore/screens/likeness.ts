// Whether a look shows a screen that is known.
import { gap, shareInside } from '../../core/geometry.ts';
import { isSlip, likeness } from '../../core/look/text-match.ts';
import { isForgivable } from '../../core/select/caption.ts';
import { goesBack, isAnswer } from '../controls/words.ts';
import type { Screen, Sign } from '../map/format.ts';

/** What it costs that a sign is in only one of the two. */
const WEIGHTS: Record<Sign['kind'], number> = { title: 1.5, control: 1, text: 0.5, icon: 0.6, shape: 0.1 };
/** A button that closes or confirms weighs this much more, since it may be all that is new in a dialog. */
const ANSWER = 1.5;
/** Shares of that: for a caption whose value has changed, a doubtful reading, and a part of the screen behind. */
const DISCOUNT = { value: 0.15, doubtful: 0.3, inherited: 0.2 };
/** A dialog with one line and one button weighs this much. */
const OTHER_SCREEN = 1.5;
/** Up to so many lines come and go on one screen, as in a log or a story. With any sprites, they weigh at most this. */
const LOOSE = { lines: 4, weight: 1.2 };
/** The share of a screen's weight that may be missing beyond that, since scrolling and covers take some away. */
const MAY_BE_MISSING = 0.2;
/** A sign that was in this share of the looks is a lasting part of its screen. */
const LASTING = 0.75;
const LONG_TEXT = 14;
/** With fewer worded signs, a screen is known by where its wordless controls are. */
const FEW_WORDS = 3;

const isWorded = ({ kind }: Sign): boolean => kind !== 'icon' && kind !== 'shape';

export const standTogether = ({ bounds: a }: Pick<Sign, 'bounds'>, { bounds: b }: Pick<Sign, 'bounds'>): boolean =>
  a !== undefined && b !== undefined && Math.max(shareInside(a, b), shareInside(b, a)) > 0.5;

/** Two readings of one text. "Northern gate" is not "Southern gate", nor "Slot A" "Slot B". */
function isMisreading(a: Sign, b: Sign): boolean {
  if (!standTogether(a, b) || !isWorded(a) || !isWorded(b)) return false;
  if (a.isDoubtful || b.isDoubtful) return likeness(a.key, b.key) >= 0.6;
  // One syllable or character makes another word.
  if (/\p{Lo}/u.test(a.key) && a.key.length < LONG_TEXT) return false;
  const isOneLetterOff = (1 - likeness(a.key, b.key)) * Math.max(a.key.length, b.key.length) < 1.5;
  // A sentence may lose its first or last letter.
  if (isOneLetterOff && a.key.length !== b.key.length && a.key.length >= LONG_TEXT) return true;
  const withoutDigits = ({ text }: Sign): string => text.replace(/\d/g, '');
  return isOneLetterOff && isSlip(a.key, b.key) && isForgivable(withoutDigits(a), withoutDigits(b));
}

const isSameShape = (a: Sign, b: Sign): boolean =>
  !isWorded(a) && !isWorded(b) && (a.kind === 'shape' || b.kind === 'shape') && standTogether(a, b);

/** For each sign of a look, the known one that it is. */
export function pairSigns(known: readonly Sign[], signs: readonly Sign[]): Map<Sign, Sign> {
  // A screen's title is often the caption of the control that leads to it, and is not that control.
  const isSame = (sign: Sign, other: Sign): boolean =>
    sign.key === other.key && ((sign.kind === 'title') === (other.kind === 'title') || standTogether(sign, other));
  const left = known.filter((other) => !signs.some((sign) => isSame(sign, other)));
  return new Map(
    signs.flatMap((sign) => {
      const own =
        known.find((other) => isSame(sign, other)) ??
        left.find((other) => isMisreading(sign, other) || isSameShape(sign, other));
      return own ? [[sign, own] as const] : [];
    }),
  );
}

/** "Music: on" and "Music: off". */
export function differsInValue(a: string, b: string): boolean {
  const label = (text: string): string | undefined => /^(.+?)[:：]|^(.+) \S+$/.exec(text)?.slice(1).find(Boolean);
  return label(a) !== undefined && label(a) === label(b);
}

export const digitsOf = ({ text }: Pick<Sign, 'text'>): string => text.match(/\d+/g)?.join() ?? '';

export interface Likeness {
  /** The weight of what only the look has, and of what only the screen has. */
  readonly extra: number;
  readonly missing: number;
  /** It has another title. With `number`, only the title's number differs. */
  readonly retitled: 'words' | 'number' | undefined;
  /** Leaving its title aside, it could be that screen. */
  readonly isClose: boolean;
}

export function compare({ signs: known, looks }: Screen, signs: readonly Sign[]): Likeness {
  const pairs = pairSigns(known, signs);
  const found = new Set(pairs.values());
  const [extras, absent] = [signs.filter((sign) => !pairs.has(sign)), known.filter((sign) => !found.has(sign))];
  const isLasting = ({ seen }: Sign): boolean => seen >= LASTING * looks;

  const isValueOf = (a: Sign, b: Sign): boolean =>
    a.kind !== 'title' && standTogether(a, b) && differsInValue(a.text, b.text);
  const hasFewWords = known.filter((sign) => sign.bounds && isWorded(sign)).length < FEW_WORDS;
  const weightOf = (sign: Sign, others: readonly Sign[]): number =>
    (sign.kind === 'shape' && hasFewWords ? WEIGHTS.icon : WEIGHTS[sign.kind]) *
    (sign.kind !== 'title' && (isAnswer(sign.text) || (sign.kind === 'control' && goesBack(sign.text))) ? ANSWER : 1) *
    (sign.isDoubtful ? DISCOUNT.doubtful : 1) *
    (sign.isInherited ? DISCOUNT.inherited : 1) *
    (others.some((other) => isValueOf(sign, other)) ? DISCOUNT.value : 1);
  const sum = (some: readonly Sign[], weigh: (sign: Sign) => number): number =>
    some.reduce((total, sign) => total + weigh(sign), 0);
  function total(some: readonly Sign[], weigh: (sign: Sign) => number): number {
    const lines = some.filter((sign) => sign.kind === 'text' && weigh(sign) >= WEIGHTS.text / 2);
    const isLoose = ({ kind }: Sign): boolean =>
      (kind === 'text' && lines.length <= LOOSE.lines) || (kind === 'shape' && !hasFewWords);
    return (
      sum(
        some.filter((sign) => !isLoose(sign)),
        weigh,
      ) + Math.min(LOOSE.weight, sum(some.filter(isLoose), weigh))
    );
  }
  // A toast may be the largest text for a moment.
  const extra = total(extras, (sign) => weightOf(sign.kind === 'title' ? { ...sign, kind: 'text' } : sign, absent));
  const share = ({ seen }: Sign): number => (seen / looks) ** 2;
  const missing = total(absent, (sign) => weightOf(sign, extras) * share(sign));
  const whole = sum(
    known.filter(({ bounds }) => bounds),
    (sign) => weightOf(sign, []) * share(sign),
  );

  const replaces = (sign: Sign, title: Sign): boolean =>
    !sign.isDoubtful &&
    (title.bounds
      ? sign.bounds !== undefined && (sign.kind === 'title' || (isWorded(sign) && gap(sign.bounds, title.bounds) === 0))
      : sign.key.split(':')[0] === title.key.split(':')[0]);
  const isTitle = (sign: Sign): boolean => sign.kind === 'title' && isLasting(sign) && !sign.isInherited;
  const hasOtherWords = absent.some((title) => isTitle(title) && extras.some((sign) => replaces(sign, title)));
  const hasOtherNumber = [...pairs].some(
    ([sign, title]) => isTitle(title) && !title.counts && !sign.isDoubtful && digitsOf(sign) !== digitsOf(title),
  );
  const sharesSomething = found.size > 0 || known.length + signs.length === 0;
  const isBlank = (some: readonly Sign[]): boolean => some.every(({ bounds }) => !bounds);
  return {
    extra,
    missing,
    retitled: hasOtherWords ? 'words' : hasOtherNumber ? 'number' : undefined,
    isClose:
      sharesSomething &&
      isBlank(known) === isBlank(signs) &&
      extra < OTHER_SCREEN &&
      missing < Math.min(OTHER_SCREEN + MAY_BE_MISSING * whole, 0.6 * whole + 0.1),
  };
}

export interface Match extends Likeness {
  readonly screen: Screen;
}

/** The screens that a look may show, likeliest first. */
export const matchesOf = (screens: readonly Screen[], signs: readonly Sign[]): Match[] =>
  screens
    .map((screen) => ({ screen, ...compare(screen, signs) }))
    .filter(({ isClose, retitled }) => isClose && !retitled)
    .sort((a, b) => a.extra + a.missing - b.extra - b.missing);
