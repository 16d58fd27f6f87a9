// The shortest known ways between screens.
import type { Control, Screen } from './format.ts';

export interface Hop {
  readonly screen: Screen;
  readonly control: Control;
  readonly to: number;
}

export interface Route {
  readonly cost: number;
  readonly hops: readonly Hop[];
}

/** Where a control can be relied on to lead, and at what cost in actions. */
export type Leads = (screen: Screen, control: Control) => { readonly to: number; readonly cost: number } | undefined;

/** A control that fails this often in a row is given up. */
export const MAX_MISSES = 2;

/** By what each control was seen to do. */
export const asSeen: Leads = ({ id }, { outcome, misses, view }) =>
  outcome && typeof outcome.to === 'number' && outcome.to !== id && misses < MAX_MISSES
    ? { to: outcome.to, cost: outcome.times + view }
    : undefined;

/** The cheapest route to each screen that can be reached. */
export function routesFrom(screens: readonly Screen[], from: number, leads: Leads): Map<number, Route> {
  const routes = new Map<number, Route>([[from, { cost: 0, hops: [] }]]);
  const open = new Set([from]);
  const costOf = (id: number): number => routes.get(id)?.cost ?? Infinity;
  while (open.size > 0) {
    const id = [...open].reduce((best, other) => (costOf(other) < costOf(best) ? other : best));
    open.delete(id);
    const [screen, { cost, hops } = { cost: 0, hops: [] }] = [screens[id], routes.get(id)];
    for (const control of screen?.controls ?? []) {
      const edge = screen && leads(screen, control);
      if (!edge || cost + edge.cost >= costOf(edge.to)) continue;
      routes.set(edge.to, { cost: cost + edge.cost, hops: [...hops, { screen, control, to: edge.to }] });
      open.add(edge.to);
    }
  }
  return routes;
}
