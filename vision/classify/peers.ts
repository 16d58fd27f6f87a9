// States that show only beside other controls of one design: a greyed caption, and the tab that differs from its row.
import { type DrawnState, isToggle, looksChecked } from '../../src/core/appearance.ts';
import { area, centre, gap, grow, onOneLine, type Rect, union } from '../../src/core/geometry.ts';
import { hasNoWord } from '../../src/core/layout/region-labels.ts';
import type { Picture, Region } from '../../src/core/vision.ts';
import { coloursIn, contrast, medianColour, SAME_COLOUR } from '../compare/patch.ts';

/** In their own heights: how far the boxes of two controls of one design differ, and how far apart they may stand. */
const [SLACK, REACH] = [0.3, 6];
/** Beside only one other, a dim control may be the lesser of two choices. */
const LEAST_PEERS = 2;
/** A greyed caption has at most this share of its peers' contrast, and at most so much out of 255. */
const GREYED = { share: 0.62, contrast: 135 };
/** As a share of its plate. A field's grey placeholder stands further to one side than a button's caption. */
const OFF_CENTRE = 0.08;
/** Plates that differ by more are of another colour. */
const LIKE_PLATE = 40;
/** Channels that are no further apart make a grey. */
const GREY = 32;
/** A dim "Off" is a setting's value. */
const SAYS_OFF = /\b(off|no)\b|オフ|끔|꺼짐|выкл/iu;
/** In pixels: an underline or a raised edge is at least this thick, and lies this near to the tabs' boxes. */
const MARK = { rows: 2, reach: 4 };
/** The share of a row of pixels that even a bold caption leaves free. */
const LEAST_GROUND = 0.15;
/** In pixels: the most that lies between the rows of a list. */
const ROW_GAP = 4;
const LEAST_LIST_ROWS = 4;
/** Pixels that tell a plate's colour. */
const SAMPLES = 150;

const withState = (region: Region, state: DrawnState): Region => ({
  ...region,
  states: [...(region.states ?? []), state],
});

function rowsOf(picture: Picture, place: Rect): number[][] {
  const colours = coloursIn(picture, place);
  return Array.from({ length: place.height }, (_, y) => [...colours.subarray(y * place.width, (y + 1) * place.width)]);
}

/** The commonest colour. Through a line of text, the median is a mixture that shows nowhere. */
function groundOf(row: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const colour of row) counts.set(colour, (counts.get(colour) ?? 0) + 1);
  return [...counts].reduce((most, each) => (each[1] > most[1] ? each : most), [0, 0])[0];
}

interface Tone {
  readonly plate: number;
  /** How far the boldest pixels of the caption are from their ground. */
  readonly ink: number;
  readonly isCentred: boolean;
}

function toneOf(picture: Picture, place: Rect): Tone {
  const plate = medianColour([...coloursIn(picture, place, Math.ceil(Math.sqrt(area(place) / SAMPLES)))]);
  const contrasts = coloursIn(picture, place).map((colour) => contrast(colour, plate));
  const counts = new Uint32Array(256);
  for (const each of contrasts) counts[each] = (counts[each] ?? 0) + 1;
  let [ink, bolder] = [255, counts[255] ?? 0];
  while (ink > 0 && bolder < place.height) bolder += counts[--ink] ?? 0;
  let [sum, count] = [0, 0];
  for (let at = 0; at < contrasts.length; at++) {
    if (2 * (contrasts[at] ?? 0) <= ink) continue;
    sum += at % place.width;
    count += 1;
  }
  return { plate, ink, isCentred: Math.abs(sum / count / place.width - 0.5) <= OFF_CENTRE };
}

function isGrey(colour: number): boolean {
  const channels = [0, 8, 16].map((shift) => (colour >> shift) & 255);
  return Math.max(...channels) - Math.min(...channels) <= GREY;
}

function arePeers(one: Region, other: Region): boolean {
  const [a, b] = [one.bounds, other.bounds];
  const isNear = (difference: number): boolean => Math.abs(difference) <= SLACK * a.height;
  // A checkbox that depends on another is indented under it.
  const isIndented = isToggle(one.role) && Math.abs(a.x - b.x) <= 2 * a.height;
  const linesUp = onOneLine(a, b) || isNear(a.x - b.x) || isNear(centre(a).x - centre(b).x) || isIndented;
  // A game may dim the label of every box that is not ticked.
  const isAlike = isToggle(one.role) === isToggle(other.role) && looksChecked(one) === looksChecked(other);
  return one !== other && isAlike && isNear(a.height - b.height) && linesUp && gap(a, b) <= REACH * a.height;
}

/** Where the words of a button or a toggle are. */
function captionOf({ kind, role, text, label, bounds }: Region, regions: readonly Region[]): Rect | undefined {
  if (kind === 'text' || (role && role !== 'button' && !isToggle(role)) || SAYS_OFF.test(text)) return undefined;
  if (!hasNoWord(text)) return grow(bounds, -Math.round(0.2 * Math.min(bounds.width, bounds.height)));
  const isLabel = (each: Region): boolean =>
    each.text === label && onOneLine(each.bounds, bounds) && gap(each.bounds, bounds) < bounds.height;
  return isToggle(role) ? regions.find(isLabel)?.bounds : undefined;
}

