// What a look is known by: its titles, captions, texts and icons, without the numbers that keep changing.
import { isToggle, showsValue } from '../../core/appearance.ts';
import { centre, type Rect, type Size } from '../../core/geometry.ts';
import { hasWords } from '../../core/layout/pieces.ts';
import { type Item, isElement, isRegion, type Look, shownRole } from '../../core/look/look.ts';
import { lettersOf } from '../../core/look/text-match.ts';
import { has, isContainer, isInteractive, oneOf } from '../../core/vocabulary.ts';
import type { Sign } from '../map/format.ts';

/** A long page is known well enough by its start. */
const MAX_SIGNS = 200;
const MAX_TEXT = 120;
/** A title has at most this many words, and stands above this share of the frame's height. */
const TITLE = { words: 7, depth: 0.62 };
/** A second title is at least this high beside the first, and beside the usual line. */
const SECOND_TITLE = { ofFirst: 0.5, ofUsual: 1.25 };
/** A wordless control is known by its cell in a grid of this many on each side. */
const GRID = 24;

const isData = oneOf('cell', 'row', 'tooltip', 'status', 'progressbar', 'meter');

/** A clock, a score or a fraction. Its number says nothing about which screen this is. */
export const isReadout = (text: string): boolean => /\d[:.,/]\d|:\s*\d|\d{3}|\d\s*%|\p{Sc}/u.test(text);

const heightOf = ({ bounds }: Pick<Sign, 'bounds'>): number => bounds?.height ?? 0;

/** The one or two texts that stand out. */
export function titlesAmong(signs: readonly Sign[], { height }: Size): Sign[] {
  const texts = signs.filter(({ kind, bounds }) => (kind === 'text' || kind === 'title') && bounds);
  const prominence = (sign: Sign): number => heightOf(sign) * (1 - (0.6 * (sign.bounds?.y ?? 0)) / height);
  const [first, second] = texts
    .filter(({ text, isDoubtful }) => text.split(' ').length <= TITLE.words && !isReadout(text) && !isDoubtful)
    .filter(({ bounds, text }) => (bounds?.y ?? 0) < TITLE.depth * height && !/[:：]$/.test(text))
    .sort((a, b) => prominence(b) - prominence(a));
  if (!first) return [];
  const others = texts.filter((sign) => sign !== first && sign !== second).map(heightOf);
  const usual = others.sort((a, b) => a - b)[others.length >> 1] ?? 0;
  const least = Math.max(SECOND_TITLE.ofFirst * heightOf(first), SECOND_TITLE.ofUsual * usual);
  return second && heightOf(second) >= least ? [first, second] : [first];
}

function cellOf(bounds: Rect, { width, height }: Size): string {
  const { x, y } = centre(bounds);
  return `${Math.floor((GRID * x) / width)},${Math.floor((GRID * y) / height)}`;
}

function signOf(item: Item, size: Size, labels: ReadonlySet<string | undefined>): Sign | undefined {
  const { bounds, name, appearance } = item;
  const isTitle = item.role === 'heading' || item.role === 'dialog' || (item.role === 'tab' && has(item, 'selected'));
  if (isData(item) || (isContainer(item) && !isTitle)) return undefined;
  const isValue = isRegion(item) && (showsValue(shownRole(item)) || (isToggle(shownRole(item)) && !hasWords(name)));
  if (hasWords(name) && !isValue) {
    const text = name.replace(/\s+/g, ' ').trim().slice(0, MAX_TEXT);
    // The detector takes many a title on a banner for a control, and the classifier then finds no role for it.
    const isControl = isInteractive(item) && (isElement(item) || appearance?.role !== undefined);
    const kind = isTitle ? 'title' : isControl || labels.has(name) ? 'control' : 'text';
    const key = `${isTitle && item.role === 'tab' ? 'tab:' : ''}${lettersOf(text)}`;
    return { kind, key, text, bounds, seen: 1, ...(has(item, 'doubtful') && { isDoubtful: true }) };
  }
  if (!isInteractive(item) || !bounds) return undefined;
  if (appearance?.icon) return { kind: 'icon', key: `icon:${appearance.icon}`, text: '', bounds, seen: 1 };
  return { kind: 'shape', key: `at:${cellOf(bounds, size)}`, text: '', bounds, seen: 1 };
}

/** Titles that are not drawn in the frame. */
function namesOf({ title, url }: Look['window']): Sign[] {
  const named = (slot: string, text: string): Sign[] =>
    lettersOf(text) ? [{ kind: 'title', key: `${slot}:${lettersOf(text)}`, text, seen: 1, counts: true }] : [];
  return [...named('window', title.slice(0, MAX_TEXT)), ...named('url', url ?? '')];
}

export function signsOf({ items, window }: Pick<Look, 'items' | 'window'>): Sign[] {
  const labels = new Set(items.map(({ appearance }) => appearance?.role && appearance.label));
  const all = items.flatMap((item) => signOf(item, window.size, labels) ?? []);
  const listed = all.filter(({ kind }) => kind === 'title');
  const titles = listed.length > 0 ? listed.slice(0, 3) : titlesAmong(all, window.size);
  const signs = [
    ...titles.map((sign): Sign => ({ ...sign, kind: 'title' })),
    ...namesOf(window),
    ...all
      .filter((sign) => !titles.includes(sign))
      .map((sign): Sign => (sign.kind === 'title' ? { ...sign, kind: 'text' } : sign)),
  ];
  return [...new Map(signs.toReversed().map((sign) => [sign.key, sign])).values()]
    .sort((a, b) => signs.indexOf(a) - signs.indexOf(b))
    .slice(0, MAX_SIGNS);
}
