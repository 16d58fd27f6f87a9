// The screen as a running video. It gives a picture only with a time by which the screen is known to have shown it.
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { h264ParseConfiguration, type ScrcpyMediaStreamPacket } from '@yume-chan/scrcpy';
import { messageOf } from '../../../src/core/errors.ts';
import type { Size } from '../../../src/core/geometry.ts';
import { createQueue, poll, within } from '../../../src/core/time.ts';
import type { Picture } from '../../../src/core/vision.ts';
import type { Phone } from '../adb/phone.ts';
import type { Jar } from '../scrcpy/jar.ts';
import { Server } from '../scrcpy/server.ts';
import { FrameClock, LEAST_DELAY_MS } from './clock.ts';
import type { Answer, Request } from './decoder-thread.ts';
import { resembles } from './resemblance.ts';
import { videoOptions, WARM_UP_FRAMES } from './settings.ts';

/** A frame that came this long before it was asked for is newer than the next one is worth waiting for. */
const JUST_CAME_MS = 8;
/** Android's encoder repeats the last frame ten times, 100 ms apart, and then sends nothing until the screen changes. */
const SILENCE_MS = 250;
/** How long a change on a still screen may take to come: the upper end of scrcpy's own figure. */
const STILL_DELAY_MS = 70;
/** A still screen and a stuck encoder are both silent. An exact capture tells them apart, and is trusted for this long. */
const TRUST_MS = 1000;
/** Beyond this, `screencap` is the quicker way. */
const MAX_LAG_MS = 2000;
/** An encoder takes a second or two to start and warm up, also at each rotation. An emulator's takes longer. */
const START_TIMEOUT_MS = 10_000;
/** Five seconds of video. A decoder that is further behind will not catch up. */
const MAX_BACKLOG = 150;
const POLL_MS = 2;

export interface Streamed {
  readonly picture: Picture;
  /** On the `performance.now` clock. */
  readonly shownAt: number;
}

/** An exact picture of the screen, where one can be had. */
export type ExactCapture = () => Promise<Picture | undefined>;

/** Rounding changes a video's shape by less than this share. Rotating or folding the screen changes it by more. */
const MAX_DISTORTION = 0.04;

const fits = (video: Size | undefined, screen: Size): boolean =>
  video !== undefined && Math.abs((video.width * screen.height) / (video.height * screen.width) - 1) < MAX_DISTORTION;

export class VideoStream {
  /** Why it has ended. */
  fault: string | undefined;
  readonly #server: Server;
  readonly #thread = new Worker(createRequire(import.meta.url).resolve('#video-decoder'));
  readonly #clock = new FrameClock();
  readonly #oneAtATime = createQueue();
  #size: Size | undefined;
  /** Of the last frame. Undefined until one has followed the last configuration. */
  #shownAt: number | undefined;
  /** Since the last configuration. */
  #frames = 0;
  #heardAt = performance.now();
  #trustedUntil = 0;
  #backlog = 0;
  #deliver: ((picture: Picture | undefined) => void) | undefined;

