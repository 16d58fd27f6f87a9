// Using a map: naming the screen that a look shows, and walking to another.
import { badArgs, type Delivery, hasCode, TapsightError } from '../core/errors.ts';
import type { Look } from '../core/look/look.ts';
import type { LookData } from '../core/look/published.ts';
import { likeness } from '../core/look/text-match.ts';
import { isApp } from '../core/look/window-choice.ts';
import { isSameCaption, wholeWordsTest } from '../core/select/caption.ts';
import { poll } from '../core/time.ts';
import { present } from '../engine/look/looks.ts';
import type { WindowArgs } from '../engine/options.ts';
import { findWindow } from '../engine/resolve/find-window.ts';
import { launchFault } from '../flows/file/step.ts';
import type { Session } from '../session/session.ts';
import { Rules } from './controls/harm.ts';
import { isExit } from './controls/kinds.ts';
import { Priorities } from './controls/priority.ts';
import { RunFolder } from './map/folder.ts';
import { type AppMap, type Control, canRestart, type Screen, type Target } from './map/format.ts';
import { type Leads, routesFrom } from './map/routes.ts';
import { App, Lost } from './run/app.ts';
import type { Host } from './run/host.ts';
import { originOf } from './run/outside.ts';
import { Walker } from './run/walker.ts';
import { Atlas } from './screens/atlas.ts';
import { signsOf } from './screens/signs.ts';

const MAX_ACTIONS = 60;
/** How long a start is given to reach a screen of the map. */
const START_MS = 15_000;

export interface GotoData extends LookData {
  readonly delivery: Delivery;
  /** The captions and keys that were pressed. */
  readonly pressed: readonly string[];
}

