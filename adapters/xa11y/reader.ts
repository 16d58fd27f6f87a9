// The helper process that reads trees. It keeps the elements of each window's last read, to act on them.
import type { Element as Live } from '@crowecawcaw/xa11y';
import type { ElementAction } from '../../src/core/adapter.ts';
import { serve } from '../desktop/helper.ts';
import { callFor } from './actions.ts';
import { AT_ONCE, findWindow, topsOf, xa11y } from './library.ts';
import { handleOf, type Node, type Site } from './node.ts';
import { Walk } from './walk.ts';

const lastReads = new Map<string, readonly Live[]>();
const menuBars = new Map<number, Live>();

/** Only the front app's menu bar can be found, and finding it asks every app, so it is kept. */
async function menuBarOf(pid: number): Promise<Live | undefined> {
  if (!menuBars.has(pid)) {
    const { App, ShellSurface } = await xa11y();
    if ((await App.foreground(AT_ONCE)).pid !== pid) return undefined;
    const bar = (await ShellSurface.list()).find((surface) => surface.kind === 'menu_bar' && surface.pid === pid);
    if (bar) menuBars.set(pid, bar.asElement());
  }
  return menuBars.get(pid);
}

const calls = {
  /** The window, then its popups. None if the app has no tree for it. */
  async read(id: string, site: Site, ms: number): Promise<{ roots: Node[]; cut: string | undefined }> {
    const { popups = [], others = [] } = site;
    const tops = await topsOf(site.pid);
    const window = await findWindow(tops, site);
    if (!window) return { roots: [], cut: undefined };
    const isPopup = (top: Live): boolean =>
      site.popups ? popups.includes(handleOf(top) ?? 0) : top.role === 'menu' && top.visible;
    const menuBar = site.hasMenuBar ? await menuBarOf(site.pid).catch(() => undefined) : undefined;
    const walk = new Walk<Live>(others);
    const roots = await walk.read([window, ...tops.children.filter(isPopup), ...(menuBar ? [menuBar] : [])], ms);
    lastReads.set(id, walk.elements);
    return { roots, cut: walk.cut };
  },

  /** False if nothing was sent. */
  async perform(id: string, index: number, action: ElementAction, isPassword: boolean): Promise<boolean> {
    const live = lastReads.get(id)?.[index];
    const call = live && callFor(live, action, isPassword);
    await call?.();
    return call !== undefined;
  },

  /** Fails as a read would where the library is missing or not allowed to work. */
  async countApps(): Promise<number> {
    return (await (await xa11y()).App.list()).length;
  },
};

export type Reader = typeof calls;

serve(calls);
