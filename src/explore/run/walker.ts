// Uses one control at a time, and writes down on the map where it led.

import type { Item, StoredLook } from '../../core/look/look.ts';
import { isSameWindow } from '../../core/look/window-choice.ts';
import { mapTexts } from '../../core/texts.ts';
import { poll } from '../../core/time.ts';
import type { Picture } from '../../core/vision.ts';
import { bare, type Candidate, mayBeDragged, pairControls } from '../controls/controls.ts';
import { speaksOfHarm } from '../controls/gestures.ts';
import type { Rules } from '../controls/harm.ts';
import { isExit } from '../controls/kinds.ts';
import { type Control, controlOf, type Move } from '../map/format.ts';
import { MAX_MISSES } from '../map/routes.ts';
import type { Atlas } from '../screens/atlas.ts';
import { standTogether } from '../screens/likeness.ts';
import { signsOf } from '../screens/signs.ts';
import type { Acted, App } from './app.ts';
import type { Host } from './host.ts';
import { Path } from './path.ts';
import { type Action, actionFor, fieldsFor, MAX_VIEWS, scrolling } from './steps.ts';
import { type Place, Surveyor } from './surveyor.ts';

/** How long a screen that has once gone on by itself is given to do so again. */
const GO_ON_MS = 10_000;
/** A change of screen so soon after the report of a press is put down to that press. */
const LATE_EFFECT_MS = 4000;

export interface Listener {
  /** Called before each input. It may throw to stop the walk. */
  beforeInput(): Promise<void>;
  onNewScreen(place: Place): Promise<void>;
  /** Keeps a picture that a step names, and returns its path from a flow. */
  keepCrop(name: string, picture: Picture): Promise<string>;
}

const NO_LISTENER: Listener = {
  beforeInput: async () => {},
  onNewScreen: async () => {},
  keepCrop: async (name) => name,
};

export class Walker {
  /** The moves since the app was started. */
  history: Move[] = [];
  /** The look in which the last of them was aimed. */
  aimedIn: StoredLook | undefined;
  readonly #host: Host;
  readonly #app: App;
  readonly #atlas: Atlas;
  readonly #rules: Rules;
  readonly #listener: Listener;
  readonly #surveyor: Surveyor;
  #path: Path | undefined;
  #here: Place | undefined;
  #sentAt = 0;

  constructor(host: Host, app: App, atlas: Atlas, rules: Rules, listener = NO_LISTENER) {
    this.#host = host;
    this.#app = app;
    this.#atlas = atlas;
    this.#rules = rules;
    this.#listener = listener;
    this.#surveyor = new Surveyor(host, app, atlas, listener.onNewScreen);
  }

