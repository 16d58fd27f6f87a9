// A control that is disabled keeps its shapes, and its plate, its caption or its icon turns grey.
import type { CompareHints } from '../../src/core/comparison.ts';
import { area, grow } from '../../src/core/geometry.ts';
import { isPlate } from './excuses.ts';
import { brightness, contrast, medianColour, quantile } from './patch.ts';
import { MIN_EDGE, type Pair } from './shapes.ts';

/** Channels this far apart make a colour. Greys are often tinted a little, by up to `grey`. */
const CHROMA = { colour: 40, grey: 24 };
/** White, black and a pointer's outline are no disabled grey. */
const GREY = { darkest: 45, lightest: 228 };
/** A plate that was grey already has been greyed if it changes by this much with no hovering to explain it. */
const GREY_STEP = 24;
/** A caption that keeps less of its contrast with an unchanged plate has been greyed. */
const KEPT_CONTRAST = 0.82;
/** The share of the ground, and of the ink, that must have turned grey. A pointer may hide the rest of the ink. */
const GREYED = { ground: 0.7, ink: 0.4 };
/** A pixel of a thin stroke has up to this share of the ground's colour. */
const GROUND_TINT = 0.3;
/** A glyph or a small icon has at least this many pixels of full colour. */
const MIN_INK = 10;

function chroma(colour: number): number {
  const [red, green, blue] = [colour & 255, (colour >> 8) & 255, (colour >> 16) & 255];
  return Math.max(red, green, blue) - Math.min(red, green, blue);
}

const isGrey = (colour: number, tint = 0): boolean =>
  chroma(colour) <= CHROMA.grey + tint && brightness(colour) >= GREY.darkest && brightness(colour) <= GREY.lightest;

const losesColour = (was: number, is: number): boolean =>
  isGrey(is) && chroma(was) >= CHROMA.colour && chroma(is) < chroma(was) / 2;

const shareOf = <T>(all: readonly T[], counts: (each: T) => boolean): number =>
  all.filter(counts).length / (all.length || 1);

export function hasTurnedGrey(pair: Pair, { sameHover }: CompareHints): boolean {
  const { before, after, place } = pair;
  // A plate's border is left out. It may be bolder than the caption, and keep its colour.
  const side = Math.min(place.width, place.height);
  const face = grow(
    place,
    -Math.floor(Math.min(0.15 * place.width, 0.6 * side)),
    -Math.floor((side >= 24 ? 0.22 : 0.1) * side),
  );
  const step = Math.ceil(Math.sqrt(area(face) / 4000));
  const pixels: { was: number; is: number; isOnShape: boolean }[] = [];
  const lasts = (edge: number): boolean => Math.min(before.edges[edge] ?? 0, 2 * (after.edges[edge] ?? 0)) >= MIN_EDGE;
  for (let y = face.y; y < face.y + face.height; y += step) {
    for (let x = face.x; x < face.x + face.width; x += step) {
      const at = y * before.width + x;
      const isOnShape = lasts(2 * at) || lasts(2 * at + 1) || lasts(2 * at - 2) || lasts(2 * (at - before.width) + 1);
      pixels.push({ was: before.colours[at] ?? 0, is: after.colours[at] ?? 0, isOnShape });
    }
  }
  const sample = pixels.filter((_, index) => index % 7 === 0);
  const [groundWas, groundIs] = [medianColour(sample.map(({ was }) => was)), medianColour(sample.map(({ is }) => is))];

  const ground = pixels.filter(({ was, isOnShape }) => !isOnShape && contrast(was, groundWas) < 2 * MIN_EDGE);
  // Scenery behind a bare caption turns grey too, when a cloud passes. It is then seldom as even as a plate.
  const isEven = shareOf(ground, ({ was, is }) => Math.max(contrast(was, groundWas), contrast(is, groundIs)) < 6) > 0.9;
  if (isEven || isPlate(pair)) {
    const isGreyed = ({ was, is }: { was: number; is: number }): boolean =>
      losesColour(was, is) || (sameHover === true && isGrey(is) && contrast(was, is) >= GREY_STEP);
    if (ground.length > pixels.length / 4 && shareOf(ground, isGreyed) >= GREYED.ground) return true;
  }

  const shapes = pixels.filter(({ isOnShape }) => isOnShape);
  const strongest = quantile(
    shapes.map(({ was }) => contrast(was, groundWas)),
    0.9,
  );
  const ink = shapes.filter(({ was }) => contrast(was, groundWas) >= Math.max(MIN_EDGE, 0.75 * strongest));
  // Thin strokes are mixed with the colour of their ground.
  const isGreyInk = (colour: number): boolean => isGrey(colour, GROUND_TINT * chroma(groundIs));
  const isOnSameGround = contrast(groundWas, groundIs) < MIN_EDGE;
  const fades = ({ was, is }: { was: number; is: number }): boolean =>
    isGreyInk(is) &&
    isOnSameGround &&
    contrast(was, is) >= GREY_STEP &&
    contrast(is, groundWas) < KEPT_CONTRAST * contrast(was, groundWas);
  if (ink.length >= MIN_INK && shareOf(ink, (pixel) => losesColour(pixel.was, pixel.is) || fades(pixel)) >= GREYED.ink)
    return true;

  // An icon's colour may lie inside a bold outline, which stays as it is.
  const coloured = pixels.filter(({ was }) => chroma(was) >= CHROMA.colour && contrast(was, groundWas) >= 2 * MIN_EDGE);
  return (
    !pair.worded && coloured.length >= MIN_INK && shareOf(coloured, ({ was, is }) => losesColour(was, is)) >= GREYED.ink
  );
}
