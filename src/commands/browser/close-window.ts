import { z } from 'zod';
import { need } from '../../core/adapter.ts';
import { command } from '../command.ts';
import { renderAction } from '../render/action.ts';
import { act } from '../support/acting.ts';
import { untargeted } from '../support/options.ts';
import { stageAnyWindow } from '../support/targets.ts';

export const closeWindow = command({
  name: 'close-window',
  group: 'Apps',
  summary: 'Close one window or tab, and report on what is left of its app',
  example: 'close-window --window-id 2',
  effect: 'acts',
  args: z.strictObject(untargeted),
  async run(args, context) {
    const stage = await stageAnyWindow(context, args);
    const { window } = stage.baseline.now;
    const manager = need(stage.op.adapter, 'windowManager');
    // The caller means to leave this tab, so the report may go on to any other tab.
    const now = { ...stage.baseline.now, window: { ...window, group: undefined } };
    return act(context, args, { ...stage, baseline: { ...stage.baseline, now } }, async () => {
      await manager.request(window, { kind: 'close' });
      return { via: 'system', summary: `asked ${JSON.stringify(window.title)} to close` };
    });
  },
  render: renderAction,
});
