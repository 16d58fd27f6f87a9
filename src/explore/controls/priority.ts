// How much a control is worth trying. A cost is in actions: the explorer would rather walk that much further to another.
import { isToggle } from '../../core/appearance.ts';
import type { Role } from '../../core/vocabulary.ts';
import type { Control, Screen } from '../map/format.ts';
import { asSeen, type Leads, MAX_MISSES } from '../map/routes.ts';
import { standTogether } from '../screens/likeness.ts';
import { mayBeDead, type Twin } from './dead.ts';
import { oddsOfEntry } from './entries.ts';
import { costOfGoingOn, costOfWayBack, speaksOfHarm } from './gestures.ts';
import type { Rules } from './harm.ts';
import { advances, COSTS, closesApp, GAINS, isButton, isExit } from './kinds.ts';
import { quits } from './words.ts';

/** From this cost on, a try is unlikely to add a screen. */
export const LATE = COSTS.sampled;
/** Members of a list that add nothing: after so many the rest can wait, and after so many more they are left. */
const SAMPLES = { same: [3, 8], like: [5, 10], wordless: [4, 6] } as const;
const DISRUPTIVE_TRIES = 2;
/** The same control on other screens: so many that agree settle it, and no more than so many are tried. */
const TWINS = { agreeing: 3, most: 10 };
/** After this many tries that added nothing, each further one makes the screen cost a little more. */
const PATIENCE = { tries: 8, cost: 0.15 };
/** A predicted way is taken only where it saves a step. */
const PREDICTED_COST = 1.4;

export interface Terms {
  readonly rules: Rules;
  /** The screen that a start leads to. */
  readonly start: number;
  /** The app is the user's own, and cannot be started again. */
  readonly isAttached: boolean;
  readonly hasRealData: boolean;
  /** How often one control may be pressed to move a story on. */
  readonly mostPresses: number;
}

/** The costs on one map as it is now. */
export class Priorities {
  readonly #screens: readonly Screen[];
  readonly #terms: Terms;
  readonly #byKey = new Map<string, Twin[]>();
  readonly #texts: readonly Control[];

  constructor(screens: readonly Screen[], terms: Terms) {
    this.#screens = screens;
    this.#terms = terms;
    for (const screen of screens) {
      for (const control of screen.controls)
        this.#byKey.set(control.key, [...(this.#byKey.get(control.key) ?? []), { screen, control }]);
    }
    this.#texts = screens.flatMap(({ controls }) => controls.filter(({ role, tries }) => role === 'text' && tries > 0));
  }

  /** The same control in the same place on other screens, as a tab or an entry of a bar is. */
  twinsOf = (control: Control): Twin[] =>
    (this.#byKey.get(control.key) ?? []).filter(
      (twin) => twin.control !== control && (control.bounds ? standTogether(twin.control, control) : false),
    );

  /** Why a control is never pressed, if that is so. */
  held(screen: Screen, control: Control): string | undefined {
    const { rules, isAttached, hasRealData } = this.#terms;
    if (control.kind === 'tap' || control.key === 'key:Enter') {
      const isRisky = speaksOfHarm(screen) || screen.controls.some((other) => other.role && this.held(screen, other));
      return isRisky ? 'may agree to something harmful' : undefined;
    }
    const ends = isAttached && (quits(control.caption) || closesApp(screen, control)) ? 'ends the app' : undefined;
    const stays = hasRealData && control.isDisruptive ? 'changes a setting for good' : undefined;
    return control.role ? rules.holds({ ...control, harm: control.harm ?? ends ?? stays }) : undefined;
  }

  /** Also where a control that has not been tried must lead, since its twin does. */
  leads: Leads = (screen, control) => {
    if (control.isInherited && screen.isModal) return undefined;
    const way = control.tries > 0 || control.misses > 0 ? asSeen(screen, control) : this.#predict(screen, control);
    return way && !this.held(screen, control) ? way : undefined;
  };

