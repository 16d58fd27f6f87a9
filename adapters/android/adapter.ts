// An Android device, through the user's adb server. It needs nothing on the phone, and is faster with scrcpy's server.
import { join } from 'node:path';
import type { Adapter, Check, Env, WindowManager } from '../../src/core/adapter.ts';
import type { DeviceEntry, DeviceRequest, Driver } from '../../src/core/driver.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { Phone } from './adb/phone.ts';
import { AdbServer, chooseDevice, faultOf } from './adb/server.ts';
import { AndroidApps } from './apps.ts';
import { diagnose } from './diagnose.ts';
import { Finger } from './input/finger.ts';
import { SINCE, unsupported } from './input/inject.ts';
import { createKeyboard } from './input/keyboard.ts';
import { filterLog } from './log/filter.ts';
import { Logcat } from './log/logcat.ts';
import { FastPath } from './scrcpy/fast-path.ts';
import { createCompanion } from './scrcpy/install.ts';
import { findJar } from './scrcpy/jar.ts';
import { isHung, Screen } from './screen/screen.ts';
import { StayAwake } from './screen/stay-awake.ts';
import { Dumper } from './tree/dump.ts';
import { createTree } from './tree/tree.ts';

export const android: Driver = { identify, open, list, diagnose: checkServer };

/** `android[:[SERIAL][@DISPLAY]]`. A serial may hold colons itself, as that of a device on the network does. */
function partsOf({ device, clientEnv }: DeviceRequest): { serial: string | undefined; display: number } {
  const [, serial, display = 0] = /^(.*?)(?:@(\d{1,9}))?$/s.exec(device.slice('android:'.length)) ?? [];
  return { serial: serial || clientEnv.ANDROID_SERIAL || undefined, display: Number(display) };
}

const nameOf = (serial: string, display: number): string => `android:${serial}${display === 0 ? '' : `@${display}`}`;

async function identify(request: DeviceRequest): Promise<string> {
  const { serial, display } = partsOf(request);
  return nameOf(serial ?? chooseDevice(await new AdbServer(request.clientEnv).devices(), undefined).serial, display);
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
  const { serial, display } = partsOf(request);
  const phone = await Phone.connect(server, chooseDevice(await server.devices(), serial), display);
  if (display !== 0 && phone.sdk < SINCE.heldTouch)
    throw unsupported(
      'Before Android 10, input reaches only the main display.',
      'Leave out @DISPLAY in --device.',
      'display',
    );
  const device = nameOf(phone.serial, display);
  const { isReadOnly = () => false } = request;
  const fastPath = new FastPath(phone, () => findJar(request.lastingFolder, request.clientEnv), isReadOnly);
  const stayAwake = new StayAwake(phone);
  const screen = new Screen(phone, device, fastPath, {
    onList: () => stayAwake.set(phone.isAlive() && !isReadOnly()),
    onLook: ({ app, pid }) => logcat.sieve.follow(app, pid),
  });
  // A display that does not exist is refused here, before any setting has been changed.
  await screen.layout();
  const logFile = join(request.folder, `logcat-${encodeURIComponent(device.slice('android:'.length))}.log`);
  const logcat = await Logcat.start(phone, logFile, screen.lastListed[0]);
  const dumper = new Dumper(phone);
  // A dump cannot be asked for one display.
  const tree = display === 0 ? createTree(screen, dumper) : undefined;
  const finger = new Finger(phone, screen, fastPath);
  const apps = new AndroidApps(phone, screen, logcat.sieve);

  return {
    device,
    traits: {
      inputCanStray: false,
      popupsAreWindows: true,
      hasOneForegroundApp: true,
      slowCapture: false,
      get costlyCapture() {
        return !fastPath.isStreaming;
      },
      shortcutKey: 'Control',
      handles: 'positional',
    },
    env: { ANDROID_SERIAL: phone.serial },
    sharedInput: `android:${phone.serial}`,
    windows: screen,
    windowManager: createWindowManager(screen, apps),
    capture: screen,
    ...(tree && { tree }),
    pointer: finger,
    touch: finger,
    keyboard: createKeyboard(phone, screen, fastPath),
    apps,
    companion: createCompanion(phone, fastPath, request.lastingFolder),
    logFile,
    filterLog: (lines, app) => filterLog(logcat.sieve, screen.lastListed, lines, app),
    takeIncidents: () => logcat.sieve.takeIncidents(),
    // It goes by the last list of windows, since the time that a new one takes would read as a busy app.
    responds: async (window) => (isHung(window, screen.lastListed) ? false : undefined),
    diagnose: () => diagnose(phone, screen, tree, fastPath),
    isAlive: phone.isAlive,
    async close() {
      await Promise.allSettled([fastPath.stop(), stayAwake.set(false), phone.isAlive() && dumper.stop()]);
      phone.close();
    },
  };
}

const createWindowManager = (screen: Screen, apps: AndroidApps): WindowManager => ({
  displays: () => screen.displays(),
  async request(window, { kind }) {
    if (kind === 'close') return apps.close(window);
    throw new TapsightError('NOT_SUPPORTED', `Android cannot ${kind} a window.`, {
      hint: 'Leave an app with `press Home`, and bring it back with `launch`.',
    });
  },
});
