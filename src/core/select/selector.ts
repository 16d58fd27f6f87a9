// From a selector to the items that it means.
import { ICON_ALIASES } from '../appearance.ts';
import { badArgs, TapsightError } from '../errors.ts';
import { Labels } from '../layout/labels.ts';
import { type Members, membersAround, membersInside, type Outlines } from '../layout/members.ts';
import { labelsAmong } from '../layout/region-labels.ts';
import { areaOf, itemsIn } from '../look/area.ts';
import { Family, type Item, isRegion, shownRole } from '../look/look.ts';
import { isContainer, isInteractive, isRow, type Role } from '../vocabulary.ts';
import { isSameCaption, withoutCase } from './caption.ts';
import { type Hits, hitsOf, type Strictness } from './hits.ts';
import { withId } from './ids.ts';
import { labelledBy } from './labelled.ts';
import { describePattern, describeText, type TextOrPattern } from './pattern.ts';

export interface Selector {
  /** A whole caption or value. */
  readonly text?: string | undefined;
  /** Whole words inside one. */
  readonly contains?: string | undefined;
  /** A pattern that is found in one. */
  readonly regex?: string | undefined;
  readonly role?: Role | undefined;
  /** The meaning of a wordless symbol. */
  readonly icon?: string | undefined;
  /** The label of a field or another control. */
  readonly label?: TextOrPattern | undefined;
  /** The id that the app's developer gave it. */
  readonly id?: TextOrPattern | undefined;
  /** The caption of the label, row or heading that the item belongs to. */
  readonly near?: string | undefined;
  /** The same, by a pattern that is found in that caption. */
  readonly nearRegex?: string | undefined;
  /** The one item that it is inside, or the caption of its row or card. */
  readonly within?: string | Parent | undefined;
  /** The part of the caller's image that the item is in, as `X,Y,W,H`. */
  readonly region?: string | undefined;
  /** The path of a template. */
  readonly image?: string | undefined;
  /** The lowest score at which the template matches. */
  readonly threshold?: number | undefined;
  /** Counts from 1, in reading order. The last is -1. */
  readonly nth?: number | undefined;
}

/** A selector for what another one looks inside. */
export type Parent = Omit<Selector, 'region' | 'image' | 'threshold'>;

/** In the order in which a flow's step is written. */
const NAMING = [
  'role',
  'icon',
  'text',
  'contains',
  'regex',
  'label',
  'id',
  'near',
  'nearRegex',
  'within',
  'region',
  'image',
] as const;

export const SELECTOR_KEYS = [...NAMING, 'threshold', 'nth'] as const;

export const isSelector = (selector: Selector): boolean => NAMING.some((key) => selector[key] !== undefined);

export function nearOf({ near, nearRegex }: Selector): TextOrPattern | undefined {
  if (near !== undefined && nearRegex !== undefined)
    throw badArgs('Both --near and --near-regex were given.', 'Give one or the other.');
  return nearRegex === undefined ? near : { regex: nearRegex };
}

export const withoutNear = (selector: Selector): Selector => ({ ...selector, near: undefined, nearRegex: undefined });

export const parentOf = ({ within }: Selector): Parent | undefined =>
  typeof within === 'string' ? { text: within } : within;

/** The selector, and then its parents. */
export function chainOf(selector: Selector): Selector[] {
  const parent = parentOf(selector);
  return parent ? [selector, ...chainOf(parent)] : [selector];
}

