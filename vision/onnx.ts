// ONNX Runtime, loaded on first use, and the shipped model files.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type { InferenceSession, Tensor } from 'tapsight-onnxruntime';
import { messageOf, TapsightError } from '../src/core/errors.ts';

/** These networks are too small to keep more threads busy. */
const MOST_THREADS = 4;
export const REINSTALL_HINT = 'Reinstall tapsight. Vision needs a platform that onnxruntime-node supports.';

export interface Output {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

/** A network with one input. */
export interface Network {
  readonly input: InferenceSession.ValueMetadata | undefined;
  readonly outputs: readonly InferenceSession.ValueMetadata[];
  run(data: Float32Array | Uint8Array, dims: readonly number[]): Promise<Output[]>;
  release(): Promise<void>;
}

/** Resolves `#models/NAME`, or a dependency's file, alike from the source and from dist/. */
export const shippedFile = (specifier: string): string => createRequire(import.meta.url).resolve(specifier);

export function unavailable(model: string, cause: unknown, hint: string): TapsightError {
  const message = `The model ${model} cannot be used: ${messageOf(cause).split('\n')[0]}`;
  return new TapsightError('MODEL_UNAVAILABLE', message, { hint, details: { model }, cause });
}

function runtimeFailure(model: string, cause: unknown): TapsightError {
  if (process.platform === 'darwin' && process.arch === 'x64') {
    const hint = 'Trees and screenshots still work. On Apple silicon, use an arm64 Node.';
    return unavailable(model, 'ONNX Runtime has no binary for Intel Macs', hint);
  }
  const onWindows = "Install Microsoft's Visual C++ Redistributable, which ONNX Runtime needs, or reinstall tapsight.";
  return unavailable(model, cause, process.platform === 'win32' ? onWindows : REINSTALL_HINT);
}

export async function openNetwork(file: string, hint: string): Promise<Network> {
  // The runtime's binaries report usage to their maker unless this is set before they load.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const fail = (cause: unknown): never => {
    throw unavailable(file, cause, hint);
  };
  const runtime = await import('tapsight-onnxruntime').catch((cause) => {
    throw runtimeFailure(file, cause);
  });
  const session = await runtime.InferenceSession.create(file, {
    intraOpNumThreads: Math.min(MOST_THREADS, availableParallelism()),
    // Every frame and line has its own size, so a plan made for one would only hold memory.
    enableMemPattern: false,
    logSeverityLevel: 4,
    // A spinning thread would take a core from the app under test.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  }).catch(fail);
  const asOutput = ({ data, dims }: Tensor): Output =>
    data instanceof Float32Array ? { data, dims } : fail('its output is not float32');
  return {
    input: session.inputMetadata[0],
    outputs: session.outputMetadata,
    async run(data, dims) {
      const tensor =
        data instanceof Float32Array
          ? new runtime.Tensor('float32', data, dims)
          : new runtime.Tensor('uint8', data, dims);
      return Object.values(await session.run({ [session.inputNames[0] ?? '']: tensor }).catch(fail)).map(asOutput);
    },
    release: () => session.release(),
  };
}

/** Loads on the first call and shares the result. A failure is not kept, so the next call tries again. */
export function lazily<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}
