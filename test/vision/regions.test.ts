import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { centre, contains, iou, type Rect } from '../../src/core/geometry.ts';
import type { Box } from '../../vision/detect/box.ts';
import { boxesOf, CELL } from '../../vision/detect/cells.ts';
import { joinLines } from '../../vision/detect/join.ts';
import { type Line, regionsOf as regionsIn } from '../../vision/regions.ts';

const rect = (x: number, y: number, width: number, height: number): Rect => ({ x, y, width, height });
const control = (bounds: Rect, score = 0.95): Box => ({ kind: 'control', bounds, score });
const line = (text: string, bounds: Rect, more: Partial<Line> = {}): Line => {
  return { kind: 'text', text, bounds, score: 0.95, certainty: 1, confidence: 1, ...more };
};
const regionsOf = (controls: Box[], lines: Line[]) => regionsIn(controls, lines, { width: 500, height: 500 });
const summary = (controls: Box[], lines: Line[]): string[] =>
  regionsOf(controls, lines).map(({ kind, text, doubtful }) => `${kind}:${text}${doubtful ? '?' : ''}`);

it('pieces of a line that touch are joined, and neither its neighbour nor the next line is', () => {
  const pieces = [rect(40, 1, 50, 13), rect(0, 0, 44, 12), rect(95, 0, 30, 12), rect(0, 12, 80, 12)];
  const joined = joinLines(pieces.map((bounds) => line('', bounds))).map(({ bounds }) => bounds);
  expect(joined).toEqual([rect(0, 0, 90, 14), rect(0, 12, 80, 12), rect(95, 0, 30, 12)]);
});

describe('regions', () => {
  it('give a caption to the smallest control around it, and join one that wraps', () => {
    const lines = [line('Buy', rect(20, 120, 30, 12)), line('now', rect(20, 135, 30, 12))];
    const controls = [control(rect(0, 0, 200, 160)), control(rect(10, 115, 60, 36))];
    expect(summary(controls, lines)).toEqual(['control:', 'control:Buy now']);
  });

  it('cut a plate between captions that stand far apart, so that each centre hits its own', () => {
    const lines = [line('Yes', rect(30, 10, 30, 12)), line('No', rect(140, 10, 20, 12))];
    const regions = regionsOf([control(rect(0, 0, 200, 32))], lines);
    expect(regions.map(({ text, bounds }) => [text, centre(bounds).x])).toEqual([
      ['Yes', 50],
      ['No', 150],
    ]);
  });

  it("keep a menu's entries apart when its panel was taken for a control", () => {
    const lines = ['Open', 'Save', 'Quit'].map((text, at) => line(text, rect(20, 10 + 40 * at, 40, 12)));
    expect(summary([control(rect(0, 0, 100, 120), 0.6)], lines)).toEqual(['text:Open', 'text:Save', 'text:Quit']);
  });

  it('drop scenery that read badly, and keep a sure line that did as doubtful', () => {
    const bad = { certainty: 0.1, confidence: 0.2 };
    expect(summary([], [line('rn1l', rect(0, 0, 40, 12), { ...bad, score: 0.5 })])).toEqual([]);
    expect(summary([], [line('Qvest', rect(0, 0, 40, 12), bad)])).toEqual(['text:Qvest?']);
  });

  it('take a bare sign for a control', () => {
    expect(summary([], [line('>', rect(0, 0, 9, 12))])).toEqual(['control:']);
  });

  it('hold every line that was read well exactly once, under its own centre or its control', () => {
    const rects = (most: number) =>
      fc.array(
        fc.tuple(fc.nat(300), fc.nat(300), fc.integer({ min: 5, max: most }), fc.integer({ min: 5, max: most })),
      );
    const once = fc.property(rects(200), rects(40), (plates, places) => {
      const lines = places.map((place, index) => line(`word${index}`, rect(...place)));
      const regions = regionsOf(
        plates.map((place) => control(rect(...place))),
        lines,
      );
      for (const { text, bounds } of lines) {
        const holders = regions.filter((region) => region.text.split(' ').includes(text));
        expect(holders.map((holder) => contains(holder.bounds, centre(bounds)))).toEqual([true]);
      }
    });
    fc.assert(once, { seed: 6, numRuns: 200 });
  });
});

describe("the detector's cells", () => {
  const SIDE = 64;

  /** What a perfect network would answer, were its cores to reach right up to each other. */
  function cellsOf(controls: Rect[]) {
    const [cores, edges] = [new Float32Array(2 * SIDE ** 2).fill(-9), new Float32Array(8 * SIDE ** 2)];
    for (let cell = 0; cell < SIDE ** 2; cell++) {
      const [x, y] = [((cell % SIDE) + 0.5) * CELL, (Math.floor(cell / SIDE) + 0.5) * CELL];
      const box = controls.find((bounds) => contains(bounds, { x, y }));
      if (!box) continue;
      const distances = [x - box.x, y - box.y, box.x + box.width - x, box.y + box.height - y];
      cores[2 * cell + 1] = 5;
      edges.set(
        distances.map((distance) => Math.log(Math.max(0.1, distance) / CELL)),
        8 * cell + 4,
      );
    }
    return { width: SIDE, height: SIDE, cores, edges };
  }

  it('give back each box of a grid whose boxes touch', () => {
    const decoded = fc.property(fc.nat(40), fc.nat(40), fc.integer({ min: 12, max: 70 }), (x, y, side) => {
      const grid = [0, 1, 2, 3, 4, 5].map((at) => rect(x + side * (at % 3), y + side * Math.floor(at / 3), side, side));
      const boxes = boxesOf(cellsOf(grid), { width: SIDE * CELL, height: SIDE * CELL });
      expect(boxes.map(({ bounds }) => grid.findIndex((place) => iou(place, bounds) === 1))).toEqual([...grid.keys()]);
    });
    fc.assert(decoded, { seed: 7, numRuns: 40 });
  });
});
