// Measures vision on the corpus. Usage: tsx bench/vision/run.ts --corpus FOLDER [--only accuracy,speed,memory] [--looks N]
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/core/errors.ts';
import { accuracy } from './accuracy.ts';
import { openCorpus, phoneFrames } from './corpus.ts';
import { type Figure, table } from './figures.ts';
import { memory, speed } from './speed.ts';

export interface VisionBenchOptions {
  /** The folder that holds score.mjs, games/ and android/. */
  readonly corpus: string | undefined;
  /** Some of `accuracy`, `speed` and `memory`. Only `speed` needs `npm ci --prefix bench`. */
  readonly only?: readonly string[] | undefined;
  readonly looks?: number | undefined;
}

/** Prints each part's figures when it has them, and returns them all. */
export async function benchVision({ corpus: folder, only, looks = 1000 }: VisionBenchOptions): Promise<Figure[]> {
  if (!Number.isInteger(looks) || looks < 5) throw new Error('--looks takes a whole number from 5 up.');
  const corpus = await openCorpus(folder);
  // No phone screen is timed, so warming up on one puts none of the timed lines in a reader's memory.
  const warmUpFile = phoneFrames(corpus)[0]?.image ?? '';
  const scratch = await mkdtemp(join(tmpdir(), 'tapsight-bench-'));
  const parts: Record<string, () => Promise<Figure[]>> = {
    accuracy: () => accuracy(corpus),
    speed: () => speed(corpus, warmUpFile, scratch),
    memory: () => memory(corpus, warmUpFile, scratch, looks),
  };
  const all: Figure[] = [];
  try {
    for (const name of only ?? Object.keys(parts)) {
      const figures = await parts[name]?.();
      if (!figures) throw new Error(`There is no part named ${name}. Choose from ${Object.keys(parts).join(', ')}.`);
      console.log(`\nVision: ${name}\n${table(figures)}`);
      all.push(...figures);
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return all;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const text = { type: 'string' } as const;
  const { corpus, only, looks } = parseArgs({ options: { corpus: text, only: text, looks: text } }).values;
  await benchVision({ corpus, only: only?.split(','), looks: looks ? Number(looks) : undefined }).catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
}
