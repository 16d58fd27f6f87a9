// Searching a look for a template image.

import { resolve } from 'node:path';
import { iou } from '../../core/geometry.ts';
import { type Item, isRegion, type Look, scaleOf } from '../../core/look/look.ts';
import { requirePicture } from '../../core/look/observe.ts';
import { DEFAULT_THRESHOLD, describeMiss, shownScore } from '../../core/look/template.ts';
import { inReadingOrder } from '../../core/reading-order.ts';
import type { TemplateSearch } from '../../core/vision.ts';
import type { EngineContext } from '../context.ts';

/** A match that overlaps a listed item this much is that item. The detector's boxes are looser than a toolkit's. */
const SAME_ITEM = { region: 0.6, element: 0.8 };

/** Each match as the item that is listed there, or else as a new one. In reading order. */
export function itemsAt(seen: Look, matches: TemplateSearch['matches']): Item[] {
  let number = seen.items.reduce((highest, item) => Math.max(highest, item.number), 0);
  return inReadingOrder(matches).map(({ bounds, score }): Item => {
    const listed = seen.items.find(
      (item) => item.visible && iou(item.visible, bounds) > SAME_ITEM[isRegion(item) ? 'region' : 'element'],
    );
    const item = listed ?? {
      number: ++number,
      parent: undefined,
      handle: undefined,
      role: 'control',
      nativeRole: 'template',
      name: '',
      value: undefined,
      states: [],
      bounds,
      visible: bounds,
    };
    return { ...item, score: shownScore(score) };
  });
}

/** The matches become items of the look, each with its score, so that refs can name them. */
export async function searchImage(
  { session, client, trail }: EngineContext,
  seen: Look,
  image: string,
  threshold = DEFAULT_THRESHOLD,
): Promise<{ seen: Look; candidates: Item[] }> {
  const { vision } = session.platform;
  const template = await vision.load(resolve(client.cwd, image));
  trail.template = template;
  const { matches, best } = await vision.locate(requirePicture(seen), template, threshold);
  if (matches.length === 0) return { seen: { ...seen, templateMiss: { threshold, best } }, candidates: [] };

  const candidates = itemsAt(seen, matches);
  const byNumber = new Map([...seen.items, ...candidates].map((item) => [item.number, item]));
  const merged = [...byNumber.values()];
  const items = session.tracker.number(seen.window, { ...seen, items: merged });
  return { seen: { ...seen, items }, candidates: candidates.flatMap((item) => items[merged.indexOf(item)] ?? []) };
}

/** What to add to "nothing matches" after a search for a template: its best score. */
export const missOf = (seen: Look): string =>
  seen.templateMiss ? `: ${describeMiss(seen.templateMiss, scaleOf(seen))}` : '';
