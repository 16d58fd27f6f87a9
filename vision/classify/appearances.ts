// From the classifier's odds to what regions say of themselves. A wrong answer is far worse than none.

import { type Appearance, DRAWN_ROLES, type DrawnRole, isToggle, showsValue } from '../../src/core/appearance.ts';
import { clearOf, gap, grow, onOneLine, type Rect, shareInside } from '../../src/core/geometry.ts';
import { hasNoWord, withLabels } from '../../src/core/layout/region-labels.ts';
import type { Picture, Region } from '../../src/core/vision.ts';
import { surfaceOf } from '../compare/surface.ts';
import type { Classifier, Odds } from './classifier.ts';
import { isDart } from './dart.ts';
import { withDisabled, withListRows, withTabRows } from './peers.ts';
import { hasThumb } from './shapes.ts';
import { isUpright } from './view.ts';

/** The least probability of each answer. They are chosen on held-out icon sets and themes: see models/README.md. */
const SURE = { role: 0.9, state: 0.98, icon: 0.85, position: 0.9 };
/** A button with its caption at one end looks much like a field. A checkbox has its label as further evidence, and a tab its neighbour. */
const SURE_ROLE: Partial<Record<DrawnRole, number>> = {
  button: 0.8,
  textbox: 0.98,
  checkbox: 0.7,
  radio: 0.7,
  tab: 0.7,
};
/** A position is sure if it is likely to lie within this distance. */
const POSITION_SPREAD = 0.1;
/** In its own heights. A box with a caption inside is at least this wide, and a button with a word on it may not be. */
const LEAST_ROW_RATIO = 3;

/** In its own heights: how far the boxes of two checkboxes of one design differ. A tick may stick out. */
const TWIN_SLACK = 0.3;

/** In its own heights: the largest gap between two radio buttons of a column. */
const GROUP_GAP = 4;

type Shares = ReadonlyMap<string, number>;

const likeliest = (shares: Iterable<readonly [string, number]>): readonly [string, number] =>
  [...shares].reduce((best, each) => (each[1] > best[1] ? each : best), ['', 0]);

const sumOf = (shares: Shares, ...names: string[]): number =>
  names.reduce((sum, name) => sum + (shares.get(name) ?? 0), 0);

const TOGGLES = DRAWN_ROLES.filter(isToggle);

function roleOf({ role: shares }: Odds, { text, bounds }: Region): DrawnRole | undefined {
  const [name, share] = likeliest(shares);
  const role = DRAWN_ROLES.find((each) => each === name);
  const least = (role && SURE_ROLE[role]) ?? SURE.role;
  if (isToggle(role)) {
    const fits = role === 'switch' || hasNoWord(text) || bounds.width >= LEAST_ROW_RATIO * bounds.height;
    // The three work alike, so doubt among them is no reason to say nothing.
    return fits && sumOf(shares, ...TOGGLES) >= least ? role : undefined;
  }
  return share >= least ? role : undefined;
}

function positionOf({ position: shares }: Odds): number | undefined {
  const peak = Number(likeliest(shares)[0]);
  const near = [...shares].filter(([step]) => Math.abs(Number(step) - peak) <= POSITION_SPREAD);
  const mass = near.reduce((sum, [, share]) => sum + share, 0);
  return mass < SURE.position ? undefined : near.reduce((sum, [step, share]) => sum + Number(step) * share, 0) / mass;
}

function iconOf(odds: Odds, { text }: Pick<Region, 'text'>): string | undefined {
  const [name, share] = likeliest(odds.icon);
  const isPicture = sumOf(odds.role, 'control', 'button');
  return name !== 'none' && hasNoWord(text) && share * isPicture >= SURE.icon ? name : undefined;
}

function asToggle(odds: Odds, role: DrawnRole): Appearance {
  const [state, share] = likeliest(odds.checked);
  return share < SURE.state ? { role } : { role, states: [state === 'yes' ? 'checked' : 'unchecked'] };
}

