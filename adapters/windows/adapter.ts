// The Windows desktop: Win32 for windows, pixels and input, and UI Automation through xa11y for the tree.

import { fileURLToPath } from 'node:url';
import type { Adapter, Check } from '../../src/core/adapter.ts';
import type { DeviceRequest, Driver } from '../../src/core/driver.ts';
import { clipboardIn } from '../desktop/clipboard.ts';
import { Helper } from '../desktop/helper.ts';
import { includingPopups } from '../desktop/popups.ts';
import { requireRealDesktop } from '../desktop/real-desktop.ts';
import { DESKTOP_TRAITS } from '../desktop/traits.ts';
import { Xa11yTree } from '../xa11y/tree.ts';
import { hasDesktop, isElevated, RUN_ELEVATED, UNLOCK } from './access.ts';
import type { Blocking } from './blocking.ts';
import { createCapture, popups } from './capture.ts';
import { dialect } from './dialect.ts';
import { Win32Keyboard } from './keyboard.ts';
import { messengerIn } from './messenger.ts';
import { listMonitors, useRealPixels } from './monitors.ts';
import { pointer } from './pointer.ts';
import { apps } from './processes.ts';
import { IsHungAppWindow } from './win32/functions.ts';
import { Win32Windows } from './windows.ts';

const NO_DESKTOP = 'the screen is locked, or this login has no desktop, as over SSH or in a service';
/** Windows counts a window as hung only after 5 s. One that has stopped since then is found by asking it. */
const ANSWER_MS = 1000;

export const windowsDesktop: Driver = {
  open,
  async list() {
    const ready = hasDesktop();
    return [{ id: 'desktop', ready, detail: ready ? 'Windows' : NO_DESKTOP }];
  },
  diagnose: async () => [],
  specimen: { program: process.execPath, args: [fileURLToPath(new URL('./specimen/app.js', import.meta.url))] },
};

async function open(request: DeviceRequest): Promise<Adapter> {
  requireRealDesktop(request);
  useRealPixels();
  const helper = new Helper<Blocking>(new URL('./blocking.js', import.meta.url), request.env);
  const tree = new Xa11yTree(request.env, dialect);
  const windows = new Win32Windows();
  const keyboard = new Win32Keyboard(messengerIn(helper));
  const adapter: Adapter = {
    device: 'desktop',
    // Windows lets only the program in front, or one that it has started, take the focus.
    traits: { ...DESKTOP_TRAITS, launchesUnfocused: true, replacingResetsCaret: true },
    env: {},
    sharedInput: 'desktop',
    windows,
    windowManager: windows,
    tree,
    capture: createCapture(helper),
    pointer,
    keyboard,
    clipboard: clipboardIn(helper),
    apps,
    isStopped: async ({ id }) => IsHungAppWindow(Number(id)) !== 0,
    async responds({ id }) {
      const handle = Number(id);
      if (IsHungAppWindow(handle)) return false;
      // Windows may drop a message to an elevated app.
      if (isElevated(handle)) return undefined;
      return helper.call(3 * ANSWER_MS, 'answers', handle, ANSWER_MS).catch(() => undefined);
    },
    diagnose: async () => [checkDesktop(), await checkRights(windows), await tree.diagnose('UI Automation')],
    isAlive: () => true,
    async close() {
      await keyboard.close();
      helper.stop();
      tree.close();
    },
  };
  return includingPopups(adapter, popups);
}

function checkDesktop(): Check {
  if (!hasDesktop()) return { name: 'display', ok: false, detail: NO_DESKTOP, fix: UNLOCK };
  const monitors = listMonitors().map(
    ({ width, height, scale }) => `${width}x${height} at ${Math.round(100 * scale)}%`,
  );
  return { name: 'display', ok: true, detail: monitors.join(', ') };
}

/** An elevated app elsewhere on the desktop is no fault, but one in front takes all input away. */
async function checkRights(windows: Win32Windows): Promise<Check> {
  const elevated = (await windows.list()).filter(({ id }) => isElevated(Number(id)));
  const apps = [...new Set(elevated.map(({ app }) => app))].join(', ');
  const detail = apps ? `SendInput, except to apps that run as administrator: ${apps}` : 'SendInput';
  const ok = !elevated.some(({ focused }) => focused);
  return { name: 'input', ok, detail, ...(!ok && { fix: RUN_ELEVATED }) };
}
