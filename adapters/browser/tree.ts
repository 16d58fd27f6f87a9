// A tab's tree: the top document, with each iframe's document standing where the iframe stands.
import type { Element, ElementAction, Hit, InvalidField, Tree, TreeRead, Window } from '../../src/core/adapter.ts';
import { hasCode, messageOf, TapsightError } from '../../src/core/errors.ts';
import { whole } from '../../src/core/geometry.ts';
import { within } from '../../src/core/time.ts';
import { has, isContainer } from '../../src/core/vocabulary.ts';
import { ifRefused } from './connection.ts';
import type { PageElement } from './page-api.ts';
import { innermost, type Place, partIn } from './place.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';
import type { World } from './world.ts';

const MAX_FRAMES = 64;
/** An advert that is stuck must not cost the rest of the page. */
const FRAME_MS = 3000;
/** Each costs four calls in every look, and a notebook may have hundreds. */
const MAX_EDITORS = 50;
/** A page that is busy for longer is at work on the input, and has not refused it. */
const BLOCKED_SUBMIT_MS = 2000;

/** A document of the last read, with the way to it. */
interface Framed {
  readonly world: World;
  /** The iframe element that holds it. */
  readonly holder: { readonly framed: Framed; readonly handle: string } | undefined;
}

/** One read of a tab. */
interface Survey {
  /** By the first part of their handles. */
  readonly documents: Map<string, Framed>;
  elements: readonly Element[];
  /** Which of the tab's documents it is of. */
  readonly of: number;
  frames: number;
  cut: string | undefined;
}

function everyElement(elements: readonly PageElement[], all: PageElement[] = []): PageElement[] {
  for (const element of elements) {
    all.push(element);
    everyElement(element.children, all);
  }
  return all;
}

/** The regions of a canvas cannot be read while a dialog keeps the page from being captured. */
const withoutPixels = (elements: readonly Element[]): Element[] =>
  elements
    .filter(({ role, name }) => role !== 'canvas' && (role !== 'img' || name))
    .map((element) => ({ ...element, children: withoutPixels(element.children) }));

/** Those in view come first. */
async function completeEditors(world: World, elements: readonly PageElement[]): Promise<void> {
  const editors = elements.filter(({ isValuePartial }) => isValuePartial);
  editors.sort((a, b) => Number(has(a, 'offscreen')) - Number(has(b, 'offscreen')));
  async function complete(editor: PageElement): Promise<void> {
    const value = await world.editorText(editor.handle).catch(ifRefused);
    if (value !== undefined) Object.assign(editor, { value, isValuePartial: undefined });
  }
  await Promise.all(editors.slice(0, MAX_EDITORS).map(complete));
}

export class PageTree implements Tree {
  readonly #tabs: Tabs;
  readonly #surveys = new WeakMap<Tab, Survey>();

  constructor(tabs: Tabs) {
    this.#tabs = tabs;
  }

  async read(window: Window): Promise<TreeRead> {
    const tab = this.#tabs.of(window);
    await tab.wait(({ isBusy }) => isBusy);
    const survey: Survey = { documents: new Map(), elements: [], of: tab.documents, frames: 0, cut: undefined };
    try {
      await tab.ready();
      const elements = tab.obstacle ? undefined : await tab.unlessDialog(this.#readFrame(tab, survey, tab.id));
      if (elements) this.#surveys.set(tab, Object.assign(survey, { elements }));
      else if (!tab.dialog)
        return { kind: 'unknown', why: tab.obstacle ?? 'a dialog opened and closed while the page was read' };
    } catch (error) {
      if (hasCode(error, 'WINDOW_NOT_FOUND', 'APP_UNRESPONSIVE')) throw error;
      return { kind: 'unknown', why: messageOf(error) };
    }
    const bounds = whole(window.size);
    // Under a dialog the page stands still, as it was last read.
    const last = this.#surveys.get(tab);
    const children = tab.dialog
      ? [tab.dialog.element(bounds), ...withoutPixels(last?.of === tab.documents ? last.elements : [])]
      : survey.elements;
    const root: Element = {
      handle: tab.id,
      role: 'document',
      nativeRole: 'tab',
      name: window.title,
      states: [],
      bounds,
      children,
    };
    return { kind: 'known', roots: [root], cut: survey.cut };
  }

  async #readFrame(
    tab: Tab,
    survey: Survey,
    frameId: string,
    holder?: Framed['holder'],
    place?: Place,
  ): Promise<PageElement[]> {
    const [world, reading] = await tab.inFrame(
      frameId,
      holder?.framed.world,
      async (own) => [own, await own.read(place)] as const,
    );
    const framed = { world, holder };
    survey.documents.set(reading.document, framed);
    survey.cut ??= reading.cut;
    const fill = (iframe: PageElement): Promise<void> =>
      within(FRAME_MS, this.#fill(tab, survey, framed, place, iframe), () => new Error('it does not answer')).catch(
        (error) => {
          survey.cut ??= `an iframe could not be read: ${messageOf(error)}`;
        },
      );
    const all = everyElement(reading.elements);
    await Promise.all([...all.filter(({ inner }) => inner).map(fill), completeEditors(world, all)]);
    return reading.elements;
  }