  get here(): Place {
    if (!this.#here) throw new RangeError('The walk has not begun.');
    return this.#here;
  }

  get path(): Path {
    if (!this.#path) throw new RangeError('The walk has not begun.');
    return this.#path;
  }

  /** `likely` is the screen that the app is expected to show. */
  async begin(look: StoredLook, likely: number | undefined): Promise<Place> {
    this.history = [];
    this.#here = await this.#surveyor.place(look, { likely: [likely] });
    this.#path = new Path(this.#atlas, this.#here.screen);
    return this.#here;
  }

  /** Looks again, in case the app has gone on by itself. */
  async refresh(given?: StoredLook): Promise<Place> {
    const { screen } = this.here;
    const look = given ?? (await this.#app.look());
    const place = await this.#surveyor.place(look, { from: screen, likely: [screen.id] });
    if (place.screen === screen) return this.#arrive(place);
    // A slow transition may outlast the report of the press that began it.
    const last = this.history.at(-1);
    const cause = last && performance.now() - this.#sentAt < LATE_EFFECT_MS ? controlOf(this.#atlas, last) : undefined;
    if (cause?.kind === 'press' && last?.screen === screen.id) {
      cause.silences = 0;
      return this.#follow(cause, this.here.look, place);
    }
    // A menu closes at once, and the window that its entry opens comes later.
    if (cause?.kind === 'press' && !isExit(cause) && !isSameWindow(look.window, this.here.look.window)) {
      Object.assign(cause, { misses: 0, outcome: { to: place.screen.id, times: 1 } });
      return this.#arrive(place, cause);
    }
    const waiting = screen.controls.find(({ kind }) => kind === 'wait') ?? bare('wait', '');
    if (!screen.controls.includes(waiting)) screen.controls.push(waiting);
    Object.assign(waiting, { tries: 1, misses: 0, outcome: { to: place.screen.id, times: 1 } });
    return this.#arrive(place, waiting);
  }

  /** Nothing is sent for a control that cannot be found, or that looks harmful now. Throws `Lost`. */
  async use(control: Control): Promise<Place> {
    const { screen } = this.here;
    if (control.kind === 'wait') return this.#awaitNext(control);
    if (control.kind === 'scroll' || control.kind === 'drag') return this.#scrollOn(control);
    for (const field of control.kind === 'press' ? fieldsFor(screen, control) : []) {
      if (this.#itemFor(field) && this.here.screen === screen) await this.#useAimed(field);
    }
    if (this.here.screen !== screen) return this.here;
    if (control.role) return this.#useAimed(control);
    // These have no target for the guard to check, so the screen is checked in its stead.
    if (!isExit(control) && ((await this.refresh()).screen !== screen || speaksOfHarm(screen))) return this.here;
    return this.#send(control, actionFor(this.#host.session, this.here.look, control));
  }

  /** The controls of the present screen that the last look has. */
  shown(): Map<Control, Candidate> {
    const { screen, look } = this.here;
    return pairControls(screen, this.#surveyor.candidates(look));
  }

  #itemFor(control: Control): Item | undefined {
    return this.shown().get(control)?.item;
  }

  async #useAimed(control: Control): Promise<Place> {
    const { screen } = this.here;
    if (!this.#itemFor(control) && control.view !== this.here.view)
      await this.#scrollTo(control.view, () => this.#itemFor(control));
    // The last look may have caught it under a pointer or a tooltip.
    if (!this.#itemFor(control) && this.here.screen === screen) await this.refresh();
    if (this.here.screen !== screen) return this.here;
    const item = this.#itemFor(control);
    if (!item) return this.#miss(control);
    // A field that holds something may hold the user's own text.
    if (control.kind === 'fill' && (item.value || (item.handle === undefined && item.name))) {
      control.tries ||= 1;
      return this.here;
    }
    const harm = await this.#surveyor.harmOf(screen, this.here.look, item);
    if (harm) control.harm = harm;
    if (this.#rules.holds(control) ?? this.#rules.holds({ ...control, caption: item.name || control.caption })) {
      control.harm ??= 'is to be avoided';
      return this.#miss(control);
    }
    const action = actionFor(this.#host.session, this.here.look, control, item);
    const isSecondTry = control.kind === 'press' && control.silences > 0;
    return this.#send(control, isSecondTry ? { ...action, args: { ...action.args, mustChange: true } } : action);
  }

  #miss(control: Control): Place {
    control.misses += 1;
    return this.here;
  }

  async #act(control: Control, { command, args, step: given, crops = new Map() }: Action): Promise<Acted> {
    const { screen, look } = this.here;
    const paths = new Map<string, string>();
    for (const [name, crop] of crops) paths.set(name, await this.#listener.keepCrop(name, crop));
    const step = given && mapTexts(given, (text, key) => (key === 'image' ? (paths.get(text) ?? text) : text));
    await this.#listener.beforeInput();
    return this.#app.act(command, args, () => {
      control.step ??= step;
      control.tries += 1;
      this.aimedIn = look;
      this.#sentAt = performance.now();
      this.history.push({ screen: screen.id, control: screen.controls.indexOf(control), step });
    });
  }

  async #send(control: Control, action: Action): Promise<Place> {
    const { screen: from, look: before } = this.here;
    const { isSent, hasFailed, hasChanged, isAfterBadWrite, reacted, ledOut, look } = await this.#act(control, action);
    if (isAfterBadWrite) return this.#giveUpField(look);
    if (!isSent) {
      const hasOtherWords = !look.items.some((item) => item.name === control.caption && standTogether(item, control));
      if (hasChanged && hasOtherWords && from.moves && control.tries === 0)
        Object.assign(control, { isRestless: true, misses: MAX_MISSES });
      const { screen } = await this.refresh(look);
      // A gesture that is refused, as Back is on the first page, will be refused again.
      if (screen === from) control.misses += control.role ? 1 : MAX_MISSES;
      return this.here;
    }
    if (control.kind === 'fill' && hasFailed) return this.#giveUpField(look);
    control.silences = reacted ? 0 : control.silences + 1;
    if (reacted && control.isDisruptive) {
      control.outcome = { to: 'outside', times: 1 };
      return this.here;
    }
    // A field may filter a list, or show a hint.
    if (control.kind === 'fill' && look.window.title === before.window.title) {
      control.silences = 0;
      return this.#follow(control, before, await this.#surveyor.revisit(from, look));
    }
    const [old, isForward] = [control.outcome?.to, !control.outcome && !isExit(control)];
    const backwards = this.path.backwards;
    const place = await this.#surveyor.place(look, {
      from,
      by: control,
      likely: [
        reacted ? undefined : from.id,
        ...(isExit(control) ? backwards.slice(1) : []),
        typeof old === 'number' ? old : undefined,
        ...backwards,
      ],
      isForward,
      isVeiled: reacted && this.#surveyor.isVeiled(before, look),
    });
    if (place.screen !== from) control.silences = 0;
    if (!ledOut || place.screen !== from) return this.#follow(control, before, place);
    control.outcome = { to: 'outside', times: 1 };
    return this.#arrive(place);
  }

