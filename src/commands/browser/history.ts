// Going through a tab's history.
import { z } from 'zod';
import { type History, need } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import { type ActionData, act } from '../../engine/act/act.ts';
import { requireUncovered } from '../../engine/press/refusals.ts';
import { stageAnyWindow } from '../../engine/resolve/targets.ts';
import type { Command } from '../command.ts';
import { untargeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

type Way = Parameters<History['go']>[1];

const historyArgs = z.strictObject(untargeted);

const travel = <const Name extends Way>(
  name: Name,
  summary: string,
  done: string,
): Command<Name, typeof historyArgs, ActionData> => ({
  name,
  group: 'Apps',
  summary,
  example: name,
  effect: 'acts',
  args: historyArgs,
  async run(args, context) {
    const stage = await stageAnyWindow(context, args);
    const { window } = stage.initial.now;
    const history = need(stage.op.adapter, 'history');
    await requireUncovered(stage.op, window, { x: 0, y: 0 });
    return act(context, args, stage, async () => {
      if (await history.go(window, name)) return { via: 'system', summary: done };
      throw new TapsightError('NOT_ACTIONABLE', `There is no page to go ${name} to.`, {
        hint: 'A link may have opened this page in a new tab: see `list-windows`.',
        details: { reason: 'end-of-history' },
      });
    });
  },
  render: renderAction,
});

export const back = travel('back', "Go back one page in a browser tab's history", 'went back');
export const forward = travel('forward', "Go forward one page in a browser tab's history", 'went forward');
export const reload = travel('reload', "Load a browser tab's page again", 'reloaded');
