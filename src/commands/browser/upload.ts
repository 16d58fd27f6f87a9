import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { describeTarget } from '../../core/act/target.ts';
import { need } from '../../core/adapter.ts';
import { messageOf, TapsightError } from '../../core/errors.ts';
import { counted } from '../../core/wording.ts';
import { act } from '../../engine/act/act.ts';
import { clickAt, type Pointed } from '../../engine/press/press.ts';
import { aim } from '../../engine/resolve/targets.ts';
import { command } from '../command.ts';
import { targeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

const MAX_FILES = 100;

/** A browser takes any path, and the page finds out only when it reads the file. */
function requireFile(path: string): string {
  try {
    if (!statSync(path).isFile()) throw new Error('it is not a regular file');
    accessSync(path, constants.R_OK);
    return path;
  } catch (error) {
    throw new TapsightError('INVALID_FILE', `${path} cannot be uploaded: ${messageOf(error)}`, {
      hint: 'Check the path.',
    });
  }
}

export const upload = command({
  name: 'upload',
  group: 'Edit',
  summary: 'Click a file input, or whatever opens one, and answer its chooser with these files',
  example: 'upload @k3f9x2:e6 photo.png',
  effect: 'acts',
  args: z.strictObject({
    files: z.array(z.string().min(1).max(4096)).min(1).max(MAX_FILES).describe('The paths of the files'),
    ...targeted,
  }),
  positionals: ['ref', 'files'],
  async run(args, context) {
    const files = args.files.map((file) => requireFile(resolve(context.client.cwd, file)));
    const aimed = await aim(context, args);
    const uploads = need(aimed.op.adapter, 'uploads');
    return act(context, args, aimed, async () => {
      let pointed: Pointed = { via: 'pointer' };
      const names = await uploads.answer(aimed.initial.now.window, files, async () => {
        pointed = await clickAt(context, aimed, args);
      });
      const summary = `gave ${counted(files.length, 'file')} to ${describeTarget(aimed.target)}`;
      return { ...pointed, summary, value: names.join(', ') };
    });
  },
  render: renderAction,
});