/** An empty box says little by itself. Under a ticked one of its size, it is a checkbox too. */
function likeItsColumn(region: Region, odds: Odds, regions: readonly Region[]): Region {
  const { bounds } = region;
  const isTwin = ({ role, text, bounds: other }: Region): boolean =>
    isToggle(role) &&
    hasNoWord(text) &&
    [other.x - bounds.x, other.width - bounds.width, other.height - bounds.height].every(
      (difference) => Math.abs(difference) <= TWIN_SLACK * bounds.height,
    );
  const role = !region.role && hasNoWord(region.text) ? regions.find(isTwin)?.role : undefined;
  return role ? { ...region, ...asToggle(odds, role) } : region;
}

function appearanceOf(odds: Odds, region: Region): Appearance {
  const role = roleOf(odds, region);
  if (role && isToggle(role)) return asToggle(odds, role);
  if (role === 'slider' || role === 'scrollbar') {
    const along = positionOf(odds);
    if (along === undefined) return { role };
    const position = role === 'slider' && isUpright(region.bounds) ? 1 - along : along;
    return { role, position: Math.round(100 * position) / 100 };
  }
  const icon = iconOf(odds, region);
  if (icon) return { role: 'button', icon };
  return role ? { role } : {};
}

function isAsDrawn(
  { role }: Appearance,
  { text, bounds }: Region,
  picture: Picture,
  regions: readonly Region[],
): boolean {
  // The last letter of a group's title would pass for a thumb.
  const titles = regions
    .filter((other) => other.kind === 'text' && other.bounds.x < bounds.x)
    .map((other) => grow(other.bounds, 1));
  if (role === 'slider') return hasThumb(picture, clearOf(bounds, titles) ?? bounds);
  return role !== 'textbox' || text !== '' || surfaceOf(picture, bounds).isClosed;
}

/** A lamp or a round icon looks like a radio button. Radio buttons come in a row or a column. */
function unlessLoneRadio(region: Region, _: number, regions: readonly Region[]): Region {
  const { role, states: _states, ...plain } = region;
  const { bounds } = region;
  const isNext = (other: Region): boolean =>
    other !== region &&
    other.kind === 'control' &&
    !other.icon &&
    Math.abs(other.bounds.height - bounds.height) <= TWIN_SLACK * bounds.height &&
    (onOneLine(other.bounds, bounds)
      ? isToggle(other.role)
      : Math.abs(other.bounds.x - bounds.x) <= TWIN_SLACK * bounds.height &&
        gap(other.bounds, bounds) <= GROUP_GAP * bounds.height);
  return role === 'radio' && !regions.some(isNext) ? plain : region;
}

/** A text whose box takes in the checkbox before it starts with what OCR makes of the tick, or of the box's edge. */
function withoutTick(region: Region, _: number, regions: readonly Region[]): Region {
  const startsInBox = ({ role, bounds }: Region): boolean =>
    isToggle(role) &&
    onOneLine(bounds, region.bounds) &&
    bounds.x <= region.bounds.x + 2 &&
    region.bounds.x < bounds.x + bounds.width + (/^[\]|)]/.test(region.text) ? 2 : -2);
  return region.kind === 'text' && /^\S \p{L}/u.test(region.text) && regions.some(startsInBox)
    ? { ...region, text: region.text.slice(2) }
    : region;
}

/** An empty slot looks like an empty checkbox, and a Confirm button like a ticked one. Only a label tells them apart. */
function unlessUnlabelled(region: Region): Region {
  const { role, states: _states, ...plain } = region;
  const isBox = role === 'checkbox' || role === 'radio';
  return isBox && region.label === undefined && hasNoWord(region.text) ? plain : region;
}

/** A button that stands on the edge of a panel looks like a tab. Tabs come in a row. */
function unlessLoneTab(region: Region, _: number, regions: readonly Region[]): Region {
  const { role, ...plain } = region;
  const { bounds } = region;
  const isNextTab = (other: Region): boolean =>
    other !== region &&
    other.role === 'tab' &&
    onOneLine(other.bounds, bounds) &&
    gap(other.bounds, bounds) < bounds.height;
  return role === 'tab' && !regions.some(isNextTab) ? plain : region;
}

