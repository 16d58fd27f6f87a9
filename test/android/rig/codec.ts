// Pictures as they come out of the fast path: through the rig's H.264 encoder and the product's decoder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Decoder } from '../../../adapters/android/video/decoder.ts';
import { BIT_RATE, MAX_FPS, WARM_UP_FRAMES } from '../../../adapters/android/video/settings.ts';
import type { Size } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';
import { ROOT } from '../../rig/cli.ts';
import { PYTHON } from '../../rig/fixture.ts';

/** One stream. Its size is that of the first picture. */
export class Codec implements Disposable {
  readonly #encoder;
  #decoder: Decoder | undefined;

  constructor(bitRate = BIT_RATE) {
    const script = join(ROOT, 'test', 'android', 'phone', 'encoder.py');
    this.#encoder = spawn(PYTHON, ['-B', script, `${bitRate}`, `${MAX_FPS}`], { stdio: ['pipe', 'pipe', 'inherit'] });
  }

  async encode({ width, height, data }: Picture): Promise<{ configuration: Buffer; frame: Buffer }> {
    const header = Buffer.alloc(8);
    header.writeUInt32BE(width, 0);
    header.writeUInt32BE(height, 4);
    this.#encoder.stdin.write(Buffer.concat([header, data]));
    const part = async (): Promise<Buffer> => this.#read((await this.#read(4)).readUInt32BE());
    return { configuration: await part(), frame: await part() };
  }

  /** The next frame of the stream, as it would show on a screen of this size. The first comes after the warm-up. */
  async pass(picture: Picture, screen: Size = picture): Promise<Picture> {
    for (let left = this.#decoder ? 0 : WARM_UP_FRAMES; ; left -= 1) {
      const { configuration, frame } = await this.encode(picture);
      this.#decoder ??= new Decoder(configuration);
      this.#decoder.decode(frame);
      if (left === 0) return this.#decoder.picture(screen);
    }
  }

  [Symbol.dispose](): void {
    this.#encoder.stdin.end();
  }

  async #read(count: number): Promise<Buffer> {
    const { stdout } = this.#encoder;
    const parts: Buffer[] = [];
    for (let left = count; left > 0; ) {
      const part: Buffer | null = stdout.read(Math.min(left, stdout.readableLength || 1));
      if (part) parts.push(part);
      else await once(stdout, 'readable', { signal: AbortSignal.timeout(60_000) });
      left -= part?.length ?? 0;
    }
    return Buffer.concat(parts);
  }
}
