// From a selector to the items that it means.
import { ICON_ALIASES } from '../appearance.ts';
import { TapsightError } from '../errors.ts';
import { Labels } from '../layout/labels.ts';
import { labelsAmong } from '../layout/region-labels.ts';
import { areaOf, itemsIn } from '../look/area.ts';
import { Family, type Item, isRegion, shownRole } from '../look/look.ts';
import { isInteractive, type Role } from '../vocabulary.ts';
import { isSameCaption, withoutCase } from './caption.ts';
import { type Hits, hitsOf, type Strictness } from './hits.ts';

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
  /** The caption of the label, row or heading that the item belongs to. */
  readonly near?: string | undefined;
  /** The part of the caller's image that the item is in, as `X,Y,W,H`. */
  readonly region?: string | undefined;
  /** The path of a template. */
  readonly image?: string | undefined;
  /** The lowest score at which the template matches. */
  readonly threshold?: number | undefined;
  /** Counts from 1, in reading order. */
  readonly nth?: number | undefined;
}

export const isSelector = ({ text, contains, regex, role, icon, near, region, image }: Selector): boolean =>
  [text, contains, regex, role, icon, near, region, image].some((part) => part !== undefined);

export function describeSelector({ text, contains, regex, role, icon, near, region, image, nth }: Selector): string {
  return [
    role,
    icon && `icon:${icon}`,
    text && JSON.stringify(text),
    contains && `containing ${JSON.stringify(contains)}`,
    regex && `/${regex}/`,
    image && `like ${image}`,
    near && `near ${JSON.stringify(near)}`,
    region && `in ${region}`,
    nth && `number ${nth}`,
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

/** A forgiven reading is only a guess at what is shown, so it counts only where nothing reads as was asked. */
function surest(items: readonly Item[], hits: Hits | undefined): Item[] {
  const sure = items.filter((item) => hits?.get(item) !== 'forgiven');
  return sure.length > 0 ? sure : [...items];
}

/** One line of a wrapped question can be an anchor too: an anchor points at a place, and claims nothing. */
export function anchorsOf(items: readonly Item[], near: string, strictness: Strictness): Item[] {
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
  const isOnlyNear = !isSelector({ ...selector, near: undefined, region: undefined });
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
function labelledInOne(items: readonly Item[], near: string, { text }: Selector): Item[] {
  if (text === undefined) return [];
  const label = near.replace(/\s*:$/, '');
  return [`${label}: ${text}`, `${label} ${text}`].flatMap((both) => [
    ...(hitsOf(items, { text: both }, 'whole')?.keys() ?? []),
  ]);
}

/** Every item that the selector fits, in reading order. */
export function matches(items: readonly Item[], selector: Selector, options: MatchOptions = {}): Item[] {
  const { strictness = 'whole', candidates = items, scale = 1 } = options;
  const { role, icon, near, region, nth } = selector;
  const hits = labelHits(items, selector, hitsOf(items, selector, strictness));
  const placed = region === undefined ? candidates : itemsIn(candidates, areaOf(region, scale));
  const fitting = placed.filter((item) => fitsRole(item, role) && fitsIcon(item, icon));
  let found = fitting.filter((item) => !hits || hits.has(item));
  if (near !== undefined) {
    found = belongingTo(items, anchorsOf(items, near, strictness), found, selector);
    if (found.length === 0) found = labelledInOne(items, near, selector).filter((item) => fitting.includes(item));
  }
  found = surest(found, hits);
  return nth === undefined ? found : found.slice(nth - 1, nth);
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
  const suited = preferring(found, suits);
  if (text === undefined) return suited;
  const says = (item: Item): boolean => [item.name, item.value ?? ''].map(withoutCase).includes(withoutCase(text));
  // OCR is too unsure of capitals and spaces for them to choose between regions.
  const spelled = preferring(suited, (item) => isRegion(item) || says(item));
  return preferring(spelled, (item) => isRegion(item) || item.name === text);
}
