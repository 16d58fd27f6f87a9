import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import type { Rect } from '../../../src/core/geometry.ts';
import type { Cli, Word } from '../../rig/cli.ts';

export interface Screenshot {
  readonly id: string;
  readonly complete: boolean;
  colourAt(x: number, y: number): string;
  /** The box around all pixels of that colour. */
  boxOf(colour: string): Rect;
  cut(place: Rect): string;
}

export async function screenshot(cli: Cli, ...options: Word[]): Promise<Screenshot> {
  const { id, complete } = await cli.ok('screenshot', 'shot.png', ...options);
  const { data, info } = await sharp(await readFile(join(cli.folder, 'shot.png')))
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const span = (x: number, y: number, length: number): string =>
    data.toString('hex', 3 * (y * info.width + x), 3 * (y * info.width + x + length));
  return {
    id,
    complete,
    colourAt: (x, y) => span(x, y, 1),
    boxOf(colour) {
      const rows = Array.from({ length: info.height }, (_, y): string[] => span(0, y, info.width).match(/.{6}/g) ?? []);
      const [y, bottom] = [
        rows.findIndex((row) => row.includes(colour)),
        rows.findLastIndex((row) => row.includes(colour)),
      ];
      const [x = -1, right = -1] = [rows[y]?.indexOf(colour), rows[y]?.lastIndexOf(colour)];
      return { x, y, width: right - x + 1, height: bottom - y + 1 };
    },
    cut: ({ x, y, width, height }) => Array.from({ length: height }, (_, row) => span(x, y + row, width)).join(),
  };
}

/** The specimen's drawn button, and the canvas around it. */
export const [PLATE, CANVAS] = ['2c6cc4', '1f2933'];
