// `explore`, from its order to its report.
import { isDeepStrictEqual } from 'node:util';
import { badArgs } from '../core/errors.ts';
import type { WindowArgs } from '../engine/options.ts';
import { findWindow } from '../engine/resolve/find-window.ts';
import { writeWhole } from '../session/files.ts';
import { VERSION } from '../version.ts';
import { Rules } from './controls/harm.ts';
import { RunFolder } from './map/folder.ts';
import { type AppMap, canRestart, type Target } from './map/format.ts';
import { compareMaps } from './report/baseline.ts';
import { junitOf } from './report/junit.ts';
import { pageOf } from './report/page.ts';
import { type ExploreData, resultOf } from './report/result.ts';
import { App } from './run/app.ts';
import type { Limits } from './run/budget.ts';
import { Explorer } from './run/explorer.ts';
import type { Host } from './run/host.ts';

export interface Order extends Limits {
  readonly seed: number;
  readonly out: string;
  /** Missing to go on with what the folder's map is of. */
  readonly target: Target | undefined;
  /** Which window, for an app that is running. */
  readonly window: WindowArgs;
  readonly press: readonly string[] | undefined;
  readonly avoid: readonly string[] | undefined;
  readonly baseline: string | undefined;
  readonly junit: string | undefined;
}

function mapFor(folder: RunFolder, target: Target | undefined): AppMap {
  const old = folder.loadIfBegun();
  if (!target && !old) throw badArgs('Nothing to explore was named.', 'Give a program after --, a URL, or --app.');
  const identityOf = ({ program, args, url, app }: Target): unknown => [program, args, url, app];
  if (old && target && !isDeepStrictEqual(identityOf(old.target), identityOf(target))) {
    const { program, args, url, app } = old.target;
    const named = [program, ...args, url, app].filter(Boolean).join(' ');
    throw badArgs(`${folder.path} holds a run of ${JSON.stringify(named)}.`, 'Give --out another folder.');
  }
  const empty = { app: '', start: 0, actions: 0, ms: 0, isComplete: false, screens: [], findings: [] };
  return { ...(old ?? empty), tapsight: VERSION, target: (target ?? old?.target) as Target };
}

export async function explore(host: Host, order: Order): Promise<ExploreData> {
  const { session, client } = host;
  const folder = new RunFolder(order.out);
  const oldFolder = order.baseline === undefined ? undefined : new RunFolder(order.baseline);
  if (oldFolder?.path === folder.path)
    throw badArgs('--baseline and --out are one folder.', 'Give the new run its own.');
  const old = oldFolder && { folder: oldFolder, map: oldFolder.load() };
  const map = mapFor(folder, order.target);

  using _turn = await session.turns.forRun(client, 'an exploration');
  const app = new App(host, map.target);
  const explorer = new Explorer(host, app, folder, map, new Rules(order.press, order.avoid), order, order.seed);
  function report(): ExploreData {
    const safe = session.secrets.withhold(map);
    const { priorities } = explorer;
    const comparison = old && compareMaps(old.map, safe);
    const data = { ...resultOf(folder, safe, priorities, comparison), junit: order.junit };
    if (map.screens.length === 0) return data;
    const baseline = old && comparison && { ...old, comparison };
    writeWhole(folder.report, pageOf({ folder, map: safe, data, priorities, baseline }));
    if (order.junit) writeWhole(order.junit, junitOf(data, map.app));
    return data;
  }

  try {
    const { device, app: name } = map.target;
    if (!canRestart(map.target))
      await app.attach((await findWindow(host, { app: name, ...order.window, device })).window);
    await explorer.run(report);
  } catch (error) {
    report();
    throw error;
  } finally {
    await (canRestart(map.target) ? app.stop() : app.detach());
  }
  return report();
}
