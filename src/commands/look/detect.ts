import { resolve } from 'node:path';
import { z } from 'zod';
import { centre, type Size } from '../../core/geometry.ts';
import type { Region } from '../../core/vision.ts';
import { counted, fields, lines, quote, words } from '../../core/wording.ts';
import { lookOptions } from '../../engine/look/looks.ts';
import { path } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { seeing } from '../options.ts';

export interface DetectData extends Size {
  readonly regions: readonly Region[];
  readonly image?: string | undefined;
}

export const detect = command({
  name: 'detect',
  group: 'Look',
  summary: 'Find the controls and text in an image file. It needs no display',
  example: 'detect frame.png --marks marked.png',
  effect: 'reads',
  args: z.strictObject({
    image: z.string().min(1).max(4096).describe('A PNG, JPEG or WebP file'),
    marks: path('Write the image with numbered regions to this file'),
    lang: seeing.lang,
    detector: seeing.detector,
  }),
  positionals: ['image'],
  async run(args, context): Promise<DetectData> {
    const { vision } = context.session.platform;
    const { cwd } = context.client;
    const picture = await vision.load(resolve(cwd, args.image));
    const { lang, detector } = lookOptions(context, args);
    const found = await vision.detect(picture, { lang, detector });
    const regions = found.map(({ otherReadings: _unpublished, ...region }) => region);
    const image = args.marks && resolve(cwd, args.marks);
    const marks = regions.map(({ bounds, kind }, index) => ({ number: index + 1, bounds, kind }));
    if (image) await vision.save(picture, image, { marks });
    return { width: picture.width, height: picture.height, regions, image };
  },
  render: ({ width, height, regions, image }) =>
    lines(
      fields(`${width}x${height}`, counted(regions.length, 'region'), image && `image: ${image}`),
      regions.map(({ kind, text, doubtful, bounds }, index) => {
        const { x, y } = centre(bounds);
        return words(String(index + 1), kind, text && quote(text), doubtful && 'doubtful', `${x},${y}`);
      }),
    ),
});
