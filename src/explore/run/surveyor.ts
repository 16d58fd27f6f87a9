// Places a look on the map. A look that fits no screen is watched until it rests, and then becomes a new one.
import { centre, contains, iou, sameSize, whole } from '../../core/geometry.ts';
import { hasWords, isWorded } from '../../core/layout/pieces.ts';
import { type Item, isRegion, type Look, type RegionItem, type StoredLook } from '../../core/look/look.ts';
import { isSlip, likeness } from '../../core/look/text-match.ts';
import { isSameWindow } from '../../core/look/window-choice.ts';
import { mentions } from '../../core/select/mentions.ts';
import { sleep } from '../../core/time.ts';
import { isInteractive } from '../../core/vocabulary.ts';
import { BLANK_MS } from '../../engine/check/audit.ts';
import { addControls, bare, type Candidate, candidatesIn, mayScroll, pairControls } from '../controls/controls.ts';
import { harmOf } from '../controls/harm.ts';
import type { Screen, Sign } from '../map/format.ts';
import { type Arrival, type Atlas, MAX_SCREENS } from '../screens/atlas.ts';
import { pairSigns, standTogether } from '../screens/likeness.ts';
import { signsOf } from '../screens/signs.ts';
import type { App } from './app.ts';
import type { Host } from './host.ts';

/** Scenery has moved on by then, and a panel that slides is elsewhere. */
const SECOND_LOOK_MS = 200;
/** How long a screen may keep changing, and may say that it loads. */
const PATIENCE_MS = { changing: 3000, loading: 20_000 };
/** The share of a look's words that the next must have in the same places. */
const AT_REST = 0.7;
/** A splash screen has no more texts than this. */
const SPLASH_TEXTS = 2;
/** A symbol is no more oblong than this. */
const ICON_ASPECT = 2.5;
/** So many controls are compared, to see whether a screen has been dimmed. */
const VEIL_SAMPLES = 5;
/** A veil changes at least this share of the frame. Less is a few controls that have been disabled. */
const VEIL_SHARE = 0.25;

const saysLoading = mentions(`loading, please wait, connecting, lade*, chargement, cargando, carregando, загрузка, 로딩,
  불러오는, 読み込み, ロード中, 加载, 載入`);

export interface Place {
  readonly screen: Screen;
  readonly look: StoredLook;
  /** How many scrolls down it is. */
  readonly view: number;
  readonly isNew: boolean;
  /** It shows words that its screen has not shown before. */
  readonly hasNews: boolean;
}

const isWordy = ({ bounds, text, isDoubtful }: Sign): boolean => bounds !== undefined && text !== '' && !isDoubtful;

function lastingSigns(first: readonly Sign[], second: readonly Sign[]): Sign[] {
  const pairs = pairSigns(first, second);
  return second.filter((sign) => {
    const old = pairs.get(sign);
    return old && (!sign.bounds || standTogether(sign, old));
  });
}

/** Whether another look has the item too, which it has not of a sprite or of a ticker's words. */
const standsIn = ({ items }: Look, item: Item): boolean =>
  !isRegion(item) ||
  items.some(
    ({ bounds, name }) =>
      bounds &&
      iou(bounds, item.bounds) > 0.6 &&
      (!hasWords(item.name) || likeness(name, item.name) === 1 || isSlip(name, item.name)),
  );

export class Surveyor {
  readonly #host: Host;
  readonly #app: App;
  readonly #atlas: Atlas;
  readonly #onNewScreen: (place: Place) => Promise<void>;
  readonly #candidates = new WeakMap<Look, Candidate[]>();

  constructor(host: Host, app: App, atlas: Atlas, onNewScreen: (place: Place) => Promise<void>) {
    this.#onNewScreen = onNewScreen;
    this.#host = host;
    this.#app = app;
    this.#atlas = atlas;
  }

  candidates(look: Look): Candidate[] {
    const found = this.#candidates.get(look) ?? candidatesIn(this.#host.session.platform.vision, look);
    this.#candidates.set(look, found);
    return found;
  }

  /** Whether what two looks share has been darkened or faded, as behind a dialog. */
  isVeiled(before: Look, after: Look): boolean {
    const [from, to] = [before.picture, after.picture];
    if (!from || !to || !sameSize(from, to) || before.mode === 'tree') return false;
    const { vision } = this.#host.session.platform;
    const stays = ({ name, bounds }: Item): boolean =>
      hasWords(name) && after.items.some((now) => isSlip(now.name, name) && standTogether(now, { bounds }));
    const shared = before.items.filter(isRegion).filter(stays).slice(0, VEIL_SAMPLES);
    const isDimmed = ({ bounds }: RegionItem): boolean =>
      vision.compare(from, to, bounds, { worded: true, inPlace: true }) === 'dimmed';
    return shared.length > 0 && shared.every(isDimmed) && vision.difference(from, to).share(whole(from)) >= VEIL_SHARE;
  }

