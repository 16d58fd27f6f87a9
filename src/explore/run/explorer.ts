// One run: go to the cheapest control that is worth a try, use it, look for faults, and again.
import { existsSync } from 'node:fs';
import { TapsightError } from '../../core/errors.ts';
import { type Size, sameSize } from '../../core/geometry.ts';
import { scaleOf } from '../../core/look/look.ts';
import { poll } from '../../core/time.ts';
import { counted, fields, inert } from '../../core/wording.ts';
import type { Rules } from '../controls/harm.ts';
import { hasWayOut, isExit } from '../controls/kinds.ts';
import { Priorities } from '../controls/priority.ts';
import type { RunFolder } from '../map/folder.ts';
import { type AppMap, type Control, canRestart, type Finding, type Screen } from '../map/format.ts';
import { asSeen } from '../map/routes.ts';
import { Atlas } from '../screens/atlas.ts';
import { signsOf } from '../screens/signs.ts';
import { type App, Lost } from './app.ts';
import { Budget, type Limits, Spent } from './budget.ts';
import { Findings } from './findings.ts';
import { movesBetween } from './flows.ts';
import type { Host } from './host.ts';
import { Inspection } from './inspection.ts';
import { choose, probeFor } from './planner.ts';
import { Replayer } from './replay.ts';
import type { Place } from './surveyor.ts';
import { Walker } from './walker.ts';

/** A splash screen has passed by then. */
const START_MS = 8000;
/** A flow cannot hold many more. */
const MAX_HISTORY = 300;
const PICTURE_SIZE = 800;
/** An app that ends this often before any input cannot be explored. */
const MAX_FAILED_STARTS = 2;
/** A screen is tried again from so many other ways in, to see whether it is the same one. */
const MAX_PROBES = 2;

/** An app that keeps changing by itself may never let a turn send anything. So many such turns count as an action. */
const IDLE_TURNS = 10;

export class Explorer {
  readonly #host: Host;
  readonly #app: App;
  readonly #folder: RunFolder;
  readonly #map: AppMap;
  readonly #rules: Rules;
  readonly #seed: number;
  readonly #budget: Budget;
  /** What earlier runs have put into the map. */
  readonly #earlier: Pick<AppMap, 'actions' | 'ms'>;
  readonly #atlas: Atlas;
  readonly #walker: Walker;
  readonly #findings: Findings;
  readonly #inspection: Inspection;
  readonly #replayer: Replayer;
  readonly #probes = new Map<Screen, number>();
  /** The screens that have been checked for being dead ends, and the findings that have had their replays. */
  readonly #hasLooked = new Set<Screen>();
  readonly #replayed = new Set<Finding>();
  #idleTurns = 0;
  #failedStarts = 0;
  #isUp = false;

