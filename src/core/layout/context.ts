// What gives a target its meaning: the text and pictures of its row, card or dialog. Only geometry decides, never words.

import { isSameSurface } from '../comparison.ts';
import {
  area,
  clearOf,
  gap,
  grow,
  inOneColumn,
  intersect,
  onOneLine,
  type Rect,
  type Size,
  shareInside,
  union,
} from '../geometry.ts';
import type { Item } from '../look/look.ts';
import { ADJACENT, CORNER, isArrow, isCounter, isInCorner, isPager } from './counters.ts';
import { liesIn, panelOf, SAME_SIDE, type Screen } from './panels.ts';
import {
  asRead,
  byGapTo,
  hasDigits,
  isFieldShaped,
  isIcon,
  isQuestion,
  isSlider,
  isText,
  isWorded,
  type Piece,
  piecesOf,
  type Shape,
} from './pieces.ts';
import { type Axis, type Cell, cellOf, middleOf, type Span, twinsOf } from './repeats.ts';

/** With no panel: the largest gap between a target and its text, in heights of the target or of the last line. */
const REACH = { above: 5, below: 3, nextLine: 2.5, sideways: 6 };
/** In heights of the target: the room that a picture may take next to the text of a row or a card. */
const PICTURE_ROOM = 2.5;
/** Pieces are compared in pairs, so only the nearest of a crowded screen are considered. */
const MAX_PIECES = 80;
/** In heights of the target. A dialog's message is smaller. */
const LOGO_HEIGHTS = 2;
/** The loose boxes of two neighbours share less of either than this. */
const CUT_THROUGH = 0.3;

export interface Clue extends Piece {
  readonly side: 'row' | 'above' | 'below';
  /** False for the heading of a list, which often holds a count or a balance. */
  readonly numbersMatter: boolean;
  /** It heads a list or a menu, and stays in place when that scrolls. */
  readonly isHeading: boolean;
  /** It is far larger than the target and stands on no panel, as a game's name does. OCR reads such lettering badly. */
  readonly isLogo: boolean;
}

export interface TargetContext {
  /** The texts, nearest first. */
  readonly clues: readonly Clue[];
  /** The places of the small pictures that stand by its texts. */
  readonly pictures: readonly Rect[];
  /** The outline of the row, card or dialog, if one is drawn. */
  readonly panel: Rect | undefined;
  /** It has a panel, or text of its own above or below it. An entry of a bare menu has neither. */
  readonly isCard: boolean;
  /** The part of the frame in which anything drawn is about the target, apart from `foreign`. */
  readonly zone: Rect;
  /** The items that have a meaning of their own: other controls, and their labels. */
  readonly foreign: readonly Piece[];
}

const isWithin = ({ bounds }: Shape, { from, to }: Span, axis: Axis): boolean =>
  middleOf(bounds, axis) >= from && middleOf(bounds, axis) <= to;

/** The text on the target's line. It ends where the next control with a label of its own begins. */
function rowOf(target: Shape, line: readonly Piece[], bounds: Rect): Piece[] {
  const place = target.bounds;
  const [left = [], right = []] = [-1, 1].map((way) =>
    line.filter((piece) => Math.sign(piece.bounds.x - place.x) === way).sort(byGapTo(place)),
  );
  const isNext = (piece: Piece | undefined): piece is Piece =>
    piece !== undefined && gap(piece.bounds, place) <= ADJACENT * place.height;
  if (isSlider(target)) {
    const [before, after] = [left.find(isText), right.find(isText)];
    // A slider with its value close on the right: text further off on the left is the value of the slider before it.
    const isOfNeighbour =
      before &&
      isNext(after) &&
      (hasDigits(before.text) === hasDigits(after.text) || left.some(isSlider)) &&
      gap(before.bounds, place) > 2 * gap(after.bounds, place) &&
      place.x - (after.bounds.x - before.bounds.x) >= bounds.x;
    return [isOfNeighbour ? [] : (before ?? []), isNext(after) ? after : []].flat();
  }
  // A value between two arrows is changed by them, and the row stays the same.
  const withoutValue = (side: Piece[]): Piece[] =>
    isArrow(target) &&
    side[0] &&
    isWorded(side[0]) &&
    isArrow(side[1]) &&
    twinsOf(target, side.slice(1, 2), 'x').length > 0
      ? side.slice(2)
      : side;
  // A field right beside a button is there to be filled in.
  const isOwn = (piece: Piece): boolean => !(isFieldShaped(piece) && isNext(piece) && !hasDigits(target.text));
  return [...withoutValue(left), ...withoutValue(right)].filter(isOwn);
}

