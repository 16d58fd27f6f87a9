// The user's adb server: where it is, and which devices it has.
import type { SocketConnectOpts } from 'node:net';
import { AdbServerClient } from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';
import type { Env } from '../../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../../src/core/errors.ts';
import { within } from '../../../src/core/time.ts';

const DEFAULT_PORT = '5037';
/** The server answers from memory, so this allows only for a slow link to a remote one. */
const SERVER_TIMEOUT_MS = 5000;

export interface Attached {
  readonly serial: string;
  /** adb's word for it. Only `device` can be used. */
  readonly state: string;
  readonly model: string | undefined;
  /** Another one each time that the device is plugged in. */
  readonly transportId: bigint;
}

/** Read as adb's own client reads them. */
export function serverAddress(env: Env): { name: string; socket: SocketConnectOpts } {
  const [host, port] = [env.ANDROID_ADB_SERVER_ADDRESS || '127.0.0.1', env.ANDROID_ADB_SERVER_PORT || DEFAULT_PORT];
  const name = env.ADB_SERVER_SOCKET || `tcp:${host}:${port}`;
  const tcp = /^tcp:(?:\[?(.+?)\]?:)?(\d+)$/.exec(name);
  if (tcp && Number(tcp[2]) > 0 && Number(tcp[2]) < 2 ** 16) {
    return { name, socket: { host: tcp[1] ?? '127.0.0.1', port: Number(tcp[2]) } };
  }
  const [, path] = /^local(?:filesystem)?:(.+)$/.exec(name) ?? [];
  if (path) return { name, socket: { path } };
  throw new TapsightError('INVALID_ARGS', `${JSON.stringify(name)} is not a valid adb server address.`, {
    hint: 'Set ADB_SERVER_SOCKET to tcp:HOST:PORT or localfilesystem:PATH, or ANDROID_ADB_SERVER_PORT to a port.',
  });
}

/** The library's own parser drops every state but three, and with them the commonest fault on Linux. */
export function parseDevices(listing: string): Attached[] {
  const lines = listing.matchAll(/^(.+?) +(no permissions|[a-z]+)\b(.*) transport_id:(\d+)$/gm);
  return [...lines].map(([, serial = '', state = '', facts = '', id = '']) => ({
    serial,
    state,
    model: / model:(\S+)/.exec(facts)?.[1]?.replaceAll('_', ' '),
    transportId: BigInt(id),
  }));
}

/** Why a device cannot be used, if it cannot. */
export function faultOf({ serial, state }: Attached): TapsightError | undefined {
  if (state === 'device') return undefined;
  if (state === 'unauthorized' || state === 'authorizing') {
    return new TapsightError('PERM_DENIED', `The device ${serial} has not authorised this computer.`, {
      hint: 'Unlock it and accept "Allow USB debugging?". If it does not ask, plug it in again.',
      details: { reason: 'unauthorized', serial },
    });
  }
  if (state === 'no permissions') {
    return new TapsightError('PERM_DENIED', `The adb server has no permission to open the USB device ${serial}.`, {
      hint: 'Install the udev rules for Android, join the group plugdev, and plug it in again.',
      details: { reason: 'usb-permission', serial },
    });
  }
  return new TapsightError('DEVICE_NOT_FOUND', `The device ${serial} is not ready: adb lists it as "${state}".`, {
    hint: 'Wait for it to finish starting, or run `adb reconnect offline`.',
    details: { reason: 'offline', serial, state },
  });
}

/** With no serial, the only one. A second device makes that ambiguous even while it is not ready, as it does for adb. */
export function chooseDevice(devices: readonly Attached[], serial: string | undefined): Attached {
  const [only, second] = devices.filter((device) => serial === undefined || device.serial === serial);
  if (only && !second) return only;
  const names = devices.map((device) => `android:${device.serial}`);
  if (second) {
    throw new TapsightError('AMBIGUOUS_TARGET', `Several Android devices are attached: ${names.join(', ')}.`, {
      hint: 'Name one with --device, or set ANDROID_SERIAL.',
      details: { reason: 'several-devices', devices: names },
    });
  }
  const message = serial === undefined ? 'No Android device is attached.' : `The device ${serial} is not attached.`;
  throw new TapsightError('DEVICE_NOT_FOUND', message, {
    hint:
      names.length > 0
        ? `Plug it in, or use ${names.join(' or ')}.`
        : 'Plug one in with USB debugging on, start an emulator, or run `adb connect HOST`.',
    details: { reason: 'not-attached', serial },
  });
}

export class AdbServer {
  readonly name: string;
  readonly client: AdbServerClient;

  constructor(env: Env) {
    const { name, socket } = serverAddress(env);
    this.name = name;
    this.client = new AdbServerClient(new AdbServerNodeTcpConnector(socket));
  }

  async devices(): Promise<Attached[]> {
    const hangUp = new AbortController();
    const ask = async (): Promise<string> =>
      (await this.client.createConnection('host:devices-l', { signal: hangUp.signal })).readString();
    try {
      return parseDevices(await within(SERVER_TIMEOUT_MS, ask(), () => new Error('it timed out')));
    } catch (error) {
      throw new TapsightError('DEVICE_NOT_FOUND', `No adb server answers at ${this.name}: ${messageOf(error)}`, {
        hint: "Run `adb start-server`, from Android's platform tools, or set ADB_SERVER_SOCKET.",
        details: { reason: 'no-server' },
      });
    } finally {
      hangUp.abort();
    }
  }
}
