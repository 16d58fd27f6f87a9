// Turning a drawn checkbox, radio button or switch on or off. Nothing is sent if it is so already.
import { looksChecked } from '../../core/appearance.ts';
import { TapsightError } from '../../core/errors.ts';
import { describe, type Item, type Look } from '../../core/look/look.ts';
import type { EngineContext } from '../context.ts';
import type { GuardArgs } from '../options.ts';
import { clickAt } from '../press/press.ts';
import type { Sent } from './act.ts';
import { type AimedAtRegion, appearanceNow, readBackControl, sameControl } from './drawn-values.ts';

export async function setDrawnToggle(
  context: EngineContext,
  aimed: AimedAtRegion,
  wanted: boolean,
  how: GuardArgs,
): Promise<Sent> {
  const { item } = aimed.target;
  const state = wanted ? 'checked' : 'unchecked';
  if (looksChecked(appearanceNow(aimed)) === wanted) {
    return { via: 'pointer', summary: `${describe(item)} is already ${state}`, needless: true, value: state };
  }
  function judge(now: Item | undefined): Partial<Sent> {
    const isChecked = looksChecked(now?.appearance);
    if (isChecked === wanted) return { verified: true, value: state, warnings: [] };
    if (isChecked === undefined) return {};
    throw new TapsightError('WRITE_IGNORED', `${describe(item)} was clicked, and does not look ${state}.`, {
      hint: 'The app refused or undid it. Look at the image before you try again.',
      details: { reason: 'unchanged' },
    });
  }
  const pointed = await clickAt(context, aimed, how);
  const seen = await readBackControl(aimed, item, (now) => looksChecked(now.appearance) === wanted);
  return {
    ...pointed,
    summary: `${state} ${describe(item)}`,
    verified: false,
    warnings: ['its state could not be read back'],
    ...judge(seen?.item),
    confirm: (after: Look) => judge(sameControl(item, after)),
  };
}