/** With no panel: the lines that follow each other from the buttons upwards or downwards, with no wide gap. */
function linesFrom(target: Shape, buttons: Rect, pieces: readonly Piece[], way: 1 | -1, size: Size): Piece[] {
  const place = target.bounds;
  // Several icons in a corner may be detected as one control.
  const isTool = isIcon(target) || (!isText(target) && isInCorner(place, size));
  // A dialog's buttons may sit at its right while its text starts at the left. A menu's heading stands right above it.
  const isOneLine = buttons.height < 2 * place.height;
  const band = grow(buttons, (isOneLine && !isTool ? REACH.sideways : 1) * place.height, 0);
  const distance = ({ bounds }: Piece, from: Rect): number =>
    way < 0 ? from.y - bounds.y - bounds.height : bounds.y - from.y - from.height;
  const lines: Piece[] = [];
  const ahead = pieces
    .filter(({ bounds }) => inOneColumn(bounds, band) && Math.sign(bounds.y - place.y) === way)
    .sort((a, b) => distance(a, buttons) - distance(b, buttons));
  for (const piece of ahead) {
    const last = lines.at(-1)?.bounds;
    const heights = !isTool || isQuestion(piece.text) ? (way < 0 ? REACH.above : REACH.below) : 1;
    const isNear = distance(piece, buttons) <= heights * Math.max(place.height, piece.bounds.height);
    if (isNear || (last && distance(piece, last) <= REACH.nextLine * last.height)) lines.push(piece);
  }
  return lines;
}

/** The items around a place. One that holds the place, such as a card with a title, stands for its other part. */
function piecesAround(pieces: readonly Piece[], place: Rect): Piece[] {
  return pieces.flatMap((piece) => {
    if (shareInside(piece.bounds, place) > 0.5) return [];
    if (shareInside(place, piece.bounds) < 0.5) return piece;
    const rest = clearOf(piece.bounds, [grow(place, 4)]);
    const isRoomy = area(piece.bounds) > 3 * area(place) || (rest && area(rest) > area(place) / 2);
    return rest && isRoomy && isWorded(piece) ? { ...piece, bounds: rest, isControl: false } : [];
  });
}

/** Those on the target's line come first, since a row may be very wide. */
function nearest(pieces: readonly Piece[], place: Rect): readonly Piece[] {
  if (pieces.length <= MAX_PIECES) return pieces;
  const distance = ({ bounds }: Piece): number => (onOneLine(bounds, place) ? 0 : gap(bounds, place));
  return pieces.toSorted((a, b) => distance(a) - distance(b)).slice(0, MAX_PIECES);
}

/** The detector may cut a slider at its thumb. Its label and its value stand by the whole track. */
function wholeTrack(target: Shape, pieces: readonly Piece[]): Shape {
  const place = target.bounds;
  const isPart = (piece: Piece): boolean =>
    !isWorded(piece) &&
    Math.abs(piece.bounds.y - place.y) + Math.abs(piece.bounds.height - place.height) <= SAME_SIDE &&
    gap(piece.bounds, place) <= place.height / 2;
  return isSlider(target)
    ? {
        ...target,
        bounds: pieces
          .filter(isPart)
          .map(({ bounds }) => bounds)
          .reduce(union, place),
      }
    : target;
}

