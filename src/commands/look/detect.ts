import { resolve } from 'node:path';
import { z } from 'zod';
import type { DrawnRole } from '../../core/appearance.ts';
import type { Size } from '../../core/geometry.ts';
import { areaInFrame, itemsIn } from '../../core/look/area.ts';
import { factsOf } from '../../core/look/facts.ts';
import { regionItem } from '../../core/look/merge.ts';
import { notesOnScripts } from '../../core/look/unread-scripts.ts';
import type { Region } from '../../core/vision.ts';
import { counted, fields, lines } from '../../core/wording.ts';
import { lookOptions } from '../../engine/look/looks.ts';
import { path } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { seeing, selector } from '../options.ts';

export interface DetectData extends Size {
  readonly regions: readonly (Omit<Region, 'role'> & { readonly role: DrawnRole | Region['kind'] })[];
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
    region: selector.region,
    lang: seeing.lang,
    words: seeing.words,
    detector: seeing.detector,
  }),
  positionals: ['image'],
  async run(args, context): Promise<DetectData> {
    const { vision } = context.session.platform;
    const { cwd } = context.client;
    const picture = await vision.load(resolve(cwd, args.image));
    const { lang, words, detector } = lookOptions(context, args);
    const closely = args.region === undefined ? undefined : areaInFrame(args.region, 1, picture);
    const all = await vision.detect(picture, { lang, words, detector, closely });
    const found = closely ? itemsIn(all.map(regionItem), closely).flatMap(({ number }) => all[number] ?? []) : all;
    const regions = found.map(({ otherReadings: _unpublished, ...region }) => ({
      ...region,
      role: region.role ?? region.kind,
    }));
    const image = args.marks && resolve(cwd, args.marks);
    const marks = regions.map(({ bounds, kind }, index) => ({ number: index + 1, bounds, kind }));
    if (image) await vision.save(picture, image, { marks });
    return { width: picture.width, height: picture.height, regions, image };
  },
  render: ({ width, height, regions, image }) =>
    lines(
      fields(`${width}x${height}`, counted(regions.length, 'region'), image && `image: ${image}`),
      notesOnScripts(regions).map((note) => `note: ${note}`),
      regions.map(({ text, doubtful, states = [], score: _unlisted, ...region }, index) => {
        const all = doubtful ? [...states, 'doubtful' as const] : states;
        return `${index + 1} ${factsOf({ ...region, source: 'vision', name: text, states: all })}`;
      }),
    ),
});
