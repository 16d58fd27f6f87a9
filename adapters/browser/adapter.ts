// Chromium, Chrome, Edge and Electron apps, through the DevTools protocol.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Adapter, DeviceRequest } from '../../src/core/adapter.ts';
import { endpointOf } from './addresses.ts';
import { createCapture } from './capture.ts';
import { type Chromium, isHeadless, startBrowser } from './chromium.ts';
import { Connection, ifRefused } from './connection.ts';
import { ConsoleLog } from './console.ts';
import { PageKeyboard } from './input/keyboard.ts';
import { createTouch, PagePointer } from './input/pointer.ts';
import { createApps, createHistory } from './navigation.ts';
import { Tabs } from './tabs.ts';
import { PageTree } from './tree.ts';
import { createUploads } from './uploads.ts';

/** Wide enough for a site's desktop layout, and small enough for a model to take its picture unscaled. */
const VIEWPORT = { width: 1280, height: 720 };

export async function openBrowser(request: DeviceRequest): Promise<Adapter> {
  const endpoint = endpointOf(request.device);
  const chromium = endpoint
    ? undefined
    : await startBrowser(request.clientEnv, join(request.folder, 'browser-profile'));
  let connection: Connection | undefined;
  try {
    connection = await Connection.open(endpoint ?? (chromium as Chromium).endpoint);
    return await assemble(request, connection, chromium);
  } catch (error) {
    await connection?.close();
    await chromium?.stop();
    throw error;
  }
}

async function assemble(
  { device, clientEnv, folder }: DeviceRequest,
  connection: Connection,
  chromium: Chromium | undefined,
): Promise<Adapter> {
  const { browser } = connection;
  const [{ product }, processes] = await Promise.all([
    browser.send('Browser.getVersion'),
    browser.send('SystemInfo.getProcessInfo').catch(ifRefused),
  ]);
  const pid = processes?.processInfo.find(({ type }) => type === 'browser')?.id ?? 0;
  const log = new ConsoleLog(join(folder, `console-${randomUUID()}.log`));
  const tabs = new Tabs(
    { connection, log, viewport: chromium && isHeadless(clientEnv) ? VIEWPORT : undefined },
    { device, pid, app: 'browser', appNames: ['browser', 'chromium', 'chrome'] },
  );
  await tabs.start();
  const tree = new PageTree(tabs);
  const keyboard = new PageKeyboard(tabs, (tab) => tree.isEditing(tab));

  async function close(): Promise<void> {
    await connection.close();
    await chromium?.stop();
  }

  async function quit(): Promise<void> {
    // The pid of an attached browser may be that of another machine, so no signal is ever sent to it.
    if (!chromium) await browser.send('Browser.close').catch(() => {});
    await close();
  }

  return {
    device,
    env: {},
    windows: tabs,
    windowManager: tabs,
    tree,
    capture: createCapture(tabs),
    pointer: new PagePointer(tabs, () => keyboard.modifiers),
    touch: createTouch(tabs),
    keyboard,
    apps: createApps(tabs, { pid, isOurs: chromium !== undefined, isRunning: () => browser.isOpen, quit }),
    history: createHistory(tabs),
    uploads: createUploads(tabs),
    logFile: log.file,
    diagnose: async () => [{ name: 'connection', ok: true, detail: `${product}, with ${tabs.all.length} tabs` }],
    isAlive: () => browser.isOpen,
    close,
  };
}