const isOfMap = ({ app, target }: AppMap, { window }: Pick<Look, 'window'>): boolean =>
  isApp(window, app) &&
  (!target.url || originOf(window.url) === originOf(target.url.replace(/[?#].*/, '')) || !/^https?:/.test(target.url));

/** From now on, each look at the map's app names its screen. */
export function useMap(session: Session, path: string): AppMap {
  const folder = new RunFolder(path);
  const map = folder.load();
  const atlas = new Atlas(structuredClone(map.screens));
  session.map = {
    folder: folder.path,
    nameOf: (look) => (isOfMap(map, look) && look.items.length > 0 ? atlas.recognise(signsOf(look))?.name : undefined),
  };
  return map;
}

function screenNamed({ screens }: AppMap, name: string): Screen {
  const whole = screens.filter((screen) => isSameCaption(screen.name, name));
  const [only, ...others] = whole.length > 0 ? whole : screens.filter((screen) => wholeWordsTest(name)(screen.name));
  if (only && others.length === 0) return only;
  const nearest = only
    ? [only, ...others]
    : screens.toSorted((a, b) => likeness(b.name, name) - likeness(a.name, name));
  throw new TapsightError(
    only ? 'AMBIGUOUS_TARGET' : 'ELEMENT_NOT_FOUND',
    `The map has ${only ? 'several screens' : 'no screen'} called ${JSON.stringify(name)}.`,
    {
      hint: `Nearest: ${nearest
        .slice(0, 8)
        .map((screen) => JSON.stringify(screen.name))
        .join(', ')}.`,
      details: { reason: only ? 'several' : 'none', screens: screens.map((screen) => screen.name) },
    },
  );
}

/** The session's window if it is the map's app, or else any that is. Without one, the app is started. */
async function reach(host: Host, app: App, map: AppMap, named: WindowArgs): Promise<void> {
  const { device = map.target.device, ...query } = named;
  const windowOf = async (args: WindowArgs) => {
    const scene = await findWindow(host, { ...args, device }).catch((error: unknown) => {
      if (hasCode(error, 'APP_NOT_FOUND', 'APP_EXITED', 'WINDOW_NOT_FOUND')) return undefined;
      throw error;
    });
    return scene && isOfMap(map, scene) ? scene.window : undefined;
  };
  if (Object.values(query).some((part) => part !== undefined))
    return app.attach((await findWindow(host, named)).window);
  const window = (await windowOf({})) ?? (await windowOf({ app: map.app }));
  if (window) return app.attach(window);
  const { program, args } = map.target;
  if (!canRestart(map.target) || (program && launchFault({ program, args })))
    throw new TapsightError('APP_NOT_FOUND', `${map.app} has no window.`, { hint: 'Start it, and try again.' });
  await app.start();
}

interface Goal {
  /** The control to use next, or undefined if none is known. */
  next(here: Screen, priorities: Priorities): Control | undefined;
  isReached(here: Screen, first: Screen): boolean;
  failure(here: Screen): TapsightError;
}

/** The cheapest control that has not been tried, ways back first. */
function untried(screen: Screen, priorities: Priorities, fits: (control: Control) => boolean): Control | undefined {
  const costOf = (control: Control): number =>
    (priorities.costOf(screen, control) ?? Infinity) - (isExit(control) ? 10 : 0);
  return screen.controls
    .filter((control) => fits(control) && costOf(control) < Infinity)
    .sort((a, b) => costOf(a) - costOf(b))[0];
}

/** Of two controls that lead to one screen, the one that names it is the less likely to do something else as well. */
const preferringNames =
  ({ screens }: AppMap, leads: Leads): Leads =>
  (screen, control) => {
    const way = leads(screen, control);
    return way && isSameCaption(control.caption, screens[way.to]?.name ?? '') ? { ...way, cost: way.cost - 0.1 } : way;
  };

async function walk(host: Host, app: App, screens: Screen[], rules: Rules, goal: Goal): Promise<GotoData> {
  const pressed: string[] = [];
  const atlas = new Atlas(screens);
  const walker = new Walker(host, app, atlas, rules);
  const delivery = (): Delivery => (walker.history.length > 0 ? 'delivered_verified' : 'not_delivered');
  try {
    const isNew = host.session.launches[0]?.window?.pid === app.main?.pid;
    const isKnown = (look: Look): boolean => screens.length === 0 || atlas.recognise(signsOf(look)) !== undefined;
    const patience = { timeout: isNew ? START_MS / 5 : 0, interval: 200, signal: host.client.signal };
    const { screen: first } = await walker.begin(await poll(() => app.look(), isKnown, patience), undefined);
    for (let turn = 0; !goal.isReached(walker.here.screen, first); turn += 1) {
      const { screen } = walker.here;
      const terms = { rules, start: -1, isAttached: true, hasRealData: true, mostPresses: MAX_ACTIONS / 2 };
      const control = turn < MAX_ACTIONS ? goal.next(screen, new Priorities(screens, terms)) : undefined;
      if (!control) {
        const look = await present(host, walker.here.look);
        throw goal.failure(screen).with({ delivery: delivery(), details: { look, pressed } });
      }
      const moves = walker.history.length;
      await walker.use(control);
      if (walker.history.length > moves) pressed.push(control.caption || `icon:${control.icon ?? 'unknown'}`);
    }
    const look = await present(host, walker.here.look);
    return { ...look, screen: walker.here.screen.name, delivery: delivery(), pressed };
  } catch (error) {
    if (!(error instanceof Lost)) throw error;
    const [code, what] =
      error.how === 'frozen'
        ? (['APP_UNRESPONSIVE', 'stopped responding'] as const)
        : (['APP_EXITED', 'ended or left'] as const);
    throw new TapsightError(code, `The app ${what} on the way.`, {
      hint: 'Start it again.',
      delivery: delivery(),
      details: { reason: error.how, exit: error.exit, lines: error.lines, pressed },
    });
  } finally {
    await app.detach();
  }
}

export async function goTo(host: Host, name: string, path: string | undefined, window: WindowArgs): Promise<GotoData> {
  if (path === undefined) throw badArgs('No map was named.', 'Give the --out folder of an `explore` as --map.');
  const map = useMap(host.session, path);
  const { id } = screenNamed(map, name);
  const known = map.screens.length;
  using _turn = await host.session.turns.forRun(host.client, 'a walk');
  const app = new App(host, { ...map.target, device: window.device ?? map.target.device });
  await reach(host, app, map, window);
  // What the explorer was allowed to press is not allowed here.
  return walk(host, app, map.screens, new Rules(), {
    isReached: (here) => here.id === id,
    next: (here, priorities) =>
      routesFrom(map.screens, here.id, preferringNames(map, priorities.leads)).get(id)?.hops[0]?.control ??
      untried(here, priorities, isExit),
    failure: (here) =>
      new TapsightError(
        'NOT_ACTIONABLE',
        `No way is known from ${here.id < known ? JSON.stringify(here.name) : 'this screen, which is not on the map,'} to ${JSON.stringify(name)}.`,
        {
          hint: 'Go to another screen, or close the app so that `goto` starts it afresh.',
          details: { reason: 'no-route' },
        },
      ),
  });
}

/** Leaves the present screen: by a way back, or else by any control that does no harm. */
export async function leave(host: Host, named: WindowArgs, seeing: Target['seeing']): Promise<GotoData> {
  using _turn = await host.session.turns.forRun(host.client, 'a walk');
  const { window } = await findWindow(host, named);
  const app = new App(host, { device: window.device, args: [], cwd: host.client.cwd, realData: true, seeing });
  await app.attach(window);
  const data = await walk(host, app, [], new Rules(), {
    isReached: (here, first) => here !== first,
    next: (here, priorities) => untried(here, priorities, () => true),
    failure: () =>
      new TapsightError('EXPECTATION_FAILED', 'Nothing leads out of this screen.', {
        hint: 'Controls that buy, delete, send or quit were not tried.',
        details: { reason: 'no-way-out' },
      }),
  });
  return { ...data, screen: host.session.map?.nameOf(await host.session.looks.get(data.id)) };
}