export function describeSelector(selector: Selector): string {
  const { text, contains, regex, role, icon, label, id, region, image, nth } = selector;
  const [near, parent] = [nearOf(selector), parentOf(selector)];
  return [
    role,
    icon && `icon:${icon}`,
    text && JSON.stringify(text),
    contains && `containing ${JSON.stringify(contains)}`,
    regex && describePattern(regex),
    label && `labelled ${describeText(label)}`,
    id && `with the id ${describeText(id)}`,
    image && `like ${image}`,
    near && `near ${describeText(near)}`,
    region && `in ${region}`,
    nth && (nth > 0 ? `number ${nth}` : `number ${-nth} from the end`),
    parent && `within ${describeSelector(parent)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export interface MatchOptions {
  /** The default is `whole`. */
  readonly strictness?: Strictness | undefined;
  /** Only these can match: the places where a template was found. */
  readonly candidates?: readonly Item[] | undefined;
  /** Caller's pixels per captured pixel. The default is 1. */
  readonly scale?: number | undefined;
  /** From the look's picture. Without them, a drawn caption stands only for its line. */
  readonly outlines?: Outlines | undefined;
  /** Also what may match: a forgiven reading beside a sure one, and what may be within the parent. */
  readonly withUnsure?: boolean | undefined;
}

/** A region's role is an estimate, so every detected control also answers to `control` and to `button`. */
export const fitsRole = (item: Item, role: Role | undefined): boolean =>
  role === undefined || [item.role, shownRole(item)].includes(role) || (item.role === 'control' && role === 'button');

const fitsIcon = ({ appearance }: Item, icon: string | undefined): boolean =>
  icon === undefined || appearance?.icon === (ICON_ALIASES[icon] ?? icon);

/**
 * The regions whose label shows the text. A label is a region too, and a text alone means that one. So this is only for
 * a selector that also says what sort of control it wants.
 */
function labelHits(items: readonly Item[], selector: Selector, hits: Hits | undefined): Hits | undefined {
  const { role, icon } = selector;
  if (!hits || (icon === undefined && [undefined, 'control', 'button', 'text'].includes(role))) return hits;
  const named = [...labelsAmong(items)].flatMap(([control, label]) => {
    const hit = hits.get(label);
    return hit ? [[control, hit] as const] : [];
  });
  return new Map([...named, ...hits]);
}

/** A row seldom has a name, so it goes by the texts in it. */
function rowHits(items: readonly Item[], role: Role | undefined, hits: Hits | undefined): Hits | undefined {
  if (!hits || role === undefined || !isRow({ role })) return hits;
  const family = new Family(items);
  const rows = [...hits].flatMap(([item, hit]) => {
    const row = [item, ...family.ancestors(item)].find(isRow);
    return row?.name === '' ? [[row, hit] as const] : [];
  });
  return new Map([...rows, ...hits]);
}

/** A forgiven reading is only a guess at what is shown, so it counts only where nothing reads as was asked. */
function surest(items: readonly Item[], hits: Hits | undefined): Item[] {
  const sure = items.filter((item) => hits?.get(item) !== 'forgiven');
  return sure.length > 0 ? sure : [...items];
}

/** One line of a wrapped question can be an anchor too: an anchor points at a place, and claims nothing. */
export function anchorsOf(items: readonly Item[], near: TextOrPattern, strictness: Strictness): Item[] {
  if (typeof near !== 'string') return [...(hitsOf(items, near, strictness)?.keys() ?? [])];
  const hits = hitsOf(items, { text: near }, 'whole');
  const whole = surest(
    items.filter((item) => hits?.has(item) || (isRegion(item) && isSameCaption(item.name, near))),
    hits,
  );
  if (whole.length > 0 || strictness === 'whole') return whole;
  return [...(hitsOf(items, { text: near }, strictness)?.keys() ?? [])];
}

/** Each anchor is compared with every item. This many comparisons take about 2 s. */
const MOST_COMPARISONS = 1_000_000;

function belongingTo(
  items: readonly Item[],
  anchors: readonly Item[],
  found: readonly Item[],
  selector: Selector,
): Item[] {
  if (found.length === 0) return [];
  if (anchors.length * items.length > MOST_COMPARISONS) {
    throw new TapsightError(
      'LIMIT_EXCEEDED',
      `${anchors.length} of ${items.length} items match --near, which is too many.`,
      {
        hint: 'Give --near a caption that is in one row only.',
      },
    );
  }
  const [labels, family] = [new Labels(items), new Family(items)];
  const isOnlyNear = !isSelector({ ...withoutNear(selector), region: undefined, within: undefined });
  const controls = isOnlyNear ? found.filter((item) => isInteractive(item) && !anchors.includes(item)) : found;
  const chosen = new Set(
    anchors.flatMap((anchor) => {
      const around = isOnlyNear ? family.ancestors(anchor) : [];
      return labels.nearestOwn(
        anchor,
        controls.filter((item) => !around.includes(item)),
      );
    }),
  );
  return found.filter((item) => chosen.has(item));
}

/** A label and its value may be read as one line, as "Score: 120" often is. */
function labelledInOne(items: readonly Item[], near: TextOrPattern, { text }: Selector): Item[] {
  if (text === undefined || typeof near !== 'string') return [];
  const label = near.replace(/\s*:$/, '');
  return [`${label}: ${text}`, `${label} ${text}`].flatMap((both) => [
    ...(hitsOf(items, { text: both }, 'whole')?.keys() ?? []),
  ]);
}

/** A parent that is given by its words alone is a caption, and stands for its row or card. */
const isCaption = ({ text, contains, regex, role, icon, label, id }: Parent, item: Item): boolean =>
  (text ?? contains ?? regex) !== undefined && (role ?? icon ?? label ?? id) === undefined && !isContainer(item);

/** The items that the selector's `within` fits. A selector means something only where that is one. */
export function parentsOf(items: readonly Item[], selector: Selector, options: MatchOptions = {}): Item[] {
  const parent = parentOf(selector);
  if (!parent) return [];
  const { strictness, scale, outlines } = options;
  const whole = matches(items, parent, { scale, outlines, withUnsure: strictness === 'loose' });
  const found =
    whole.length === 0 && strictness === 'loose' ? matches(items, parent, { strictness, scale, outlines }) : whole;
  // A cell and the link in it show one caption.
  const [family, all] = [new Family(items), new Set(found)];
  return found.filter((item) => !isCaption(parent, item) || !family.ancestors(item).some((outer) => all.has(outer)));
}

/** What lies within these parents of the selector. A parent's own words are within it. */
export function membersOf(
  items: readonly Item[],
  parents: readonly Item[],
  selector: Selector,
  { outlines }: MatchOptions,
): Members {
  const [parent = {}, { text, contains, regex }] = [parentOf(selector), selector];
  const all = parents.map((item) =>
    isCaption(parent, item) ? membersAround(items, item, outlines) : membersInside(items, item),
  );
  const own = (text ?? contains ?? regex) === undefined ? [] : parents;
  return { sure: [...own, ...all.flatMap(({ sure }) => sure)], unsure: all.flatMap(({ unsure }) => unsure) };
}

function candidatesOf(items: readonly Item[], selector: Selector, options: MatchOptions): readonly Item[] {
  const { strictness, withUnsure, candidates = items } = options;
  if (selector.within === undefined) return candidates;
  const parents = parentsOf(items, selector, options);
  const isWide = strictness === 'loose' || withUnsure;
  if (parents.length > 1 && !isWide) return [];
  const { sure, unsure } = membersOf(items, parents, selector, options);
  const members = new Set([...sure, ...(isWide ? unsure : [])]);
  return candidates.filter((item) => members.has(item));
}

/** Every item that the selector fits, in reading order. */
export function matches(items: readonly Item[], selector: Selector, options: MatchOptions = {}): Item[] {
  const { strictness = 'whole', scale = 1 } = options;
  const { role, icon, label, id, region, nth } = selector;
  const near = nearOf(selector);
  const hits = rowHits(items, role, labelHits(items, selector, hitsOf(items, selector, strictness)));
  const labelled = label === undefined ? undefined : labelledBy(items, label, strictness);
  const candidates = candidatesOf(items, selector, options);
  const placed = region === undefined ? candidates : itemsIn(candidates, areaOf(region, scale));
  const fitting = (id === undefined ? placed : withId(placed, id)).filter(
    (item) => fitsRole(item, role) && fitsIcon(item, icon) && (!labelled || labelled.has(item)),
  );
  let found = fitting.filter((item) => !hits || hits.has(item));
  if (near !== undefined) {
    found = belongingTo(items, anchorsOf(items, near, strictness), found, selector);
    if (found.length === 0) found = labelledInOne(items, near, selector).filter((item) => fitting.includes(item));
  }
  if (!options.withUnsure) found = surest(surest(found, hits), labelled);
  if (nth === undefined) return found;
  const chosen = found.at(nth > 0 ? nth - 1 : nth);
  return chosen ? [chosen] : [];
}

/** The members that pass the test, or all of them if none does. */
function preferring(items: readonly Item[], test: (item: Item) => boolean): Item[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : [...items];
}

/**
 * Narrows matches to those that the caller most plainly meant: an item that the command `suits` before its label, and
 * then the same spelling before another.
 */
export function plainest(found: readonly Item[], { text }: Selector, suits: (item: Item) => boolean): Item[] {
  const fitting = preferring(found, suits);
  // A cell takes its name from the button in it.
  const holders = new Set(fitting.filter(isInteractive).map(({ parent, name }) => `${parent} ${name}`));
  const suited = fitting.filter(({ role, number, name }) => role !== 'cell' || !holders.has(`${number} ${name}`));
  if (text === undefined) return suited;
  const says = (item: Item): boolean => [item.name, item.value ?? ''].map(withoutCase).includes(withoutCase(text));
  // OCR is too unsure of capitals and spaces for them to choose between regions.
  const spelled = preferring(suited, (item) => isRegion(item) || says(item));
  return preferring(spelled, (item) => isRegion(item) || item.name === text);
}
