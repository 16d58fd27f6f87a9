// One attached device, for as long as it stays plugged in.
import { type AdbShellProtocolProcess, AdbShellProtocolProcessImpl, type AdbSocket } from '@yume-chan/adb';
import { messageOf, TapsightError } from '../../../src/core/errors.ts';
import { cancelled, poll, within } from '../../../src/core/time.ts';
import { type Script, sh } from './script.ts';
import { type AdbServer, type Attached, faultOf } from './server.ts';

/** A stock tool answers within a second or two, even one that has to start a Java VM on a busy phone. */
export const COMMAND_TIMEOUT_MS = 15_000;
/** A raw capture of an 8K screen. */
export const MAX_OUTPUT_BYTES = 140 << 20;
/** Older devices take no larger packet on a command's standard input. */
const INPUT_PACKET_BYTES = 4000;
/** The server closes a lost device's streams a moment before its list says so. */
const LOSS_NOTICE_MS = 300;
/** Android 8, from which `ps` and the window list have their present form. */
const MIN_SDK = 26;

export interface Ran {
  readonly status: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export interface RunOptions {
  readonly timeout?: number;
  readonly input?: Uint8Array;
  readonly signal?: AbortSignal;
}

async function collect(stream: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) throw new Error(`its output is over ${MAX_OUTPUT_BYTES >> 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function feed({ stdin }: AdbShellProtocolProcess, input: Uint8Array): Promise<void> {
  const writer = stdin.getWriter();
  for (let at = 0; at < input.length; at += INPUT_PACKET_BYTES) {
    await writer.write(input.subarray(at, at + INPUT_PACKET_BYTES));
  }
  await writer.close();
}

/** The gist of what a tool said: a Java tool follows its complaint with a stack trace. */
export const complaintOf = ({ stdout, stderr, status }: Ran): string =>
  `${stderr}\n${stdout.subarray(0, 1000)}`
    .split('\n')
    .filter((line) => line.trim() && !/^\s+at /.test(line))
    .slice(0, 2)
    .join(' ')
    .slice(0, 300) || `status ${status}`;

export class Phone {
  readonly serial: string;
  /** Android's number of the display that is driven. The main one is 0. */
  readonly display: number;
  /** Android's API level. */
  sdk = 0;
  description = '';
  readonly #server: AdbServer;
  readonly #transportId: bigint;
  readonly #open = new Set<AdbSocket>();
  #isLost = false;

  private constructor(server: AdbServer, { serial, transportId }: Attached, display: number) {
    this.display = display;
    this.#server = server;
    this.serial = serial;
    this.#transportId = transportId;
  }

  static async connect(server: AdbServer, device: Attached, display = 0): Promise<Phone> {
    const fault = faultOf(device);
    if (fault) throw fault;
    const phone = new Phone(server, device, display);
    const script = sh`getprop ro.build.version.sdk; getprop ro.build.version.release; getprop ro.product.model`;
    const [sdk, release, model] = (await phone.text('getprop', script)).split('\n');
    phone.sdk = Number(sdk);
    phone.description = `${model}, Android ${release} (API ${sdk})`;
    if (phone.sdk >= MIN_SDK) return phone;
    throw new TapsightError('NOT_SUPPORTED', `${device.serial} is ${phone.description}, which is too old.`, {
      hint: 'Use a device with Android 8 or later.',
      details: { reason: 'old-android' },
    });
  }

  isAlive = (): boolean => !this.#isLost;

  /** Starts a command that runs until it is killed. Shell v2 keeps its two outputs apart, as `exec:` does not. */
  async spawn(script: Script): Promise<AdbShellProtocolProcess> {
    const process = new AdbShellProtocolProcessImpl(await this.#connect(`shell,v2,raw:${script.source}`));
    process.exited.catch(() => {});
    return process;
  }

  /** `tool` names the command in errors, which never quote a script: it may hold a password. */
  async run(
    tool: string,
    script: Script,
    { timeout = COMMAND_TIMEOUT_MS, input, signal }: RunOptions = {},
  ): Promise<Ran> {
    const spawned = this.spawn(script);
    const kill = (): void => void spawned.then((process) => process.kill()).catch(() => {});
    const finish = async (): Promise<Ran> => {
      const process = await spawned;
      // A tool that refuses its input stops reading it, and its answer says why.
      if (input) feed(process, input).catch(() => {});
      const [stdout, stderr, status] = await Promise.all([
        collect(process.stdout),
        collect(process.stderr),
        process.exited,
      ]);
      return { stdout, stderr: stderr.toString(), status };
    };
    const late = (): TapsightError =>
      new TapsightError('TIMEOUT', `\`${tool}\` did not finish on ${this.serial} in ${timeout} ms.`, {
        hint: 'The device, or the app in front, may be frozen. Check it with `screenshot`.',
        details: { reason: 'device-timeout' },
      });
    signal?.addEventListener('abort', kill);
    try {
      return await within(timeout, finish(), late);
    } catch (error) {
      throw signal?.aborted ? cancelled() : await this.explain(tool, error);
    } finally {
      signal?.removeEventListener('abort', kill);
      kill();
    }
  }

  /** The output of a command that must succeed. */
  async text(tool: string, script: Script, options?: RunOptions): Promise<string> {
    const ran = await this.run(tool, script, options);
    if (ran.status === 0) return ran.stdout.toString();
    throw this.failure(tool, complaintOf(ran));
  }

  /** A connection to an abstract Unix socket on the device. No port is opened, there or here. */
  dial(name: string): Promise<AdbSocket> {
    return within(COMMAND_TIMEOUT_MS, this.#connect(`localabstract:${name}`), () => new Error('adb does not answer'));
  }

  failure(tool: string, why: string): TapsightError {
    return new TapsightError('ACTION_FAILED', `\`${tool}\` failed on ${this.serial}: ${why}`, {
      hint: `Run \`tapsight doctor --device android:${this.serial}\`.`,
      details: { reason: 'device-tool' },
    });
  }

  /** A broken stream does not say why it broke. The server's list of devices does. */
  async explain(tool: string, error: unknown): Promise<TapsightError> {
    const loss = await poll(() => this.#loss(), Boolean, { timeout: LOSS_NOTICE_MS, interval: 100 });
    this.#isLost ||= loss !== undefined;
    return loss ?? (error instanceof TapsightError ? error : this.failure(tool, messageOf(error)));
  }

  close(): void {
    this.#isLost = true;
    for (const socket of this.#open) void socket.close();
  }

  async #loss(): Promise<TapsightError | undefined> {
    const devices = await this.#server.devices().catch(TapsightError.from);
    if (devices instanceof TapsightError) return devices;
    const own = devices.find(({ transportId }) => transportId === this.#transportId);
    if (own?.state === 'device') return undefined;
    return new TapsightError('DEVICE_NOT_FOUND', `The device ${this.serial} was unplugged, or its connection broke.`, {
      hint: 'Plug it in again, and run `snapshot`.',
      details: { reason: 'disconnected', serial: this.serial },
    });
  }

  async #connect(service: string): Promise<AdbSocket> {
    const socket = await this.#server.client.createDeviceConnection({ transportId: this.#transportId }, service);
    this.#open.add(socket);
    void socket.closed.then(() => this.#open.delete(socket));
    return socket;
  }
}
