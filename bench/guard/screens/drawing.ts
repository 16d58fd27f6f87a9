// A screen is a list of parts over scenery. This draws one.
import sharp from 'sharp';
import type { Point, Rect } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';
import { Dice } from '../dice.ts';

export const SIZE = { width: 640, height: 448 };

/** Paths on a grid of 24. */
export const SYMBOLS: Readonly<Record<string, string>> = {
  play: 'M7 4L20 12L7 20Z',
  back: 'M17 4L4 12L17 20Z',
  pause: 'M6 4H10V20H6ZM14 4H18V20H14Z',
  stop: 'M5 5H19V19H5Z',
  plus: 'M10 4H14V10H20V14H14V20H10V14H4V10H10Z',
  minus: 'M4 10H20V14H4Z',
  cross: 'M4 7L7 4L12 9L17 4L20 7L15 12L20 17L17 20L12 15L7 20L4 17L9 12Z',
  tick: 'M3 13L6 10L10 14L18 4L21 7L10 20Z',
  up: 'M12 3L21 13H15V21H9V13H3Z',
  down: 'M12 21L21 11H15V3H9V11H3Z',
  home: 'M12 3L22 12H19V21H14V15H10V21H5V12H2Z',
  star: 'M12 2L15 9L22 9.5L16.5 14L18.5 21.5L12 17.5L5.5 21.5L7.5 14L2 9.5L9 9Z',
  bolt: 'M14 2L5 14H11L9 22L19 9H13Z',
  flag: 'M5 3H20L16 8L20 13H7V22H5Z',
};

export interface Part {
  readonly bounds: Rect;
  readonly plate?: string | undefined;
  readonly opacity?: number;
  readonly border?: string | undefined;
  readonly text?: string;
  /** Stands for the # in `text`. */
  readonly number?: number;
  readonly size?: number;
  readonly align?: 'start' | 'middle' | 'end';
  readonly symbol?: string;
  /** The position of a slider's knob, from 0 to 1. */
  readonly knob?: number;
  readonly ink?: string;
  /** An outline around the text, which keeps it readable on scenery. */
  readonly halo?: string | undefined;
  /** What it is, which decides how it can change. */
  readonly kind: 'panel' | 'target' | 'name' | 'price' | 'picture' | 'countdown' | 'counter' | 'decoration';
  /** The row, card or dialog that it belongs to. */
  readonly group?: number;
}

export interface Screen {
  readonly parts: readonly Part[];
  readonly font: string;
  readonly isBold: boolean;
  readonly radius: number;
  /** The seed of the scenery, or a colour. */
  readonly scenery: number | string;
  /** In frames of a 30 fps game. */
  readonly time: number;
  /** The game draws its own pointer here. */
  readonly cursor?: Point | undefined;
}

function drawScenery(seed: number, time: number): string {
  const dice = new Dice(seed);
  const [hue, light] = [dice.between(0, 359), dice.between(20, 60)];
  const colour = (spread: number): string =>
    `hsl(${hue + dice.between(-50, 50)},${dice.between(20, 55)}%,${light + dice.between(-spread, spread)}%)`;
  const sky = `<rect width="100%" height="100%" fill="${colour(0)}"/>`;
  const things = Array.from({ length: dice.between(10, 60) }, () => {
    const x = ((dice.between(0, 799) + dice.between(1, 5) * 0.5 * time) % 800) - 80;
    const [y, size] = [dice.between(-20, SIZE.height), dice.between(10, 50)];
    const shape = dice.pick([
      `<ellipse cx="${x}" cy="${y}" rx="${size}" ry="${0.6 * size}"`,
      `<path d="M${x} ${y}l${size / 2} ${1.3 * size}h${-size}z"`,
      `<rect x="${x}" y="${y}" width="${size}" height="${1.5 * size}" transform="rotate(${dice.pick([0, 20, 45])} ${x} ${y})"`,
    ]);
    return `${shape} fill="${colour(16)}"/>`;
  });
  return sky + things.join('');
}

function drawPart(part: Part, { font, isBold, radius }: Screen): string {
  const { bounds, plate, border, text, symbol, knob, ink, halo, size = 16, align = 'middle', opacity = 1 } = part;
  const { x, y, width, height } = bounds;
  const drawn: string[] = [];
  if (plate) {
    const stroke = border ? `stroke="${border}" stroke-width="2"` : '';
    const box = `x="${x}" y="${y}" width="${width}" height="${height}" rx="${Math.min(radius, height / 2)}"`;
    drawn.push(`<rect ${box} fill="${plate}" fill-opacity="${opacity}" ${stroke}/>`);
  }
  if (knob !== undefined) {
    drawn.push(
      `<rect x="${x + Math.round(knob * (width - 12))}" y="${y}" width="12" height="${height}" fill="${ink}"/>`,
    );
  }
  if (symbol) {
    const side = (plate ? 0.7 : 1) * Math.min(width, height);
    const place = `translate(${x + (width - side) / 2} ${y + (height - side) / 2}) scale(${side / 24})`;
    drawn.push(`<path transform="${place}" d="${SYMBOLS[symbol]}" fill="${ink}"/>`);
  }
  if (text) {
    const at = `x="${x + { start: 0, middle: width / 2, end: width }[align]}" y="${Math.round(y + height / 2 + 0.35 * size)}"`;
    const style = `text-anchor="${align}" font-family="${font}" font-size="${size}" font-weight="${isBold ? 700 : 400}"`;
    const words = text.replace('#', String(part.number));
    if (halo)
      drawn.push(`<text ${at} ${style} stroke="${halo}" stroke-width="3" stroke-linejoin="round">${words}</text>`);
    drawn.push(`<text ${at} ${style} fill="${ink}">${words}</text>`);
  }
  return drawn.join('');
}

export async function draw(screen: Screen): Promise<Picture> {
  const { scenery, time, parts, cursor } = screen;
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE.width}" height="${SIZE.height}">`,
    typeof scenery === 'string' ? `<rect width="100%" height="100%" fill="${scenery}"/>` : drawScenery(scenery, time),
    ...parts.map((part) => drawPart(part, screen)),
    cursor ? `<path d="M${cursor.x} ${cursor.y}v20l6-5h9z" fill="#fff" stroke="#000"/>` : '',
    '</svg>',
  ];
  return {
    ...SIZE,
    data: await sharp(Buffer.from(svg.join('')))
      .ensureAlpha()
      .raw()
      .toBuffer(),
  };
}
