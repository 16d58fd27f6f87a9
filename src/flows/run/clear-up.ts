// What a round that failed has left behind. The next round must not type into its dialogs, or after its text.
import { type Failure, TapsightError } from '../../core/errors.ts';
import { poll } from '../../core/time.ts';
import type { OpenDialog } from './dialogs.ts';
import type { Host, StepCommands } from './host.ts';
import { CLOSING_MS, type Sequence } from './sequence.ts';

/** An error box over a form over a list. */
const MAX_DIALOGS = 3;

const stop = (reason: string, message: string, hint: string): Failure =>
  new TapsightError('NOT_ACTIONABLE', `${message}, so the run cannot go on.`, { hint, details: { reason } }).toJSON();

/**
 * Gives the reason why the run cannot go on, if there is one. `commands` is given for a flow with no `reset`. Its dialogs
 * are then cancelled with Escape, which does that on every platform.
 */
export async function clearUpAfter(
  host: Host,
  sequence: Sequence,
  round: string,
  commands: StepCommands | undefined,
): Promise<Failure | undefined> {
  const search = (): Promise<OpenDialog | undefined> =>
    sequence.openDialog({ looksAgain: true, takesAll: commands !== undefined });
  const once = (old: OpenDialog | undefined): Promise<OpenDialog | undefined> =>
    poll(search, (now) => !now || now.text !== old?.text, {
      timeout: CLOSING_MS,
      interval: 100,
      signal: host.client.signal,
    });
  let dialog = await search();
  if (dialog && !commands) dialog = await once(dialog);
  for (let count = 0; dialog && commands && count < MAX_DIALOGS; count += 1) {
    await commands.run('press', { keys: 'Escape', device: dialog.window.device, windowId: dialog.window.id });
    dialog = await once(dialog);
  }
  if (dialog) {
    const hint = 'Give the flow a `reset` that closes it, such as `click: OK` with `optional: true`.';
    return stop('dialog-open', `The dialog of ${round} is still open`, hint);
  }
  for (const { device, id: windowId } of commands ? sequence.typedIn : []) {
    if (!(await host.hasWindow({ device, windowId }))) continue;
    const hint = 'Use `fill`, which replaces it. Or give the flow a `reset` that empties the form.';
    return stop('text-left', `What ${round} has typed may still be in its field`, hint);
  }
  return undefined;
}