  #predict: Leads = (screen, control) => {
    if (isExit(control) || advances(control)) return undefined;
    const ends = new Set(this.twinsOf(control).flatMap((twin) => asSeen(twin.screen, twin.control)?.to ?? []));
    const [to] = ends;
    return ends.size === 1 && to !== undefined && to !== screen.id ? { to, cost: PREDICTED_COST } : undefined;
  };

  /** Undefined for a control that is done, or not worth an action. */
  costOf(screen: Screen, control: Control): number | undefined {
    if (control.misses >= MAX_MISSES || (control.isInherited && screen.isModal)) return undefined;
    const cost = control.role ? this.#ofControl(screen, control) : this.#ofGesture(screen, control);
    if (cost === undefined || this.held(screen, control)) return undefined;
    const idle = screen.controls.filter(({ role, tries, gain = 0 }) => role && tries > 0 && gain < GAINS.screen).length;
    return cost + (isExit(control) ? 0 : PATIENCE.cost * Math.max(0, idle - PATIENCE.tries));
  }

  #goesOn({ id }: Screen, control: Control): boolean {
    const { outcome, gain, tries } = control;
    return advances(control) && outcome?.to === id && gain === GAINS.words && tries < this.#terms.mostPresses;
  }

  #ofGesture(screen: Screen, control: Control): number | undefined {
    if (this.#goesOn(screen, control)) return COSTS.goOn;
    if (control.kind === 'scroll' || control.kind === 'drag') return control.outcome ? undefined : COSTS.scroll;
    if (control.tries > 0 || control.kind === 'wait') return undefined;
    if (!isExit(control)) return costOfGoingOn(screen, control);
    const isStart = screen.id === this.#terms.start;
    return isStart && this.#terms.isAttached ? undefined : costOfWayBack(screen, control, isStart);
  }

  #ofControl(screen: Screen, control: Control): number | undefined {
    if (this.#goesOn(screen, control)) return COSTS.goOn;
    if (control.tries > 0) return this.#ofSecondTry(screen, control);
    if (control.isDisruptive) {
      const tried = screen.controls.filter(({ isDisruptive, tries }) => isDisruptive && tries > 0);
      return tried.length < DISRUPTIVE_TRIES ? COSTS.disruptive : undefined;
    }
    if (closesApp(screen, control)) return COSTS.quit;
    if (isExit(control)) return !control.isInherited ? COSTS.exit : control.isDrawn ? COSTS.inheritedExit : COSTS.tried;
    const costs = [this.#byKind(screen, control), this.#byGroup(screen, control), this.#byTwins(control)];
    return costs.includes(undefined) ? undefined : Math.max(...(costs as number[]));
  }

  /** A button that did nothing is pressed again to be sure. One that worked may fail after other things have been set. */
  #ofSecondTry(screen: Screen, control: Control): number | undefined {
    const { role, tries, silences, outcome, group } = control;
    const twins = this.twinsOf(control);
    if (silences > 0)
      return silences === 1 && mayBeDead(this.#screens, screen, control, twins) ? COSTS.again : undefined;
    if (role !== 'button' || tries > 1 || outcome?.to !== screen.id || group !== undefined || twins.length > 0)
      return undefined;
    const isSet = screen.controls.some((other) => isToggle(other.role as Role) && other.tries > 0);
    return isSet ? COSTS.again : COSTS.secondPass;
  }

  #byKind(screen: Screen, control: Control): number | undefined {
    const { kind, role, caption, key } = control;
    if (kind === 'fill') return COSTS.field;
    if (quits(caption)) return COSTS.quit;
    // A setting in a menu changes the look of every screen, and seldom leads to one.
    if (role === 'menuitemcheckbox' || role === 'menuitemradio') return COSTS.quit;
    if (role === 'slider') return COSTS.slider;
    if (isToggle(role as Role)) return COSTS.toggle;
    if (role !== 'text') return key === '' || key.startsWith('icon:') ? COSTS.icon : COSTS.caption;
    const odds = oddsOfEntry(screen, control, this.#texts, !screen.controls.some(isButton));
    return { likely: COSTS.entry, unlikely: COSTS.text, none: undefined }[odds];
  }

  #byGroup({ controls }: Screen, control: Control): number | undefined {
    if (control.group === undefined) return 0;
    const members = controls.filter(({ group }) => group === control.group);
    // The rows of a numbered list lead to screens that differ only in their numbers.
    const worthOf = ({ gain = 0, group }: Control): number => (group?.startsWith('same') ? Math.floor(gain) : gain);
    const idle = members.reduce((sum, each) => sum + (each.tries + each.misses > 0 ? 1 - worthOf(each) : 0), 0);
    const [soon, ever] = SAMPLES[control.key === '' ? 'wordless' : control.group.startsWith('same') ? 'same' : 'like'];
    // The end of a list is where its faults are likeliest.
    const isScrolledThrough = controls.every(({ kind, outcome }) => (kind !== 'scroll' && kind !== 'drag') || outcome);
    if (control === members.at(-1) && control.key !== '' && isScrolledThrough) return 0;
    return idle < soon ? 0 : idle < ever ? COSTS.sampled : undefined;
  }

  #byTwins(control: Control): number | undefined {
    const tried = this.twinsOf(control).filter((twin) => twin.control.tries > 0);
    if (tried.length === 0) return control.isInherited ? COSTS.tried : 0;
    if (tried.filter((twin) => (twin.control.gain ?? 0) < GAINS.family).length >= TWINS.most) return undefined;
    if (advances(control)) return COSTS.goOn + Math.max(0, tried.length - TWINS.agreeing);
    const ends = new Set(
      tried.map(({ screen, control: { outcome } }) => (outcome?.to === screen.id ? 'stays' : outcome?.to)),
    );
    // It did nothing there. If it leads there from here, it is that screen's tab.
    if (tried.some((twin) => twin.control.silences > 0) && tried.length === 1 && control.role === 'button')
      return COSTS.caption;
    if (ends.size === 1 && tried.length >= (control.isInherited ? 1 : TWINS.agreeing)) return undefined;
    // Each has led somewhere new, so this is only a caption that many screens use.
    const isCommon = tried.length > 1 && ends.size === tried.length;
    return isCommon ? COSTS.icon : COSTS.tried;
  }
}
