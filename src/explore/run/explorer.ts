// One run: go to the cheapest control that is worth a try, use it, look for faults, and again.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { TapsightError } from '../../core/errors.ts';
import { sameSize } from '../../core/geometry.ts';
import { scaleOf } from '../../core/look/look.ts';
import { poll } from '../../core/time.ts';
import { counted, fields, inert } from '../../core/wording.ts';
import type { Rules } from '../controls/harm.ts';
import { hasWayOut, isExit, LATE, Priorities } from '../controls/priority.ts';
import type { RunFolder } from '../map/folder.ts';
import { type AppMap, type Control, canRestart, type Finding, type Screen } from '../map/format.ts';
import { asSeen, routesFrom } from '../map/routes.ts';
import { Atlas } from '../screens/atlas.ts';
import { signsOf } from '../screens/signs.ts';
import { type App, Lost } from './app.ts';
import { Findings } from './findings.ts';
import { movesBetween } from './flows.ts';
import type { Host } from './host.ts';
import { Inspection } from './inspection.ts';
import { Replayer } from './replay.ts';
import type { Place } from './surveyor.ts';
import { Walker } from './walker.ts';

/** A restart takes seconds, and loses what has been unlocked. */
const RESTART_COST = 4;
/** A splash screen has passed by then. */
const START_MS = 8000;
/** A flow cannot hold many more. */
const MAX_HISTORY = 300;
/** Shares of a run: for moving one story on, and for the replays of one finding. */
const SHARES = { story: 0.08, replays: 0.12 };
const LEAST = { story: 12, replays: 14 };
/** What a run of some minutes counts as, for those shares. */
const ACTIONS_A_MINUTE = 50;
const PICTURE_SIZE = 800;
/** An app that ends this often before any input cannot be explored. */
const MAX_FAILED_STARTS = 2;
/** A screen is tried again from so many other ways in, to see whether it is the same one. */
const MAX_PROBES = 2;

export interface Limits {
  readonly maxActions: number;
  readonly minutes: number;
  readonly seed: number;
}

interface Choice {
  readonly next: Control | 'restart';
  readonly cost: number;
  /** Its goal is among the least promising. */
  readonly isLate: boolean;
}

class Spent extends Error {}

export class Explorer {
  readonly #host: Host;
  readonly #app: App;
  readonly #folder: RunFolder;
  readonly #map: AppMap;
  readonly #rules: Rules;
  readonly #limits: Limits;
  readonly #atlas: Atlas;
  readonly #walker: Walker;
  readonly #findings: Findings;
  readonly #inspection: Inspection;
  readonly #replayer: Replayer;
  readonly #began = performance.now();
  readonly #probes = new Map<Screen, number>();
  /** The screens that have been checked for being dead ends, and the findings that have had their replays. */
  readonly #hasLooked = new Set<Screen>();
  readonly #replayed = new Set<Finding>();
  #savedAt = this.#began;
  #actions = 0;
  #failedStarts = 0;
  #isUp = false;

