// Many versions of `uiautomator dump` clip all bounds to the app area's size, which is the screen's less its bars and
// cutout, but measured from the screen's corner. A strip along the bottom or the right edge is then missing.
import { clearOf, type Rect, whole } from '../../../src/core/geometry.ts';
import type { Layout } from '../screen/layout.ts';
import type { View } from './hierarchy.ts';
import { roleOf, takesTaps, wordsOf } from './vocabulary.ts';

type Surroundings = Pick<Layout, 'size' | 'appSize' | 'navigationBar'>;

const rightOf = ({ x, width }: Rect): number => x + width;
const bottomOf = ({ y, height }: Rect): number => y + height;

/** A view that lies wholly in the strip is dumped with empty bounds. */
const hasLostView = (view: View): boolean =>
  (!view.bounds && (takesTaps(view) || wordsOf(view) !== '')) || view.children.some(hasLostView);

const canvasOver = (bounds: Rect, index: number): View => ({
  kind: 'SurfaceView',
  id: '',
  index: `strip ${index}`,
  text: '',
  description: 'screen edge',
  hint: '',
  bounds,
  children: [],
  is: (flag) => flag === 'enabled',
});

/**
 * Extends canvases and containers to the window's edge. A control keeps its clipped bounds, since only they are sure to
 * lie on it. If a control has lost its bounds, a canvas is added over the strip, so that it is read from pixels.
 */
export function unclip(views: readonly View[], frame: Rect | undefined, around: Surroundings): readonly View[] {
  const { size, appSize, navigationBar } = around;
  const root = views[0]?.bounds;
  const window = clearOf(frame ?? whole(size), navigationBar);
  if (!root || !window || !appSize) return views;
  const lost = (edge: number, clip: number, limit: number): number => (edge === clip ? Math.max(0, limit - clip) : 0);
  const across = lost(rightOf(root), appSize.width, Math.min(size.width, rightOf(window)));
  const down = lost(bottomOf(root), appSize.height, Math.min(size.height, bottomOf(window)));
  if (across === 0 && down === 0) return views;

  const extend = (view: View, parent?: View): View => {
    const { bounds } = view;
    const children = view.children.map((child) => extend(child, view));
    const isArea = roleOf(view, parent, size) === 'canvas' || view.is('scrollable') || !parent;
    if (!bounds || !(isArea || (children.length > 0 && !takesTaps(view)))) return { ...view, children };
    const width = bounds.width + (rightOf(bounds) === appSize.width ? across : 0);
    const height = bounds.height + (bottomOf(bounds) === appSize.height ? down : 0);
    return { ...view, children, bounds: { ...bounds, width, height } };
  };
  const strips = [
    { ...root, x: appSize.width, width: across },
    { ...root, y: appSize.height, width: root.width + across, height: down },
  ].filter(({ width, height }) => width > 0 && height > 0);
  return [...views.map((view) => extend(view)), ...(views.some(hasLostView) ? strips.map(canvasOver) : [])];
}
