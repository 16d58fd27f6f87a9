import { z } from 'zod';
import { need } from '../../core/adapter.ts';
import { command } from '../command.ts';
import { renderAction } from '../render/action.ts';
import { act } from '../support/acting.ts';
import { untargeted } from '../support/options.ts';
import { stageWindow } from '../support/targets.ts';

export const closeWindow = command({
  name: 'close-window',
  group: 'Apps',
  summary: 'Close one window or tab, and report on what is left of its app',
  example: 'close-window --window-id 2',
  effect: 'acts',
  args: z.strictObject(untargeted),
  async run(args, context) {
    const stage = await stageWindow(context, args);
    const { window } = stage.baseline.now;
    const manager = need(stage.op.adapter, 'windowManager');
    return act(context, args, stage, async () => {
      await manager.request(window, { kind: 'close' });
      return { via: 'system', summary: `asked ${JSON.stringify(window.title)} to close` };
    });
  },
  render: renderAction,
});
