// From a step's places to its command's arguments.
import { TapsightError } from '../../core/errors.ts';
import { centre, contains, type Point, type Rect, whole } from '../../core/geometry.ts';
import { areaOf } from '../../core/look/area.ts';
import type { StoredLook } from '../../core/look/look.ts';
import { refOf } from '../../core/look/published.ts';
import { describeSelector, plainest, type Selector } from '../../core/select/selector.ts';
import { has, isInteractive } from '../../core/vocabulary.ts';
import { numbersOf } from '../../syntax/arguments.ts';
import type { Places, Recorded } from '../file/step.ts';
import { isPoint, type Named, type Place, selectorOf, spelled } from '../file/vocabulary.ts';
import type { Args } from './host.ts';
import { growthOf, movedWith } from './scale.ts';
import type { Found, StepWindow } from './step-window.ts';

/** One attempt of a step. It finds each item once, so that the points of one gesture come from one look. */
export class Aim {
  readonly #window: StepWindow;
  readonly #recorded: Recorded | undefined;
  readonly #patience: () => number;
  readonly #found = new Map<string, Found>();

  constructor(window: StepWindow, recorded: Recorded | undefined, patience: () => number) {
    this.#window = window;
    this.#recorded = recorded;
    this.#patience = patience;
  }

  /** A selector goes to its command, which waits for it. A point, and the ends of a drag, have to be refs. */
  async argsFor({ target, from, to, path = [] }: Places, by: unknown): Promise<Args> {
    const first = target ?? from;
    if (!first) return {};
    if (target && !isPoint(target)) return { ...(await this.selectorFor(target)) };
    const growth = await this.#growthAt(first);
    if (target) return { ref: await this.#refOf(target, growth) };
    const ends = { from: await this.#refOf(first, growth), to: to && (await this.#refOf(to, growth)) };
    const waypoints: string[] = [];
    for (const place of path) waypoints.push(await this.#refOf(place, growth));
    const scaled = typeof by === 'string' ? numbersOf(by).map((length) => Math.round(growth * length)) : undefined;
    return { ...ends, ...(waypoints.length > 0 && { path: waypoints }), by: scaled?.join(',') };
  }

  /** The selector, with its region where that is now. */
  async selectorFor(named: Named): Promise<Selector> {
    const selector = selectorOf(named);
    const { anchor, bounds, frame } = this.#recorded ?? {};
    if (selector.region === undefined || anchor === undefined || bounds === undefined) return selector;
    const [was, sign] = [areaOf(bounds, 1), selectorOf(anchor)];
    const look = await this.#window.peek(sign);
    const { size } = look.window;
    // In a frame of the same size, only another density moves the region. The anchor itself may be one that wanders.
    if (frame === `${size.width}x${size.height}`) {
      const [only, second] = plainest(await this.#window.matchesIn(look, sign), sign, isInteractive);
      if (!only?.bounds || second || growthOf(was, only.bounds) === 1) return selector;
    }
    const now = await this.#boundsOf(sign);
    return { ...selector, region: spelled(movedWith(areaOf(selector.region, 1), was, now.bounds, size)) };
  }

  /** An item's place, in a look that has a picture. */
  async pictured(named: Named): Promise<{ look: StoredLook; bounds: Rect }> {
    const { look, bounds } = await this.#boundsOf(await this.selectorFor(named));
    if (look.picture) return { look, bounds };
    const key = JSON.stringify(selectorOf(named));
    const withPicture = await this.#window.host.session.looks.get((await this.#window.screenshot()).id);
    const found = this.#found.get(key);
    if (found) this.#found.set(key, { ...found, look: withPicture });
    return { look: withPicture, bounds };
  }

  async #find(selector: Selector): Promise<Found> {
    const key = JSON.stringify(selector);
    const found = this.#found.get(key) ?? (await this.#window.find(selector, this.#patience()));
    this.#found.set(key, found);
    return found;
  }

  async #boundsOf(selector: Selector): Promise<{ look: StoredLook; bounds: Rect }> {
    const { look, item, reply } = await this.#find(selector);
    if (item.bounds && !has(item, 'offscreen')) return { look, bounds: item.bounds };
    throw outOfFrame(describeSelector(selector), { look: reply.data.look });
  }

  /** How much the step's distances have grown since it was recorded. */
  async #growthAt(place: Place): Promise<number> {
    if (!this.#recorded) return 1;
    const own = !isPoint(place) ? place : 'at' in place ? place.screen : place.anchor;
    const { bounds } = await this.#boundsOf(selectorOf(this.#recorded.anchor ?? own));
    return growthOf(areaOf(this.#recorded.bounds, 1), bounds);
  }

  async #refOf(place: Place, growth: number): Promise<string> {
    if (!isPoint(place)) {
      const { look, item } = await this.#find(await this.selectorFor(place));
      return refOf(look, item);
    }
    const { look, bounds } = await this.pictured('at' in place ? place.screen : place.anchor);
    const { size } = look.window;
    const along = (share: number, length: number): number => Math.min(length - 1, Math.floor(share * length));
    const beside = (middle: number, offset: number): number => middle + Math.round(growth * offset);
    const point: Point =
      'at' in place
        ? { x: along(place.at[0], size.width), y: along(place.at[1], size.height) }
        : { x: beside(centre(bounds).x, place.offset[0]), y: beside(centre(bounds).y, place.offset[1]) };
    if (!contains(whole(size), point)) throw outOfFrame(`The point ${point.x},${point.y}`);
    return `@${look.id}:${point.x},${point.y}`;
  }
}

const outOfFrame = (what: string, details: object = {}): TapsightError =>
  new TapsightError('NOT_ACTIONABLE', `${what} is outside the frame.`, {
    hint: 'Add a step that scrolls to it, or make the window larger.',
    details: { reason: 'offscreen', ...details },
  });
