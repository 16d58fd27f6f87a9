// The macOS desktop: Core Graphics for the window list and input, xa11y for the tree and window management, and
// `screencapture` for pixels.

import type { Adapter, Check } from '../../src/core/adapter.ts';
import type { DeviceRequest, Driver } from '../../src/core/driver.ts';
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
import { createCamera } from './screencapture.ts';
import { specimen } from './specimen.ts';
import { readLayout } from './system/layout.ts';
import { mayControl, mayRecord } from './system/privacy.ts';
import { cursor, listScreens, post } from './system/quartz.ts';
import { MacWindows } from './windows.ts';

const NO_DISPLAY = 'no display is awake for this user';
/** To show the permission prompts. Their answers are not waited for. */
const PROMPT_MS = 5000;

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
  // If the prompts cannot be shown, the hints still say how to add the program by hand.
  if (!mayControl() || !mayRecord()) await helper.call(PROMPT_MS, 'requestPermissions').catch(() => {});
  const camera = createCamera(request.folder);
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
    capture: createCapture(camera, windows),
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
  return includingPopups(adapter, createPopups(camera, windows));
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