export function withDisabled(picture: Picture, regions: readonly Region[]): Region[] {
  const captioned = regions.flatMap((region) => {
    const caption = captionOf(region, regions);
    return caption ? { region, ...toneOf(picture, caption) } : [];
  });
  const greyed = captioned.filter(({ region, plate, ink, isCentred }) => {
    if (ink > GREYED.contrast || !(region.role ?? isCentred)) return false;
    const peers = captioned.filter((other) => arePeers(region, other.region));
    // A highlight may also leave a caption with little contrast, but it gives the plate a colour of its own.
    const bolder = peers.filter(
      (peer) =>
        ink <= GREYED.share * peer.ink &&
        (contrast(plate, peer.plate) <= LIKE_PLATE || (isGrey(plate) && !isGrey(peer.plate))),
    );
    return bolder.length >= (isToggle(region.role) ? 1 : LEAST_PEERS);
  });
  return regions.map((region) =>
    greyed.some((each) => each.region === region) ? withState(region, 'disabled') : region,
  );
}

/** The tab in front is often open to its page, and is then detected as bare text. */
function tabRowFrom(first: Region, regions: readonly Region[]): Region[] {
  const { height } = first.bounds;
  const inLine = regions.filter(
    ({ kind, text, bounds }) =>
      !hasNoWord(text) &&
      onOneLine(bounds, first.bounds) &&
      (kind === 'text' || Math.abs(bounds.height - height) <= SLACK * height),
  );
  const isNext = (one: Region, other: Region): boolean =>
    one.kind === other.kind
      ? one.kind === 'control' && gap(one.bounds, other.bounds) < SLACK * height
      : gap(one.bounds, other.bounds) < height;
  const row = [first];
  for (const tab of row) row.push(...inLine.filter((next) => !row.includes(next) && isNext(tab, next)));
  return row;
}

/** A stroke of a caption may fill most of a row of pixels, so the ground of one need only show in the other. */
function haveOneGround(a: readonly number[], b: readonly number[]): boolean {
  const shows = (colour: number, row: readonly number[]): boolean =>
    row.filter((each) => contrast(each, colour) <= SAME_COLOUR).length >= LEAST_GROUND * row.length;
  const [one, other] = [groundOf(a), groundOf(b)];
  return contrast(one, other) <= SAME_COLOUR || shows(one, b) || shows(other, a);
}

/** The one tab that is drawn otherwise than the rest, if those are all alike. A hovered tab makes a second one. */
function oddTabIn(picture: Picture, row: readonly Region[]): Region | undefined {
  const { y, height } = grow(row.map(({ bounds }) => bounds).reduce(union), MARK.reach);
  const cells = row.map(({ bounds }) => rowsOf(picture, { ...bounds, y, height }));
  const differs = cells.map((a) =>
    cells.map((b) => a.filter((line, at) => !haveOneGround(line, b[at] ?? [])).length >= MARK.rows),
  );
  const odd = row.find((_, index) =>
    differs.every((each, a) => each.every((does, b) => does === ((a === index) !== (b === index)))),
  );
  return row.length > LEAST_PEERS && row.every((tab) => tab === odd || tab.kind === 'control') ? odd : undefined;
}

/** A control that stands in a row of tabs is a tab too. */
export function withTabRows(picture: Picture, regions: readonly Region[]): Region[] {
  const described = new Map<Region, Region>();
  for (const first of regions) {
    if (first.role !== 'tab' || described.has(first)) continue;
    const row = tabRowFrom(first, regions);
    const odd = oddTabIn(picture, row);
    // Bare text at the end of the row may be a heading, unless it opens onto the page.
    const chosen = odd && (odd.kind === 'control' || isOpen(picture, odd, row)) ? odd : undefined;
    for (const each of row.filter((tab) => tab.kind === 'control' || tab === chosen)) {
      const tab: Region = { ...each, role: 'tab' };
      described.set(each, each === chosen ? withState(tab, 'selected') : tab);
    }
  }
  return regions.map((region) => described.get(region) ?? region);
}

/** Whether a text has the top edge of a tab above it, and no edge below. */
function isOpen(picture: Picture, { bounds }: Region, row: readonly Region[]): boolean {
  const all = grow(row.map((tab) => tab.bounds).reduce(union), MARK.reach);
  const isPlain = (y: number, end: number): boolean => {
    const grounds = rowsOf(picture, { ...bounds, y, height: Math.max(1, end - y) }).map(groundOf);
    return grounds.every((colour) => contrast(colour, grounds[0] ?? 0) <= SAME_COLOUR);
  };
  return !isPlain(all.y, bounds.y - 1) && isPlain(bounds.y + bounds.height + 1, all.y + all.height);
}

/** Captioned rows that touch each other and end at a scrollbar. Without one they may as well be a menu of buttons. */
export function withListRows(regions: readonly Region[]): Region[] {
  const listed = regions.flatMap(({ role: kindOfBar, bounds: bar }) => {
    if (kindOfBar !== 'scrollbar' || bar.width > bar.height) return [];
    const beside = regions.filter(
      ({ kind, role = 'button', text, bounds }) =>
        kind === 'control' &&
        role === 'button' &&
        !hasNoWord(text) &&
        bounds.x < bar.x &&
        gap(bounds, bar) < bounds.height,
    );
    const rows = beside.filter((row) => beside.some((next) => next !== row && gap(row.bounds, next.bounds) <= ROW_GAP));
    return rows.length >= LEAST_LIST_ROWS ? rows : [];
  });
  return regions.map((region) => (listed.includes(region) ? { ...region, role: 'listitem' } : region));
}