  private constructor(server: Server) {
    this.#server = server;
    this.#thread.on('error', (error) => this.close(messageOf(error)));
    this.#thread.on('message', (answer: Answer) => {
      if (answer === 'decoded') this.#backlog -= 1;
      else this.#deliver?.(answer);
    });
    this.#thread.unref();
    this.#receive().then(
      async () => this.close(await server.whyEnded()),
      (error: unknown) => this.close(messageOf(error)),
    );
  }

  static async start(phone: Phone, jar: Jar, screen: Size): Promise<VideoStream> {
    return new VideoStream(await Server.start(phone, jar, videoOptions(screen)));
  }

  /**
   * The screen as it is now. `turned` means that the video and `screen` disagree on the rotation. `unconfirmed` means that
   * the video is silent, and `exact` gave nothing to compare it with. Throws once the stream has ended.
   */
  newest(screen: Size, exact: ExactCapture): Promise<Streamed | 'turned' | 'unconfirmed'> {
    return this.#oneAtATime(async () => {
      const shownAt = await this.#awaitFrame();
      if (!fits(this.#size, screen)) return 'turned';
      if (shownAt !== 'silent') return { shownAt, picture: await this.#picture(screen) };

      const [heardAt, silentAt] = [this.#heardAt, performance.now()];
      // A change would take as long to come as the last frame did.
      const stillAt = silentAt - Math.max(STILL_DELAY_MS, heardAt - (this.#shownAt ?? heardAt));
      const picture = await this.#picture(screen);
      if (silentAt < this.#trustedUntil) return { picture, shownAt: stillAt };
      const truth = await exact();
      if (!truth) return silentAt - heardAt < TRUST_MS ? { picture, shownAt: stillAt } : 'unconfirmed';
      if (resembles(picture, truth)) {
        if (this.#heardAt === heardAt) this.#trustedUntil = performance.now() + TRUST_MS;
        return { picture, shownAt: stillAt };
      }
      // The screen may have changed just now, and then its frame is on the way.
      await this.#until(() => this.#heardAt !== heardAt, MAX_LAG_MS, 'the video has frozen');
      await this.#awaitFrame();
      if (!fits(this.#size, screen)) return 'turned';
      return { shownAt: this.#shownAt ?? stillAt, picture: await this.#picture(screen) };
    });
  }

  close(why = 'it was closed'): void {
    this.fault ??= why;
    this.#deliver?.(undefined);
    this.#server.close();
    void this.#thread.terminate();
  }

  async #receive(): Promise<void> {
    const { socket, protocol } = this.#server;
    const packets = socket.readable.pipeThrough(protocol.createMediaStreamTransformer());
    for await (const packet of packets) this.#take(packet);
  }

  #take(packet: ScrcpyMediaStreamPacket): void {
    this.#heardAt = performance.now();
    this.#trustedUntil = 0;
    if (packet.type === 'configuration') {
      const { croppedWidth: width, croppedHeight: height } = h264ParseConfiguration(packet.data);
      [this.#size, this.#shownAt, this.#frames] = [{ width, height }, undefined, 0];
    } else {
      this.#shownAt = this.#clock.shownAt(Number(packet.pts) / 1000, this.#heardAt);
      this.#frames += 1;
      this.#backlog += 1;
      if (this.#backlog > MAX_BACKLOG) throw new Error('this computer decodes the video too slowly');
    }
    // The packet is a view of a larger buffer, all of which would be copied.
    const data = new Uint8Array(packet.data);
    this.#thread.postMessage({ type: packet.type, data } satisfies Request, [data.buffer]);
  }

  /** Waits for a frame that is as new as the link allows, and returns its time. */
  async #awaitFrame(): Promise<number | 'silent'> {
    const isSilent = (): boolean => this.#shownAt !== undefined && performance.now() - this.#heardAt > SILENCE_MS;
    await this.#until(() => this.#frames > WARM_UP_FRAMES || isSilent(), START_TIMEOUT_MS, 'the video has no frames');
    const wanted = performance.now() - LEAST_DELAY_MS - JUST_CAME_MS;
    const isNew = (): boolean => this.#shownAt !== undefined && this.#shownAt >= wanted;
    let wasSilent = false;
    const isOver = (): boolean => {
      // After the main thread was busy, a timer fires before the waiting packets are read. So silence is seen twice.
      const isStill = wasSilent && isSilent();
      wasSilent = isSilent();
      return isNew() || isStill;
    };
    await this.#until(isOver, MAX_LAG_MS, `the video lags by over ${MAX_LAG_MS} ms`);
    return isNew() && this.#shownAt !== undefined ? this.#shownAt : 'silent';
  }

  async #until(holds: () => boolean, timeout: number, otherwise: string): Promise<void> {
    const isMet = await poll(async () => this.fault !== undefined || holds(), Boolean, { timeout, interval: POLL_MS });
    if (!isMet) this.close(otherwise);
    if (this.fault) throw new Error(this.fault);
  }

  /** The thread works in order, so this is the frame that came last. */
  async #picture({ width, height }: Size): Promise<Picture> {
    const answered = new Promise<Picture | undefined>((resolve) => {
      this.#deliver = resolve;
    });
    this.#thread.postMessage({ width, height } satisfies Request);
    const picture = await within(START_TIMEOUT_MS, answered, () => new Error()).catch(() => undefined);
    if (picture) return picture;
    this.close('this computer decodes the video too slowly');
    throw new Error(this.fault);
  }
}
