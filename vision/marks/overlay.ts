// Boxes and their numbers, as an SVG layer. Digits are paths, so no font is needed.
import { centre, gap, grow, intersect, type Rect, type Size, whole } from '../../src/core/geometry.ts';
import type { Mark } from '../../src/core/vision.ts';
import { placeTags } from './placement.ts';

/** Pen strokes on a grid 6 wide and 10 high. */
const DIGITS = [
  'M3 0C-.7 0-.7 10 3 10S6.7 0 3 0Z',
  'M1 2L3.4 0V10M.8 10H5.8',
  'M.4 2C1-.8 5.6-.6 5.6 2.6C5.6 5 2 7 .4 10H6',
  'M.5 1C3-1.2 8 1.6 2.6 4.7C8.4 5.6 5 12.2 .3 9',
  'M4.5 10V0L0 7H6.2',
  'M5.4 0H1.2L.7 4.4C7.4 2.6 7.4 12.4 .3 9.3',
  'M5 .3C-1-1.4-.8 10 3.1 10C7.4 10 6.6 1.4 .5 5.4',
  'M.2 0H5.8L2.2 10',
  'M3 4.6C-.2 3.8 0 0 3 0S6.2 3.8 3 4.6C-.8 5.6-.4 10 3 10S6.8 5.6 3 4.6Z',
  'M1 9.7C7 11.4 6.8 0 2.9 0C-1.4 0-.6 8.6 5.5 4.6',
];
const DIGIT_ADVANCE = 8.5;
const TAG_HEIGHT = 15;
/** Dark enough for white digits. Neighbours differ, so a number's colour says which box is its own. */
const COLOURS = ['#d00020', '#0050e0', '#007a30', '#9010c0', '#b04800', '#006f80', '#c0007a'];
/** Viewers and models shrink larger images to about this length, so beyond it the numbers grow with the image. */
const LONGEST_SIDE_AS_SEEN = 1400;

const rectangle = ({ x, y, width, height }: Rect, style: string): string =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" ${style}/>`;

function box(own: Rect, colour: string, kind: Mark['kind'], line: number): string {
  // A line of text fills its box, so the outline and its halo go around that.
  const bounds = kind === 'text' ? grow(own, line + 2) : own;
  const edge = { ...bounds, x: bounds.x + 0.5, y: bounds.y + 0.5, width: bounds.width - 1, height: bounds.height - 1 };
  const dashes = kind === 'text' ? `stroke-dasharray="${4 * line} ${2 * line}"` : '';
  return (
    rectangle(edge, `stroke="#fff" stroke-opacity=".55" stroke-width="${line + 2}"`) +
    rectangle(edge, `stroke="${colour}" stroke-width="${line}" ${dashes}`)
  );
}

function leader(place: Rect, bounds: Rect, colour: string, line: number): string {
  if (gap(place, bounds) === 0) return '';
  const from = centre(place);
  const x = Math.max(bounds.x, Math.min(from.x, bounds.x + bounds.width));
  const y = Math.max(bounds.y, Math.min(from.y, bounds.y + bounds.height));
  const path = `<path d="M${from.x} ${from.y}L${x} ${y}"`;
  return `${path} stroke="#fff" stroke-width="${line + 2}"/>${path} stroke="${colour}" stroke-width="${line + 0.5}"/>`;
}

function numberTag(digits: string, place: Rect, colour: string, zoom: number): string {
  const strokes = [...digits].map(
    (digit, index) => `<path transform="translate(${2.5 + index * DIGIT_ADVANCE} 2.5)" d="${DIGITS[Number(digit)]}"/>`,
  );
  const pen = 'stroke="#fff" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"';
  return `${rectangle(place, `fill="${colour}"`)}<g transform="translate(${place.x} ${place.y}) scale(${zoom})" ${pen}>${strokes.join('')}</g>`;
}

export function marksOverlay(marks: readonly Mark[], image: Size): string {
  const zoom = Math.max(1, Math.max(image.width, image.height) / LONGEST_SIDE_AS_SEEN);
  const line = Math.round(zoom);
  const tags = marks.flatMap(({ number, kind, bounds: { x, y, width, height } }) => {
    const rounded = { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
    const bounds = intersect(rounded, whole(image));
    const digits = String(number);
    const size = {
      width: Math.ceil((digits.length * DIGIT_ADVANCE + 2.5) * zoom),
      height: Math.ceil(TAG_HEIGHT * zoom),
    };
    return bounds ? [{ bounds, size, digits, kind, colour: COLOURS[number % COLOURS.length] ?? '#000' }] : [];
  });
  const placed = placeTags(tags, image);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${image.width}" height="${image.height}" fill="none">`,
    ...placed.map(({ bounds, colour, kind }) => box(bounds, colour, kind, line)),
    ...placed.map(({ place, bounds, colour }) => leader(place, bounds, colour, line)),
    ...placed.map(({ digits, place, colour }) => numberTag(digits, place, colour, zoom)),
    '</svg>',
  ].join('');
}
