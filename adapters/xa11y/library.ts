// xa11y itself. It is an optional dependency with a native binary, so it is loaded late, and only in a helper process.
import type { Element as Live } from '@crowecawcaw/xa11y';
import { messageOf } from '../../src/core/errors.ts';
import type { Site } from './node.ts';
import { isGone } from './walk.ts';
import { matchWindow } from './window-match.ts';

/** Without this, a lookup waits seconds for its app to appear. */
export const AT_ONCE = { timeout: 0 };

export const xa11y = (): Promise<typeof import('@crowecawcaw/xa11y')> =>
  import('@crowecawcaw/xa11y').catch((error: unknown) => {
    throw new Error(`@crowecawcaw/xa11y is not installed for this system (${messageOf(error).split('\n')[0]})`);
  });

export interface Tops {
  readonly windows: readonly Live[];
  /** What stands directly under the app: most windows, and its popups. */
  readonly children: readonly Live[];
}

export async function topsOf(pid: number): Promise<Tops> {
  const { App } = await xa11y();
  try {
    const app = await App.byPid(pid, AT_ONCE);
    const [windows, children] = await Promise.all([app.windows(), app.children()]);
    return { windows, children };
  } catch (error) {
    if (isGone(error)) return { windows: [], children: [] };
    throw error;
  }
}

export const sheetsOf = async (window: Live): Promise<Live[]> =>
  (await window.children()).filter(({ role }) => role === 'dialog' || role === 'window');

/** A sheet is a window on the screen, and a child of another window in the tree. */
export async function findWindow({ windows, children }: Tops, site: Site): Promise<Live | undefined> {
  const tops = [...windows, ...children];
  const exact = site.handle === undefined ? undefined : matchWindow(tops, site);
  return exact ?? matchWindow([...tops, ...(await Promise.all(windows.map(sheetsOf))).flat()], site);
}
