// Seeing and acting in real Windows programs, on a monitor at 100% and on one at 150%.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { centre, contains, type Rect } from '../../src/core/geometry.ts';
import type { ItemData } from '../../src/core/look/published.ts';
import { PLATE, screenshot } from './rig/pixels.ts';
import { WineCli } from './rig/wine.ts';

/** WineMine's beginner board, which is the same at every scale. */
const CELLS: Rect[] = Array.from({ length: 81 }, (_, at) => ({
  x: 5 + 16 * (at % 9),
  y: 33 + 16 * Math.floor(at / 9),
  width: 16,
  height: 16,
}));

const cellOf = ({ bounds }: ItemData): Rect | undefined =>
  bounds && bounds.width < 24 && bounds.height < 24 ? CELLS.find((cell) => contains(cell, centre(bounds))) : undefined;

describe.each([100, 150])('at %i percent', (percent) => {
  let cli: WineCli;
  beforeAll(async () => {
    cli = await WineCli.start(percent / 100);
  });
  afterEach(() => cli.closeAll());
  afterAll(() => cli?.close());

  test("WineMine's cells are regions, a tap lands on its own cell, and a stale one is refused", async () => {
    await cli.launch('winemine');
    const look = await cli.ok('snapshot');
    // Wine's UI Automation fails, which is the fallback's cue.
    expect(look).toMatchObject({ mode: 'vision', reason: expect.stringContaining('the tree failed') });
    const regions: ItemData[] = look.items.filter(cellOf);
    expect(new Set(regions.map(cellOf)).size).toBeGreaterThan(CELLS.length / 2);

    const target = regions[Math.floor(regions.length / 2)] ?? expect.unreachable();
    const before = await screenshot(cli);
    const changedCells = async (): Promise<Rect[]> => {
      const now = await screenshot(cli);
      return CELLS.filter((cell) => now.cut(cell) !== before.cut(cell));
    };
    await cli.ok('right-click', target.ref);
    await expect.poll(changedCells).toEqual([cellOf(target)]);

    const flagged = (await screenshot(cli)).cut(cellOf(target) as Rect);
    expect(await cli.refused('right-click', target.ref)).toMatchObject({
      code: 'STALE_FRAME',
      delivery: 'not_delivered',
    });
    expect((await screenshot(cli)).cut(cellOf(target) as Rect)).toBe(flagged);
  });

  test('Hangul that is typed into Notepad is what it saves', async () => {
    const file = join(cli.folder, '메모 1.txt');
    writeFileSync(file, '\uFEFF');
    await cli.launch('notepad', '메모 1.txt');
    await cli.ok('type', '안녕하세요 & "%PATH%" é😀\n둘째 줄', '--no-report');
    await cli.ok('press', 'Ctrl+S', '--no-report');
    await expect.poll(() => readFileSync(file, 'utf8')).toBe('\uFEFF안녕하세요 & "%PATH%" é😀\r\n둘째 줄');
  });

  test('a frame has real pixels, a point lands on its very pixel, and a key is held by its scan code', async () => {
    const { pid } = await cli.launchSpecimen();
    expect((await cli.ok('list-displays')).displays).toMatchObject([{ width: 1600, scale: percent / 100 }]);
    const shot = await screenshot(cli);
    const plate = shot.boxOf(PLATE);
    expect(plate.width).toBe(2 * percent);
    const [right, bottom] = [plate.x + plate.width, plate.y + plate.height];
    for (const point of [
      [plate.x - 1, plate.y],
      [plate.x, plate.y - 1],
      [plate.x, plate.y],
      [right - 1, bottom - 1],
    ]) {
      await cli.ok('tap', `${shot.id}:${point}`, '--force', '--no-report');
    }
    const taps = ['tap nothing', 'tap nothing', 'tap Play', 'tap Stop'];
    await expect.poll(() => cli.printed(pid)).toEqual(taps);

    await cli.ok('key-down', 'w', '--no-report');
    await expect.poll(() => cli.printed(pid)).toEqual([...taps, 'down w scan 17', 'typed w']);
    await cli.ok('release');
    await expect.poll(async () => (await cli.printed(pid)).at(-1)).toBe('up w scan 17');
  });
});
