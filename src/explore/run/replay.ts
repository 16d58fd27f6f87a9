// Confirms a finding by running its flow, and makes that flow as short as a few replays can.
import { hasCode, TapsightError } from '../../core/errors.ts';
import type { RunFolder } from '../map/folder.ts';
import type { AppMap, Finding, Move } from '../map/format.ts';
import type { App } from './app.ts';
import type { Findings } from './findings.ts';
import { movesBetween } from './flows.ts';
import type { Host } from './host.ts';

/** A flow has at most 1,000 steps, and a move may take two. */
const MAX_MOVES = 400;
/** These kinds are faults only if they come back. The others were seen for what they are. */
const MUST_RETURN: readonly Finding['kind'][] = ['dead-control', 'dead-end', 'freeze', 'log-error'];

function isThatFault({ kind }: Finding, error: TapsightError): boolean {
  if (kind === 'crash') return error.code === 'APP_EXITED';
  if (kind === 'freeze' && error.code === 'APP_UNRESPONSIVE') return true;
  const reasons = kind === 'dead-control' ? ['no-change'] : ['faults', 'no-way-out'];
  return error.code === 'EXPECTATION_FAILED' && reasons.includes(String(error.details.reason));
}

/** The shortest way that passes each of these moves in turn, and ends on `screen`. */
function wayThrough(map: AppMap, stops: readonly Move[], screen: number): Move[] | undefined {
  const legs = [...stops.map((stop) => stop.screen), screen].map((to, at) => {
    const leg = movesBetween(map, stops[at - 1]?.screen ?? map.start, to);
    return leg && [...leg, ...stops.slice(at, at + 1)];
  });
  return legs.includes(undefined) ? undefined : (legs as Move[][]).flat();
}

const keyOf = (way: readonly Move[]): string => way.map(({ screen, control }) => `${screen}.${control}`).join();

export interface Allowance {
  /** How many actions the replays of one finding may take. */
  readonly actions: number;
  spend(actions: number): void;
}

export class Replayer {
  readonly #host: Host;
  readonly #app: App;
  readonly #folder: RunFolder;
  readonly #map: AppMap;
  readonly #findings: Findings;

  constructor(host: Host, app: App, folder: RunFolder, map: AppMap, findings: Findings) {
    this.#host = host;
    this.#app = app;
    this.#folder = folder;
    this.#map = map;
    this.#findings = findings;
  }

  /** The app is left closed. With too few actions for a replay, the finding stays as it was seen. */
  async confirm(finding: Finding, allowance: Allowance): Promise<void> {
    const { history, screen, kind } = finding;
    let left = allowance.actions;
    const results = new Map<string, boolean>();
    const reproduces = async (way: Move[] | undefined): Promise<boolean> => {
      if (!way || results.has(keyOf(way))) return results.get(keyOf(way ?? [])) === true && way !== undefined;
      const cost = 1 + way.length + Number(finding.trigger !== undefined);
      if (cost > left || way.length > MAX_MOVES) return false;
      left -= cost;
      allowance.spend(cost);
      results.set(keyOf(way), await this.#fails(finding, way));
      return results.get(keyOf(way)) === true;
    };

    // A fault may need what was set on its own screen, or on any other, or all that was done.
    const changes = history.filter(({ isInPlace }) => isInPlace);
    const arrival = history.findLastIndex((move) => move.screen !== screen);
    const local = history.slice(arrival + 1).filter(({ isInPlace }) => isInPlace);
    let stops: Move[] | undefined;
    for (const some of [[], local, changes])
      if (!stops && (await reproduces(wayThrough(this.#map, some, screen)))) stops = some;
    for (let isShorter = true; stops && stops.length > 1 && isShorter; ) {
      const half: number = Math.ceil(stops.length / 2);
      isShorter = false;
      for (const some of [stops.slice(half), stops.slice(0, half)] as Move[][]) {
        if (!isShorter && (await reproduces(wayThrough(this.#map, some, screen)))) [stops, isShorter] = [some, true];
      }
    }
    const way = stops ? wayThrough(this.#map, stops, screen) : (await reproduces(history)) ? history : undefined;

    const hasTriedAll = results.has(keyOf(history)) || (results.size > 0 && kind !== 'log-error' && kind !== 'freeze');
    if (!way && hasTriedAll && MUST_RETURN.includes(kind)) return this.#findings.drop(finding);
    if (results.size > 0)
      Object.assign(finding, {
        way: way ?? history.slice(-MAX_MOVES),
        reproduced: way ? true : results.has(keyOf(history)) ? false : undefined,
      });
    this.#findings.write(finding);
  }

  async #fails(finding: Finding, way: Move[]): Promise<boolean> {
    const { session, client, send } = this.#host;
    const { device, cwd } = this.#map.target;
    await this.#app.stop();
    this.#findings.write({ ...finding, way });
    const [before] = session.launches;
    try {
      await send('flow', { action: 'run', file: this.#folder.finding(finding, 'yaml'), restart: true, device }, cwd);
      return false;
    } catch (thrown) {
      if (client.signal.aborted || hasCode(thrown, 'INTERNAL', 'STORAGE_FAILED')) throw thrown;
      return isThatFault(finding, TapsightError.from(thrown));
    } finally {
      this.#findings.write(finding);
      const [launch] = session.launches;
      if (launch !== before && launch?.window) await this.#app.stop(launch.window);
    }
  }
}
