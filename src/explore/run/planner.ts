// Chooses the next step: towards the control that costs least, with the way to it.
import { createHash } from 'node:crypto';
import { hasWayOut, isExit } from '../controls/kinds.ts';
import { LATE, type Priorities } from '../controls/priority.ts';
import { type AppMap, type Control, canRestart } from '../map/format.ts';
import { routesFrom } from '../map/routes.ts';
import type { Walker } from './walker.ts';

/** A restart takes seconds, and loses what has been unlocked. */
const RESTART_COST = 4;

export interface Choice {
  readonly next: Control | 'restart';
  readonly cost: number;
  /** Its goal is among the least promising. */
  readonly isLate: boolean;
}

/** Less than any difference between two costs. */
const tieBreak = (...parts: readonly number[]): number =>
  createHash('sha1').update(parts.join()).digest().readUInt16BE() / 2 ** 16 / 1000;

export function choose(map: AppMap, walker: Walker, priorities: Priorities, seed: number): Choice | undefined {
  const { screens, start, target } = map;
  const { screen: here, view } = walker.here;
  const shown = walker.shown();
  const near = routesFrom(screens, here.id, priorities.leads);
  const afresh = canRestart(target) ? routesFrom(screens, start, priorities.leads) : undefined;
  // Everything on a screen with no known way out is tried before a restart, which would leave that question open.
  const isTrapped = here.id !== start && !hasWayOut(here);
  let best: Choice | undefined;
  for (const screen of screens) {
    const route = near.get(screen.id);
    const restart = (afresh?.get(screen.id)?.cost ?? Infinity) + RESTART_COST;
    const walk = Math.min(route?.cost ?? Infinity, restart);
    if (walk >= (best?.cost ?? Infinity)) continue;
    for (const [at, control] of screen.controls.entries()) {
      const own = priorities.costOf(screen, control);
      if (own === undefined) continue;
      const isOutOfView = control.isDrawn && !shown.has(control);
      const scrolls = isOutOfView ? Math.abs(control.view - (screen === here ? view : 0)) : 0;
      const urged = screen === here && isTrapped ? Math.min(own, RESTART_COST - 0.5 + own / 100) : own;
      const cost = walk + scrolls + urged + tieBreak(seed, screen.id, at);
      const next = walk === restart ? 'restart' : (route?.hops[0]?.control ?? control);
      if (cost < (best?.cost ?? Infinity)) best = { cost, isLate: own >= LATE, next };
    }
  }
  return best;
}

/** A known screen has been entered by another caption. Where this control leads tells whether it is the same screen. */
export function probeFor({ here: { screen }, path }: Walker, by: Control, priorities: Priorities): Control | undefined {
  const isBy = (entry: string | undefined): boolean => entry?.endsWith(` ${by.caption}`) === true;
  const tells = (control: Control): boolean => {
    const { outcome, role } = control;
    const isOwn = role !== '' && !isExit(control) && priorities.twinsOf(control).length === 0;
    const leadsOn = priorities.leads(screen, control) !== undefined && !path.has(outcome?.to);
    return isOwn && leadsOn && outcome?.entry !== undefined && !isBy(outcome.entry);
  };
  return isBy(path.entry) ? screen.controls.find(tells) : undefined;
}
