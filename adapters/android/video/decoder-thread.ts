// The thread that decodes a stream. Every frame must be decoded, also while the main thread is busy with a look.
import { parentPort } from 'node:worker_threads';
import type { Size } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';
import { Decoder } from './decoder.ts';

/** A size asks for the last frame at that size. */
export type Request = { readonly type: 'configuration' | 'data'; readonly data: Uint8Array } | Size;
export type Answer = Picture | 'decoded';

let decoder: Decoder | undefined;

// What is thrown here ends the thread, and with it the stream.
parentPort?.on('message', async (request: Request) => {
  if ('type' in request && request.type === 'configuration') decoder = new Decoder(request.data);
  else if (!decoder) throw new Error('a frame came before its configuration');
  else if ('type' in request) {
    decoder.decode(request.data);
    parentPort?.postMessage('decoded' satisfies Answer);
  } else {
    const picture = await decoder.picture(request);
    parentPort?.postMessage(picture satisfies Answer, [picture.data.buffer as ArrayBuffer]);
  }
});
