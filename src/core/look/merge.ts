import { area, centre, contains, iou, type Rect, shareInside } from '../geometry.ts';
import type { Region } from '../vision.ts';
import { has, isContainer } from '../vocabulary.ts';
import { Family, type Item, type RegionItem } from './look.ts';

/** A region that lies this far inside an element is that element, or its label or icon. */
const REPEAT_SHARE = 0.7;

function repeats(region: Rect, element: Item): boolean {
  if (!element.visible || element.role === 'canvas' || isContainer(element)) return false;
  return shareInside(region, element.visible) >= REPEAT_SHARE || iou(region, element.visible) >= 0.5;
}

export function regionItem(region: Region, number: number): RegionItem {
  const { role, states, icon, label, position } = region;
  return {
    number,
    parent: undefined,
    handle: undefined,
    role: region.kind,
    nativeRole: 'region',
    name: region.text,
    value: undefined,
    states: region.doubtful ? ['doubtful'] : [],
    bounds: region.bounds,
    visible: region.bounds,
    ...(region.otherReadings && { otherReadings: region.otherReadings }),
    ...((role ?? label ?? states) && { appearance: { role, states, icon, label, position } }),
  };
}

/** One list: each region that no element repeats stands under the canvas that shows it, or else at the end. */
export function merge(elements: readonly Item[], regions: readonly Region[]): Item[] {
  const canvases = elements
    .flatMap((item) => (item.role === 'canvas' && item.visible ? { number: item.number, place: item.visible } : []))
    .sort((a, b) => area(a.place) - area(b.place));
  // A row that holds a canvas says nothing of what is drawn there, and a doubtful element may be hidden by it.
  const family = new Family(elements);
  const holders = new Set(elements.filter(({ role }) => role === 'canvas').flatMap((item) => family.ancestors(item)));
  const speaking = elements.filter((element) => !holders.has(element) && !has(element, 'doubtful'));
  const found = regions
    .filter((region) => !speaking.some((element) => repeats(region.bounds, element)))
    .map((region, index) => ({
      ...regionItem(region, elements.length + index + 1),
      parent: canvases.find(({ place }) => contains(place, centre(region.bounds)))?.number,
    }));
  const under = (number: number | undefined): Item[] => found.filter((item) => item.parent === number);
  return [
    ...elements.flatMap((item) => (item.role === 'canvas' ? [item, ...under(item.number)] : item)),
    ...under(undefined),
  ];
}