  /** What was filled last is no field, or takes no such value. A flow must not try again either. */
  #giveUpField(look: StoredLook): Promise<Place> {
    const move = this.history.findLast((each) => controlOf(this.#atlas, each)?.kind === 'fill');
    if (move) {
      Object.assign(controlOf(this.#atlas, move) ?? {}, { step: undefined, misses: MAX_MISSES });
      move.step = undefined;
    }
    return this.refresh(look);
  }

  /** How many of the last moves were of this control. */
  #pressesInARow(): number {
    const last = this.history.at(-1);
    const before = this.history.findLastIndex((move) => move.screen !== last?.screen || move.control !== last.control);
    return this.history.length - 1 - before;
  }

  /** Notes that the last move, which was of `control`, has led to `place`. */
  #follow(control: Control, look: StoredLook, place: Place): Place {
    const last = this.history.at(-1);
    if (last) last.isInPlace = place.screen === this.here.screen && control.silences === 0;
    this.path.noteOutcome({ control, look, presses: this.#pressesInARow() }, place);
    return this.#arrive(place, control);
  }

  #arrive(place: Place, by?: Control): Place {
    this.path.arrive(place.screen, by);
    this.#here = place;
    return place;
  }

  async #awaitNext(control: Control): Promise<Place> {
    const { screen } = this.here;
    const hasGone = (look: StoredLook): boolean =>
      this.#atlas.recognise(signsOf(look), { likely: [screen.id] }) !== screen;
    const patience = { timeout: GO_ON_MS, interval: 200, signal: this.#host.client.signal };
    const place = await this.refresh(await poll(() => this.#app.look(), hasGone, patience));
    if (place.screen === screen) control.misses += MAX_MISSES;
    return place;
  }

  /** One view up or down. False if nothing moved. */
  async #scroll(gesture: Control, direction: 'up' | 'down'): Promise<boolean> {
    const { screen, look, view } = this.here;
    const action = scrolling(look, gesture.kind, view, direction);
    const acted = action && (await this.#act(gesture, action));
    if (!acted?.reacted) {
      if (acted) await this.refresh(acted.look);
      return false;
    }
    // A drag may be taken for a press, and a wheel may turn a page.
    const shown = pairControls(screen, this.#surveyor.candidates(acted.look)).size;
    const signs = signsOf(acted.look);
    const keepsTitle = screen.signs.some(
      ({ kind, key, bounds }) => kind === 'title' && bounds && signs.some((sign) => sign.key === key),
    );
    if (gesture.kind === 'drag' && shown === 0 && !keepsTitle) await this.refresh(acted.look);
    else this.#arrive(await this.#surveyor.revisit(screen, acted.look, view + (direction === 'down' ? 1 : -1)));
    return this.here.screen === screen;
  }

  async #scrollTo(view: number, isThere: () => unknown = () => false): Promise<void> {
    const gesture = this.here.screen.controls.findLast(({ kind }) => kind === 'scroll' || kind === 'drag');
    while (gesture && this.here.view !== view && !isThere()) {
      if (!(await this.#scroll(gesture, this.here.view < view ? 'down' : 'up'))) return;
    }
  }

  /** Scrolls to a part of the screen that has not been seen. The gesture's `view` is the last one that has. */
  async #scrollOn(gesture: Control): Promise<Place> {
    const { screen } = this.here;
    await this.#scrollTo(gesture.view);
    const hasMoved = this.here.screen === screen && (await this.#scroll(gesture, 'down'));
    // All of a page is in its tree from the start, and is scrolled only to be seen.
    const goesOn = hasMoved && (this.here.hasNews || (this.here.look.mode === 'tree' && gesture.view < 2));
    if (hasMoved) gesture.view += 1;
    if (!goesOn || gesture.view >= MAX_VIEWS) gesture.outcome = { to: screen.id, times: 1 };
    if (gesture.view === 0 && gesture.kind === 'scroll' && mayBeDragged(this.here.look))
      screen.controls.push(bare('drag', 'up'));
    return { ...this.here, hasNews: hasMoved };
  }
}
