// The macOS desktop: Core Graphics for the window list and input, and xa11y for the tree, capture and window management.

import type { Adapter, Check, DeviceRequest, Driver } from '../../src/core/adapter.ts';
import { clipboardIn } from '../desktop/clipboard.ts';
import { Helper } from '../desktop/helper.ts';
import { includingPopups } from '../desktop/popups.ts';
import { requireRealDesktop } from '../desktop/real-desktop.ts';
import { DESKTOP_TRAITS } from '../desktop/traits.ts';
import { Xa11yTree } from '../xa11y/tree.ts';
import type { Blocking } from './blocking.ts';
import { createCapture, createPopups } from './capture.ts';
import { MacInput } from './input.ts';
import { checkPermission, lacks } from './permissions.ts';
import { apps } from './processes.ts';
import { specimen } from './specimen.ts';
import { readLayout } from './system/layout.ts';
import { cursor, listScreens, mayControl, mayRecord, post } from './system/quartz.ts';
import { MacWindows } from './windows.ts';

const NO_DISPLAY = 'no display is awake for this login';

export const macDesktop: Driver = {
  open,
  async list() {
    const ready = listScreens().length > 0;
    return [{ id: 'desktop', ready, detail: ready ? 'macOS' : NO_DISPLAY }];
  },
  diagnose: async () => [],
  specimen,
};

async function open(request: DeviceRequest): Promise<Adapter> {
  requireRealDesktop(request);
  const helper = new Helper<Blocking>(new URL('./blocking.js', import.meta.url), request.env);
  const windows = new MacWindows(helper);
  const input = new MacInput({ mayControl, cursor, readLayout, post });
  const tree = new Xa11yTree(request.env, {
    siteOf(window) {
      if (!mayControl()) throw new Error(lacks('Accessibility'));
      windows.use(window);
      return { hasMenuBar: true };
    },
  });
  const adapter: Adapter = {
    device: 'desktop',
    traits: { ...DESKTOP_TRAITS, slowCapture: true, shortcutKey: 'Meta' },
    env: {},
    sharedInput: 'desktop',
    windows,
    windowManager: windows,
    tree,
    capture: createCapture(helper, windows, request.folder),
    pointer: input,
    keyboard: input,
    clipboard: clipboardIn(helper),
    apps,
    diagnose: async () => [
      checkDisplay(),
      checkPermission('Accessibility', mayControl()),
      checkPermission('Screen Recording', mayRecord()),
      await tree.diagnose('the AX API'),
    ],
    isAlive: () => true,
    async close() {
      helper.stop();
      tree.close();
    },
  };
  return includingPopups(adapter, createPopups(helper, windows));
}

function checkDisplay(): Check {
  const screens = listScreens().map(({ width, height, scale }) => `${width}x${height} points at ${scale}x`);
  if (screens.length > 0) return { name: 'display', ok: true, detail: screens.join(', ') };
  return {
    name: 'display',
    ok: false,
    detail: NO_DISPLAY,
    fix: 'Log in at the screen, and keep it awake with `caffeinate -d`',
  };
}
