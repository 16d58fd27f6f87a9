// Lists and grids: the controls that repeat a target, and the part of the screen that belongs to each of them.
import { isSameSurface } from '../comparison.ts';
import { grow, inOneColumn, intersect, onOneLine, type Rect } from '../geometry.ts';
import { squash } from '../look/text-match.ts';
import { byGapTo, hasDigits, hasWords, type Shape } from './pieces.ts';

/** A list repeats along `y`, and a row of cards along `x`. */
export type Axis = 'x' | 'y';

export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Two boxes of one design differ by up to this share, in the detector's eyes. */
const SIZE_TOLERANCE = 0.3;
/** The lines of a menu are evenly spaced to within this share. A dialog's button stands further from its text. */
const STEP_TOLERANCE = 0.12;
/** In pixels: how far the boxes of two buttons that touch may overlap. */
const BOX_ERROR = 4;
/** Gaps that are at least this share of the widest one may each be the border between two rows. */
const WIDE_GAP = 0.75;

export const spanOf = (rect: Rect, axis: Axis): Span =>
  axis === 'x' ? { from: rect.x, to: rect.x + rect.width } : { from: rect.y, to: rect.y + rect.height };

export const middleOf = (rect: Rect, axis: Axis): number =>
  axis === 'x' ? rect.x + rect.width / 2 : rect.y + rect.height / 2;

const isAbout = (a: number, b: number): boolean => Math.abs(a - b) <= SIZE_TOLERANCE * Math.max(a, b);

/** Whether the left edges, the middles or the right edges agree once `a` is moved right by `shift`. */
function isAligned(a: Rect, b: Rect, shift = 0): boolean {
  const slack = 0.6 * Math.min(a.height, b.height) + 2;
  return [0, 0.5, 1].some((share) => Math.abs(a.x + shift + share * a.width - b.x - share * b.width) <= slack);
}

const isInLine = (a: Rect, b: Rect, axis: Axis): boolean =>
  axis === 'x' ? onOneLine(a, b) && !inOneColumn(a, b) : !onOneLine(a, b) && isAligned(a, b);

/** Whether `b` stands where `a` would, `pitch` further along the axis. */
function isCounterpart(a: Rect, b: Rect, axis: Axis, pitch: number): boolean {
  if (a === b || Math.max(a.height, b.height) > 2 * Math.min(a.height, b.height)) return false;
  return axis === 'x'
    ? onOneLine(a, b) && isAligned(a, b, pitch)
    : onOneLine({ ...a, y: a.y + pitch }, b) && isAligned(a, b);
}

const pitchOf = (from: Rect, to: Rect): number => middleOf(to, 'y') - middleOf(from, 'y');

const recurs = (rect: Rect, pitch: number, shapes: readonly Shape[]): boolean =>
  shapes.some(({ bounds }) => isCounterpart(rect, bounds, 'y', pitch));

/** Whether a label on the target's line has a counterpart on the other's, as in a table. */
const isNextRow = (place: Rect, other: Rect, shapes: readonly Shape[]): boolean =>
  shapes.some(
    ({ bounds, isControl }) =>
      !isControl && isInLine(bounds, place, 'x') && recurs(bounds, pitchOf(place, other), shapes),
  );

/** The lines of a menu have no plates. They show as three or more lines at even steps. */
function isMenuLine(place: Rect, other: Rect, shapes: readonly Shape[]): boolean {
  const pitch = pitchOf(place, other);
  if (recurs(other, pitch, shapes) || recurs(place, -pitch, shapes)) return true;
  const steps = Array.from(
    { length: Math.max(0, Math.floor(Math.abs(pitch) / place.height) - 1) },
    (_, index) => pitch / (index + 2),
  );
  return steps.some((step) => recurs(place, step, shapes) && recurs(other, -step, shapes));
}

/** A menu's highlighted line has a plate, and its three or more other lines go on at the same steps without one. */
function isInMenu(place: Rect, other: Rect, shapes: readonly Shape[]): boolean {
  const offsets = shapes.flatMap(({ bounds, isControl }) =>
    !isControl && isInLine(bounds, place, 'y') ? pitchOf(place, bounds) : [],
  );
  const step = Math.min(...offsets.map(Math.abs));
  const stepsTo = (offset: number): number | undefined =>
    Math.abs(offset / step - Math.round(offset / step)) < STEP_TOLERANCE * Math.abs(offset / step)
      ? Math.round(offset / step)
      : undefined;
  const lines = [0, ...offsets].sort((a, b) => a - b);
  const hasRun = [0, 1, 2, 3].some((above) => {
    const run = lines.slice(Math.max(0, lines.indexOf(0) - above)).slice(0, 4);
    const steps = run.slice(1).map((line, at) => line - (run[at] ?? 0));
    return steps.length === 3 && Math.max(...steps) <= (1 + 2 * STEP_TOLERANCE) * Math.min(...steps);
  });
  return hasRun && step < 1.5 * place.height && stepsTo(pitchOf(place, other)) !== undefined;
}

