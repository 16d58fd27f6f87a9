import { asksOfText } from '../../core/check/has-text.ts';
import { Liveness } from '../../core/check/responsive.ts';
import type { EngineContext } from '../context.ts';
import type { Conditions, Probe } from './conditions.ts';

/**
 * A probe that is not met on the last picture of a frozen app. That a text shows is true also while the app is busy, as
 * on a loading screen, so such a check fails only for an app that is stopped.
 */
export function whileLive(context: EngineContext, args: Conditions, probe: Probe): Probe {
  const { stable, gone, value, count, state } = args;
  const asksOfContent = (value ?? count) !== undefined || asksOfText(args);
  const needsAnswer = Boolean(stable || gone || asksOfContent || (state !== undefined && state !== 'visible'));
  const liveness = new Liveness();
  return async () => {
    const finding = await probe();
    const { verdict, seen } = finding;
    if (verdict !== 'met' || !seen) return finding;
    const life = await liveness.of(await context.open(seen.window.device), seen.window, needsAnswer);
    if (life === 'frozen') return { verdict: 'unknown', says: `${seen.window.app} is not responding`, seen };
    return life === 'stale' ? probe() : finding;
  };
}
