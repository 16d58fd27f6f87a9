// The screens of a map: which one a look shows, and adding to what is known of them.
import type { Look } from '../../core/look/look.ts';
import { lettersOf } from '../../core/look/text-match.ts';
import { isSameCaption } from '../../core/select/caption.ts';
import { type Control, originalOf, type Screen, type Sign } from '../map/format.ts';
import { compare, differsInValue, digitsOf, type Match, matchesOf, pairSigns, standTogether } from './likeness.ts';
import { signsOf, titlesAmong } from './signs.ts';

export const MAX_SCREENS = 500;
/** Screens with the same controls that lead on to each other, as pages or rounds do. The last stands for all the rest. */
const MAX_CHAIN = 10;
/** What a screen has gathered over its looks. The rarest signs are dropped first. */
const MAX_SIGNS = 400;
const MAX_NAME = 60;
/** Two matches that differ by less are equally good. */
const TIE = 0.3;
/** A caption that has never led to a screen shows another one, if this much is in place of that screen's own: one line. */
const REPLACED = 0.45;

/** How a look came about. */
export interface Arrival {
  readonly from?: Screen | undefined;
  readonly by?: Control | undefined;
  /** The screens that are likeliest if several fit, best first. */
  readonly likely: readonly (number | undefined)[];
  /** The control is not one that goes back, and has never been tried. */
  readonly isForward?: boolean;
  /** The screen that it came from has been dimmed. */
  readonly isVeiled?: boolean;
}

const controlKeysOf = (signs: readonly Sign[]): string =>
  signs
    .filter(({ kind, isInherited }) => (kind === 'control' || kind === 'icon') && !isInherited)
    .map(({ key }) => key)
    .sort()
    .join();

/** The signs of a screen that stay where they were while something opens over it. None, if it has been replaced. */
function inheritedFrom(from: Screen | undefined, signs: readonly Sign[], isVeiled: boolean): Set<Sign> {
  if (!from) return new Set();
  const kept = [...pairSigns(from.signs, signs)]
    .filter(([sign, old]) => standTogether(sign, old))
    .map(([sign]) => sign);
  const lasting = from.signs.filter(({ bounds, seen }) => bounds && 2 * seen > from.looks);
  const isUnder = isVeiled || (!compare(from, signs).retitled && kept.length >= Math.max(2, lasting.length / 2));
  return new Set(isUnder ? kept : []);
}

export class Atlas {
  readonly screens: Screen[];

  constructor(screens: Screen[]) {
    this.screens = screens;
  }

  recognise(
    signs: readonly Sign[],
    { from, by, likely, isForward, isVeiled }: Arrival = { likely: [] },
  ): Screen | undefined {
    const leadsTo = ({ id }: Screen): boolean =>
      this.screens.some(({ controls }) => controls.some(({ key, outcome }) => key === by?.key && outcome?.to === id));
    // A submenu may replace only the entries of its menu, while a large panel beside it stays.
    const hasTakenItsPlace =
      isForward === true &&
      by?.isDrawn === true &&
      by.key !== '' &&
      !signs.some(
        (sign) =>
          standTogether(sign, by) && (sign.key === lettersOf(by.caption) || differsInValue(sign.text, by.caption)),
      );
    const isAnother = ({ screen, extra, missing }: Match): boolean =>
      screen === from
        ? isVeiled === true || (hasTakenItsPlace && Math.min(extra, missing) >= 2 * REPLACED)
        : isForward === true && Math.min(extra, missing) >= REPLACED && !leadsTo(screen);
    const matches = matchesOf(this.screens, signs).filter((match) => !isAnother(match));
    const [best] = matches;
    if (!best) return from && !isVeiled ? this.#stillOn(from, signs) : undefined;
    const tied = matches.filter(({ extra, missing }) => extra + missing <= best.extra + best.missing + TIE);
    return likely.flatMap((id) => tied.find(({ screen }) => screen.id === id)?.screen ?? [])[0] ?? best.screen;
  }

