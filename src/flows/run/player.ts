// Playing one step.
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { hasCode, TapsightError } from '../../core/errors.ts';
import { centre, contains, type Rect, whole } from '../../core/geometry.ts';
import type { ItemData, LookData } from '../../core/look/published.ts';
import { describeSelector } from '../../core/select/selector.ts';
import { sleep } from '../../core/time.ts';
import { compareArgs } from '../file/grammar.ts';
import type { Places } from '../file/step.ts';
import { isPoint, type Named, type Place, selectorOf } from '../file/vocabulary.ts';
import { checkBaseline } from './baseline.ts';
import { completeCaptions } from './cut-captions.ts';
import type { Args, Host, StepCommands } from './host.ts';
import type { PlannedStep } from './plan.ts';

const STEP_MS = 10_000;
/** A pop-up that is coming has come by now, and one that is not costs each round this much. */
const OPTIONAL_MS = 1000;
/** Long enough for a transition to move on, so that the trace does not fill with one refusal. */
const RETRY_MS = 400;
/** A target that may be a cut caption is waited for this long at a time, and then completed from the look. */
const CUT_CAPTION_MS = 1000;
/** Points are saved in captured pixels, so the caller's limits on image size must not scale the look. */
const UNSCALED = { maxSize: 16_384, maxPixels: 2 ** 28 };
/** Their own timeouts are for an app to start or end, which takes longer than a target takes to show. */
const SLOW = ['launch', 'open', 'close-app'];

export interface Setting {
  /** `app`, `pid` and `device`, for the steps that name none. */
  readonly surface: Args;
  readonly timeout: number | undefined;
  readonly updateBaselines: boolean;
  /** Where the picture that differs from its baseline goes. */
  readonly actual: string;
}

interface Found {
  readonly look: LookData;
  readonly bounds: Rect;
}

const NO_WINDOW = ['APP_NOT_FOUND', 'WINDOW_NOT_FOUND'] as const;
const REFUSED = ['STALE_FRAME', 'STALE_REF', 'TARGET_COVERED', 'NOT_ACTIONABLE'] as const;
const UNMET = ['ELEMENT_NOT_FOUND', 'TIMEOUT', 'EXPECTATION_FAILED'] as const;

const differs = ({ details }: TapsightError): boolean => details.reason === 'baseline';

/** Waiting may mend these, and with nothing sent it is safe to look again. */
const isPassing = (error: TapsightError): boolean =>
  error.delivery === 'not_delivered' && (differs(error) || hasCode(error, ...NO_WINDOW, ...REFUSED));

const isAbsence = (error: TapsightError): boolean =>
  error.delivery === 'not_delivered' && !differs(error) && hasCode(error, ...NO_WINDOW, ...UNMET);

export class Player {
  readonly #host: Host;
  readonly #commands: StepCommands;
  readonly #step: PlannedStep;
  readonly #setting: Setting;
  readonly #deadline: number;
  #places: Places;
  /** What this attempt has found, so that the points of one gesture come from one look. */
  readonly #found = new Map<string, Found>();

  constructor(host: Host, commands: StepCommands, step: PlannedStep, setting: Setting) {
    this.#host = host;
    this.#commands = commands;
    this.#step = step;
    this.#places = step.places;
    this.#setting = setting;
    this.#deadline = performance.now() + (step.timeout ?? (step.optional ? OPTIONAL_MS : (setting.timeout ?? STEP_MS)));
  }

