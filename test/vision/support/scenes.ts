// Screens drawn by the tests, so that every control's place and caption is known.
import { existsSync } from 'node:fs';
import sharp from 'sharp';
import type { Rect, Size } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';

const FONT_FILES = {
  'fonts-dejavu-core': '/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf',
  'fonts-nanum': '/usr/share/fonts/truetype/nanum/NanumGothic.ttf',
  'fonts-ipafont-gothic': '/usr/share/fonts/opentype/ipafont-gothic/ipag.ttf',
  'fonts-wqy-zenhei': '/usr/share/fonts/truetype/wqy/wqy-zenhei.ttc',
};
for (const [name, file] of Object.entries(FONT_FILES)) {
  if (!existsSync(file)) throw new Error(`The vision tests draw with ${file}. Run \`apt-get install ${name}\`.`);
}

const FAMILIES = [
  [/[가-힣]/, 'NanumGothic'],
  [/[ぁ-ヺ]/, 'IPAGothic'],
  [/\p{sc=Han}/u, 'WenQuanYi Zen Hei'],
] as const;

export const SCREEN: Size = { width: 640, height: 400 };

export function words(text: string, x: number, baseline: number, size = 18, style = 'fill="#fff"'): string {
  const family = FAMILIES.find(([script]) => script.test(text))?.[1] ?? 'DejaVu Sans';
  return `<text x="${x}" y="${baseline}" font-family="${family}" font-size="${size}" ${style}>${text}</text>`;
}

export const plate = ({ x, y, width, height }: Rect, fill = '#2f6fd0'): string =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="6" fill="${fill}" stroke="#cfe0ff" stroke-width="2"/>`;

export function button(bounds: Rect, caption: string, size = 18): string {
  const [x, baseline] = [bounds.x + bounds.width / 2, bounds.y + bounds.height / 2 + 0.35 * size];
  return plate(bounds) + words(caption, x, baseline, size, 'fill="#fff" text-anchor="middle"');
}

/** Paths on a grid of 24. */
const SYMBOLS = {
  home: 'M12 3L22 12H19V21H14V15H10V21H5V12H2Z',
  star: 'M12 2L15 9L22 9.5L16.5 14L18.5 21.5L12 17.5L5.5 21.5L7.5 14L2 9.5L9 9Z',
  bolt: 'M14 2L5 14H11L9 22L19 9H13Z',
  flag: 'M5 3H20L16 8L20 13H7V22H5Z',
};

export function iconButton(bounds: Rect, symbol: keyof typeof SYMBOLS): string {
  const place = `translate(${bounds.x + bounds.width / 6} ${bounds.y + bounds.height / 6}) scale(${bounds.width / 36})`;
  return `${plate(bounds, '#b0522d')}<path transform="${place}" d="${SYMBOLS[symbol]}" fill="#ffe9a0"/>`;
}

/** Hills and a wood, which move with `time`. */
export function scenery(time: number): string {
  const trees = Array.from({ length: 140 }, (_, index) => {
    const scatter = (salt: number): number => Math.abs(Math.sin(index * 12.9898 + salt) * 43758.5453) % 1;
    const place = `translate(${((700 * scatter(1) + 23 * time) % 700) - 30} ${200 + 1.3 * index}) scale(${0.7 + scatter(2)})`;
    const colour = `hsl(${95 + 50 * scatter(3)} 45% ${18 + 16 * scatter(4)}%)`;
    return `<path transform="${place}" d="M0 0l16 38h-13v10h-6v-10h-13z" fill="${colour}"/>`;
  });
  const hills = `<path d="M-200 260Q${100 + 9 * time} 90 330 230T840 200V400H-200Z" fill="#5d9048"/>`;
  return `<rect width="640" height="400" fill="#7db4dc"/>${hills}${trees.join('')}`;
}

export async function draw(parts: readonly string[], zoom = 1, { width, height } = SCREEN): Promise<Picture> {
  const size = `width="${width * zoom}" height="${height * zoom}" viewBox="0 0 ${width} ${height}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect width="100%" height="100%" fill="#1d2433"/>${parts.join('')}</svg>`;
  const { data, info } = await sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

export const pixelAt = ({ data, width }: Picture, x: number, y: number): number[] => [
  ...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1)),
];
