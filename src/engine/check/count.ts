// The probe for `--count` above 0.

import { FRAMES_TO_AGREE } from '../../core/check/absence.ts';
import { judgeCount } from '../../core/check/count.ts';
import type { EngineContext } from '../context.ts';
import { createWatcher, lookOptions, select } from '../look/looks.ts';
import { findWindow } from '../resolve/find-window.ts';
import type { Conditions, Probe } from './conditions.ts';

export function countProbe(context: EngineContext, args: Conditions, wanted: number): Probe {
  const observe = createWatcher();
  let agreeing = 0;
  return async () => {
    const before = agreeing;
    agreeing = 0;
    const look = await observe(await findWindow(context, args), lookOptions(context, args));
    const { seen, found, doubt, options } = await select(context, look, args);
    if (doubt) return { verdict: 'unknown', says: doubt.why, seen, items: doubt.parents };
    const finding = { ...judgeCount(seen, args, found, wanted, options), seen, items: found[0] && found };
    if (finding.verdict !== 'met') return finding;
    agreeing = before + 1;
    const usedPixels = seen.silent.length > 0 || args.image !== undefined;
    return usedPixels && agreeing < FRAMES_TO_AGREE ? { ...finding, verdict: 'unknown', isConfirming: true } : finding;
  };
}
