import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { isUnchanged } from '../../src/core/comparison.ts';
import { contains } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { comparer } from '../../vision/compare/comparer.ts';

interface Style {
  readonly size: number;
  readonly font: string;
  readonly colours: readonly [plate: string, ink: string, hovered: string];
  /** How much of the scenery shows through the plate. */
  readonly sheer: number;
}

interface Scene {
  readonly caption?: string;
  readonly time?: number;
  readonly hovered?: boolean;
  readonly scale?: number;
  readonly down?: number;
  readonly opacity?: number;
  /** More SVG, drawn last. */
  readonly over?: string;
}

const styles = fc.record<Style>({
  size: fc.constantFrom(11, 14, 18, 24, 36),
  font: fc.constantFrom(
    'font-family="DejaVu Sans"',
    'font-family="DejaVu Sans" font-weight="bold"',
    'font-family="NanumGothic"',
  ),
  colours: fc.constantFrom(
    ['#2c6cc4', '#ffffff', '#468ce4'],
    ['#f2b033', '#101010', '#fcd070'],
    ['#e8e8e8', '#404040', '#d0d0d0'],
    ['#202020', '#f0e0a0', '#505050'],
  ),
  sheer: fc.constantFrom(0, 0, 0.25),
});

const placeOf = ({ size }: Style) => ({ x: 240 - 4 * size, y: 160 - size, width: 8 * size, height: 2 * size });

