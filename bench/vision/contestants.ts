// The two tools that are timed, behind one interface. Each runs in a process of its own: see timer.ts.
import { createRequire } from 'node:module';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Reader } from '../../src/core/vision.ts';
import { imageFiles } from '../../vision/image-files.ts';
import { createReader } from '../../vision/reader.ts';

export const PEER = '@gutenye/ocr-node';
export type ContestantName = 'tapsight' | typeof PEER;

/** Gives a parser that has its models loaded and remembers no picture. */
export type Contestant = (warmUpFile: string) => Promise<(file: string) => Promise<unknown>>;

/** A reader with only the built-in models. */
export const freshReader = (): Reader => createReader({ modelsFolder: join(tmpdir(), 'tapsight-bench-no-models') });

const tapsight: Contestant = async (warmUpFile) => {
  const reader = freshReader();
  const parse = async (file: string): Promise<unknown> => reader.detect(await imageFiles.load(file));
  await parse(warmUpFile);
  await reader.detect(await imageFiles.load(warmUpFile), { lang: 'zh' });
  return parse;
};

function peerEntry(): string {
  try {
    return pathToFileURL(createRequire(import.meta.url).resolve(PEER)).href;
  } catch (cause) {
    throw new Error(`${PEER} is not installed. Run \`npm ci --prefix bench\`.`, { cause });
  }
}

async function peer(): Promise<Contestant> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { default: Ocr } = await import(peerEntry());
  // Left alone, the runtime starts a thread for each of the host's cores, even where a container allows fewer.
  const ocr = await Ocr.create({ onnxOptions: { intraOpNumThreads: availableParallelism() } });
  let warmed: Promise<unknown> | undefined;
  // It keeps nothing from one picture to the next, so one instance serves for all.
  return async (warmUpFile) => {
    warmed ??= ocr.detect(warmUpFile);
    await warmed;
    return (file) => ocr.detect(file);
  };
}

export const openContestant = async (name: ContestantName): Promise<Contestant> => (name === PEER ? peer() : tapsight);
