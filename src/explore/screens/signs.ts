// What a look is known by: its titles, captions, texts and icons, without the numbers that keep changing.
import { isToggle, showsValue } from '../../core/appearance.ts';
import { centre, type Rect, type Size } from '../../core/geometry.ts';
import { hasWords } from '../../core/layout/pieces.ts';
import { type Item, isElement, isRegion, type Look, shownRole } from '../../core/look/look.ts';
import { lettersOf } from '../../core/look/text-match.ts';
import { has, isContainer, isInteractive, oneOf } from '../../core/vocabulary.ts';
import { linesUp } from '../controls/entries.ts';
import { isAnswer } from '../controls/words.ts';
import type { Sign } from '../map/format.ts';

/** A long page is known well enough by its start. */
const MAX_SIGNS = 200;
const MAX_TEXT = 120;
/** A title has at most this many words, and stands above this share of the frame's height unless it is so large. */
const TITLE = { words: 7, depth: 0.62, large: 1.7 };
/** Entries of one menu differ less in height, although only some have letters that reach below the line. */
const ENTRY_HEIGHT = 0.72;
/** A second title is at least this high beside the first, and beside the usual line. */
const SECOND_TITLE = { ofFirst: 0.5, ofUsual: 1.25 };
const TREE_TITLE = 1.4;
/** A wordless control is known by its cell in a grid of this many on each side. */
const GRID = 24;

const isData = oneOf('cell', 'row', 'tooltip', 'status', 'progressbar', 'meter');

/** A clock, a score or a fraction. Its number says nothing about which screen this is. */
export const isReadout = (text: string): boolean => /\d[:.,/]\d|:\s*\d|\d{3}|\d\s*%|\p{Sc}/u.test(text);

/** A caption takes about two fifths of its plate. */
const heightOf = ({ bounds, isBoxed }: Sign): number => (bounds?.height ?? 0) * (isBoxed ? 0.4 : 1);

/** The one or two texts that stand out. */
export function titlesAmong(signs: readonly Sign[], { height }: Size, inTree = false): Sign[] {
  const texts = signs.filter(({ kind, bounds }) => (kind === 'text' || kind === 'title') && bounds);
  const prominence = (sign: Sign): number => heightOf(sign) * (1 - (0.6 * (sign.bounds?.y ?? 0)) / height);
  const usualBeside = (...titles: (Sign | undefined)[]): number => {
    const heights = texts.filter((sign) => !titles.includes(sign)).map(heightOf);
    return heights.sort((a, b) => a - b)[heights.length >> 1] ?? 0;
  };
  const isEntry = (sign: Sign): boolean =>
    texts.filter((other) => heightOf(other) > ENTRY_HEIGHT * heightOf(sign) && linesUp(other.bounds, sign.bounds))
      .length >= 2;
  const mayBeTitle = (sign: Sign): boolean =>
    !sign.isDoubtful &&
    sign.text.split(' ').length <= TITLE.words &&
    !isReadout(sign.text) &&
    !isAnswer(sign.text) &&
    !/[:：.。,]$/.test(sign.text) &&
    (heightOf(sign) >= TITLE.large * (usualBeside(sign) || Infinity) ||
      ((sign.bounds?.y ?? 0) < TITLE.depth * height && !isEntry(sign)));
  const [first, second] = texts.filter(mayBeTitle).sort((a, b) => prominence(b) - prominence(a));
  if (!first) return [];
  const usual = usualBeside(first, second);
  // A tree says which texts are headings. Any other is one only if it is plainly larger than the lines around it.
  if (inTree) return usual > 0 && heightOf(first) >= TREE_TITLE * usual ? [first] : [];
  const least = Math.max(SECOND_TITLE.ofFirst * heightOf(first), SECOND_TITLE.ofUsual * usual);
  const isBrief = second && /^[\p{L}\p{N}]+(?: [\p{L}\p{N}&]+){0,2}$/u.test(second.text);
  const standsAlone = isBrief && !texts.some((other) => other !== first && linesUp(other.bounds, second.bounds));
  return standsAlone && heightOf(second) >= least ? [first, second] : [first];
}

function cellOf(bounds: Rect, { width, height }: Size): string {
  const { x, y } = centre(bounds);
  return `${Math.floor((GRID * x) / width)},${Math.floor((GRID * y) / height)}`;
}

function signOf(item: Item, size: Size, labels: ReadonlySet<string | undefined>): Sign | undefined {
  const { bounds, name, appearance } = item;
  const isTitle = item.role === 'heading' || item.role === 'dialog' || (item.role === 'tab' && has(item, 'selected'));
  if (isData(item) || (isContainer(item) && !isTitle)) return undefined;
  // A canvas's name is not drawn, and its height would make it the title of every screen.
  if (item.role === 'canvas' && hasWords(name)) return undefined;
  const isValue = isRegion(item) && (showsValue(shownRole(item)) || (isToggle(shownRole(item)) && !hasWords(name)));
  if (hasWords(name) && !isValue) {
    const text = name.replace(/\s+/g, ' ').trim().slice(0, MAX_TEXT);
    // The detector takes many a title on a banner for a control, and the classifier then finds no role for it.
    const isControl = isInteractive(item) && (isElement(item) || appearance?.role !== undefined);
    const kind = isTitle ? 'title' : isControl || labels.has(name) ? 'control' : 'text';
    const key = `${isTitle && item.role === 'tab' ? 'tab:' : ''}${lettersOf(text)}`;
    const marks = {
      ...(has(item, 'doubtful') && { isDoubtful: true }),
      ...(item.role === 'control' && { isBoxed: true }),
    };
    return { kind, key, text, bounds, seen: 1, ...marks };
  }
  if (!isInteractive(item) || !bounds) return undefined;
  if (appearance?.icon) return { kind: 'icon', key: `icon:${appearance.icon}`, text: '', bounds, seen: 1 };
  return { kind: 'shape', key: `at:${cellOf(bounds, size)}`, text: '', bounds, seen: 1 };
}

/** A private home has another name at each start. */
const withoutPaths = (title: string): string => title.replace(/\S*[/\\](?=\S)/g, '');

/** Titles that are not drawn in the frame. */
function namesOf({ title, url }: Look['window']): Sign[] {
  const named = (slot: string, text: string): Sign[] =>
    lettersOf(text) ? [{ kind: 'title', key: `${slot}:${lettersOf(text)}`, text, seen: 1, counts: true }] : [];
  return [...named('window', withoutPaths(title).slice(0, MAX_TEXT)), ...named('url', url ?? '')];
}

export function signsOf({ items, window }: Pick<Look, 'items' | 'window'>): Sign[] {
  const labels = new Set(items.map(({ appearance }) => appearance?.role && appearance.label));
  const all = items.flatMap((item) => signOf(item, window.size, labels) ?? []);
  const listed = all.filter(({ kind }) => kind === 'title');
  const titles = listed.length > 0 ? listed.slice(0, 3) : titlesAmong(all, window.size, !items.some(isRegion));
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