  /** Only an optional step is skipped, if its target never shows. */
  async play(): Promise<'done' | 'skipped'> {
    for (;;) {
      this.#found.clear();
      try {
        await (this.#step.kind.syntax.name === 'compare' ? this.#compare() : this.#act());
        return 'done';
      } catch (thrown) {
        const error = TapsightError.from(thrown);
        if (await this.#looksAgain(error)) continue;
        if (isPassing(error) && this.#left > 0) await sleep(Math.min(RETRY_MS, this.#left), this.#host.client.signal);
        else if (this.#step.optional && isAbsence(error)) return 'skipped';
        else throw error;
      }
    }
  }

  /** A plain picture of the step's window. */
  screenshot(): Promise<LookData> {
    return this.#commands.screenshot(this.#argsWith(UNSCALED));
  }

  get #left(): number {
    return Math.max(0, Math.ceil(this.#deadline - performance.now()));
  }

  get #mayBeCut(): boolean {
    const { hasCutCaptions = false, places, args } = this.#step;
    return hasCutCaptions && Object.keys(places).length > 0 && !args.gone && !args.stable;
  }

  /** How long the next command may wait for its target. */
  get #patience(): number {
    return this.#mayBeCut ? Math.min(this.#left, CUT_CAPTION_MS) : this.#left;
  }

  /** After a miss of what may be a cut caption: completes it, and says whether another attempt is due. */
  async #looksAgain(error: TapsightError): Promise<boolean> {
    if (!this.#mayBeCut || !isAbsence(error) || this.#host.client.signal.aborted) return false;
    const items = (await this.#host.lookOf(error))?.items ?? [];
    const before = completeCaptions(this.#places, []);
    this.#places = completeCaptions(this.#places, items);
    if (!isDeepStrictEqual(this.#places, before)) return true;
    await sleep(Math.min(RETRY_MS, this.#left), this.#host.client.signal);
    return this.#left > 0;
  }

  /** Adds the step's and the run's choices of window and of how to look. */
  #argsWith(own: Args): Args {
    const { app, device, mode, lang, words, detector } = this.#step.args;
    const { surface } = this.#setting;
    const window = app === undefined ? surface : { app, device: surface.device };
    const shared = {
      ...(!own.ref && !own.from && { ...window, ...(device !== undefined && { device }) }),
      mode,
      lang,
      words,
      detector,
    };
    return { ...shared, ...(own.region !== undefined && UNSCALED), ...own };
  }

  async #act(): Promise<void> {
    const { kind, args, isSecret, timeout } = this.#step;
    const { name } = kind.syntax;
    const aim = await this.#aimAt(this.#places);
    const { app: _app, ...rest } = args;
    // The line end is the one that `--stdin` drops, so that a secret's own is kept.
    const [text, input] = isSecret ? [{ value: undefined, stdin: true }, `${args.value}\n`] : [];
    const own = { ...aim, ...rest, ...text, timeout: SLOW.includes(name) ? timeout : this.#patience };
    await this.#commands.run(name, this.#argsWith(own), input);
  }

  /** A selector goes to its command, which waits for it. A point, and the ends of a drag, have to be refs. */
  async #aimAt({ target, from, to, path = [] }: Places): Promise<object> {
    if (target) return isPoint(target) ? { ref: await this.#refOf(target) } : selectorOf(target);
    if (!from) return {};
    const ends = { from: await this.#refOf(from), to: to && (await this.#refOf(to)) };
    const waypoints: string[] = [];
    for (const place of path) waypoints.push(await this.#refOf(place));
    return waypoints.length > 0 ? { ...ends, path: waypoints } : ends;
  }

  /** Waits for the one item that is meant. */
  async #find(named: Named): Promise<{ look: LookData; item: ItemData }> {
    const selector = selectorOf(named);
    const look = await this.#commands.find(this.#argsWith({ ...selector, ...UNSCALED, timeout: this.#patience }));
    const [item, ...others] = look?.items ?? [];
    if (look && item && others.length === 0) return { look, item };
    throw new TapsightError('AMBIGUOUS_TARGET', `${others.length + 1} items match ${describeSelector(selector)}.`, {
      hint: 'Narrow it with role, near or nth.',
      details: { reason: 'several', look },
    });
  }

  async #boundsOf(named: Named): Promise<Found> {
    const known = this.#found.get(JSON.stringify(named));
    if (known) return known;
    const { look, item } = await this.#find(named);
    if (!item.bounds || item.states.includes('offscreen'))
      throw this.#outOfFrame(describeSelector(selectorOf(named)), look);
    // A look at a tree may have no picture, and a point needs one.
    const { picture } = await this.#host.session.looks.get(look.id);
    const found = { look: picture ? look : await this.screenshot(), bounds: item.bounds };
    this.#found.set(JSON.stringify(named), found);
    return found;
  }

  async #refOf(place: Place): Promise<string> {
    if (!isPoint(place)) return (await this.#find(place)).item.ref;
    const { look, bounds } = await this.#boundsOf('at' in place ? place.screen : place.anchor);
    const along = (share: number, length: number): number => Math.min(length - 1, Math.floor(share * length));
    const point =
      'at' in place
        ? { x: along(place.at[0], look.frame.width), y: along(place.at[1], look.frame.height) }
        : { x: centre(bounds).x + place.offset[0], y: centre(bounds).y + place.offset[1] };
    if (!contains(whole(look.frame), point)) throw this.#outOfFrame(`The point ${point.x},${point.y}`, look);
    return `@${look.id}:${point.x},${point.y}`;
  }

  #outOfFrame(what: string, look: LookData): TapsightError {
    return new TapsightError('NOT_ACTIONABLE', `${what} is outside the frame.`, {
      hint: 'Add a step that scrolls to it, or make the window larger.',
      details: { reason: 'offscreen', look },
    });
  }

  async #compare(): Promise<void> {
    const [{ args, folder }, places] = [this.#step, this.#places];
    const { file, region, tolerance = 0 } = z.object(compareArgs).parse(args);
    const { session, trace } = this.#host;
    const found = places.of && !isPoint(places.of) ? await this.#boundsOf(places.of) : undefined;
    const look = await session.looks.get((found?.look ?? (await this.screenshot())).id);
    const [x = 0, y = 0, width = look.window.size.width, height = look.window.size.height] = region ?? [];
    await checkBaseline(session.platform.vision, trace.pictureOf(look), {
      baseline: resolve(folder, file),
      region: found?.bounds ?? { x, y, width, height },
      tolerance,
      actual: this.#setting.actual,
      update: this.#setting.updateBaselines,
    });
  }
}
