import { describe, expect, it } from 'vitest';
import { centre, contains, iou, type Rect, scaleRect, shareInside, whole } from '../../src/core/geometry.ts';
import type { DetectOptions, Picture, Region } from '../../src/core/vision.ts';
import { createReader } from '../../vision/reader.ts';
import { button, draw, iconButton, scenery, words } from './support/scenes.ts';
import { scratchFolder } from './support/scratch.ts';

const newReader = () => createReader({ modelsFolder: scratchFolder() });
const detect = (picture: Picture, options?: DetectOptions): Promise<Region[]> => newReader().detect(picture, options);
const texts = (regions: Region[]): string[] => regions.map(({ text }) => text).filter(Boolean);

const row = (index: number): Rect => ({ x: 220, y: 110 + 60 * index, width: 200, height: 44 });
const icon = (index: number): Rect => ({ x: 12 + 48 * index, y: 12, width: 42, height: 42 });
const ICONS = ['home', 'star', 'bolt', 'flag'] as const;
const CAPTIONS = ['New Game', 'Load', 'Level 47', 'Quit'];
const menu = (captions = CAPTIONS, time = 0): string[] => [
  scenery(time),
  ...ICONS.map((symbol, index) => iconButton(icon(index), symbol)),
  ...captions.map((caption, index) => button(row(index), caption)),
];

function expectMenu(regions: Region[], zoom = 1): void {
  expect(regions.map(({ kind, text }) => `${kind} ${text}`)).toEqual(
    [...ICONS.map(() => ''), ...CAPTIONS].map((text) => `control ${text}`),
  );
  const places = [...ICONS.map((_, index) => icon(index)), ...CAPTIONS.map((_, index) => row(index))];
  for (const [index, { bounds }] of regions.entries()) {
    expect(iou(bounds, scaleRect(places[index] ?? bounds, zoom))).toBeGreaterThan(0.7);
  }
}

describe('detecting', { timeout: 60_000 }, () => {
  it.each([0.75, 1, 2, 6])(
    'gives one region a control, in reading order, and no scenery, at a zoom of %f',
    async (zoom) => {
      expectMenu(await detect(await draw(menu(), zoom)), zoom);
    },
  );

  it('tells apart icons that touch', async () => {
    const places = Array.from({ length: 36 }, (_, at) => ({
      x: 40 + 28 * (at % 12),
      y: 60 + 28 * Math.floor(at / 12),
      width: 28,
      height: 28,
    }));
    const regions = await detect(
      await draw(places.map((place, at) => iconButton(place, ICONS[(at + (at >> 2)) % 4] ?? 'home'))),
    );
    expect(regions.map(({ bounds }) => places.findIndex((place) => iou(place, bounds) > 0.6))).toEqual([
      ...places.keys(),
    ]);
  });

  it('finds small text on a 4K screen', async () => {
    const lines = ['File name', 'Size 1,024 bytes', 'Last opened', 'Owner', 'Shared with'];
    const parts = lines.map((line, index) => words(line, 3500, 1900 + 24 * index, 13));
    expect(texts(await detect(await draw(parts, 1, { width: 3840, height: 2160 })))).toEqual(lines);
  });

  it.each([
    [1, 1],
    [3, 700],
    [641, 399],
  ])('finds nothing in a flat picture of %ix%i', async (width, height) => {
    expect(await detect(await draw([], 1, { width, height }))).toEqual([]);
  });

  it("looks only in the given areas, once where they overlap, and answers in the picture's pixels", async () => {
    const picture = await draw(menu());
    const areas = [
      { x: 180.4, y: 160, width: 280, height: 70 },
      { x: 180, y: 200, width: 900, height: 82 },
    ];
    const regions = await detect(picture, { areas });
    expect(texts(regions)).toEqual(['Load', 'Level 47']);
    expect(regions.every(({ bounds }) => shareInside(bounds, whole(picture)) === 1)).toBe(true);
    expect(regions.some(({ bounds, text }) => text === 'Load' && contains(row(1), centre(bounds)))).toBe(true);
  });
});