/** The controls of the target's design in its column or on its line, nearest first. Their captions may differ. */
export function twinsOf<T extends Shape>(target: Shape, shapes: readonly T[], axis: Axis): T[] {
  const place = target.bounds;
  function isTwin({ bounds, text, isControl, surface }: Shape): boolean {
    if (!isInLine(bounds, place, axis)) return false;
    if (squash(text) !== '' && squash(text) === squash(target.text)) return true;
    if (target.isControl && !isControl && axis === 'y' && isInMenu(place, bounds, shapes)) return true;
    // The parts of a card that was cut up by the detector overlap. Buttons do not.
    if (intersect(grow(bounds, -BOX_ERROR), place)) return false;
    if (isControl !== target.isControl || !isAbout(bounds.height, place.height)) return false;
    // A price may have the size of its button.
    const isPrice = hasDigits(text) && hasWords(target.text) && !hasDigits(target.text) && !hasWords(text);
    if (isPrice && !isNextRow(place, bounds, shapes)) return false;
    if (!isControl) return axis === 'y' && (isMenuLine(place, bounds, shapes) || isNextRow(place, bounds, shapes));
    if (Math.max(bounds.width, place.width) >= 2 * Math.min(bounds.width, place.width)) return false;
    // The part of a card above its button can have the button's size, but it has another colour.
    const isAlike = !surface || !target.surface || isSameSurface(surface, target.surface);
    return isAlike || axis === 'x' || isNextRow(place, bounds, shapes);
  }
  return shapes.filter(isTwin).sort(byGapTo(place));
}

/** The stretches of `between` that no box covers, in order. */
function gapsIn(between: Span, boxes: readonly Rect[], axis: Axis): Span[] {
  const gaps: Span[] = [];
  let reached = between.from;
  for (const { from, to } of boxes.map((box) => spanOf(box, axis)).sort((a, b) => a.from - b.from)) {
    if (from >= between.to) break;
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  return reached < between.to ? [...gaps, { from: reached, to: between.to }] : gaps;
}

export interface Cell<T extends Shape> {
  /** Along the axis: the target's own row or card. */
  readonly own: Span;
  /** Along the axis: all the rows or cards. */
  readonly all: Span;
  /** The shapes that another row or card has too, in the same position. */
  readonly repeated: ReadonlySet<T>;
}

/**
 * The target's row or card, if other shapes repeat along with its twins. It ends at the widest gap between the target
 * and the next twin, because designers put more space between groups than inside them.
 */
export function cellOf<T extends Shape>(
  place: Rect,
  twins: readonly Shape[],
  shapes: readonly T[],
  axis: Axis,
): Cell<T> | undefined {
  const middle = middleOf(place, axis);
  const pitches = twins.map(({ bounds }) => middleOf(bounds, axis) - middle);
  const step = Math.min(...pitches.map(Math.abs));
  const hasCounterpart = ({ bounds: a }: Shape): boolean =>
    pitches.some((pitch) =>
      shapes.some(({ bounds: b }) => [pitch, -pitch].some((by) => isCounterpart(a, b, axis, by))),
    );
  const near = shapes.filter(({ bounds }) => Math.abs(middleOf(bounds, axis) - middle) < 2 * step);
  const repeated = new Set(near.filter(hasCounterpart));
  const isBeside = ({ bounds }: Shape): boolean => Math.abs(middleOf(bounds, axis) - middle) < step;
  // On one line, a name and a price can be as far apart as two buttons are. Both then lie on one side of all buttons.
  const isInGrid = ({ bounds: a }: Shape): boolean =>
    pitches.some((pitch) => shapes.some(({ bounds: b }) => isCounterpart(a, b, axis, pitch)));
  if (![...repeated].some((shape) => isBeside(shape) && isInGrid(shape))) return undefined;

  /** The borders that may lie between the target and its nearest twin on one side. */
  function bordersTowards(way: 1 | -1): number[] {
    const twin = twins.find(({ bounds }) => Math.sign(middleOf(bounds, axis) - middle) === way);
    if (!twin) return [];
    const [first, second] = way > 0 ? [place, twin.bounds] : [twin.bounds, place];
    const between = { from: spanOf(first, axis).to, to: spanOf(second, axis).from };
    const boxes = [...repeated].map(({ bounds }) => bounds);
    const gaps = gapsIn(between, boxes, axis);
    const widest = Math.max(...gaps.map(({ from, to }) => to - from));
    const wide = gaps.filter(({ from, to }) => to - from >= WIDE_GAP * widest);
    return (wide.length > 0 ? wide : [between]).map(({ from, to }) => (from + to) / 2);
  }
  const [starts, ends] = [bordersTowards(-1), bordersTowards(1)];
  const own = {
    from: Math.min(...(starts.length > 0 ? starts : ends.map((end) => end - step))),
    to: Math.max(...(ends.length > 0 ? ends : starts.map((start) => start + step))),
  };
  return { own, all: { from: own.from + Math.min(0, ...pitches), to: own.to + Math.max(0, ...pitches) }, repeated };
}
