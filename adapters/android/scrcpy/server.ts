// One run of scrcpy's server. It is a jar that the shell user runs, and it has one Unix socket, which adb connects to.
import { randomInt } from 'node:crypto';
import type { AdbShellProtocolProcess, AdbSocket } from '@yume-chan/adb';
import { ScrcpyOptions3_3_3 } from '@yume-chan/scrcpy';
import { poll, sleep, within } from '../../../src/core/time.ts';
import { COMMAND_TIMEOUT_MS, type Phone } from '../adb/phone.ts';
import { sh, tempFile } from '../adb/script.ts';
import type { Jar } from './jar.ts';

/** From 3.1 a server with no video takes touches in the screen's own pixels. Version 4 has another video format. */
const KNOWN_VERSIONS = /^3\.[1-3](\.\d+)?$/;
/** A Java VM starts in a second or two. */
const START_TIMEOUT_MS = 10_000;
const DIAL_INTERVAL_MS = 50;
/** Its last words come on another connection than the end of its socket. */
const LAST_WORDS_MS = 200;
const MAX_OUTPUT_CHARACTERS = 4000;

export type ServerOptions = ScrcpyOptions3_3_3.Init;

/** What it prints: warnings and errors. */
class Output {
  text = '';
  hasEnded = false;
  readonly ended: Promise<void>;

  constructor(process: AdbShellProtocolProcess) {
    const listen = async (): Promise<void> => {
      for await (const chunk of process.stdout)
        this.text = `${this.text}${Buffer.from(chunk)}`.slice(-MAX_OUTPUT_CHARACTERS);
    };
    this.ended = listen()
      .catch(() => {})
      .then(() => {
        this.hasEnded = true;
      });
  }

  get complaint(): string | undefined {
    return (/ERROR: (.+)/.exec(this.text)?.[1] ?? this.text.trim().split('\n')[0])?.slice(0, 300) || undefined;
  }
}

export class Server {
  /** The library's reader and writer of messages. Its own default options suit every run. */
  readonly protocol = new ScrcpyOptions3_3_3({});
  readonly socket: AdbSocket;
  readonly #process: AdbShellProtocolProcess;
  readonly #output: Output;

  private constructor(socket: AdbSocket, process: AdbShellProtocolProcess, output: Output) {
    this.socket = socket;
    this.#process = process;
    this.#output = output;
  }

  /** `options` must leave on either the video or the control. Throws a plain error that says why it would not start. */
  static async start(phone: Phone, jar: Jar, options: ServerOptions): Promise<Server> {
    const scid = randomInt(2 ** 31)
      .toString(16)
      .padStart(8, '0');
    // The server deletes its jar as it starts, so each run has a copy of its own.
    const file = tempFile(`tapsight-scrcpy-${scid}.jar`);
    const words = new ScrcpyOptions3_3_3({
      ...options,
      scid,
      displayId: phone.display,
      logLevel: 'warn',
      audio: false,
      tunnelForward: true,
      // adb itself says whether the socket took the connection, and the video's own header has its size.
      sendDummyByte: false,
      sendDeviceMeta: false,
      sendCodecMeta: false,
    }).serialize();
    await phone.text('cat', sh`cat > ${file}`, { input: jar.bytes });
    // adbd hangs up only on the process that it started, and a video of a still screen never notices its socket close.
    const script = sh`export CLASSPATH=${file}; exec app_process / com.genymobile.scrcpy.Server ${jar.version} ${words} 2>&1`;
    const process = await within(COMMAND_TIMEOUT_MS, phone.spawn(script), () => new Error('adb does not answer'));
    const output = new Output(process);
    const socket = await poll(
      () => phone.dial(`scrcpy_${scid}`).catch(() => undefined),
      (found) => found || output.hasEnded,
      { timeout: START_TIMEOUT_MS, interval: DIAL_INTERVAL_MS },
    );
    if (socket) return new Server(socket, process, output);

    await process.kill();
    await phone.run('rm', sh`rm -f ${file}`);
    // A server runs only if it is told its own version, and it names that version when it refuses.
    const [, version] = /server version \((.+?)\) does not match/.exec(output.text) ?? [];
    if (!version || version === jar.version)
      throw new Error(output.complaint ?? `it did not answer in ${START_TIMEOUT_MS} ms`);
    if (!KNOWN_VERSIONS.test(version)) throw new Error(`it is version ${version}, and tapsight supports 3.1 to 3.3`);
    jar.version = version;
    return Server.start(phone, jar, options);
  }

  get output(): string {
    return this.#output.text;
  }

  async whyEnded(): Promise<string> {
    await Promise.race([this.#output.ended, sleep(LAST_WORDS_MS)]);
    return this.#output.complaint ?? 'its server has ended';
  }

  close(): void {
    Promise.allSettled([this.socket.close(), this.#process.kill()]);
  }
}
