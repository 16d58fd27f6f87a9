// Templates with and without a copy to find: on generated screens, and on crops of the corpus's frames.
import sharp from 'sharp';
import { grow, intersect, type Rect, scaleRect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { button, draw, words } from '../../test/vision/support/scenes.ts';
import { crop } from '../../vision/pixels.ts';
import type { Corpus, Frame } from './corpus.ts';

const SIZE = { width: 400, height: 200 };

export interface Trial {
  readonly kind: string;
  readonly picture: Picture;
  readonly template: Picture;
  /** Where the copy is. Without one, nothing may match inside `forbidden`, which is the whole picture by default. */
  readonly copy?: Rect;
  readonly forbidden?: Rect;
}

export function randomOf(seed: number) {
  let state = seed;
  const next = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const between = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return { between, pick: <T>(choices: readonly T[]): T => choices[between(0, choices.length - 1)] as T };
}

type Random = ReturnType<typeof randomOf>;

export const opened = ({ data, width, height }: Picture) => sharp(data, { raw: { width, height, channels: 4 } });

async function pictureOf(image: ReturnType<typeof sharp>): Promise<Picture> {
  const { data, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

function repainted(picture: Picture, place: Rect, paint: (rgb: number[]) => number[]): Picture {
  const data = Uint8ClampedArray.from(picture.data);
  const { x, y, width, height } = intersect(place, whole(picture)) ?? place;
  for (let row = y; row < y + height; row++) {
    for (let at = 4 * (row * picture.width + x); at < 4 * (row * picture.width + x + width); at += 4) {
      data.set(paint([...data.subarray(at, at + 3)]), at);
    }
  }
  return { ...picture, data: new Uint8Array(data.buffer) };
}

const blend = (colour: number[], share: number) => (rgb: number[]) =>
  rgb.map((value, part) => value * (1 - share) + (colour[part] ?? 0) * share);

const HIGHLIGHTS = [
  blend([255, 255, 255], 0.25),
  blend([0, 0, 0], 0.3),
  blend([60, 130, 255], 0.2),
  blend([255, 220, 60], 0.15),
  (rgb: number[]) => rgb.map((value) => 1.25 * value),
];

const CONDITIONS = ['as it is', 'highlighted', 'scaled', 'JPEG'] as const;

/** The picture as it may be when the template is searched for, and where `place` is in it. */
async function under(condition: string, picture: Picture, place: Rect, { pick }: Random): Promise<[Picture, Rect]> {
  if (condition === 'highlighted') return [repainted(picture, grow(place, 2), pick(HIGHLIGHTS)), place];
  if (condition === 'JPEG') {
    const file = await opened(picture)
      .jpeg({ quality: pick([60, 75, 85]) })
      .toBuffer();
    return [await pictureOf(sharp(file)), place];
  }
  if (condition !== 'scaled') return [picture, place];
  const zoom = pick(Math.min(place.width, place.height) < 24 ? [1.25, 1.5, 2] : [0.75, 0.9, 1.25, 1.5, 2]);
  return [await pictureOf(opened(picture).resize(Math.round(picture.width * zoom))), scaleRect(place, zoom)];
}

/** Items on a grid of 24, whose `FILL` is the only difference between two of a kind. */
const ITEMS = [
  '<path d="M10 3h4v6l5 9a2 2 0 0 1-2 3H7a2 2 0 0 1-2-3l5-9z" fill="#cde" stroke="#111"/><path d="M8.500 13h7l3 6-1 1h-11l-1-1z" fill="FILL"/><path d="M9 1h6v3H9z" fill="#a74"/>',
  '<path d="M6 4h12l4 6-10 12L2 10z" fill="FILL" stroke="#111"/><path d="M6 4l3 6h6l3-6zM9 10l3 12 3-12z" fill="#fff" opacity=".3"/>',
  '<path d="M12 2l9 3v7c0 5-4 8-9 10-5-2-9-5-9-10V5z" fill="#aab" stroke="#111"/><circle cx="12" cy="11" r="4.500" fill="FILL"/>',
  '<circle cx="12" cy="14" r="8" fill="FILL" stroke="#eee"/><path d="M10 2h4v5h-4z" fill="#eee"/><circle cx="9" cy="11" r="2" fill="#fff"/>',
];
const BACKGROUNDS = ['#1d2433', '#3a3027', '#e8e4da', '#555', '#16301f'];
/** Pairs of hues that a player tells apart. */
const HUES = [
  [0, 30],
  [30, 55],
  [55, 110],
  [120, 175],
  [190, 230],
  [230, 280],
  [290, 340],
] as const;
const CAPTIONS = [
  ['Load slot 1', 'Load slot 2'],
  ['Delete save A', 'Delete save B'],
  ['Buy for 300', 'Buy for 700'],
  ['Enter stage 14', 'Enter stage 15'],
  ['Take the coat', 'Take the boat'],
  ['아이템 구매', '아이템 판매'],
] as const;
const TEXT = ['Quickly jumping, gray fog; joy?', 'Player 9 paid 6 gold (eight keys)', 'Happy quest: buy eggs, pay Jay'];

/** A screen with the wanted thing at `place`, and one with only a look-alike. */
interface Pair {
  readonly place: Rect;
  readonly screens: readonly (readonly string[])[];
}

const SCREENS: Record<string, (random: Random) => Pair> = {
  'other colour'({ between, pick }) {
    const side = between(20, 64);
    const place = { x: between(10, 300), y: between(10, 120), width: side, height: side };
    const [item, back, hues, tone] = [
      pick(ITEMS),
      pick(BACKGROUNDS),
      pick(HUES),
      `${between(70, 95)}%,${between(42, 55)}%`,
    ];
    const screenOf = (hue: number): string[] => [
      `<rect width="400" height="200" fill="${back}"/>`,
      `<g transform="translate(${place.x} ${place.y}) scale(${side / 24})">${item.replace('FILL', `hsl(${hue},${tone})`)}</g>`,
    ];
    return { place, screens: (between(0, 1) ? hues : hues.toReversed()).map(screenOf) };
  },
  'other letter'({ between, pick }) {
    const size = between(14, 26);
    const place = { x: between(10, 100), y: between(10, 120), width: 10 * size, height: Math.round(2.2 * size) };
    return { place, screens: pick(CAPTIONS).map((caption) => [button(place, caption, size)]) };
  },
  'small ball'({ between, pick }) {
    const [side, fill, size] = [between(10, 14), pick(['#fff', '#ddd', '#fd5']), between(14, 34)];
    const place = { x: between(10, 370), y: between(150, 180), width: side, height: side };
    const { x, y } = { x: place.x + side / 2, y: place.y + side / 2 };
    const style = `fill="${fill}" font-weight="${pick(['normal', 'bold'])}"`;
    const text = TEXT.map((line, row) => words(line, 5, 35 + 42 * row, size, style));
    return {
      place,
      screens: [[...text, `<circle cx="${x}" cy="${y}" r="${side / 2 - between(0, 1)}" fill="${fill}"/>`], text],
    };
  },
};

export async function* generated(random: Random, rounds: number): AsyncGenerator<Trial> {
  for (let round = 0; round < rounds; round++) {
    for (const [name, screensOf] of Object.entries(SCREENS)) {
      const { place, screens } = screensOf(random);
      const [wanted, other] = (await Promise.all(screens.map((parts) => draw(parts, 1, SIZE)))) as [Picture, Picture];
      const template = crop(wanted, place);
      const condition = CONDITIONS[round % CONDITIONS.length] as string;
      const [picture, copy] = await under(condition, wanted, place, random);
      yield { kind: `generated copy, ${condition}`, picture, template, copy };
      yield { kind: `generated ${name}`, picture: (await under(condition, other, place, random))[0], template };
    }
  }
}

/** Whether a fifth of the pixels have a strong colour, so that a change of hue is plain to see. */
function isColourful({ data }: Picture): boolean {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    const rgb = [...data.subarray(at, at + 3)];
    if (Math.max(...rgb) - Math.min(...rgb) > 90) count += 1;
  }
  return count > data.length / 4 / 5;
}

export async function* cropped({ frames }: Corpus, random: Random, perFrame: number): AsyncGenerator<Trial> {
  for (const { image, targets } of frames) {
    const frame = await pictureOf(sharp(image));
    for (let round = 0; round < perFrame; round++) {
      const [x, y, width, height] = random.pick(targets).box;
      const place = intersect({ x, y, width, height }, whole(frame));
      if (!place || Math.min(place.width, place.height) < 8) continue;
      const template = crop(frame, place);
      const condition = CONDITIONS[round % CONDITIONS.length] as string;
      const [picture, copy] = await under(condition, frame, place, random);
      yield { kind: `corpus copy, ${condition}`, picture, template, copy };
      if (!isColourful(template)) continue;
      const turned = await pictureOf(opened(frame).modulate({ hue: random.pick([-45, 45]) }));
      yield { kind: 'corpus other colour', picture: turned, template, forbidden: place };
    }
  }
}

/** Each game's frames are named after it. */
const gameOf = ({ name }: Frame): string => name.split('-')[0] ?? name;

/** Crops that are searched for in a frame of another game. */
export async function* fromOtherGames({ frames }: Corpus, random: Random, perFrame: number): AsyncGenerator<Trial> {
  for (const frame of frames) {
    const picture = await pictureOf(sharp(frame.image));
    for (let round = 0; round < perFrame; round++) {
      const other = random.pick(frames.filter((each) => gameOf(each) !== gameOf(frame)));
      const [source, [x, y, width, height]] = [await pictureOf(sharp(other.image)), random.pick(other.targets).box];
      const place = intersect({ x, y, width, height }, whole(source));
      if (place && Math.min(place.width, place.height) >= 8)
        yield { kind: 'corpus other game', picture, template: crop(source, place) };
    }
  }
}
