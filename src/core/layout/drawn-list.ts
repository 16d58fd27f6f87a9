// A list that exists only as pixels: a column of like rows at even steps.
import { area, centre, contains, type Point, type Rect, type Size, union } from '../geometry.ts';
import { type Item, isRegion, type RegionItem } from '../look/look.ts';

const LEAST_ROWS = 3;
/** In pixels: how far the detector's boxes for like rows differ. */
const SLACK = 6;
/** In pixels. A press in a narrower gap between two rows may land on one of them. */
const LEAST_GAP = 4;

export interface DrawnList {
  /** From the top. */
  readonly rows: readonly RegionItem[];
  readonly bounds: Rect;
  readonly pitch: number;
}

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= SLACK;

const linesUp = ({ role, bounds: a }: RegionItem, { role: other, bounds: b }: RegionItem): boolean =>
  role === other && (isNear(a.x, b.x) || isNear(centre(a).x, centre(b).x));

function listFrom(top: RegionItem, regions: readonly RegionItem[]): DrawnList | undefined {
  const below = regions.filter(
    (item) => item.bounds.y >= top.bounds.y + top.bounds.height - SLACK && linesUp(top, item),
  );
  const middle = ({ bounds }: RegionItem): number => centre(bounds).y;
  const pitch = below[0] ? middle(below[0]) - middle(top) : 0;
  const rows = [top];
  for (const item of below) if (isNear(middle(item) - middle(rows.at(-1) ?? top), pitch)) rows.push(item);
  const isForm = rows.filter(({ name }) => name.endsWith(':')).length > 1;
  return rows.length < LEAST_ROWS || isForm
    ? undefined
    : { rows, pitch, bounds: rows.map(({ bounds }) => bounds).reduce(union) };
}

/** The largest one. */
export function drawnListIn(items: readonly Item[]): DrawnList | undefined {
  const regions = items.filter(isRegion).sort((a, b) => a.bounds.y - b.bounds.y);
  const lists = regions.flatMap((top) => listFrom(top, regions) ?? []);
  return lists.sort((a, b) => area(b.bounds) - area(a.bounds))[0];
}

/**
 * Two points between rows, near the top and near the bottom, from which the list can be dragged. Undefined if a press
 * there may choose a row of a menu that does not scroll at all.
 */
export function gripsOf(
  { rows, bounds, pitch }: DrawnList,
  items: readonly Item[],
  frame: Size,
): { top: Point; bottom: Point } | undefined {
  const gaps = rows.slice(1).map(({ bounds: below }, index) => {
    const { y, height } = rows[index]?.bounds ?? below;
    return { point: { x: centre(below).x, y: Math.round((y + height + below.y) / 2) }, room: below.y - y - height };
  });
  const hasRealGaps = rows.every(({ role }) => role === 'control') && gaps.every(({ room }) => room >= LEAST_GAP);
  const runsOffFrame = bounds.y + bounds.height + pitch > frame.height || bounds.y < pitch / 2;
  const isOther = (item: Item): boolean => item.role === 'control' && !rows.some((row) => row === item);
  const free = gaps.filter(
    ({ point }) => !items.some((item) => isOther(item) && item.bounds && contains(item.bounds, point)),
  );
  const [top, bottom] = [free[0]?.point, free.at(-1)?.point];
  return top && bottom && top !== bottom && (hasRealGaps || runsOffFrame) ? { top, bottom } : undefined;
}
