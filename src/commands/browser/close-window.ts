import { z } from 'zod';
import { need } from '../../core/adapter.ts';
import { act } from '../../engine/act/act.ts';
import { stageAnyWindow } from '../../engine/resolve/targets.ts';
import { command } from '../command.ts';
import { untargeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

export const closeWindow = command({
  name: 'close-window',
  group: 'Apps',
  summary: 'Close one window or tab, and report on the other windows of its app',
  example: 'close-window --window-id 2',
  effect: 'acts',
  args: z.strictObject(untargeted),
  async run(args, context) {
    const stage = await stageAnyWindow(context, args);
    const { window } = stage.initial.now;
    const manager = need(stage.op.adapter, 'windowManager');
    // The caller means to leave this tab, so the report may go on to any other tab.
    const now = { ...stage.initial.now, window: { ...window, group: undefined } };
    return act(context, args, { ...stage, initial: { ...stage.initial, now } }, async () => {
      await manager.request(window, { kind: 'close' });
      return { via: 'system', summary: `asked ${JSON.stringify(window.title)} to close` };
    });
  },
  render: renderAction,
});
