// A control that is disabled keeps its shapes, and its plate, its caption or its icon turns grey.
import type { CompareHints } from '../../src/core/comparison.ts';
import { area, grow } from '../../src/core/geometry.ts';
import { isPlate } from './harmless.ts';
import { brightness, contrast, medianColour, quantile, SAME_COLOUR } from './patch.ts';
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
/** In video, four pixels share one colour, and three of them may be ground. */
const GROUND_TINT_IN_VIDEO = 0.75;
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

interface Pixel {
  readonly was: number;
  readonly is: number;
  /** The strongest edge beside it that both pictures have, in each picture. 0 if there is none. */
  readonly edgeWas: number;
  readonly edgeIs: number;
}

interface Face {
  readonly pixels: readonly Pixel[];
  readonly groundWas: number;
  readonly groundIs: number;
}

/** The inside of a place. A plate's border is left out, since it may be bolder than the caption and keep its colour. */
function faceOf({ before, after, place }: Pair): Face {
  const side = Math.min(place.width, place.height);
  const face = grow(
    place,
    -Math.floor(Math.min(0.15 * place.width, 0.6 * side)),
    -Math.floor((side >= 24 ? 0.22 : 0.1) * side),
  );
  const step = Math.ceil(Math.sqrt(area(face) / 4000));
  const pixels: Pixel[] = [];
  for (let y = face.y; y < face.y + face.height; y += step) {
    for (let x = face.x; x < face.x + face.width; x += step) {
      const at = y * before.width + x;
      let [edgeWas, edgeIs] = [0, 0];
      for (const edge of [2 * at, 2 * at + 1, 2 * at - 2, 2 * (at - before.width) + 1]) {
        const [was, is] = [before.edges[edge] ?? 0, after.edges[edge] ?? 0];
        if (was > edgeWas && Math.min(was, 2 * is) >= MIN_EDGE) [edgeWas, edgeIs] = [was, is];
      }
      pixels.push({ was: before.colours[at] ?? 0, is: after.colours[at] ?? 0, edgeWas, edgeIs });
    }
  }
  const sample = pixels.filter((_, index) => index % 7 === 0);
  return {
    pixels,
    groundWas: medianColour(sample.map(({ was }) => was)),
    groundIs: medianColour(sample.map(({ is }) => is)),
  };
}

function isPlateGreyed(pair: Pair, { pixels, groundWas, groundIs }: Face, sameHover: boolean): boolean {
  const ground = pixels.filter(({ was, edgeWas }) => edgeWas === 0 && contrast(was, groundWas) < 2 * MIN_EDGE);
  const isGreyed = ({ was, is }: Pixel): boolean =>
    losesColour(was, is) || (sameHover && isGrey(is) && contrast(was, is) >= GREY_STEP);
  if (ground.length <= pixels.length / 4 || shareOf(ground, isGreyed) < GREYED.ground) return false;
  // Scenery behind a bare caption turns grey too, when a cloud passes. It is then seldom as even as a plate.
  const isEven = ({ was, is }: Pixel): boolean =>
    Math.max(contrast(was, groundWas), contrast(is, groundIs)) < SAME_COLOUR;
  return shareOf(ground, isEven) > 0.9 || isPlate(pair);
}

function isInkGreyed({ pixels, groundWas, groundIs }: Face, tint: number): boolean {
  const shapes = pixels.filter(({ edgeWas }) => edgeWas > 0);
  const strongest = quantile(
    shapes.map(({ was }) => contrast(was, groundWas)),
    0.9,
  );
  const ink = shapes.filter(({ was }) => contrast(was, groundWas) >= Math.max(MIN_EDGE, 0.75 * strongest));
  const fades = ({ was, is }: Pixel): boolean =>
    // Thin strokes are mixed with the colour of their ground.
    isGrey(is, tint * chroma(groundIs)) &&
    contrast(groundWas, groundIs) < MIN_EDGE &&
    contrast(was, is) >= GREY_STEP &&
    contrast(is, groundWas) < KEPT_CONTRAST * contrast(was, groundWas);
  return (
    ink.length >= MIN_INK && shareOf(ink, (pixel) => losesColour(pixel.was, pixel.is) || fades(pixel)) >= GREYED.ink
  );
}

/** A box may hold more than the button, and then has no one ground. All that has changed in it is a caption that has faded. */
function hasPartFaded({ pixels }: Face): boolean {
  const changed = pixels.filter(({ was, is }) => contrast(was, is) >= GREY_STEP);
  return (
    changed.length >= 2 * MIN_INK &&
    shareOf(changed, ({ edgeWas, edgeIs }) => edgeIs < KEPT_CONTRAST * edgeWas) >= GREYED.ground &&
    shareOf(changed, ({ is }) => isGrey(is, CHROMA.grey)) >= GREYED.ink / 2
  );
}

/** A solid part, such as the knob of a slider, has turned grey, and nothing else has changed. */
function isPartGreyed({ pixels }: Face, sameHover: boolean): boolean {
  const changed = pixels.filter(({ was, is }) => contrast(was, is) >= GREY_STEP);
  const rim = changed.filter(({ edgeWas }) => edgeWas > 0);
  return (
    rim.length >= MIN_INK &&
    (sameHover || shareOf(rim, ({ edgeWas, edgeIs }) => edgeIs < KEPT_CONTRAST * edgeWas) >= GREYED.ground) &&
    shareOf(changed, ({ was, is }) => isGrey(is) && !isGrey(was)) >= GREYED.ground
  );
}

/** An icon's colour may lie inside a bold outline, which stays as it is. */
function isFillGreyed({ pixels, groundWas }: Face): boolean {
  const coloured = pixels.filter(({ was }) => chroma(was) >= CHROMA.colour && contrast(was, groundWas) >= 2 * MIN_EDGE);
  return coloured.length >= MIN_INK && shareOf(coloured, ({ was, is }) => losesColour(was, is)) >= GREYED.ink;
}

export function hasTurnedGrey(pair: Pair, { sameHover = false }: CompareHints): boolean {
  const face = faceOf(pair);
  return (
    isPlateGreyed(pair, face, sameHover) ||
    isInkGreyed(face, pair.isVideo ? GROUND_TINT_IN_VIDEO : GROUND_TINT) ||
    hasPartFaded(face) ||
    (!pair.worded && (isFillGreyed(face) || isPartGreyed(face, sameHover)))
  );
}
