// Renders a sample of each icon set to PNG files for the Python generators. Usage: icons.ts FOLDER
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';

const CELL = 128;
const ICONS_PER_SET = 600;

interface IconSet {
  readonly width?: number;
  readonly height?: number;
  readonly icons: Record<string, { readonly body: string; readonly width?: number; readonly height?: number }>;
}

const [output = '.'] = process.argv.slice(2);
const sets = fileURLToPath(new URL('../node_modules/@iconify-json', import.meta.url));
for (const name of readdirSync(sets)) {
  const set: IconSet = JSON.parse(readFileSync(join(sets, name, 'icons.json'), 'utf8'));
  const entries = Object.entries(set.icons).filter(([id]) => !/alpha|numeric|number|letter|skin|flag|\d/.test(id));
  const step = Math.ceil(entries.length / ICONS_PER_SET);
  const everyday =
    /^(baseline-|outline-|round-)?(arrow|chevron|caret|close|x|menu|plus|minus|check|play|pause|home|search|settings|cog|gear|dots|more)(-\w+)?$/;
  mkdirSync(join(output, name), { recursive: true });
  for (const [index, [id, icon]] of entries.entries()) {
    if (index % step !== 0 && !everyday.test(id)) continue;
    const view = `0 0 ${icon.width ?? set.width ?? 16} ${icon.height ?? set.height ?? 16}`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="${CELL}" height="${CELL}" viewBox="${view}" color="#fff">${icon.body}</svg>`;
    await sharp(Buffer.from(svg)).toFile(join(output, name, `${id}.png`));
  }
}
