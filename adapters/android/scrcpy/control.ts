// Touches and the clipboard, through a server that sends no video.
// With video in the same server, a touch is dropped in silence whenever its size is not that of the latest frame.
import { AndroidMotionEventAction, ScrcpyControlMessageSerializer } from '@yume-chan/scrcpy';
import { BufferedReadableStream } from '@yume-chan/stream-extra';
import type { ScreenPoint } from '../../../src/core/geometry.ts';
import { within } from '../../../src/core/time.ts';
import { COMMAND_TIMEOUT_MS, type Phone } from '../adb/phone.ts';
import { injectionDenied, unsupported } from '../input/inject.ts';
import type { Jar } from './jar.ts';
import { Server } from './server.ts';

const TOOL = 'scrcpy';
/** Android's limit, which the server enforces by dropping the touch. */
const MAX_TOUCHES = 10;
/** TYPE_GET_CLIPBOARD with COPY_KEY_NONE, for which the library has no call. */
const GET_CLIPBOARD = Uint8Array.of(8, 0);

export class Control {
  isOpen = true;
  readonly #phone: Phone;
  readonly #server: Server;
  readonly #messages: ScrcpyControlMessageSerializer;
  readonly #writer: { write(bytes: Uint8Array): Promise<void> };
  /** By the id of each finger that is down. */
  readonly #touches = new Map<number, ScreenPoint>();
  #sequence = 0n;
  #clipboard: string | undefined;

  private constructor(phone: Phone, server: Server) {
    this.#phone = phone;
    this.#server = server;
    this.#messages = new ScrcpyControlMessageSerializer(server.protocol);
    this.#writer = server.socket.writable.getWriter();
    Promise.all([this.#receive(), this.#receiveClipboard()]).catch(() => {
      this.isOpen = false;
      server.protocol.deviceMessageParsers.error(new Error('its server has ended'));
      server.close();
    });
  }

  static async start(phone: Phone, jar: Jar): Promise<Control> {
    // With autosync, the server would send whatever is copied on the device.
    const options = { video: false, powerOn: false, clipboardAutosync: false };
    return new Control(phone, await Server.start(phone, jar, options));
  }

  /** Refuses unless `count` more fingers can land. */
  requireRoom(count: number): void {
    if (this.#touches.size + count <= MAX_TOUCHES) return;
    throw unsupported(
      `Android allows at most ${MAX_TOUCHES} touches at once.`,
      'Lift the held fingers with `release`.',
      'touch',
    );
  }

  /** Puts a finger down or moves it. With no point, lifts it. The server does not acknowledge a touch. */
  async touch(id: number, to: ScreenPoint | undefined): Promise<void> {
    const from = this.#touches.get(id);
    const at = to ?? from;
    if (!at) return;
    if (!from) {
      this.requireRoom(1);
      this.requireAllowed();
    }
    if (to) this.#touches.set(id, to);
    else this.#touches.delete(id);
    const { Down, Move, Up } = AndroidMotionEventAction;
    const message = this.#messages.injectTouch({
      action: !to ? Up : from ? Move : Down,
      pointerId: BigInt(id),
      pointerX: Math.round(at.screenX),
      pointerY: Math.round(at.screenY),
      videoWidth: 0,
      videoHeight: 0,
      pressure: to ? 1 : 0,
      actionButton: 0,
      buttons: 0,
    });
    await this.#explained(() => this.#writer.write(message));
  }

  /** A finger that an earlier server left down is not known here. A lone lift at `fallback` ends that gesture. */
  async lift(id: number, fallback: ScreenPoint): Promise<void> {
    if (this.#touches.size === 0) this.#touches.set(id, fallback);
    await this.touch(id, undefined);
  }

  /** The server only prints that a touch was refused, a moment later. */
  requireAllowed(): void {
    if (this.#server.output.includes('INJECT_EVENTS')) throw injectionDenied(this.#phone);
  }

  /** Returns, once the device has set it, the text that the clipboard held before. */
  async swapClipboard(text: string): Promise<string | undefined> {
    this.#clipboard = undefined;
    this.#sequence += 1n;
    await this.#explained(async () => {
      const sent = this.#messages.setClipboard({ sequence: this.#sequence, paste: false, content: text });
      const [message, acknowledged] = Array.isArray(sent) ? sent : [sent];
      // An empty clipboard is not answered for. Answers come in order, so the acknowledgement ends the wait for both.
      await Promise.all([this.#writer.write(Buffer.concat([GET_CLIPBOARD, message])), acknowledged]);
    });
    return this.#clipboard;
  }

  /** Android keeps a finger down after the server that sent it has ended. */
  async close(): Promise<void> {
    if (this.isOpen) await Promise.allSettled([...this.#touches.keys()].map((id) => this.touch(id, undefined)));
    this.isOpen = false;
    // Closing the socket ends the server after it has read what was sent.
    await this.#server.socket.close();
    await this.#server.whyEnded();
    this.#server.close();
  }

  async #explained(send: () => Promise<unknown>): Promise<void> {
    try {
      if (!this.isOpen) throw new Error(await this.#server.whyEnded());
      await within(COMMAND_TIMEOUT_MS, send(), () => new Error('its server does not answer'));
    } catch (error) {
      throw await this.#phone.explain(TOOL, error);
    }
  }

  /** Rejects when the socket ends. */
  async #receive(): Promise<never> {
    const stream = new BufferedReadableStream(this.#server.socket.readable);
    for (;;) {
      const [type = 0] = await stream.readExactly(1);
      await this.#server.protocol.deviceMessageParsers.parse(type, stream);
    }
  }

  async #receiveClipboard(): Promise<void> {
    for await (const text of this.#server.protocol.clipboard ?? []) this.#clipboard = text;
  }
}