  constructor(host: Host, app: App, folder: RunFolder, map: AppMap, rules: Rules, limits: Limits, seed: number) {
    this.#host = host;
    this.#app = app;
    this.#folder = folder;
    this.#map = map;
    this.#rules = rules;
    this.#seed = seed;
    this.#budget = new Budget(limits);
    this.#earlier = { actions: map.actions, ms: map.ms };
    this.#atlas = new Atlas(map.screens);
    this.#walker = new Walker(host, app, this.#atlas, rules, {
      beforeInput: async () => this.#budget.spend(1),
      onNewScreen: (place) => this.#keepPicture(place),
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
    return new Priorities(screens, { ...terms, rules: this.#rules, mostPresses: this.#budget.shareFor('story') });
  }

  /** However it ends, the map and the flows are written. `onFinding` is called when there is a new one. */
  async run(onFinding: () => void): Promise<void> {
    const map = this.#map;
    map.isComplete = false;
    // An earlier run may have ended between a press and the look after it.
    for (const control of map.screens.flatMap(({ controls }) => controls)) if (!control.outcome) control.tries = 0;
    try {
      while (!map.isComplete) {
        const [known, used] = [map.findings.length, this.#budget.used];
        await this.#turn().catch((thrown: unknown) =>
          thrown instanceof Lost ? this.#onLoss(thrown) : Promise.reject(thrown),
        );
        if (this.#budget.used === used && ++this.#idleTurns % IDLE_TURNS === 0) this.#budget.spend(1);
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
    if (this.#budget.left <= 0) throw new Spent();
    if (!this.#isUp) return this.#start();
    // An error may be logged a moment after its action's report.
    if (await this.#checkLog()) return;
    if (await this.#app.turnToNewWindow()) return this.#inspection.ofScreen(await this.#walker.refresh());
    const priorities = this.priorities;
    const { next, isLate = true } = choose(this.#map, this.#walker, priorities, this.#seed) ?? {};
    const { here } = this.#walker;
    const isTrapped = here.screen.id !== this.#map.start && !hasWayOut(here.screen);
    if (isLate && !(isTrapped && !this.#hasLooked.has(here.screen)) && (await this.#confirmAll())) return;
    if (typeof next === 'object') return this.#use(next);
    const { screen } = this.#walker.here;
    this.#hasLooked.add(screen);
    const finding = await this.#inspection.ofTrap(priorities);
    if (finding?.kind === 'freeze') return this.#confirm(finding);
    if (this.#walker.here.screen !== screen) return this.#inspection.ofScreen(this.#walker.here);
    if (next === 'restart') this.#isUp = false;
    else this.#map.isComplete = true;
  }

  async #start(): Promise<void> {
    const map = this.#map;
    this.#walker.history = [];
    if (canRestart(map.target)) {
      this.#budget.spend(1);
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
    await this.#inspection.ofScreen(place);
  }

  async #use(control: Control): Promise<void> {
    const walker = this.#walker;
    const { screen: from, look: before } = walker.here;
    const isFirstTry = control.tries === 0;
    const place = await walker.use(control);
    this.#failedStarts = 0;
    const worksElsewhere = (): boolean =>
      this.priorities.twinsOf(control).some((twin) => asSeen(twin.screen, twin.control));
    if (control.isInherited && control.silences > 0 && worksElsewhere()) from.isModal = true;
    await this.#inspection.ofScreen(place);
    if (await this.#checkLog()) return;
    const isChanged = control.isDisruptive && control.outcome?.to === 'outside';
    // A game that has gone full screen has all its controls elsewhere. A frame also grows to hold a popup.
    const sizeOf = ({ window }: Place['look']): Size => window.client ?? window.size;
    const isResized =
      place.screen === from && before.mode === 'vision' && !sameSize(sizeOf(before), sizeOf(place.look));
    if ((isChanged || isResized || walker.history.length > MAX_HISTORY) && canRestart(this.#map.target))
      this.#isUp = false;
    else if (isFirstTry && !place.isNew && place.screen !== from && !isExit(control))
      await this.#probe(place.screen, control);
  }

  async #probe(screen: Screen, by: Control): Promise<void> {
    const probes = this.#probes.get(screen) ?? 0;
    const control = probes < MAX_PROBES ? probeFor(this.#walker, by, this.priorities) : undefined;
    if (!control) return;
    this.#probes.set(screen, probes + 1);
    await this.#inspection.ofScreen(await this.#walker.use(control));
  }

  async #keepPicture({ screen, look }: Place): Promise<void> {
    const { session, trace } = this.#host;
    const picture = trace.pictureOf(look);
    if (!picture) return;
    const scale = scaleOf({ ...look, options: { mode: 'auto', maxSize: PICTURE_SIZE } });
    const size = { width: Math.ceil(scale * picture.width), height: Math.ceil(scale * picture.height) };
    await session.platform.vision.save(picture, this.#folder.picture(screen), { size });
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
        `The app ended or froze before any input${lost.exit ? `, with ${lost.exit}` : ''}.`,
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
      this.#budget.spend(actions);
      this.#tell(`replaying ${finding.kind} ${finding.number}`);
    };
    await this.#replayer.confirm(finding, {
      actions: Math.min(this.#budget.left, this.#budget.shareFor('replays')),
      spend,
    });
  }

  #save(): void {
    const map = this.#map;
    [map.actions, map.ms] = [this.#earlier.actions + this.#budget.used, this.#earlier.ms + this.#budget.ms];
    if (map.screens.length > 0) this.#folder.save(this.#host.session.secrets.withhold(map));
  }

  #tell(doing = this.#isUp ? this.#walker.here.screen.name : 'starting'): void {
    const { screens, findings } = this.#map;
    const facts = [
      counted(this.#budget.used, 'action'),
      counted(screens.length, 'screen'),
      counted(findings.length, 'finding'),
    ];
    this.#host.client.progress(inert(fields(...facts, doing)).slice(0, 70));
  }
}
