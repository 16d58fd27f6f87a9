import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { describeTarget } from '../../core/act/target.ts';
import { need } from '../../core/adapter.ts';
import { badArgs, messageOf, TapsightError } from '../../core/errors.ts';
import { fileDialogIn } from '../../core/layout/file-dialog.ts';
import { poll } from '../../core/time.ts';
import { counted } from '../../core/wording.ts';
import { type ActionData, act, type Sent } from '../../engine/act/act.ts';
import { answerFileDialog, fileDialogAfter, hasFileDialogs, typablePath } from '../../engine/act/file-dialog.ts';
import { clickAt, type Pointed } from '../../engine/press/press.ts';
import { type Aimed, aim, isAimed, type Stage, stageWindow } from '../../engine/resolve/targets.ts';
import { type Context, command } from '../command.ts';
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

const uploadArgs = z.strictObject({
  files: z.array(z.string().min(1).max(4096)).min(1).max(MAX_FILES).describe('The paths of the files'),
  ...targeted,
});

type Args = z.output<typeof uploadArgs>;

async function throughChooser(context: Context, aimed: Aimed, args: Args, files: readonly string[]): Promise<Sent> {
  let pointed: Pointed = { via: 'pointer' };
  const names = await need(aimed.op.adapter, 'uploads').answer(aimed.initial.now.window, files, async () => {
    pointed = await clickAt(context, aimed, args);
  });
  const summary = `gave ${counted(files.length, 'file')} to ${describeTarget(aimed.target)}`;
  return { ...pointed, summary, value: names.join(', ') };
}

/** A target inside a file dialog only says which dialog is meant, and is not pressed. */
async function throughDialog(context: Context, aimed: Aimed, args: Args, files: readonly string[]): Promise<Sent> {
  const path = await typablePath(aimed, files);
  if (fileDialogIn(aimed.initial.now)) return answerFileDialog(context, aimed, path);
  const { guard } = await clickAt(context, aimed, args);
  return { guard, ...(await answerFileDialog(context, await fileDialogAfter(context, aimed), path)) };
}

async function intoOpenDialog(context: Context, args: Args, files: readonly string[]): Promise<ActionData> {
  const isReady = ({ op, initial }: Stage): boolean =>
    !hasFileDialogs(op.adapter) || fileDialogIn(initial.now) !== undefined;
  const patience = { timeout: context.lifetime.timeLeft, signal: context.client.signal };
  const stage = await poll(() => stageWindow(context, args), isReady, patience);
  if (!hasFileDialogs(stage.op.adapter))
    throw badArgs('No target was given.', 'Give the file input, or the button that opens its chooser.');
  const path = await typablePath(stage, files);
  return act(context, args, stage, () => answerFileDialog(context, stage, path));
}

export const upload = command({
  name: 'upload',
  group: 'Edit',
  summary: 'Click what opens a file chooser, and answer it with these files. With no target, answer the open one',
  example: 'upload @k3f9x2:e6 photo.png',
  effect: 'acts',
  args: uploadArgs,
  positionals: ['ref', 'files'],
  async run(args, context) {
    const files = args.files.map((file) => requireFile(resolve(context.client.cwd, file)));
    if (!isAimed(args)) return intoOpenDialog(context, args, files);
    const aimed = await aim(context, args);
    return act(context, args, aimed, () =>
      hasFileDialogs(aimed.op.adapter)
        ? throughDialog(context, aimed, args, files)
        : throughChooser(context, aimed, args, files),
    );
  },
  render: renderAction,
});
