// Looks for faults in what the walk shows: on each screen, in the log, and in the way that the app is lost.
import { gistOf, isErrorLine, mainErrorIn } from '../../core/audit/error-lines.ts';
import type { Fault } from '../../core/audit/faults.ts';
import { sameSize } from '../../core/geometry.ts';
import { sleep } from '../../core/time.ts';
import { BLANK_MS, lastingFaults } from '../../engine/check/audit.ts';
import { isDead } from '../controls/dead.ts';
import { hasWayOut } from '../controls/kinds.ts';
import type { Priorities } from '../controls/priority.ts';
import { type AppMap, controlOf, type Finding, type Move, screenIn } from '../map/format.ts';
import { standTogether } from '../screens/likeness.ts';
import type { App, Lost } from './app.ts';
import { isCrash } from './crash.ts';
import type { Findings, Found } from './findings.ts';
import { movesBetween } from './flows.ts';
import type { Host } from './host.ts';
import type { Place } from './surveyor.ts';
import type { Walker } from './walker.ts';

/** A screen whose words keep changing is audited no more often than this. */
const MAX_AUDITS = 8;
const LOG_TAIL = 15;

export class Inspection {
  readonly #host: Host;
  readonly #app: App;
  readonly #map: AppMap;
  readonly #walker: Walker;
  readonly #findings: Findings;
  readonly #audits = new Map<number, number>();
  /** The errors that have been dealt with, and those that the app logs as it starts. */
  readonly #errors = new Set<string>();

  constructor(host: Host, app: App, map: AppMap, walker: Walker, findings: Findings) {
    this.#host = host;
    this.#app = app;
    this.#map = map;
    this.#walker = walker;
    this.#findings = findings;
  }

