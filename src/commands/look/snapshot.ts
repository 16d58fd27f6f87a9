// Commands that give a look.
import { z } from 'zod';
import { reidentify } from '../../core/act/identity.ts';
import { badArgs } from '../../core/errors.ts';
import { requirePicture } from '../../core/look/observe.ts';
import { type LookData, publishHeader, publishItems } from '../../core/look/published.ts';
import { show } from '../../core/look/view.ts';
import { describeSelector, isSelector } from '../../core/select/selector.ts';
import { lookOptions, observeScene, present, record, select, writeImage } from '../../engine/look/looks.ts';
import { missOf } from '../../engine/look/templates.ts';
import { findWindow } from '../../engine/resolve/find-window.ts';
import { refusalOf, sceneOfLook, targetOfRef } from '../../engine/resolve/targets.ts';
import { count, flag, path, phrase, surface } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { mapOption, useMap } from '../explore/host.ts';
import { type Parsed, seeing, selector } from '../options.ts';
import { renderLook } from '../render/look.ts';

const maxItems = count(20_000, 'List at most this many items (default 300)');

const viewing = {
  interactive: z.boolean().optional().meta({ description: 'List controls only', short: 'i' }),
  skeleton: flag('List containers only, with what each holds'),
  root: z.string().max(100).optional().meta({ description: 'List only what is under this ref', unit: 'REF' }),
  region: selector.region,
  maxItems,
  map: mapOption,
  ...surface,
  ...seeing,
};

async function snapshotUnder(ref: string, args: Parsed<typeof viewing>, context: Context): Promise<LookData> {
  const { look, target } = await targetOfRef(context, ref);
  if (target.kind !== 'element') throw badArgs('--root takes an element.', 'Give a ref such as @k3f9x2:e7.');
  const scene = await sceneOfLook(context, look, target, args);
  const seen = await observeScene(scene, lookOptions(context, args, look.options));
  const root = reidentify(target, seen);
  return present(context, record(context, seen), { ...args, root, area: args.region ? seen.area : undefined });
}

export const snapshot = command({
  name: 'snapshot',
  group: 'Look',
  summary: 'List what a window shows: its accessibility tree, and detected regions where it has none',
  example: 'snapshot --app gedit -i',
  effect: 'reads',
  args: z.strictObject(viewing),
  async run(args, context) {
    if (args.map !== undefined) await useMap(context, args.map);
    if (args.root !== undefined) return snapshotUnder(args.root, args, context);
    const scene = await findWindow(context, args);
    const seen = await observeScene(scene, lookOptions(context, args));
    return present(context, record(context, seen), { ...args, root: undefined, area: seen.area });
  },
  render: renderLook,
});

export const screenshot = command({
  name: 'screenshot',
  group: 'Look',
  summary: 'Capture a window. Any pixel of the image can then be a target, as @LOOK:x,y',
  example: 'screenshot shot.png --max-size 1024',
  effect: 'reads',
  args: z.strictObject({
    file: path('A .png, .jpg or .webp file to write'),
    marks: flag('Number the items on the image, and list them'),
    ...surface,
    ...seeing,
  }),
  positionals: ['file'],
  async run(args, context): Promise<LookData> {
    const scene = await findWindow(context, args);
    const options = lookOptions(context, args);
    const seen = await observeScene(scene, args.marks ? options : { ...options, mode: 'pixels' });
    const picture = requirePicture(seen);
    // A secret can be covered only in a picture that has been read.
    const read = args.marks || context.session.secrets.isEmpty ? seen : await observeScene(scene, options, { picture });
    const look = record(context, seen);
    const image = await writeImage(context, look, {
      marked: args.marks ?? false,
      file: args.file ?? '',
      items: read.items,
    });
    const { items, leftOut } = show(look.items, {});
    return { ...publishHeader(look, image, leftOut), items: publishItems(look, items) };
  },
  render: renderLook,
});

export const find = command({
  name: 'find',
  group: 'Look',
  summary: 'Take a look and list only the items that match a selector, off-screen ones included',
  example: 'find --role button --text Save',
  effect: 'reads',
  args: z.strictObject({
    ...selector,
    text: phrase('Search captions and values for this, also inside words'),
    whole: flag('Match --text as actions and checks do'),
    maxItems,
    ...surface,
    ...seeing,
  }),
  positionals: ['text'],
  async run(args, context) {
    if (!isSelector(args))
      throw badArgs(
        'Nothing to find was given.',
        'Give --text, --contains, --regex, --role, --icon, --label, --id, --near, --within, --region or --image.',
      );
    const scene = await findWindow(context, args);
    const observed = await observeScene(scene, lookOptions(context, args));
    const { seen, found, doubt } = await select(context, observed, args, args.whole ? 'whole' : 'search');
    if (doubt) throw refusalOf(doubt, args, seen);
    const unread = seen.items.reduce((sum, item) => sum + (item.unread ?? 0), 0);
    const notes = [
      ...seen.notes,
      ...(found.length === 0 ? [`no match for ${describeSelector(args)}${missOf(seen)}`] : []),
      ...(unread > 0 ? [`${unread} rows out of view were not searched: scroll-to --text looks through them`] : []),
    ];
    const look = record(context, { ...seen, notes });
    return present(context, look, { only: found, maxItems: args.maxItems });
  },
  render: renderLook,
});