  constructor(host: Host, app: App, folder: RunFolder, map: AppMap, rules: Rules, limits: Limits) {
    this.#host = host;
    this.#app = app;
    this.#folder = folder;
    this.#map = map;
    this.#rules = rules;
    this.#limits = limits;
    this.#atlas = new Atlas(map.screens);
    this.#walker = new Walker(host, app, this.#atlas, rules, {
      beforeInput: async () => this.#spend(1),
      async keepCrop(name, picture) {
        if (!existsSync(folder.crop(name))) await host.session.platform.vision.save(picture, folder.crop(name));
        return folder.cropFromFlow(name);
      },
    });
    this.#findings = new Findings(host, folder, map);
    this.#inspection = new Inspection(host, app, map, this.#walker, this.#findings);
    this.#replayer = new Replayer(host, app, folder, map, this.#findings);
  }

  get priorities(): Priorities {
    const { screens, start, target } = this.#map;
    const terms = { start, isAttached: !canRestart(target), hasRealData: target.realData };
    return new Priorities(screens, { ...terms, rules: this.#rules, mostPresses: this.#share('story') });
  }

  /** However it ends, the map and the flows are written. `onFinding` is called when there is a new one. */
  async run(onFinding: () => void): Promise<void> {
    const map = this.#map;
    map.isComplete = false;
    // An earlier run may have ended between a press and the look after it.
    for (const control of map.screens.flatMap(({ controls }) => controls)) if (!control.outcome) control.tries = 0;
    try {
      while (!map.isComplete) {
        const known = map.findings.length;
        await this.#turn().catch((thrown: unknown) =>
          thrown instanceof Lost ? this.#onLoss(thrown) : Promise.reject(thrown),
        );
        this.#save();
        if (map.findings.length !== known) onFinding();
        if (!this.#isUp && !canRestart(map.target)) break;
      }
      await this.#confirmAll();
    } catch (thrown) {
      if (!(thrown instanceof Spent)) throw thrown;
    } finally {
      await this.#inspection.ofControls(this.priorities);
      for (const finding of map.findings) this.#findings.write(finding);
      this.#save();
    }
  }

  async #turn(): Promise<void> {
    this.#tell();
    if (this.#left <= 0) throw new Spent();
    if (!this.#isUp) return this.#start();
    // An error may be logged a moment after its action's report.
    if (await this.#checkLog()) return;
    const priorities = this.priorities;
    const { next, isLate = true } = this.#choose(priorities) ?? {};
    const { here } = this.#walker;
    const isTrapped = here.screen.id !== this.#map.start && !hasWayOut(here.screen);
    if (isLate && !(isTrapped && !this.#hasLooked.has(here.screen)) && (await this.#confirmAll())) return;
    if (typeof next === 'object') return this.#use(next);
    const { screen } = this.#walker.here;
    this.#hasLooked.add(screen);
    const finding = await this.#inspection.ofTrap(priorities);
    if (finding?.kind === 'freeze') return this.#confirm(finding);
    if (this.#walker.here.screen !== screen) return this.#survey(this.#walker.here);
    if (next === 'restart') this.#isUp = false;
    else this.#map.isComplete = true;
  }

  async #start(): Promise<void> {
    const map = this.#map;
    this.#walker.history = [];
    if (canRestart(map.target)) {
      this.#spend(1);
      await this.#app.start();
    }
    map.app = this.#app.main?.app ?? map.app;
    const expected = canRestart(map.target) ? map.screens[map.start] : undefined;
    const isThere = (look: Place['look']): boolean => !expected || this.#atlas.recognise(signsOf(look)) !== undefined;
    const look = await poll(() => this.#app.look(), isThere, {
      timeout: START_MS,
      interval: 200,
      signal: this.#host.client.signal,
    });
    const place = await this.#walker.begin(look, map.start);
    if (canRestart(map.target)) map.start = place.screen.id;
    this.#isUp = true;
    await this.#inspection.ofLog();
    await this.#survey(place);
  }

  async #use(control: Control): Promise<void> {
    const walker = this.#walker;
    const { screen: from, look: before } = walker.here;
    const isFirstTry = control.tries === 0;
    const place = await walker.use(control);
    this.#failedStarts = 0;
    if (
      control.isInherited &&
      control.silences > 0 &&
      this.priorities.twinsOf(control).some((twin) => asSeen(twin.screen, twin.control))
    )
      from.isModal = true;
    await this.#survey(place);
    if (await this.#checkLog()) return;
    const isChanged = control.isDisruptive && control.outcome?.to === 'outside';
    const isResized =
      place.screen === from &&
      !sameSize(before.window.size, place.look.window.size) &&
      place.look.mode !== 'tree' &&
      !place.look.window.client &&
      !before.window.client;
    if ((isChanged || isResized || walker.history.length > MAX_HISTORY) && canRestart(this.#map.target))
      this.#isUp = false;
    else if (isFirstTry && !place.isNew && place.screen !== from && !isExit(control))
      await this.#probe(place.screen, control);
  }

  /** A known screen has been entered by another caption. One of its controls tells whether it is the same screen. */
  async #probe(screen: Screen, by: Control): Promise<void> {
    const walker = this.#walker;
    const [probes, { priorities }] = [this.#probes.get(screen) ?? 0, this];
    const isOtherWayIn = ({ outcome }: Control): boolean =>
      outcome?.entry !== undefined && outcome.entry !== walker.entry && !outcome.entry.endsWith(` ${by.caption}`);
    const test = screen.controls.find(
      (control) =>
        control.role &&
        !isExit(control) &&
        isOtherWayIn(control) &&
        priorities.twinsOf(control).length === 0 &&
        priorities.leads(screen, control) &&
        !walker.isOnPath(control.outcome?.to ?? 0),
    );
    if (!test || probes >= MAX_PROBES || !walker.entry?.endsWith(` ${by.caption}`)) return;
    this.#probes.set(screen, probes + 1);
    await this.#survey(await walker.use(test));
  }

  /** Keeps a picture of each screen that has none, and audits what is new. */
  async #survey(place: Place): Promise<void> {
    const { session, trace } = this.#host;
    const file = this.#folder.picture(place.screen);
    if (place.isNew || !existsSync(file)) {
      const look = place.look.picture ? place.look : await this.#app.look(true);
      const [picture, scale] = [
        trace.pictureOf(look),
        scaleOf({ ...look, options: { mode: 'auto', maxSize: PICTURE_SIZE } }),
      ];
      const size = picture && { width: Math.ceil(scale * picture.width), height: Math.ceil(scale * picture.height) };
      if (picture) await session.platform.vision.save(picture, file, { size });
    }
    await this.#inspection.ofScreen(place);
  }

  /** True if the app has been closed for a replay. */
  async #checkLog(): Promise<boolean> {
    const finding = await this.#inspection.ofLog();
    if (finding) await this.#confirm(finding);
    return !this.#isUp;
  }

  async #onLoss(lost: Lost): Promise<void> {
    this.#isUp = false;
    if (this.#walker.history.length === 0 && ++this.#failedStarts >= MAX_FAILED_STARTS) {
      throw new TapsightError(
        lost.how === 'frozen' ? 'APP_UNRESPONSIVE' : 'APP_EXITED',
        `The app is lost before any input${lost.exit ? `, with ${lost.exit}` : ''}.`,
        {
          hint: 'Check that it runs with `launch --private`.',
          details: { reason: lost.how, lines: lost.lines },
        },
      );
    }
    const finding = await this.#inspection.ofLoss(lost);
    if (!finding) return;
    // The shortest way has just been taken from a fresh start, and a crash needs no second opinion.
    const shortest = movesBetween(this.#map, this.#map.start, finding.screen);
    if (finding.kind === 'crash' && shortest?.length === finding.history.length) finding.reproduced = true;
    else await this.#confirm(finding);
  }

  /** False if every finding had had its replays. */
  async #confirmAll(): Promise<boolean> {
    await this.#inspection.ofControls(this.priorities);
    const open = this.#map.findings.filter((each) => each.reproduced === undefined && !this.#replayed.has(each));
    for (const finding of open) await this.#confirm(finding);
    return open.length > 0;
  }

  async #confirm(finding: Finding): Promise<void> {
    this.#replayed.add(finding);
    if (!canRestart(this.#map.target)) return;
    this.#save();
    const spend = (actions: number): void => {
      this.#isUp = false;
      this.#spend(actions);
      this.#tell(`replaying ${finding.kind} ${finding.number}`);
    };
    await this.#replayer.confirm(finding, { actions: Math.min(this.#left, this.#share('replays')), spend });
  }

  /** The next control to use, on the way to the best one. */
  #choose(priorities: Priorities): Choice | undefined {
    const { screens, start, target } = this.#map;
    const { screen: here, view } = this.#walker.here;
    const shown = this.#walker.shown();
    const near = routesFrom(screens, here.id, priorities.leads);
    const afresh = canRestart(target) ? routesFrom(screens, start, priorities.leads) : undefined;
    const isTrapped = here.id !== start && !hasWayOut(here);
    let best: Choice | undefined;
    for (const screen of screens) {
      const route = near.get(screen.id);
      const restart = (afresh?.get(screen.id)?.cost ?? Infinity) + RESTART_COST;
      const walk = Math.min(route?.cost ?? Infinity, restart);
      for (const [at, control] of walk < (best?.cost ?? Infinity) ? screen.controls.entries() : []) {
        const own = priorities.costOf(screen, control);
        if (own === undefined) continue;
        const scrolls =
          control.isDrawn && !shown.has(control) ? Math.abs(control.view - (screen === here ? view : 0)) : 0;
        // A restart would leave it unknown whether anything leads out.
        const cost =
          walk +
          scrolls +
          (screen === here && isTrapped ? Math.min(own, RESTART_COST - 0.5 + own / 100) : own) +
          this.#tieBreak(screen, at);
        if (cost < (best?.cost ?? Infinity))
          best = {
            cost,
            isLate: own >= LATE,
            next: walk === restart ? 'restart' : (route?.hops[0]?.control ?? control),
          };
      }
    }
    return best;
  }

  /** Less than any difference between two costs. */
  #tieBreak({ id }: Screen, control: number): number {
    return createHash('sha1').update(`${this.#limits.seed} ${id} ${control}`).digest().readUInt16BE() / 2 ** 16 / 1000;
  }

  get #left(): number {
    const { maxActions, minutes } = this.#limits;
    return performance.now() - this.#began < minutes * 60_000 ? maxActions - this.#actions : 0;
  }

  #share(use: keyof typeof SHARES): number {
    const { maxActions, minutes } = this.#limits;
    return Math.max(LEAST[use], Math.floor(SHARES[use] * Math.min(maxActions, minutes * ACTIONS_A_MINUTE)));
  }

  #spend(actions: number): void {
    if (this.#left < actions) throw new Spent();
    this.#actions += actions;
    this.#map.actions += actions;
  }

  #save(): void {
    const now = performance.now();
    this.#map.ms += Math.round(now - this.#savedAt);
    this.#savedAt = now;
    if (this.#map.screens.length > 0) this.#folder.save(this.#host.session.secrets.withhold(this.#map));
  }

  #tell(doing = this.#isUp ? this.#walker.here.screen.name : 'starting'): void {
    const { screens, findings } = this.#map;
    const facts = [
      counted(this.#actions, 'action'),
      counted(screens.length, 'screen'),
      counted(findings.length, 'finding'),
    ];
    this.#host.client.progress(inert(fields(...facts, doing)).slice(0, 70));
  }
}