  async place(look: StoredLook, arrival: Arrival): Promise<Place> {
    const signs = signsOf(look);
    const known = this.#atlas.recognise(signs, arrival);
    if (known) return this.revisit(known, look);
    const [first, second] = await this.#twoAtRest(look);
    const lasting = lastingSigns(signsOf(first), signsOf(second));
    const late = this.#atlas.recognise(lasting, arrival);
    const full = this.#atlas.screens.length >= MAX_SCREENS ? this.#atlas.screens.at(-1) : undefined;
    if (late ?? full) return this.revisit((late ?? full) as Screen, second);

    const screen = this.#atlas.add(second, lasting, arrival);
    const [a, b] = [first.picture, second.picture];
    screen.moves = Boolean(
      a && b && sameSize(a, b) && this.#host.session.platform.vision.difference(a, b).patches()[0],
    );
    const stays = ({ item }: Candidate): boolean => (item.name !== '' && !screen.moves) || standsIn(first, item);
    addControls(screen, this.candidates(second).filter(stays), 0);
    // A dimmed caption may not be read any more, and is then found as a wordless control.
    for (const control of arrival.isVeiled ? screen.controls.filter(({ key }) => key === '') : [])
      control.isInherited ||= arrival.from?.signs.some((old) => standTogether(old, control));
    await this.#noteHarm(screen, second);
    await this.#addGestures(screen, second);
    const place = { screen, look: second, view: 0, isNew: true, hasNews: true };
    await this.#onNewScreen(place);
    return place;
  }

  /** `scrolledTo` is given where the view is known. Otherwise the controls that show tell it. */
  async revisit(screen: Screen, look: StoredLook, scrolledTo?: number): Promise<Place> {
    const signs = signsOf(look);
    const known = pairSigns(screen.signs, signs);
    const hasNews = signs.some((sign) => isWordy(sign) && !known.has(sign));
    this.#atlas.absorb(screen, signs);
    const candidates = this.candidates(look);
    const pairs = [...pairControls(screen, candidates)];
    const unmoved = pairs.filter(([old, { control }]) => standTogether(old, control));
    const view = scrolledTo ?? Math.max(0, ...(unmoved.length > 0 ? unmoved : pairs).map(([old]) => old.view));
    const paired = new Set(pairs.map(([, candidate]) => candidate));
    const mayPass = (each: Candidate): boolean =>
      screen.moves &&
      !paired.has(each) &&
      isRegion(each.item) &&
      each.control.key !== '' &&
      (view > 0 || each.control.role !== 'text');
    const later = candidates.some(mayPass) ? await this.#lookAfter(look) : undefined;
    const standing = candidates.filter((each) => !later || !mayPass(each) || standsIn(later, each.item));
    const added = addControls(screen, standing, view);
    if (added > 0) await this.#noteHarm(screen, look);
    return { screen, look, view, isNew: false, hasNews: hasNews || added > 0 };
  }

  /** Why an item must not be pressed, as this look shows it. */
  async harmOf(screen: Screen, look: Look, item: Item): Promise<string | undefined> {
    const { picture, items } = look;
    const { visible: box } = item;
    const isSymbol =
      box && !isWorded({ text: item.name }) && Math.max(box.width / box.height, box.height / box.width) <= ICON_ASPECT;
    const [icons = []] = picture && isSymbol ? await this.#host.session.platform.vision.guessIcons(picture, [box]) : [];
    const inherited = screen.signs.filter(({ isInherited }) => isInherited);
    const isBehind = (other: Item): boolean =>
      inherited.some((sign) => standTogether(sign, other) && sign.text === other.name);
    const layer = items.filter((other) => other.visible && !isBehind(other));
    return harmOf(item, { layer, title: screen.name, icons, isFenced: this.#app.isFenced });
  }

  async #noteHarm(screen: Screen, look: Look): Promise<void> {
    for (const [control, { item }] of pairControls(screen, this.candidates(look)))
      if (control.tries === 0) control.harm ??= await this.harmOf(screen, look, item);
  }

  async #lookAfter({ takenAt }: StoredLook): Promise<StoredLook> {
    await sleep(takenAt + SECOND_LOOK_MS - performance.now(), this.#host.client.signal);
    return this.#app.look(true);
  }

  /** Two looks in a row that agree, or the last two. A splash or a loading screen is given time to pass. */
  async #twoAtRest(start: StoredLook): Promise<[StoredLook, StoredLook]> {
    const began = performance.now();
    for (let first = start; ; ) {
      const second = await this.#lookAfter(first);
      const [before, now] = [signsOf(first).filter(isWordy), signsOf(second).filter(isWordy)];
      const rests = lastingSigns(before, now).length >= AT_REST * Math.max(before.length, now.length);
      const hasControls = second.items.some((item) => isInteractive(item) && (item.name || item.appearance?.icon));
      const isLoading = !hasControls && now.some(({ text }) => saysLoading(text));
      const isBare = !hasControls && now.length <= SPLASH_TEXTS;
      const patience = isLoading ? PATIENCE_MS.loading : isBare ? BLANK_MS : rests ? 0 : PATIENCE_MS.changing;
      if (performance.now() - began >= patience) return [first, second];
      first = second;
    }
  }

  /** What can be done on a screen apart from its controls. */
  async #addGestures(screen: Screen, look: Look): Promise<void> {
    const { history, windowManager, traits } = (await this.#app.open()).adapter;
    const { main } = this.#app;
    const isSecondary = main !== undefined && windowManager !== undefined && !isSameWindow(look.window, main);
    const middle = centre(whole(look.window.size));
    const isMiddleFree = !screen.controls.some(
      ({ bounds, role }) => bounds && role !== 'text' && contains(bounds, middle),
    );
    const gestures = [
      mayScroll(look) && bare('scroll', 'down'),
      bare('key', traits.hasOneForegroundApp ? 'Back' : 'Escape'),
      history && !isSecondary && bare('back', 'Back'),
      isSecondary && bare('close', 'Close the window'),
      look.mode !== 'tree' && isMiddleFree && bare('tap', 'Tap anywhere'),
      look.mode !== 'tree' && !traits.hasOneForegroundApp && bare('key', 'Enter'),
    ];
    screen.controls.push(...gestures.flatMap((gesture) => gesture || []));
  }
}