export function contextOf(given: Shape, screen: Screen): TargetContext {
  const target = wholeTrack(given, screen.pieces);
  const place = target.bounds;
  const around = piecesAround(nearest(screen.pieces, place), place);
  const panel = panelOf(target, around, screen);
  const limits = panel ?? { x: 0, y: 0, ...screen.size };
  const held = panel ? around.filter((piece) => liesIn(piece, panel)) : around;
  const across = twinsOf(target, held, 'x');
  // A caption that repeats along its line is a card's button. The lines above and below are its card, and not a menu.
  const isInCard = isText(target) && across.some(({ text }) => text === target.text);
  const twins = { x: across, y: twinsOf(target, held, 'y').filter(({ text }) => !isInCard || text === target.text) };
  const ground = panel && screen.surfaceOf?.(panel);
  const hasOwnColour = ground && target.surface && !isSameSurface(ground, target.surface);
  const rest = held
    .filter((piece) => !twins.x.includes(piece) && !twins.y.includes(piece))
    .map((piece) => asRead(piece, hasOwnColour ? ground : undefined));
  const inPanel = [...rest, ...twins.x, ...twins.y];
  const cells = { x: cellOf(place, twins.x, rest, 'x'), y: cellOf(place, twins.y, rest, 'y') };
  const inGrid = (['x', 'y'] as const).flatMap((axis): [Axis, Cell<Piece>][] => {
    const cell = cells[axis];
    return cell ? [[axis, cell]] : [];
  });
  const isRepeated = (piece: Piece): boolean => inGrid.some(([, cell]) => cell.repeated.has(piece));
  const isInCell = (piece: Piece): boolean => inGrid.every(([axis, { own }]) => isWithin(piece, own, axis));
  const isInGrid = (piece: Piece): boolean => inGrid.every(([axis, { all }]) => isWithin(piece, all, axis));
  const isOnLine = (piece: Piece): boolean => onOneLine(piece.bounds, place) && !inOneColumn(piece.bounds, place);

  /** A control that is one of a group, a field or a check box has a meaning of its own, and so has its label. */
  const standsAlone = (piece: Piece): boolean =>
    twins.y.includes(piece) ||
    (piece.isControl &&
      !isRepeated(piece) &&
      (twinsOf(piece, inPanel, 'y').some((twin) => isWorded(twin) || panel) ||
        (isFieldShaped(piece) && !isWorded(piece))));
  const others = inPanel.filter((piece) => !isOnLine(piece) && standsAlone(piece));
  const isLabelOfOther = (piece: Piece): boolean =>
    !isQuestion(piece.text) &&
    !(isRepeated(piece) && isInCell(piece)) &&
    others.some(({ bounds }) => onOneLine(bounds, piece.bounds));
  /** Off the target's line, a plate is context if it shows a price or a message, and an icon if it has no label. */
  function isShown(piece: Piece): boolean {
    if (!piece.isControl || isRepeated(piece)) return true;
    const hasLabel = rest.some((other) => other !== piece && isWorded(other) && onOneLine(other.bounds, piece.bounds));
    const isAlone = twinsOf(piece, inPanel, 'x').length === 0 && !(hasLabel && isFieldShaped(piece));
    if (!isWorded(piece)) return isAlone && !hasLabel && inOneColumn(piece.bounds, place);
    // Right above or below the button, a plate of its width is the rest of its card.
    const isTouching = gap(piece.bounds, place) <= SAME_SIDE && inOneColumn(piece.bounds, place);
    return (
      isAlone &&
      (isTouching || hasDigits(piece.text) || isQuestion(piece.text) || piece.bounds.height > 1.5 * place.height)
    );
  }

  const isOfScreen = (piece: Piece): boolean =>
    isCounter(piece, place, panel, screen.size) || isPager(piece, inPanel, screen.size);
  const candidates = rest.filter((piece) => isRepeated(piece) || !isOfScreen(piece));
  const line = [...candidates, ...twins.x].filter((piece) => isOnLine(piece) && isInCell(piece));
  const row = rowOf(target, line, limits).filter(
    (piece) => !twins.x.includes(piece) && (isRepeated(piece) || (isText(piece) ? panel || !cells.y : panel)),
  );
  const offLine = candidates.filter((piece) => !isOnLine(piece) && !isLabelOfOther(piece) && isShown(piece));
  const buttons = [...twins.x, ...twins.y].map(({ bounds }) => bounds).reduce(union, place);
  // "Back" in the top bar has nothing to do with the page below it.
  const isInTopBar = place.y + place.height <= CORNER.down * screen.size.height;
  const lines = offLine.filter(
    (piece) => isText(piece) && (!isInTopBar || hasDigits(piece.text) || piece.bounds.y < place.y),
  );
  const inReach = panel
    ? offLine
    : ([-1, 1] as const).flatMap((way) => linesFrom(target, buttons, lines, way, screen.size));
  const own = inGrid.length > 0 ? offLine.filter((piece) => isInCell(piece) && isRepeated(piece)) : [];
  const column = [...new Set([...own, ...inReach.filter((piece) => isInCell(piece) || !isInGrid(piece))])];

  const clueOf = (piece: Piece): Clue => ({
    ...piece,
    side: isOnLine(piece) ? 'row' : piece.bounds.y < place.y ? 'above' : 'below',
    numbersMatter: isInCell(piece) || isQuestion(piece.text),
    isLogo: !panel && !isOnLine(piece) && piece.bounds.height > LOGO_HEIGHTS * place.height,
    isHeading: twins.y.length > 0 && !isOnLine(piece) && !isRepeated(piece),
  });
  // A slider answers no question. Only a label right beside or above it says what it sets.
  const isRelevant = (piece: Piece): boolean =>
    !isSlider(target) || gap(piece.bounds, place) <= ADJACENT * place.height;
  const kept = [...row, ...column.filter((piece) => (isInCell(piece) || !isRepeated(piece)) && isRelevant(piece))];
  // Far along the row, a wordless box with ink in it is more likely a name in a script that OCR cannot read than a field.
  const isUnreadName = (piece: Piece): boolean =>
    isOnLine(piece) &&
    !isIcon(piece) &&
    (piece.surface?.inkShare ?? 0) > 0 &&
    gap(piece.bounds, place) > REACH.sideways * place.height;
  const isOwnControl = (piece: Piece): boolean =>
    !rest.includes(piece) ||
    (piece.surface?.isClosed !== false &&
      !isUnreadName(piece) &&
      !isRepeated(piece) &&
      (isOnLine(piece) || !isShown(piece) || standsAlone(piece)));
  const isUnreadValue = (piece: Piece): boolean =>
    isSlider(target) &&
    isIcon(piece) &&
    isOnLine(piece) &&
    piece.bounds.x > place.x + place.width &&
    gap(piece.bounds, place) < place.height;
  // A wordless box that cuts through the target or one of its texts is a part of the card that was taken for a control.
  const isMisdetected = (piece: Piece): boolean =>
    [target, ...kept.filter(isText)].some(({ bounds }) => shareInside(bounds, piece.bounds) > CUT_THROUGH);
  const isStacked = twins.y.some(({ bounds }) => gap(bounds, place) < place.height);
  const clues = kept.map(clueOf).sort(byGapTo(place));
  return {
    clues: clues.filter(isText),
    pictures: rest
      .filter((piece) => isInCell(piece) && (isPictureOf(piece, clues) || isUnreadValue(piece)))
      .map(({ bounds }) => bounds),
    panel,
    isCard:
      panel !== undefined || (!isStacked && clues.some((clue) => isText(clue) && clue.side !== 'row' && !clue.isLogo)),
    zone: isSlider(target) ? place : zoneOf(place, clues, panel, cells, limits),
    foreign: [...inPanel, ...around.filter((piece) => !held.includes(piece))].filter(
      (piece) => !kept.includes(piece) && (isText(piece) || (isOwnControl(piece) && !isMisdetected(piece))),
    ),
  };
}