  async ofScreen({ screen, look, hasNews }: Place): Promise<void> {
    const audits = this.#audits.get(screen.id) ?? 0;
    if (!hasNews || audits >= MAX_AUDITS) return;
    this.#audits.set(screen.id, audits + 1);
    const again = () => this.#app.look(true);
    const { seen, faults } = await lastingFaults(this.#host, look.picture ? look : await again(), again);
    // What lies behind a dialog was audited on its own screen.
    const isBehind = (fault: Fault): boolean =>
      screen.signs.some((sign) => sign.isInherited && standTogether(sign, fault));
    for (const fault of faults.filter((each) => !isBehind(each)))
      await this.#findings.add({ ...fault, history: [...this.#walker.history] }, screen, seen);
  }

  /** An error before the first move has not followed an action. */
  async ofLog(): Promise<Finding | undefined> {
    const lines = await this.#app.log();
    const errors = lines.filter((line) => isErrorLine(line) && !this.#errors.has(gistOf(line)));
    for (const line of errors) this.#errors.add(gistOf(line));
    const text = mainErrorIn(errors);
    return text === undefined ? undefined : this.#blame({ kind: 'log-error', text, lines: lines.slice(-LOG_TAIL) });
  }

  async ofLoss({ how, exit, lines }: Lost): Promise<Finding | undefined> {
    const move = this.#walker.history.at(-1);
    const control = move && controlOf(this.#map, move);
    if (!move || !control) return undefined;
    // A way that has worked before is not given up for one loss, which may have come of something earlier.
    if (typeof control.outcome?.to === 'number' && control.outcome.to !== move.screen) control.misses += 1;
    else control.outcome = { to: how === 'outside' ? 'outside' : 'ended', times: 1 };
    const recent = await this.#app.log();
    const tail = (lines.length > 0 ? lines : recent).slice(-LOG_TAIL);
    if (how === 'frozen')
      return this.#blame({ kind: 'freeze', text: 'It stopped drawing and answering.', lines: tail });
    if (how === 'outside') return undefined;

    const error = mainErrorIn(recent.filter((line) => !this.#errors.has(gistOf(line))));
    if (!isCrash({ exit, hasLoggedError: error !== undefined }, screenIn(this.#map, move.screen), control))
      return undefined;
    const ending = exit === undefined ? 'It ended' : `It ended with ${exit}`;
    return this.#blame({ kind: 'crash', text: error ?? `${ending}.`, lines: [...tail, `${ending}.`] });
  }

  /** Called when nothing is left to try on the present screen. */
  async ofTrap(priorities: Priorities): Promise<Finding | undefined> {
    const { screen, look } = this.#walker.here;
    const { history } = this.#walker;
    const isSpent = screen.controls.every(
      (control) => !priorities.held(screen, control) && priorities.costOf(screen, control) === undefined,
    );
    const isBlank = this.#findings.has({ kind: 'blank-screen', text: '' }, screen);
    const isStuck =
      history.length > 2 && history.slice(-3).every((move) => move.screen === screen.id && !move.isInPlace);
    const fault = { kind: 'dead-end', text: 'Nothing leads out.' } as const;
    // It has the controls of the screen before it, and they work. So it is that screen in another state.
    const works = screen.controls.some(({ role, tries, silences }) => role && tries > 0 && silences === 0);
    if (screen.chain > 0 && works) return undefined;
    if (!isSpent || hasWayOut(screen) || isBlank || this.#findings.has(fault, screen)) return undefined;
    if (screen.id === this.#map.start && !(screen.moves && isStuck)) return undefined;
    await sleep(BLANK_MS, this.#host.client.signal);
    const { screen: now, look: later } = await this.#walker.refresh();
    if (now !== screen) return undefined;

    // An app that still takes its events and draws no more looks like a dead end, except that it used to move.
    const [a, b] = [look.picture, later.picture];
    const hasStopped =
      a && b && sameSize(a, b) && this.#host.session.platform.vision.difference(a, b).patches().length === 0;
    if (!(screen.moves && hasStopped && isStuck))
      return screen.id === this.#map.start
        ? undefined
        : this.#findings.add({ ...fault, history: [...history] }, screen, later);
    const last = history.findLastIndex((move) => move.screen !== screen.id || move.isInPlace);
    const culprit = history[last]?.isInPlace ? last : last + 1;
    for (const move of history.splice(culprit + 1))
      Object.assign(controlOf(this.#map, move) ?? {}, { tries: 0, silences: 0, misses: 0, outcome: undefined });
    Object.assign(controlOf(this.#map, history[culprit] as Move) ?? {}, {
      silences: 0,
      outcome: { to: 'ended', times: 1 },
    });
    return this.#blame({ kind: 'freeze', text: 'It stopped drawing.', ending: [{ goto: null, leave: true }] });
  }

  /** Whether a control is dead shows only when its neighbours have been tried. */
  async ofControls(priorities: Priorities): Promise<void> {
    const { screens, start } = this.#map;
    for (const screen of screens) {
      if (this.#findings.has({ kind: 'dead-end', text: '' }, screen)) continue;
      for (const [at, control] of screen.controls.entries()) {
        if (!control.step || !isDead(screens, screen, control, priorities.twinsOf(control))) continue;
        // An error in its handler is why it does nothing, and is reported already.
        if (this.#map.findings.some(({ trigger }) => trigger?.screen === screen.id && trigger.control === at)) continue;
        const { caption: text, bounds, step } = control;
        const trigger = { screen: screen.id, control: at, step };
        const history = movesBetween(this.#map, start, screen.id) ?? [];
        await this.#findings.add({ kind: 'dead-control', text, bounds, history, trigger }, screen, undefined);
      }
    }
  }

  /** Puts a fault down to the last move. */
  #blame(fault: Omit<Found, 'history' | 'trigger'>): Promise<Finding | undefined> | undefined {
    const { history, aimedIn } = this.#walker;
    const trigger = history.at(-1);
    const control = trigger && controlOf(this.#map, trigger);
    if (!trigger || !control) return undefined;
    // A control that does nothing but fail is that fault, and no other.
    control.silences = 0;
    const found = { ...fault, bounds: control.bounds, history: history.slice(0, -1), trigger };
    return this.#findings.add(found, screenIn(this.#map, trigger.screen), aimedIn);
  }
}
