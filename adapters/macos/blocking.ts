// The helper process for the calls that wait on another app or on the window server.
import type { Element as Live } from '@crowecawcaw/xa11y';
import type { WindowChange } from '../../src/core/adapter.ts';
import type { Rect } from '../../src/core/geometry.ts';
import { serve } from '../desktop/helper.ts';
import { AT_ONCE, findWindow, sheetsOf, topsOf, xa11y } from '../xa11y/library.ts';
import type { Site } from '../xa11y/node.ts';
import type { Outline, Survey } from './stack.ts';
import { activateApp, readClipboard, writeClipboard } from './system/foundation.ts';
import { requestPermissions } from './system/privacy.ts';
import { listScreens, listSurfaces, pidAt } from './system/quartz.ts';

async function outlinesOf(pid: number): Promise<Outline[]> {
  const outline = ({ name, bounds, modal, fullscreen }: Live, parent?: Rect): Outline[] =>
    bounds
      ? [
          {
            pid,
            title: name ?? '',
            place: bounds,
            modal: modal || Boolean(parent),
            fullscreen: Boolean(fullscreen),
            parent,
          },
        ]
      : [];
  const withSheets = async (window: Live): Promise<Outline[]> => [
    ...(await sheetsOf(window)).flatMap((sheet) => outline(sheet, window.bounds ?? undefined)),
    ...outline(window),
  ];
  return (await Promise.all((await topsOf(pid)).windows.map(withSheets))).flat();
}

/** Sizes are in points here. */
async function change(window: Live, wanted: WindowChange): Promise<void> {
  if (wanted.kind === 'move') return window.moveTo(wanted.origin.screenX, wanted.origin.screenY);
  if (wanted.kind === 'resize') return window.resizeTo(wanted.size.width, wanted.size.height);
  // The green button's zoom has no state that could be read back, and full screen has.
  return window[wanted.kind === 'maximize' ? 'enterFullscreen' : wanted.kind]();
}

const calls = {
  /** With no `pids`, no app is asked anything. */
  async survey(pids: readonly number[] | undefined): Promise<Survey> {
    const front =
      pids &&
      (await xa11y()
        .then(({ App }) => App.foreground(AT_ONCE))
        .then(
          (app) => app.pid ?? undefined,
          () => undefined,
        ));
    const asked = [...new Set([...(pids ?? []), ...(front ? [front] : [])])];
    const outlines = (await Promise.all(asked.map((pid) => outlinesOf(pid).catch(() => [])))).flat();
    const onScreen = listSurfaces('onScreenOnly');
    const isAway = ({ id, pid }: Survey['onScreen'][number]): boolean =>
      asked.includes(pid) && !onScreen.some((shown) => shown.id === id);
    const offScreen = outlines.length > 0 ? listSurfaces('all').filter(isAway) : [];
    return { screens: listScreens(), onScreen, offScreen, outlines, front };
  },

  async activate(site: Site): Promise<void> {
    // A game may have no accessible window, and its app can come to the front all the same.
    activateApp(site.pid);
    const window = await findWindow(await topsOf(site.pid), site);
    if (window?.minimized) await window.restore();
    await window?.activate();
  },

  /** False if the window is not accessible, so that nothing was sent. */
  async request(site: Site, wanted: WindowChange): Promise<boolean> {
    const window = await findWindow(await topsOf(site.pid), site);
    if (window) await change(window, wanted);
    return window !== undefined;
  },

  requestPermissions,
  pidAt,
  readClipboard,
  writeClipboard,
};

export type Blocking = typeof calls;

serve(calls);
