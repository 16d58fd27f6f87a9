// Pressing an element with real input, in an app where an accessibility action that opens a modal dialog would leave
// the app unreadable or frozen, or where it would skip the app's handler. Nothing tells beforehand which controls matter.

import { centre, toScreen } from '../../core/geometry.ts';
import type { ElementItem, Item } from '../../core/look/look.ts';
import { has, oneOf } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import type { Route } from '../options.ts';
import { clickAt, type Pointed } from '../press/press.ts';
import type { Aimed } from '../resolve/targets.ts';
import { perform, readBack } from './elements.ts';
import { pressChord, takeKeyboard } from './keys.ts';

const isMenuItem = oneOf('menuitem', 'menuitemcheckbox', 'menuitemradio');
const takesSpace = oneOf('button', 'checkbox', 'radio', 'switch');

async function pointerReaches({ session }: EngineContext, { op, initial }: Aimed, item: Item): Promise<boolean> {
  const { window } = initial.now;
  if (!session.settings.policy.pointer || window.minimized || window.unplaced || item.inUnplacedPopup) return false;
  // An element that is scrolled away is brought into view by the click.
  if (!item.visible) return true;
  return (await op.adapter.windows.coverAt(window, toScreen(window, centre(item.visible)))) === undefined;
}

/** False if the element did not take the focus, so that no key was sent. */
async function pressWithKey(context: EngineContext, aimed: Aimed, item: ElementItem): Promise<boolean> {
  const isInMenu = isMenuItem(item);
  if (!isInMenu && !takesSpace(item)) return false;
  await takeKeyboard(aimed);
  const isReady = (now: Item): boolean => has(now, 'focused') || (isInMenu && has(now, 'selected'));
  const isAsked =
    (isInMenu && (await perform(aimed, item, { kind: 'select' }, {}))) ||
    (await perform(aimed, item, { kind: 'focus' }, {}));
  const now = isAsked ? await readBack(aimed, item, isReady) : undefined;
  if (!now || !isReady(now)) return false;
  await pressChord(context, aimed, [isInMenu ? 'Enter' : ' ']);
  return true;
}

const isActionUnsafe = async ({ op, initial }: Aimed, { role }: Item, { via }: Route): Promise<boolean> =>
  via === undefined && (await op.adapter.tree?.prefersRealInput?.(initial.now.window, role)) === true;

export const prefersPointer = async (
  context: EngineContext,
  aimed: Aimed,
  item: Item,
  route: Route,
): Promise<boolean> => (await isActionUnsafe(aimed, item, route)) && pointerReaches(context, aimed, item);

/** Undefined if nothing was pressed, because the element's own action is safe, was asked for or is the only way. */
export async function pressIfActionUnsafe(
  context: EngineContext,
  aimed: Aimed,
  item: ElementItem,
  route: Route,
): Promise<Pointed | { via: 'keyboard' } | undefined> {
  if (!(await isActionUnsafe(aimed, item, route))) return undefined;
  if (await pointerReaches(context, aimed, item)) return clickAt(context, aimed, {});
  return (await pressWithKey(context, aimed, item)) ? { via: 'keyboard' } : undefined;
}
