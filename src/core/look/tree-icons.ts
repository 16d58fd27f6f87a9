// Names for the icon buttons that a tree leaves unnamed.
import { sameSize } from '../geometry.ts';
import type { Picture, Reader } from '../vision.ts';
import { oneOf } from '../vocabulary.ts';
import { Family, type Item } from './look.ts';

/** In pixels, and as a ratio. A larger or longer button has more on it than a symbol. */
const ICON_BUTTON = { leastSide: 12, mostSide: 200, mostAspect: 2 };

const isPressed = oneOf('button', 'link');

export async function withTreeIcons(
  vision: Reader,
  picture: Picture,
  elements: readonly Item[],
): Promise<readonly Item[]> {
  const bare = elements.flatMap((item) => {
    const { name, bounds, visible } = item;
    if (name !== '' || !isPressed(item) || !bounds || !visible || !sameSize(bounds, visible)) return [];
    const [short, long] = [Math.min(bounds.width, bounds.height), Math.max(bounds.width, bounds.height)];
    return short >= ICON_BUTTON.leastSide && long <= Math.min(ICON_BUTTON.mostSide, ICON_BUTTON.mostAspect * short)
      ? { item, bounds }
      : [];
  });
  if (bare.length === 0) return elements;
  const family = new Family(elements);
  const asked = bare.filter(({ item }) => family.descendants(item).every(({ name }) => name === ''));
  const names = await vision.nameIcons(
    picture,
    asked.map(({ bounds }) => bounds),
  );
  const icons = new Map(asked.map(({ item }, index) => [item, names[index]]));
  return elements.map((item) => (icons.get(item) ? { ...item, appearance: { icon: icons.get(item) } } : item));
}
