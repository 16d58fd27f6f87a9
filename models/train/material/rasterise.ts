// Reads a JSON list of square SVG documents on standard input, and writes the RGBA bytes of each to standard output.
import { json } from 'node:stream/consumers';
import sharp from 'sharp';

for (const svg of (await json(process.stdin)) as string[]) {
  process.stdout.write(await sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer());
}
