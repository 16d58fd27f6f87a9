import { resolve } from 'node:path';
import { z } from 'zod';
import { DRAWN_KINDS, type Fault, type FaultKind, faultsIn } from '../../core/audit/faults.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { intersect, scaleRect } from '../../core/geometry.ts';
import { areaOf } from '../../core/look/area.ts';
import { scaleOf } from '../../core/look/look.ts';
import { regionItem } from '../../core/look/merge.ts';
import { namesWindow } from '../../core/look/window-choice.ts';
import type { Picture } from '../../core/vision.ts';
import { counted } from '../../core/wording.ts';
import { auditApp } from '../../engine/check/audit.ts';
import { lookOptions, record } from '../../engine/look/looks.ts';
import { path, phrase, rectangle, surface } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { seeing } from '../options.ts';

const KINDS = [...DRAWN_KINDS, 'log-error', 'crash', 'freeze'] as const;

const auditArgs = z.strictObject({
  image: path('A PNG, JPEG or WebP file, in place of the running app'),
  kind: z.enum(KINDS).optional().describe('Only this kind of fault (default: all that are drawn)'),
  within: rectangle.optional().meta({ description: 'Only faults that touch this part: X,Y,W,H', unit: 'X,Y,W,H' }),
  saying: phrase('Only faults whose text holds this'),
  marks: path('Write the picture with the faults marked to this file'),
  ...surface,
  ...seeing,
});

export interface AuditData {
  readonly findings: readonly Fault[];
  readonly image?: string | undefined;
}

interface Found {
  readonly faults: readonly Fault[];
  readonly picture: Picture | undefined;
  /** Caller's pixels per captured pixel. */
  readonly scale: number;
}

async function find(args: z.output<typeof auditArgs>, context: Context, kinds: readonly FaultKind[]): Promise<Found> {
  const options = lookOptions(context, args);
  if (args.image === undefined) {
    const { seen, faults } = await auditApp(context, args, options, kinds);
    return { faults, picture: context.trace.pictureOf(record(context, seen)), scale: scaleOf(seen) };
  }
  if (namesWindow(args)) throw badArgs('Both an image and an app were given.', 'Give one or the other.');
  if (args.kind && !DRAWN_KINDS.some((kind) => kind === args.kind))
    throw badArgs(`An image cannot show a ${args.kind}.`, 'Leave out the image, to check the running app.');
  const { vision } = context.session.platform;
  const picture = await vision.load(resolve(context.client.cwd, args.image));
  const items = (await vision.detect(picture, options)).map(regionItem);
  const faults = await faultsIn(vision, { items, picture, options });
  return { faults: faults.filter(({ kind }) => kinds.includes(kind)), picture, scale: 1 };
}

export const audit = command({
  name: 'audit',
  group: 'Check',
  summary: 'Fail if a window or an image has clipped, overlapping or raw text, boxes for letters, or nothing at all',
  example: 'audit shop.png --marks faults.png',
  effect: 'reads',
  args: auditArgs,
  positionals: ['image'],
  async run(args, context): Promise<AuditData> {
    const { faults: all, picture, scale } = await find(args, context, args.kind ? [args.kind] : DRAWN_KINDS);
    const part = args.within === undefined ? undefined : areaOf(args.within, scale);
    const faults = all.filter(
      ({ bounds, text }) => (!part || !bounds || intersect(bounds, part)) && text.includes(args.saying ?? ''),
    );
    const image = args.marks && picture && resolve(context.client.cwd, args.marks);
    if (image) {
      const marks = faults.flatMap(({ bounds }, at) =>
        bounds ? { number: at + 1, bounds, kind: 'control' as const } : [],
      );
      await context.session.platform.vision.save(picture, image, { marks });
    }
    const findings = faults.map((fault) => ({ ...fault, bounds: fault.bounds && scaleRect(fault.bounds, scale) }));
    if (findings.length === 0) return { findings, image };
    throw new TapsightError('EXPECTATION_FAILED', `The audit found ${counted(findings.length, 'fault')}.`, {
      hint: image ? `They are marked in ${image}` : '--marks FILE shows where they are.',
      details: { reason: 'faults', findings, image },
    });
  },
  render: () => 'ok: no faults found',
});
