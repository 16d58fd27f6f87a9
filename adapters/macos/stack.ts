// Making windows out of what the window server and the AX API each know. The first has ids, places and the order; only
// the second can tell a dialog from a popover, or a minimized window from a closed one that its app has kept.
import type { Window } from '../../src/core/adapter.ts';
import { contains, iou, type Point, type Rect, scaleRect, sharedArea, shareInside } from '../../src/core/geometry.ts';
import type { Screen, Surface } from './system/quartz.ts';

/** Documents, panels and alerts lie below the Dock's level. Menus and tooltips lie above it. */
const DOCK_LEVEL = 20;
const CURSOR_LEVEL = 2_147_483_630;
/** In points. Apps keep smaller ones for their own purposes. */
const MIN_SIDE = 40;
/** Both APIs give the same frame, but for a moment's delay. */
const SAME_PLACE = 0.9;

/** A window or a sheet, as the AX API has it. */
export interface Outline {
  readonly pid: number;
  readonly title: string;
  readonly place: Rect;
  readonly modal: boolean;
  readonly fullscreen: boolean;
  /** The place of the window that a sheet hangs from. */
  readonly parent?: Rect | undefined;
}

export interface Survey {
  readonly screens: readonly Screen[];
  /** Topmost first. */
  readonly onScreen: readonly Surface[];
  readonly offScreen: readonly Surface[];
  /** Of the front app and of those in use, since asking every app would be slow. */
  readonly outlines: readonly Outline[];
  readonly front: number | undefined;
}

/** A `veil` spans a display and is see-through but for a part: the Dock's, or Notification Centre's. */
type Kind = 'window' | 'popup' | 'veil' | 'cursor';

const isAt = (a: Rect, b: Rect): boolean => iou(a, b) >= SAME_PLACE;

function outlineOf(surface: Surface, outlines: readonly Outline[]): Outline | undefined {
  const fitting = outlines.filter(({ pid, place }) => pid === surface.pid && isAt(place, surface.place));
  return fitting.find(({ title }) => title === surface.title) ?? fitting[0];
}

function kindOf(surface: Surface, survey: Survey): Kind {
  const { pid, level, place, title } = surface;
  if (level >= CURSOR_LEVEL) return 'cursor';
  if (level >= DOCK_LEVEL) {
    const spans = survey.screens.some((screen) => shareInside(screen, place) === 1);
    // A game that takes the display lifts its window above the menu bar.
    return !spans ? 'popup' : pid === survey.front ? 'window' : 'veil';
  }
  if (level < 0 || Math.min(place.width, place.height) < MIN_SIDE) return 'popup';
  if (title || outlineOf(surface, survey.outlines)) return 'window';
  const below = survey.onScreen.slice(survey.onScreen.indexOf(surface) + 1);
  const hangsOn = (other: Surface): boolean =>
    other.pid === pid && sharedArea(other.place, place) > 0 && outlineOf(other, survey.outlines) !== undefined;
  return below.some(hangsOn) ? 'popup' : 'window';
}

/** The display that has most of a place. A window is drawn at that one's scale. */
export const screenOf = (place: Rect, screens: readonly Screen[]): Screen | undefined =>
  screens.toSorted((a, b) => sharedArea(b, place) - sharedArea(a, place))[0];

export function windowsOf(survey: Survey): Window[] {
  const shown = survey.onScreen.filter((surface) => kindOf(surface, survey) === 'window');
  const taken = new Set(shown.map((surface) => outlineOf(surface, survey.outlines)));
  const away = survey.offScreen.flatMap((surface) => {
    const outline = outlineOf(
      surface,
      survey.outlines.filter((each) => !taken.has(each)),
    );
    if (!outline || outline.parent || surface.level !== 0) return [];
    taken.add(outline);
    return [surface];
  });
  // A floating palette lies above the window that has the keys, and an alert above both.
  const inFront = shown.filter(({ pid }) => pid === (survey.front ?? shown.find(({ level }) => level === 0)?.pid));
  const focused = inFront.find((each) => each.level === 0 || outlineOf(each, survey.outlines)?.modal) ?? inFront[0];

  return [...shown, ...away].map((surface) => {
    const { pid, app, place } = surface;
    const outline = outlineOf(surface, survey.outlines);
    const parent = outline?.parent;
    const owner = parent && shown.find((other) => other !== surface && other.pid === pid && isAt(other.place, parent));
    const pixelRatio = screenOf(place, survey.screens)?.scale ?? 1;
    const { width, height } = scaleRect({ ...place, x: 0, y: 0 }, pixelRatio);
    return {
      device: 'desktop',
      id: String(surface.id),
      pid,
      app,
      appNames: [app],
      title: surface.title || (outline?.title ?? ''),
      origin: { screenX: place.x, screenY: place.y },
      size: { width, height },
      pixelRatio,
      rotation: 0,
      focused: surface === focused,
      minimized: away.includes(surface),
      maximized: outline?.fullscreen ?? false,
      modal: outline?.modal ?? false,
      owner: owner && String(owner.id),
    };
  });
}

/** What lies above a window, topmost first. Undefined if the window is not on the screen. */
export function above(survey: Survey, id: string): Record<'covers' | 'popups' | 'veils', Surface[]> | undefined {
  const depth = survey.onScreen.findIndex((surface) => String(surface.id) === id);
  const own = survey.onScreen[depth];
  if (!own) return undefined;
  const sorted = { covers: [], popups: [], veils: [] } as Record<'covers' | 'popups' | 'veils', Surface[]>;
  for (const surface of survey.onScreen.slice(0, depth)) {
    const kind = kindOf(surface, survey);
    if (kind === 'cursor') continue;
    sorted[kind === 'veil' ? 'veils' : kind === 'popup' && surface.pid === own.pid ? 'popups' : 'covers'].push(surface);
  }
  return sorted;
}

/** Names what would take a press in the window's stead. `pidAt` is only asked where a veil leaves that open. */
export async function coverAt(
  survey: Survey,
  id: string,
  point: Point,
  pidAt: () => Promise<number | undefined>,
): Promise<string | undefined> {
  const over = above(survey, id);
  if (!over || !survey.screens.some((screen) => contains(screen, point))) return 'the edge of the screen';
  const isHit = ({ place }: Surface): boolean => contains(place, point);
  const top = survey.onScreen.find((each) => isHit(each) && (over.covers.includes(each) || over.popups.includes(each)));
  if (top && over.popups.includes(top)) return undefined;
  const pid = !top && over.veils.some(isHit) ? await pidAt() : undefined;
  const cover = top ?? over.veils.find((veil) => veil.pid === pid);
  return cover && (cover.title ? `the window ${JSON.stringify(cover.title)}` : `a window of ${cover.app}`);
}
