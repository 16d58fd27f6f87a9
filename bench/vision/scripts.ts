// Captions in other scripts: a game's own translations, drawn in fonts that no model was trained on.
import { readFileSync } from 'node:fs';
import { po } from 'gettext-parser';
import { centre, contains, type Rect } from '../../src/core/geometry.ts';
import { squash } from '../../src/core/look/text-match.ts';
import { draw, plate, scenery } from '../../test/vision/support/scenes.ts';
import type { Row } from '../measure.ts';
import { freshReader } from './contestants.ts';

const CATALOGUES = '/usr/share/games/supertux2/locale';
const FONTS: Readonly<Record<string, readonly string[]>> = {
  ja: ['IPAGothic', 'IPAPGothic', 'IPAPMincho'],
  zh_TW: ['WenQuanYi Zen Hei'],
  zh_CN: ['WenQuanYi Zen Hei'],
  ...Object.fromEntries(
    ['ru', 'uk', 'pl', 'cs', 'tr', 'el'].map((language) => [language, ['DejaVu Sans', 'DejaVu Serif']]),
  ),
  he: ['DejaVu Sans'],
  ar: ['DejaVu Sans'],
};
const SIZES = [14, 16, 18, 22];
const INKS = [
  ['#2f6fd0', 'fill="#fff"'],
  ['#e8dcc0', 'fill="#302010"'],
  ['#40304c', 'fill="#ffd860" font-weight="bold"'],
] as const;
const [COLUMNS, ROWS] = [2, 7];
const FRAMES = 12;

/** Every other caption of the catalogue: thresholds were set on the even ones, and figures are of the odd ones. */
function captionsOf(language: string, half: number): string[] {
  const entries = Object.values(po.parse(readFileSync(`${CATALOGUES}/${language}.po`)).translations[''] ?? {});
  const longest = /^(ja|zh)/.test(language) ? 11 : 18;
  const all = entries.flatMap(({ msgstr: [text = ''] }) => (/^[\p{L}\p{N} ]{2,}$/u.test(text) ? text : []));
  return [...new Set(all)].filter((text, index) => index % 2 === half && text.length <= longest && /[^ -~]/.test(text));
}

const placeOf = (index: number): Rect => ({
  x: 16 + 312 * (index % COLUMNS),
  y: 14 + 54 * Math.floor(index / COLUMNS),
  width: 296,
  height: 44,
});

export async function benchScripts(seed: number, verbose: boolean): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [language, fonts] of Object.entries(FONTS)) {
    const captions = captionsOf(language, seed % 2).slice(0, FRAMES * COLUMNS * ROWS);
    let [right, silent, named] = [0, 0, 0];
    for (let frame = 0; frame * COLUMNS * ROWS < captions.length; frame++) {
      const shown = captions.slice(frame * COLUMNS * ROWS, (frame + 1) * COLUMNS * ROWS);
      const [size = 0, [fill, ink] = INKS[0]] = [
        SIZES[frame % SIZES.length],
        INKS[Math.floor(frame / SIZES.length) % INKS.length],
      ];
      const style = `font-family="${fonts[frame % fonts.length]}" font-size="${size}" text-anchor="middle" ${ink}`;
      const buttons = shown.map((caption, index) => {
        const { x, y } = centre(placeOf(index));
        return `${plate(placeOf(index), fill)}<text x="${x}" y="${y + 0.35 * size}" ${style}>${caption}</text>`;
      });
      const regions = await freshReader().detect(await draw([scenery(frame), ...buttons]));
      for (const [index, caption] of shown.entries()) {
        const hits = regions.filter(({ bounds }) => contains(placeOf(index), centre(bounds)));
        const [read, isDoubtful] = [hits.map(({ text }) => text).join(' '), hits.some(({ doubtful }) => doubtful)];
        const isRight = squash(read) === squash(caption);
        right += Number(isRight);
        named += Number(hits.some(({ script }) => script));
        silent += Number(!isRight && !isDoubtful && read !== '');
        if (verbose && !isRight) console.log(language, size, caption, '→', read, isDoubtful ? 'doubtful' : '');
      }
    }
    const share = (count: number): string => `${Math.round((1000 * count) / captions.length) / 10}%`;
    rows.push({
      language,
      captions: captions.length,
      right: share(right),
      'wrong and not doubtful': share(silent),
      'named as an unread script': share(named),
    });
  }
  return rows;
}
