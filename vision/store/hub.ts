// One verified download from huggingface.co or a mirror of it.
import { createHash } from 'node:crypto';
import { whyFetchFailed } from '../../src/core/download.ts';
import { TapsightError } from '../../src/core/errors.ts';
import type { AddModelOptions } from '../../src/core/model-store.ts';
import type { KnownModel, ModelFile } from './catalogue.ts';

const HUB = 'https://huggingface.co';
/** The largest PP-OCR recogniser has about 85 MB. */
export const MAX_MODEL_BYTES = 256 * 2 ** 20;
const OFFLINE_HINT = 'Check the connection and HTTPS_PROXY, or download the files yourself and add them with --from.';

export interface Deadlines {
  /** How long the server may stay silent. */
  readonly silenceMs: number;
  readonly wholeFileMs: number;
}

export const DEADLINES: Deadlines = { silenceMs: 30_000, wholeFileMs: 30 * 60_000 };

export function verify(file: string, bytes: Uint8Array, expected: string): void {
  const actual = createHash('sha256').update(bytes).digest('hex');
  if (actual === expected) return;
  throw new TapsightError('MODEL_UNAVAILABLE', `${file} has the checksum ${actual}, not ${expected}.`, {
    hint: 'It is damaged, or its makers have changed it. To use it anyway, add it from a folder under another name.',
    details: { reason: 'checksum', file },
  });
}

function addressOf({ repository, revision }: KnownModel, file: string, baseUrl: string): URL {
  const address = `${baseUrl.replace(/\/+$/, '')}/${repository}/resolve/${revision}/${file}`;
  if (/^https?:/.test(address) && URL.canParse(address)) return new URL(address);
  throw new TapsightError('INVALID_ARGS', `${baseUrl} is not an http or https address.`, {
    hint: `Give a mirror's address in the form ${HUB}.`,
  });
}

/** The file's bytes, once they match the pinned checksum. */
export async function download(
  model: KnownModel,
  file: ModelFile,
  options: AddModelOptions,
  deadlines: Deadlines,
): Promise<Uint8Array> {
  const url = addressOf(model, file, options.baseUrl ?? HUB);
  const late = new AbortController();
  const giveUp = (why: string) => (): void =>
    late.abort(new TapsightError('TIMEOUT', `The download of ${url} ${why}.`, { hint: OFFLINE_HINT }));
  const silence = setTimeout(giveUp(`stalled for ${deadlines.silenceMs} ms`), deadlines.silenceMs);
  const overall = setTimeout(giveUp(`took more than ${deadlines.wholeFileMs} ms`), deadlines.wholeFileMs);
  const signal = AbortSignal.any([late.signal, ...(options.signal ? [options.signal] : [])]);
  try {
    const response = await (options.fetch ?? fetch)(url.href, { signal, headers: { 'accept-encoding': 'identity' } });
    if (!response.ok) {
      await response.body?.cancel();
      throw new Error(`the server answered ${response.status}`);
    }
    const totalBytes = Number(response.headers.get('content-length')) || undefined;
    const chunks: Uint8Array[] = [];
    let receivedBytes = 0;
    for await (const chunk of response.body ?? []) {
      silence.refresh();
      receivedBytes += chunk.length;
      if (Math.max(receivedBytes, totalBytes ?? 0) > MAX_MODEL_BYTES) throw tooLarge(url.href);
      chunks.push(chunk);
      options.onProgress?.({ file, receivedBytes, totalBytes });
    }
    const bytes = Buffer.concat(chunks);
    verify(file, bytes, model.sha256[file]);
    return bytes;
  } catch (cause) {
    signal.throwIfAborted();
    if (cause instanceof TapsightError) throw cause;
    throw new TapsightError('MODEL_UNAVAILABLE', `${url} could not be downloaded: ${whyFetchFailed(cause)}.`, {
      hint: OFFLINE_HINT,
      cause,
    });
  } finally {
    clearTimeout(silence);
    clearTimeout(overall);
  }
}

export const tooLarge = (file: string): TapsightError =>
  new TapsightError('LIMIT_EXCEEDED', `${file} is larger than ${MAX_MODEL_BYTES / 2 ** 20} MiB.`, {
    hint: 'Choose a mobile or small recogniser.',
  });
