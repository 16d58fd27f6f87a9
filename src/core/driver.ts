// How the devices of one kind are found and opened.
import type { Adapter, Check, Env, LaunchRequest } from './adapter.ts';
import type { Size } from './geometry.ts';

export interface DeviceRequest {
  readonly device: string;
  /** The environment of the client that started the session. */
  readonly env: Env;
  /** That of the client that asks now, for what does not belong to the session as its display does. */
  readonly clientEnv: Env;
  /** The screen size of a private headless desktop, if the session has one. */
  readonly virtual: Size | undefined;
  /** A private folder for the adapter's own files, which is emptied when the session ends. */
  readonly folder: string;
  /** A private folder that outlasts the session, and is shared with the user's others. */
  readonly lastingFolder: string;
  /** Where downloads go. It may not exist yet, and it is kept when the session ends. */
  readonly downloadFolder: string;
  /** While this is true, the adapter changes no setting of the device. It can become true while the device is open. */
  readonly isReadOnly?: () => boolean;
}

export interface DeviceEntry {
  /** What `--device` takes. */
  readonly id: string;
  readonly ready: boolean;
  readonly detail: string;
}

/** One kind of device, as the part of `--device` before any colon names it. */
export interface Driver {
  /** The one name of a device that goes by several, such as the only one that is plugged in. Asked for each command. */
  identify?(request: DeviceRequest): Promise<string>;
  open(request: DeviceRequest): Promise<Adapter>;
  /** The devices of this kind, without opening any. */
  list(request: DeviceRequest): Promise<DeviceEntry[]>;
  /** What `doctor` can check without a device. */
  diagnose(env: Env): Promise<Check[]>;
  /** A small app with known controls, which prints the input that it receives, for `self-check` to drive. */
  readonly specimen?: Pick<LaunchRequest, 'program' | 'args'>;
}