  /** A title may count, as "Day 3" does, and a chain of like screens may have no end. */
  #stillOn(from: Screen, signs: readonly Sign[]): Screen | undefined {
    const { retitled, extra, missing } = compare(from, signs);
    if (retitled === 'number' && extra + missing < TIE) {
      for (const [sign, known] of pairSigns(from.signs, signs))
        if (digitsOf(sign) !== digitsOf(known)) known.counts = true;
      return from;
    }
    return from.chain >= MAX_CHAIN && controlKeysOf(signs) === controlKeysOf(from.signs) ? from : undefined;
  }

  /** Counts a look at a known screen, so that what comes and goes there weighs less and less. */
  absorb(screen: Screen, signs: readonly Sign[]): void {
    const pairs = pairSigns(screen.signs, signs);
    for (const known of new Set(pairs.values())) known.seen += 1;
    screen.looks += 1;
    const added = signs.filter((sign) => !pairs.has(sign) && sign.kind !== 'shape');
    screen.signs.push(...added.map((sign): Sign => (sign.kind === 'title' ? { ...sign, kind: 'text' } : sign)));
    if (screen.signs.length > MAX_SIGNS)
      screen.signs = screen.signs.sort((a, b) => b.seen - a.seen).slice(0, MAX_SIGNS);
  }

  /** `found` are the signs that two looks agree on. */
  add({ window: { size, app }, mode }: Look, found: readonly Sign[], { from, by, isVeiled = false }: Arrival): Screen {
    const inherited = inheritedFrom(from, found, isVeiled);
    const own = found.filter((sign) => !inherited.has(sign));
    const hasTitle = own.some(({ kind, bounds }) => kind === 'title' && bounds);
    const titles =
      inherited.size > 0 && !hasTitle && mode !== 'tree'
        ? titlesAmong(own, { ...size, height: 2 * size.height }).slice(0, 1)
        : [];
    const signs = found.map(
      (sign): Sign => ({
        ...sign,
        ...(inherited.has(sign) && { isInherited: true }),
        ...(titles.includes(sign) && { kind: 'title' }),
      }),
    );
    const id = this.screens.length;
    const keys = controlKeysOf(signs);
    const family =
      this.screens.find((other) => controlKeysOf(other.signs.filter(({ seen }) => 2 * seen > other.looks)) === keys)
        ?.family ?? id;
    const chain = from?.family === family ? from.chain + 1 : 0;
    // A tab or a menu stays in view, and names what it shows.
    const isTab =
      by?.caption &&
      !hasTitle &&
      !isVeiled &&
      found.some((sign) => sign.text === by.caption && standTogether(sign, by));
    const isBlank = signs.every(({ bounds }) => !bounds);
    const titled =
      isTab || isBlank || (mode === 'tree' && inherited.size > 0 && !hasTitle) ? undefined : nameFor(signs, from);
    const name = this.#unusedName(
      titled ?? (by?.caption || nameFor(signs, from) || own.find(({ bounds, text }) => bounds && text)?.text || app),
      by?.caption,
    );
    const screen = { id, name, size, looks: 1, signs, controls: [], family, chain, moves: false, isModal: isVeiled };
    this.screens.push(screen);
    return screen;
  }

  /** A screen that looks like `original` and behaves otherwise. None of its controls has been tried. */
  split(original: Screen, look: Look, entry: Screen): Screen {
    const shown = new Set(pairSigns(original.signs, signsOf(look)).values());
    const copy: Screen = {
      ...original,
      id: this.screens.length,
      name: this.#unusedName(original.name, `from ${entry.name}`),
      copyOf: originalOf(original),
      looks: 1,
      signs: [...shown].map((sign) => ({ ...sign, seen: 1 })),
      controls: original.controls.map((control) => ({
        ...control,
        tries: 0,
        silences: 0,
        misses: 0,
        outcome: undefined,
      })),
    };
    this.screens.push(copy);
    return copy;
  }

  #unusedName(wanted: string, detail: string | undefined): string {
    const base = wanted.length > MAX_NAME ? `${[...wanted].slice(0, MAX_NAME - 1).join('')}…` : wanted;
    const isFree = (name: string): boolean => !this.screens.some((screen) => isSameCaption(screen.name, name));
    const detailed = detail && !isSameCaption(detail, base) ? [`${base} (${detail.slice(0, MAX_NAME)})`] : [];
    const numbered = this.screens.map((_, at) => `${base} (${at + 2})`);
    return [base, ...detailed, ...numbered].find(isFree) ?? base;
  }
}

/** A title that the screen before did not have, or else any title. */
function nameFor(signs: readonly Sign[], from: Screen | undefined): string | undefined {
  const titles = signs.filter(({ kind, key }) => kind === 'title' && !key.startsWith('url:'));
  const wasTitle = (sign: Sign): boolean =>
    from?.signs.some(
      ({ kind, key, text }) => kind === 'title' && key === sign.key && digitsOf({ text }) === digitsOf(sign),
    ) ?? false;
  const isDrawn = ({ bounds }: Sign): boolean => bounds !== undefined;
  const fresh = titles.filter((sign) => !wasTitle(sign) && !sign.isInherited);
  // A dialog of a toolkit has its name in its window's title, and only labels inside.
  const window = fresh.find(({ key }) => key.startsWith('window:'));
  const isPage = signs.some(({ key }) => key.startsWith('url:'));
  return ((from && !isPage && window) || (fresh.find(isDrawn) ?? window ?? titles.find(isDrawn)))?.text;
}
