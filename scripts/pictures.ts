// Takes the README's pictures anew, from its own examples: npx tsx scripts/pictures.ts
import { constants, copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { Cli, ROOT } from '../test/rig/cli.ts';

const FOLDER = join(ROOT, 'docs', 'pictures');
const WIDTH = 720;

await using cli = await Cli.virtual();
mkdirSync(FOLDER, { recursive: true });

/** Keeps a part of the page, by its place in the frame. */
async function keep(
  name: string,
  [left, top, width, height]: [number, number, number, number],
  marks = true,
): Promise<void> {
  const { image } = await cli.ok('screenshot', ...(marks ? ['--marks'] : []));
  const part = sharp(image).extract({ left, top, width, height }).resize({ width: WIDTH, withoutEnlargement: true });
  await part.png({ palette: true }).toFile(join(FOLDER, name));
}

const open = (file: string): Promise<unknown> => cli.ok('open', file, '--device', 'browser');
await open(join(ROOT, 'examples', 'expenses', 'refunds.html'));
await cli.ok('fill', '--label', 'Employee', 'Ada');
await keep('app.png', [0, 0, 460, 180]);
await open(join(ROOT, 'examples', 'harbor.html'));
const { frame } = await cli.ok('snapshot');
await keep('game.png', [Math.round(frame.width / 2) - 320, 30, 640, 440]);
// The report shows the page's path, which must say nothing about this computer.
const page = join(tmpdir(), 'harbor.html');
copyFileSync(join(ROOT, 'examples', 'harbor.html'), page, constants.COPYFILE_EXCL);
await cli.refused('explore', '--out', 'run1', page).finally(() => rmSync(page));
await open(join(cli.folder, 'run1', 'report.html'));
await keep('explore.png', [0, 0, frame.width, frame.height], false);
