// A walk through the phone's Settings with the ordinary commands, to show that they work on it. It changes no setting.
import type { Check } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import type { ItemData, LookData } from '../../core/look/published.ts';
import { isCheckable } from '../../core/vocabulary.ts';
import { counted } from '../../core/wording.ts';
import type { ActionData } from '../../engine/act/act.ts';
import type { Context } from '../command.ts';

const SETTINGS = 'com.android.settings';

const unmet = (message: string): TapsightError =>
  new TapsightError('EXPECTATION_FAILED', message, {
    hint: 'Unlock the phone and try again. If it fails again, please report this output.',
  });

/** A row that only leads to another page: one that holds a switch would flip it. */
function plainRowOf({ items }: LookData): ItemData {
  const holds = (row: ItemData): ItemData[] =>
    items.filter(({ parent }) => parent === row.ref).flatMap((child) => [child, ...holds(child)]);
  const rows = items.filter((item) => item.role === 'listitem' && !holds(item).some(isCheckable));
  // The first is often an account, which belongs to another app.
  const row = rows[1] ?? rows[0];
  if (row) return row;
  throw unmet(`Settings shows no list: only ${counted(items.length, 'item')} found.`);
}

function requireReaction({ delivery, changes }: ActionData): string {
  if (delivery === 'delivered_verified') return counted(changes?.appeared.length ?? 0, 'new item');
  throw unmet('The input was sent, and the screen did not change.');
}

export async function selfCheck(context: Context, device: string): Promise<Check[]> {
  async function run<Data = ActionData>(command: string, args: Record<string, unknown> = {}): Promise<Data> {
    const { envelope } = await context.dispatch({ command, args: { ...args, device } });
    if (envelope.ok) return envelope.data as Data;
    throw new TapsightError(envelope.error.code, envelope.error.message, envelope.error);
  }

  let row: ItemData;
  let middle: string;
  const steps: Record<string, () => Promise<string>> = {
    async launch() {
      // With -S it starts afresh, on its first page.
      const look = await run<LookData>('launch', { program: SETTINGS, args: ['-S'] });
      row = plainRowOf(look);
      middle = `@${look.id}:${Math.floor(look.frame.width / 2)},${Math.floor(look.frame.height / 2)}`;
      return `Settings, with ${counted(look.items.length, 'item')}`;
    },
    async vision() {
      const { items } = await run<LookData>('snapshot', { mode: 'vision' });
      if (items.length === 0) throw unmet('Nothing was found in the pixels.');
      return counted(items.length, 'region');
    },
    async tap() {
      const tapped = await run('tap', { ref: row.ref });
      return `${requireReaction(tapped)}, and ${tapped.guard?.gapMs} ms from the last capture to the press`;
    },
    async guard() {
      // Should the guard let it through, a scroll does no harm.
      const refusal = await run('scroll', { ref: middle }).then(() => undefined, TapsightError.from);
      if (refusal?.code === 'STALE_FRAME') return 'a point on the previous page was refused';
      throw refusal ?? unmet('A point on the previous page was not refused.');
    },
    back: async () => requireReaction(await run('press', { keys: 'Back' })),
    scroll: async () => requireReaction(await run('scroll', { direction: 'down' })),
    async logs() {
      const { lines } = await run<{ lines: string[] }>('logs', { all: true });
      if (lines.length === 0) throw unmet('logcat is empty. It may be switched off in the developer options.');
      return counted(lines.length, 'line');
    },
    async close() {
      await run('close-app', { app: SETTINGS });
      return 'Settings is closed';
    },
  };

  const checks = await (await context.open(device)).adapter.diagnose();
  // Each step stands on the one before, so the first fault ends the walk.
  for (const [name, step] of Object.entries(steps)) {
    const start = performance.now();
    try {
      checks.push({ name, ok: true, detail: `${await step()}, in ${Math.round(performance.now() - start)} ms` });
    } catch (error) {
      const { message, hint } = TapsightError.from(error);
      return [...checks, { name, ok: false, detail: message, fix: hint }];
    }
  }
  return checks;
}