/** The triangle of "play" is an arrow where its mirror image stands before it. */
function unlessStepper(region: Region, _: number, regions: readonly Region[]): Region {
  const { bounds } = region;
  const isPartner = ({ icon, bounds: other }: Region): boolean =>
    icon === 'left' && other.x < bounds.x && onOneLine(other, bounds);
  return region.icon === 'play' && regions.some(isPartner) ? { ...region, icon: 'right' } : region;
}

export const iconsIn = async (
  classify: Classifier,
  picture: Picture,
  boxes: readonly Rect[],
): Promise<(string | undefined)[]> => (await classify(picture, boxes)).map((odds) => iconOf(odds, { text: '' }));

/** A meaning with this much of the probability cannot be ruled out. */
const POSSIBLE_ICON = 0.15;

/** In pixels. A larger picture is no symbol. */
const LARGEST_DART = 160;

export async function possibleIconsIn(
  classify: Classifier,
  picture: Picture,
  boxes: readonly Rect[],
): Promise<string[][]> {
  const odds = await classify(picture, boxes);
  return boxes.map((box, at) => [
    ...[...(odds[at]?.icon ?? [])].flatMap(([name, share]) => (name !== 'none' && share >= POSSIBLE_ICON ? name : [])),
    ...(Math.max(box.width, box.height) <= LARGEST_DART && isDart(picture, box) ? ['send'] : []),
  ]);
}

/** A line that lies this far inside a field is its value. */
const IN_FIELD = 0.7;

/** The detector may box the value of a drop-down or a field by itself, most of all while it is highlighted. */
export function withValuesInside(regions: readonly Region[]): Region[] {
  const values = new Map<Region, Region>();
  for (const field of regions.filter(({ role, text }) => showsValue(role) && text === '')) {
    const [value, second] = regions.filter(
      (other) => other !== field && other.text !== '' && shareInside(other.bounds, field.bounds) >= IN_FIELD,
    );
    if (value && !second) values.set(field, value);
  }
  const taken = new Set(values.values());
  return regions.flatMap((region) => {
    const { text, doubtful, script, otherReadings } = values.get(region) ?? region;
    const reading = {
      text,
      ...(doubtful && { doubtful }),
      ...(script && { script }),
      ...(otherReadings && { otherReadings }),
    };
    return taken.has(region) ? [] : values.has(region) ? { ...region, ...reading } : region;
  });
}

/** The detector may cut a slider at its thumb. A position within one part is not that on the whole track. */
function unlessCut(region: Region, _: number, regions: readonly Region[]): Region {
  const isOtherPart = (other: Region): boolean =>
    other !== region &&
    other.role === 'slider' &&
    onOneLine(other.bounds, region.bounds) &&
    gap(other.bounds, region.bounds) === 0;
  if (region.role !== 'slider' || region.bounds.width < region.bounds.height || !regions.some(isOtherPart))
    return region;
  const { position: _position, ...rest } = region;
  return rest;
}

export async function withAppearances(
  classify: Classifier,
  picture: Picture,
  regions: readonly Region[],
): Promise<Region[]> {
  const controls = regions.filter(({ kind }) => kind === 'control');
  const odds = await classify(
    picture,
    controls.map(({ bounds }) => bounds),
  );
  const byControl = new Map(controls.map((control, index) => [control, odds[index]]));
  const described = regions.map((region) => {
    const own = byControl.get(region);
    const appearance = own && appearanceOf(own, region);
    return appearance && isAsDrawn(appearance, region, picture, regions) ? { ...region, ...appearance } : region;
  });
  const grouped = described.map((region, index) => {
    const own = byControl.get(regions[index] ?? region);
    return own ? likeItsColumn(region, own, described) : region;
  });
  const labelled = withLabels(withValuesInside(grouped).map(unlessLoneRadio).map(withoutTick))
    .map(unlessUnlabelled)
    .map(unlessLoneTab)
    .map(unlessCut)
    .map(unlessStepper);
  return withDisabled(picture, withListRows(withTabRows(picture, labelled)));
}