  async #fill(tab: Tab, survey: Survey, framed: Framed, place: Place | undefined, iframe: PageElement): Promise<void> {
    const { handle, inner } = iframe;
    survey.frames += 1;
    if (survey.frames > MAX_FRAMES) throw new Error(`the page has more than ${MAX_FRAMES}`);
    const frameId = await framed.world.frameIn(handle);
    if (!frameId) return;
    const children = await this.#readFrame(tab, survey, frameId, { framed, handle }, inner);
    const all = everyElement(children);
    // The iframe's own document cannot see what the outer one lays over it.
    const shown = all.flatMap((element) => {
      const box =
        element.bounds && !has(element, 'offscreen') && !isContainer(element) && partIn(element.bounds, inner?.clip);
      return box ? { element, box } : [];
    });
    const covers = iframe.cover
      ? []
      : await framed.world.call(
          'coversOver',
          handle,
          place,
          shown.map(({ box }) => box),
        );
    for (const [index, { element }] of shown.entries()) element.cover ??= covers[index] ?? undefined;
    for (const element of all) {
      // The outer document names its cover and says no more, so one over a part of the iframe may be a dialog.
      if (element.cover) element.isCoverTemporary ??= true;
      else Object.assign(element, { cover: iframe.cover, isCoverTemporary: iframe.isCoverTemporary });
    }
    iframe.children = children;
  }

  #framedOf(tab: Tab, handle: string): Framed | undefined {
    return this.#surveys.get(tab)?.documents.get(handle.split(':')[0] ?? '');
  }

  async perform(window: Window, handle: string, action: ElementAction): Promise<boolean> {
    const tab = this.#tabs.of(window);
    if (tab.dialog) return tab.dialog.owns(handle) && tab.dialog.perform(handle, action);
    const world = this.#framedOf(tab, handle)?.world;
    if (!world) return false;
    if (action.kind !== 'reveal') tab.loading.stir();
    const performing = world.call('perform', handle, action).catch((error) => ifRefused(error) ?? false);
    // A dialog that opens meanwhile is the page's answer to the action.
    const performed = (await tab.unlessDialog(performing)) ?? true;
    if (typeof performed === 'boolean') return performed;
    throw new TapsightError('INVALID_ARGS', 'The field accepts only one format. Nothing was written.', {
      hint: `Use the format of ${performed.example}.`,
      details: { reason: 'format' },
    });
  }

  async paste(window: Window, handle: string, text: string): Promise<boolean> {
    const tab = this.#tabs.of(window);
    const world = this.#framedOf(tab, handle)?.world;
    if (!world || tab.dialog) return false;
    tab.loading.stir();
    return (
      (await tab.unlessDialog(world.call('paste', handle, text).catch((error) => ifRefused(error) ?? false))) ?? true
    );
  }

  async takeBlockedSubmit(window: Window, since: number): Promise<readonly InvalidField[]> {
    const tab = this.#tabs.of(window);
    // The question itself may wait for as long, before the page reads it.
    const withinMs = performance.now() - since + BLOCKED_SUBMIT_MS;
    const ask = ({ world }: Framed): Promise<readonly InvalidField[]> =>
      within(BLOCKED_SUBMIT_MS, world.call('takeBlockedSubmit', withinMs), () => new Error('late')).catch(() => []);
    const documents = tab.obstacle ? [] : [...(this.#surveys.get(tab)?.documents.values() ?? [])];
    return (await tab.unlessDialog(Promise.all(documents.map(ask))))?.flat() ?? [];
  }

  async hitTest(window: Window, handle: string): Promise<Hit> {
    const tab = this.#tabs.of(window);
    const framed = this.#framedOf(tab, handle);
    const hit =
      framed && !tab.obstacle ? await tab.unlessDialog(testThroughFrames(framed, handle).catch(ifRefused)) : undefined;
    return tab.dialog ? { kind: 'covered', cover: tab.dialog.name } : (hit ?? { kind: 'gone' });
  }

  /** Whether keys would go into a text field, in whichever frame has the focus. */
  async isEditing(tab: Tab): Promise<boolean> {
    const documents = [...(this.#surveys.get(tab)?.documents.values() ?? [])];
    const answers = documents.map(({ world }) => world.call('isEditing').catch(() => false));
    return (await tab.unlessDialog(Promise.all(answers)))?.includes(true) ?? false;
  }
}

/** A press must reach the element in its own document, and each iframe around it in that iframe's. */
async function testThroughFrames(framed: Framed, handle: string): Promise<Hit> {
  const chain: { world: World; handle: string; place?: Place | undefined }[] = [{ world: framed.world, handle }];
  for (let { holder } = framed; holder; holder = holder.framed.holder) {
    chain.push({ world: holder.framed.world, handle: holder.handle });
  }
  let place: Place | undefined;
  for (const link of chain.toReversed()) {
    link.place = place;
    if (link === chain[0]) break;
    place = await link.world.call('placeOf', link.handle, place);
    if (!place) return { kind: 'gone' };
    if (place.isTurned) {
      throw new TapsightError(
        'NOT_ACTIONABLE',
        'The element is in a rotated or mirrored iframe, so its position is not known.',
        {
          hint: 'Take a `screenshot` and use a point of it, or use the keyboard.',
          details: { reason: 'turned-frame' },
        },
      );
    }
  }
  let points: Parameters<typeof innermost>[0] | undefined;
  for (const link of chain) {
    const reach = await link.world.call('reach', link.handle, link.place, points && [...points]);
    if (!reach?.free.length) return reach?.cover ? { kind: 'covered', cover: reach.cover } : { kind: 'gone' };
    points = reach.free;
  }
  const point = innermost(points ?? []);
  return point ? { kind: 'free', point } : { kind: 'gone' };
}
