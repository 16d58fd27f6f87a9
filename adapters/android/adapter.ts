// An Android device, through the user's adb server. It needs nothing on the phone, and is faster with Appium's server.
import { join } from 'node:path';
import type { Adapter, Check, DeviceEntry, DeviceRequest, Driver, Env, WindowManager } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { Phone } from './adb/phone.ts';
import { AdbServer, chooseDevice, faultOf } from './adb/server.ts';
import { createCompanion } from './appium/install.ts';
import { AppiumServer } from './appium/server.ts';
import { AndroidApps } from './apps.ts';
import { diagnose } from './diagnose.ts';
import { Finger } from './input/finger.ts';
import { createKeyboard } from './input/keyboard.ts';
import { Logcat } from './log/logcat.ts';
import { isHung, Screen } from './screen/screen.ts';
import { Dumper } from './tree/dump.ts';
import { createTree } from './tree/tree.ts';

export const android: Driver = { identify, open, list, diagnose: checkServer };

/** A serial may hold colons itself, as that of a device on the network does. */
const serialIn = ({ device, clientEnv }: DeviceRequest): string | undefined =>
  device.slice('android:'.length) || clientEnv.ANDROID_SERIAL || undefined;

async function identify(request: DeviceRequest): Promise<string> {
  const serial = serialIn(request) ?? chooseDevice(await new AdbServer(request.clientEnv).devices(), undefined).serial;
  return `android:${serial}`;
}

async function list({ clientEnv }: DeviceRequest): Promise<DeviceEntry[]> {
  try {
    const devices = await new AdbServer(clientEnv).devices();
    if (devices.length === 0) return [{ id: 'android', ready: false, detail: 'no device is attached' }];
    return devices.map((device) => ({
      id: `android:${device.serial}`,
      ready: !faultOf(device),
      detail: faultOf(device) ? device.state : (device.model ?? 'Android'),
    }));
  } catch (error) {
    return [{ id: 'android', ready: false, detail: TapsightError.from(error).message }];
  }
}

async function checkServer(env: Env): Promise<Check[]> {
  const server = new AdbServer(env);
  const { length } = await server.devices();
  return [{ name: 'adb server', ok: true, detail: `at ${server.name}, with ${length} attached` }];
}

async function open(request: DeviceRequest): Promise<Adapter> {
  const server = new AdbServer(request.clientEnv);
  const phone = await Phone.connect(server, chooseDevice(await server.devices(), serialIn(request)));
  const device = `android:${phone.serial}`;
  const screen = new Screen(phone, device, ({ app, pid }) => logcat.sieve.follow(app, pid));
  const logFile = join(request.folder, `logcat-${encodeURIComponent(phone.serial)}.log`);
  const logcat = await Logcat.start(phone, logFile, (await screen.list())[0]);
  const appium = new AppiumServer(phone);
  const dumper = new Dumper(phone);
  const tree = createTree(screen, dumper, appium);
  const finger = new Finger(phone, screen, appium);
  const apps = new AndroidApps(phone, logcat.sieve);

  return {
    device,
    traits: {
      inputCanStray: false,
      popupsAreWindows: true,
      hasOneForegroundApp: true,
      slowCapture: false,
      shortcutKey: 'Control',
      handles: 'positional',
    },
    env: { ANDROID_SERIAL: phone.serial },
    sharedInput: `android:${phone.serial}`,
    windows: screen,
    windowManager: createWindowManager(screen, apps),
    capture: screen,
    tree,
    pointer: finger,
    touch: finger,
    keyboard: createKeyboard(phone, appium),
    apps,
    companion: createCompanion(phone, appium, dumper, request.folder),
    logFile,
    takeIncidents: () => logcat.sieve.takeIncidents(),
    // It goes by the last list of windows, since the time that a new one takes would read as a busy app.
    responds: async (window) => (isHung(window, screen.lastListed) ? false : undefined),
    diagnose: () => diagnose(phone, screen, tree, appium),
    isAlive: phone.isAlive,
    async close() {
      if (phone.isAlive()) await Promise.allSettled([appium.stop(), dumper.stop()]);
      phone.close();
    },
  };
}

const createWindowManager = (screen: Screen, apps: AndroidApps): WindowManager => ({
  displays: () => screen.displays(),
  async request(window, { kind }) {
    if (kind === 'close') return apps.stop(window.app);
    throw new TapsightError('NOT_SUPPORTED', `A phone has no way to ${kind} a window.`, {
      hint: 'Leave an app with `press Home`, and bring it back with `launch`.',
    });
  },
});