async function draw(style: Style, scene: Scene = {}): Promise<Picture> {
  const { caption = 'Buy 30', time = 0, scale = 1, down = 0, opacity = 1, over = '' } = scene;
  const { x, y, width, height } = placeOf(style);
  const [plate, ink, hovered] = style.colours;
  const scenery = Array.from({ length: 40 }, (_, index) => {
    const [cx, cy] = [(index * 97 + time * (1 + (index % 4))) % 480, (index * 53) % 320];
    return `<circle cx="${cx}" cy="${cy}" r="${8 + (index % 5) * 7}" fill="hsl(${index * 47},45%,${30 + (index % 6) * 10}%)"/>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="320"><rect width="480" height="320" fill="#6a9ac8"/>${scenery.join('')}
    <g transform="translate(240 ${160 + down}) scale(${scale}) translate(-240 -160)">
      <rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${style.size / 3}" fill="${scene.hovered ? hovered : plate}" fill-opacity="${1 - style.sheer}"/>
      <text x="240" y="${160 + Math.round(0.35 * style.size)}" text-anchor="middle" font-size="${style.size}" ${style.font} fill="${ink}" opacity="${opacity}">${caption}</text>
    </g>${over}</svg>`;
  return { width: 480, height: 320, data: await sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer() };
}

const likeness = async (style: Style, before: Scene, after: Scene, hints = {}) =>
  comparer.compare(await draw(style, before), await draw(style, after), placeOf(style), { worded: true, ...hints });

const RUNS = { seed: 11, numRuns: 25 };
const forAll = <T>(more: fc.Arbitrary<T>, holds: (style: Style, value: T) => Promise<boolean>) =>
  fc.assert(fc.asyncProperty(styles, more, holds), { ...RUNS, endOnFailure: true });
const moments = fc.integer({ min: 1, max: 200 });

describe('a button is the same', () => {
  test('over moving scenery, highlighted or not', () =>
    forAll(fc.record({ time: moments, hovered: fc.boolean() }), async (style, after) =>
      isUnchanged(await likeness(style, {}, after)),
    ));

  // Smaller text is redrawn with other strokes. The live guard waits for its pulse to come round instead.
  test('while it pulses', () =>
    forAll(fc.record({ time: moments, scale: fc.constantFrom(0.9, 0.95, 1.03, 1.08, 1.12) }), async (style, after) =>
      isUnchanged(await likeness({ ...style, size: Math.max(18, style.size) }, {}, after)),
    ));

  test('under a pointer that the game draws, or with a caret', () =>
    forAll(fc.boolean(), async (style, isPointer) => {
      const pointer = '<path d="M240 160v22l6-6h10z" fill="#fff" stroke="#000"/>';
      const caret = `<rect x="${240 + 3 * style.size}" y="${160 - Math.round(0.7 * style.size)}" width="1" height="${Math.round(1.4 * style.size)}" fill="${style.colours[1]}"/>`;
      return isUnchanged(
        await likeness(style, {}, { over: isPointer ? pointer : caret }, { pointers: [{ x: 240, y: 160 }] }),
      );
    }));
});

describe('a button is not the same', () => {
  const captions = fc.constantFrom(
    'Buy 80',
    'Buy 38',
    'Buy 39',
    'Buy 300',
    'Buy 3',
    'Buy -30',
    'Buy 3.0',
    'Bus 30',
    'Sell 30',
    '',
  );

  test('with another digit or letter, also when highlighted over moving scenery and under the mouse', () =>
    forAll(
      fc.record({ caption: captions, time: moments, hovered: fc.boolean() }),
      async (style, after) => !isUnchanged(await likeness(style, {}, after, { pointers: [{ x: 240, y: 160 }] })),
    ));

  test('with another Korean syllable', () =>
    forAll(fc.constantFrom('저항', '전장', '지장'), async (style, caption) => {
      const korean = { ...style, font: 'font-family="NanumGothic"', size: Math.max(style.sheer ? 18 : 14, style.size) };
      return !isUnchanged(await likeness(korean, { caption: '저장' }, { caption, time: 9 }));
    }));

  test("under a modal's veil, or with its caption faded", () =>
    forAll(
      fc.record({ veil: fc.constantFrom('#000', '#fff', ''), time: fc.constantFrom(0, 7) }),
      async (style, { veil, time }) => {
        const over = `<rect width="480" height="320" fill="${veil}" opacity="0.35"/>`;
        return !isUnchanged(await likeness(style, {}, veil ? { over, time } : { opacity: 0.35, time }));
      },
    ));

  test('with a panel over the blank end that is aimed at', () =>
    forAll(fc.constantFrom('#c02020', '#7a7a7a'), async (style, fill) => {
      const over = `<rect x="0" y="60" width="${240 - 2.6 * style.size}" height="200" fill="${fill}"/>`;
      return !isUnchanged(await likeness(style, {}, { over }, { point: { x: 240 - 3 * style.size, y: 160 } }));
    }));

  test('where it has moved, and a search finds it there', () =>
    forAll(fc.constantFrom(-45, 23, 60), async (style, down) => {
      const [before, after, place] = [await draw(style), await draw(style, { down, time: 5 }), placeOf(style)];
      const found = comparer.search(before, after, place, { worded: true });
      return (
        !isUnchanged(comparer.compare(before, after, place, { worded: true })) &&
        found.length === 1 &&
        found[0]?.y === place.y + down
      );
    }));
});

describe('a wordless control', () => {
  const style: Style = { size: 24, font: '', colours: ['#e8e8e8', '#000', '#d0d0d0'], sheer: 0 };
  const box = { x: 226, y: 146, width: 28, height: 28 };
  const compare = async (before: string, after: string) =>
    comparer.compare(
      await draw(style, { caption: '', over: before }),
      await draw(style, { caption: '', over: after }),
      box,
      { pointers: [{ x: 240, y: 160 }] },
    );
  const square = '<rect x="229.5" y="149.5" width="21" height="21" fill="#fff" stroke="#333"/>';
  const gem = (fill: string) => `<path d="M240 147l13 13-13 13-13-13z" fill="${fill}" stroke="#000" stroke-width="2"/>`;

  test('is altered by a tick under the mouse', async () => {
    expect(
      isUnchanged(
        await compare(square, `${square}<path d="M233 160l5 6 9-12" fill="none" stroke="#0a0" stroke-width="3"/>`),
      ),
    ).toBe(false);
  });

  const SYMBOLS = {
    play: 'M7 4L20 12L7 20Z',
    pause: 'M6 4H10V20H6ZM14 4H18V20H14Z',
    back: 'M17 4L4 12L17 20Z',
    bolt: 'M14 2L5 14H11L9 22L19 9H13Z',
    home: 'M12 3L22 12H19V21H14V15H10V21H5V12H2Z',
    plus: 'M10 4H14V10H20V14H14V20H10V14H4V10H10Z',
    minus: 'M4 10H20V14H4Z',
    none: '',
  };
  const faces = fc.record({
    side: fc.integer({ min: 28, max: 120 }),
    colours: fc.constantFrom(['#d8d8d8', '#000', '#808080'], ['#b0522d', '#cfe0ff', '#ffe9a0']),
    symbols: fc.shuffledSubarray(Object.values(SYMBOLS), { minLength: 2, maxLength: 2 }),
  });

  test('is another one with another symbol, however bold its border', () =>
    fc.assert(
      fc.asyncProperty(faces, async ({ side, colours: [plate, border, ink], symbols }) => {
        const [before, after] = await Promise.all(
          symbols.map((symbol) => {
            const over = `<g transform="translate(20 20)">
              <rect x="1" y="1" width="${side - 2}" height="${side - 2}" rx="${side / 6}" fill="${plate}" stroke="${border}" stroke-width="2"/>
              <path transform="scale(${side / 36}) translate(6 6)" d="${symbol}" fill="${ink}"/></g>`;
            return draw(style, { caption: '', over });
          }),
        );
        const place = { x: 20, y: 20, width: side, height: side };
        expect(['altered', 'different']).toContain(before && after && comparer.compare(before, after, place));
      }),
      {
        seed: 11,
        numRuns: 120,
        examples: [[{ side: 48, colours: ['#d8d8d8', '#000', '#808080'], symbols: [SYMBOLS.minus, SYMBOLS.plus] }]],
      },
    ));

  const star = (fill: string) =>
    `<path transform="translate(8 8) scale(1.33)" d="M12 2L15 9L22 9.5L16.5 14L18.5 21.5L12 17.5L5.5 21.5L7.5 14L2 9.5L9 9Z" fill="${fill}" stroke="#402000"/>`;
  const digit = (text: string) =>
    `<text x="24" y="31" text-anchor="middle" font-family="DejaVu Sans" font-size="20" fill="#808080">${text}</text>`;

  test.each([
    ['its star is filled', star('#ddd'), star('#fc0'), false],
    ['its star is greyed', star('#fc0'), star('#999'), false],
    [
      'a soft symbol has changed',
      '<circle cx="24" cy="24" r="12" filter="blur(3px)"/>',
      '<path d="M10 20h28v8H10z" filter="blur(3px)"/>',
      false,
    ],
    ['its faint digit has changed', digit('3'), digit('8'), true],
    ['its faint digit has gone', digit('3'), '', true],
  ])('on a round plate over moving scenery, is another one when %s', async (_, first, second, worded) => {
    for (const zoom of [1, 2, 6]) {
      const on = (face: string, time: number) => {
        const plate = '<circle cx="24" cy="24" r="23" fill="#ddd" stroke="#000" stroke-width="2"/>';
        return draw(style, { time, over: `<g transform="translate(20 20) scale(${zoom})">${plate}${face}</g>` });
      };
      const place = { x: 20, y: 20, width: 48 * zoom, height: 48 * zoom };
      const verdicts = [await on(first, 30), await on(second, 30)].map(async (after) =>
        isUnchanged(comparer.compare(await on(first, 0), after, place, { worded })),
      );
      expect(await Promise.all(verdicts), `at a zoom of ${zoom}`).toEqual([true, false]);
    }
  });

  test('is another one in another colour, and the same in a brighter one', async () => {
    expect(isUnchanged(await compare(gem('#d02020'), gem('#2040d0')))).toBe(false);
    expect(await compare(gem('#d02020'), gem('#f04040'))).toBe('alike');
  });
});

test('the patches of a difference hold every changed pixel, and equal pictures have none', () => {
  const points = fc.array(fc.record({ x: fc.nat(69), y: fc.nat(44) }), { maxLength: 6 });
  const blank = () => ({ width: 70, height: 45, data: new Uint8Array(4 * 70 * 45).fill(200) });
  fc.assert(
    fc.property(points, (changed) => {
      const after = blank();
      for (const { x, y } of changed) after.data[4 * (y * 70 + x) + 1] = 100;
      const patches = comparer.difference(blank(), after).patches();
      expect(patches.length).toBeLessThanOrEqual(changed.length);
      expect(changed.filter((point) => !patches.some((patch) => contains(patch, point)))).toEqual([]);
    }),
    { seed: 11 },
  );
});
