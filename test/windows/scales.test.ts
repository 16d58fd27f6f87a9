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

/** The middle of the face that starts a new game. */
const FACE = { x: 77, y: 16 };

describe.each([100, 150])('at %i percent', (percent) => {
  let cli: WineCli;
  beforeAll(async () => {
    cli = await WineCli.start(percent / 100);
  });
  afterEach(() => cli.closeAll());
  afterAll(() => cli?.close());

  test('WineMine is seen as regions, a tap lands on its own cell, and a stale one is refused', async () => {
    await cli.launch('winemine');
    const look = await cli.ok('snapshot');
    // Wine's UI Automation fails, which is the fallback's cue.
    expect(look).toMatchObject({ mode: 'vision', reason: expect.stringContaining('the tree failed') });
    const face = look.items.find(({ bounds }: ItemData) => bounds && contains(bounds, FACE));
    expect(face).toMatchObject({ source: 'vision', role: 'control' });

    // A board of blank cells is not taken for controls, so one is aimed at by its point.
    const cell = CELLS[40] ?? expect.unreachable();
    const point = `@${look.id}:${centre(cell).x},${centre(cell).y}`;
    const before = await screenshot(cli);
    const changedCells = async (): Promise<Rect[]> => {
      const now = await screenshot(cli);
      return CELLS.filter((each) => now.cut(each) !== before.cut(each));
    };
    await cli.ok('right-click', point);
    await expect.poll(changedCells).toEqual([cell]);

    const flagged = (await screenshot(cli)).cut(cell);
    expect(await cli.refused('right-click', point)).toMatchObject({ code: 'STALE_FRAME', delivery: 'not_delivered' });
    expect((await screenshot(cli)).cut(cell)).toBe(flagged);

    await cli.ok('tap', face.ref);
    await expect.poll(changedCells).toEqual([]);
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
