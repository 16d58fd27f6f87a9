// Chromium, Chrome, Edge and Electron apps, through the DevTools protocol.
import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Adapter } from '../../src/core/adapter.ts';
import type { DeviceRequest } from '../../src/core/driver.ts';
import { endpointOf } from './addresses.ts';
import { attach } from './attach.ts';
import { createCapture } from './capture.ts';
import { type Chromium, findBrowser, isHeadless, startBrowser } from './chromium.ts';
import { Connection, ifRefused } from './connection.ts';
import { ConsoleLog } from './console.ts';
import { Downloads } from './downloads.ts';
import { PageGamepad } from './input/gamepad.ts';
import { PageKeyboard } from './input/keyboard.ts';
import { PagePointer } from './input/pointer.ts';
import { PageTouch } from './input/touch.ts';
import { createApps, createHistory } from './navigation.ts';
import { snapFolder } from './snap.ts';
import { Tabs } from './tabs.ts';
import { PageTree } from './tree.ts';
import { createUploads } from './uploads.ts';

/** Wide enough for a site's desktop layout, and small enough for a model to take its picture unscaled. */
const VIEWPORT = { width: 1280, height: 720 };
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export async function openBrowser(request: DeviceRequest): Promise<Adapter> {
  const endpoint = endpointOf(request.device);
  const program = endpoint ? undefined : findBrowser(request.clientEnv);
  const ofSnap = program && snapFolder(program, `${request.folder} ${request.device}`);
  // A killed session may have left its profile there.
  await remove(ofSnap);
  if (ofSnap) await mkdir(ofSnap, { recursive: true, mode: 0o700 });
  let chromium: Chromium | undefined;
  let connection: Connection | undefined;
  try {
    if (!endpoint) chromium = await startBrowser(request.clientEnv, join(ofSnap ?? request.folder, 'browser-profile'));
    connection = new Connection(chromium?.transport ?? (await attach(endpoint as URL)));
    return await assemble(request, connection, chromium, ofSnap);
  } catch (error) {
    await connection?.close();
    await chromium?.stop();
    await remove(ofSnap);
    throw error;
  }
}

async function remove(folder: string | undefined): Promise<void> {
  if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}

/** Whether an attached browser runs on this machine and as this user, so that it can write to our folders. */
function isLocal(endpoint: URL | undefined, pid: number): boolean {
  try {
    // Signal 0 only checks the process. Behind a forwarded port, the pid is that of another machine.
    return LOOPBACK.test(endpoint?.hostname ?? '') && pid > 1 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function assemble(
  { device, clientEnv, folder, downloadFolder }: DeviceRequest,
  connection: Connection,
  chromium: Chromium | undefined,
  ofStartedSnap: string | undefined,
): Promise<Adapter> {
  const { browser } = connection;
  const [{ product }, processes] = await Promise.all([
    browser.send('Browser.getVersion'),
    browser.send('SystemInfo.getProcessInfo').catch(ifRefused),
  ]);
  const pid = processes?.processInfo.find(({ type }) => type === 'browser')?.id ?? 0;
  const log = new ConsoleLog(join(folder, `console-${randomUUID()}.log`));
  const sharesFiles = chromium !== undefined || isLocal(endpointOf(device), pid);
  const ofSnap = ofStartedSnap ?? (sharesFiles ? snapFolder(`/proc/${pid}/exe`, `${folder} ${device}`) : undefined);
  const downloads = new Downloads(browser, log, sharesFiles ? downloadFolder : undefined, ofSnap);
  // An attached browser that is only looked at keeps its downloads. `Tabs` takes them over before the first input.
  if (chromium) await downloads.start();
  const tabs = new Tabs(
    { connection, log, downloads, viewport: chromium && isHeadless(clientEnv) ? VIEWPORT : undefined },
    { device, pid, app: 'browser', appNames: ['browser', 'chromium', 'chrome'] },
  );
  await tabs.start();
  const tree = new PageTree(tabs);
  const keyboard = new PageKeyboard(tabs, (tab) => tree.isEditing(tab));

  async function close(): Promise<void> {
    await downloads.finish();
    await connection.close();
    await chromium?.stop();
    await remove(ofSnap);
  }

  async function quit(): Promise<void> {
    // The pid of an attached browser may be that of another machine, so no signal is ever sent to it.
    await downloads.finish();
    if (!chromium) await browser.send('Browser.close').catch(() => {});
    await close();
  }

  const exit = (): string | undefined => (browser.isOpen ? undefined : (chromium?.exit() ?? 'a lost connection'));

  return {
    device,
    traits: {
      inputCanStray: false,
      popupsAreWindows: false,
      slowCapture: true,
      startsPrivately: 'open',
      shortcutKey: process.platform === 'darwin' ? 'Meta' : 'Control',
      handles: 'permanent',
      startedBy: chromium ? 'session' : 'user',
    },
    env: {},
    // A browser that the session started is its own. One at an address may be another session's too.
    sharedInput: device === 'browser' ? undefined : device,
    windows: tabs,
    windowManager: tabs,
    tree,
    capture: createCapture(tabs),
    pointer: new PagePointer(tabs, () => keyboard.modifiers),
    touch: new PageTouch(tabs),
    keyboard,
    gamepad: new PageGamepad(tabs),
    apps: createApps(tabs, { pid, isOurs: chromium !== undefined, exit, quit }),
    history: createHistory(tabs, browser),
    uploads: createUploads(tabs),
    logFile: log.file,
    takeDownloads: () => downloads.take(),
    responds: (window) => tabs.of(window).responds(),
    diagnose: async () => [{ name: 'connection', ok: true, detail: `${product}, with ${tabs.all.length} tabs` }],
    isAlive: () => browser.isOpen,
    close,
  };
}