describe('looking again', { timeout: 60_000 }, () => {
  it('keeps every control as it was, and reads no scenery, while the scenery moves', async () => {
    const reader = newReader();
    const look = async (time: number) =>
      (await reader.detect(await draw(menu(CAPTIONS, time)))).map(({ text, bounds }) => ({ text, bounds }));
    const first = await look(0);
    expect(first).toHaveLength(ICONS.length + CAPTIONS.length);
    for (const time of [1, 2, 3, 4]) {
      const again = await look(time);
      expect(again).toEqual(expect.arrayContaining(first));
      expect(again.map(({ text }) => text).filter(Boolean)).toEqual(CAPTIONS);
    }
  });

  it.each([
    ['a digit has changed', ['New Game', 'Load', 'Level 41', 'Quit']],
    ['a button has gone', ['New Game', 'Load', 'Level 47']],
    ['a caption has grown', ['New Game', 'Load Game', 'Level 47', 'Quit']],
  ])('sees that %s, and that it is back', async (_, captions) => {
    const reader = newReader();
    for (const shown of [CAPTIONS, captions, CAPTIONS]) {
      expect(texts(await reader.detect(await draw(menu(shown))))).toEqual(shown);
    }
  });

  it('keeps two looks at the same time apart', async () => {
    const [reader, other] = [newReader(), ['Yes', 'No']];
    const pictures = await Promise.all([draw(menu()), draw(menu(other))]);
    for (let round = 0; round < 2; round++) {
      expect((await Promise.all(pictures.map((picture) => reader.detect(picture)))).map(texts)).toEqual([
        CAPTIONS,
        other,
      ]);
    }
  });
});

describe('reading', { timeout: 60_000 }, () => {
  const read = async (lines: string[], size: number, style?: string): Promise<Region[]> =>
    detect(await draw(lines.map((line, index) => words(line, 30, (index + 1) * 2 * size, size, style))));

  it.each([11, 16, 30])('reads sentences and numbers of %i px', async (size) => {
    const lines = ['Delete 3 saved games?', 'Total: $1,284.50', '1920x1080', 'SCORE 009871'];
    expect(texts(await read(lines, size))).toEqual(lines);
  });

  it.each([14, 24])('reads Hangul of %i px, with no language given', async (size) => {
    const lines = ['게임 시작', '설정을 저장할까요?', '레벨 12', '취소'];
    expect(texts(await read(lines, size))).toEqual(lines);
  });

  it('reads outlined letters', async () => {
    const style = 'font-weight="bold" fill="#ffd23c" stroke="#a02800" stroke-width="4" paint-order="stroke"';
    expect(texts(await read(['VICTORY', 'Claim reward'], 32, style))).toEqual(['VICTORY', 'Claim reward']);
  });

  it('reads the single digits of a keypad', async () => {
    // A lone 1 is too like a bar to be taken for a digit.
    const keys = [...'23456789'];
    const parts = keys.map((key, at) =>
      button({ x: 200 + 70 * (at % 3), y: 90 + 70 * Math.floor(at / 3), width: 60, height: 60 }, key, 26),
    );
    expect(texts(await detect(await draw(parts)))).toEqual(keys);
  });

  it('marks a number that is fading into another as doubtful, and not its clean twin', async () => {
    const fading = ['Price 68305', 'Price 41792'].map((text) => words(text, 30, 140, 16, 'fill="#fff" opacity="0.5"'));
    const regions = await detect(await draw([words('Price 68305', 30, 60), ...fading]));
    expect(regions).toMatchObject([{ text: 'Price 68305' }, { doubtful: true }]);
    expect(regions[0]).not.toHaveProperty('doubtful');
  });

  it('refuses a language that it does not know', async () => {
    await expect(detect(await draw([]), { lang: 'klingon' })).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
  });
});