/** A row's picture stands right before its name. */
const isPictureOf = (piece: Piece, clues: readonly Clue[]): boolean =>
  isIcon(piece) &&
  clues.some(
    (clue) =>
      clue.side === 'row' &&
      isText(clue) &&
      onOneLine(clue.bounds, piece.bounds) &&
      piece.bounds.x < clue.bounds.x &&
      gap(clue.bounds, piece.bounds) <= ADJACENT * piece.bounds.height,
  );

/** The target and its own clues, with room for one more line or word, inside the panel and the cell. */
function zoneOf(
  place: Rect,
  clues: readonly Clue[],
  panel: Rect | undefined,
  cells: Record<Axis, Cell<Piece> | undefined>,
  limits: Rect,
): Rect {
  const own = clues.filter((clue) => clue.numbersMatter && !clue.isHeading);
  const { height: line } = place;
  const isRowPanel = panel !== undefined && panel.height < 3 * line;
  // What the other rows have, this one has too, even if it was not detected here.
  const columns = [...(cells.y?.repeated ?? [])].map(({ bounds }) => ({ ...bounds, y: place.y, height: line }));
  const rows = [...(cells.x?.repeated ?? [])].map(({ bounds }) => ({ ...bounds, x: place.x, width: place.width }));
  const core = [...own.map(({ bounds }) => bounds), ...columns, ...rows, isRowPanel ? panel : place].reduce(
    union,
    place,
  );
  // A row's picture stands before its name, and a card's above it.
  const room = Math.round((own.length > 0 ? PICTURE_ROOM : 1) * line);
  const [across, down] = [
    own.some(({ side }) => side === 'row') ? room : 0,
    own.some(({ side }) => side !== 'row') ? room : line,
  ];
  const near = {
    x: core.x - across,
    y: core.y - down,
    width: core.width + 2 * across,
    height: core.height + down + line,
  };
  const { from: left, to: right } = cells.x?.own ?? { from: near.x, to: near.x + near.width };
  const { from: top, to: bottom } = cells.y?.own ?? { from: near.y, to: near.y + near.height };
  const [x, y] = [Math.round(Math.max(left, near.x)), Math.round(Math.max(top, near.y))];
  const width = Math.round(Math.min(right, near.x + near.width)) - x;
  const height = Math.round(Math.min(bottom, near.y + near.height)) - y;
  return intersect({ x, y, width, height }, panel ? grow(panel, -SAME_SIDE) : limits) ?? place;
}

/** The context of an item from the items alone, for a caller that has no use for outlines. */
export function cluesOf(items: readonly Item[], item: Item, size: Size): readonly Clue[] {
  const [target] = piecesOf([item]);
  return target ? contextOf(target, { pieces: piecesOf(items), size, outlines: [] }).clues : [];
}
