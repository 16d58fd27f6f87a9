// A job: what the user wants, and apart from it, how an agent has arranged for that to be done.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { decodeText } from '../../core/decode-text.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { makePrivateFolder, writePrivate } from '../../session/files.ts';
import { invalidFile, parseStored, readBytes } from '../../session/stored.ts';
import { MAX_ROUNDS } from '../file/vocabulary.ts';
import { countsIn } from './request.ts';

export const JOB = { format: 'tapsight-job', version: 1 } as const;
const MAX_BYTES = 1 << 20;

// Loose, so that binding again keeps a field that a later release has added.
const user = z.looseObject({
  request: z.string(),
  notes: z.string().optional(),
  times: z.int().min(1).max(MAX_ROUNDS).optional(),
  /** Whether `times` was read from the request, or given beside it. */
  timesFrom: z.enum(['request', 'option']).optional(),
  each: z.string().optional(),
  sheet: z.string().optional(),
  encoding: z.string().optional(),
  rows: z.string().optional(),
  start: z.iso.datetime({ offset: true }).optional(),
  everyMs: z.int().min(1).optional(),
});

const binding = z.looseObject({
  flow: z.string(),
  set: z.record(z.string(), z.string()),
  app: z.string().optional(),
  device: z.string().optional(),
  /** What the flow's relative paths start from, as they did when it was bound. */
  cwd: z.string(),
  by: z.string(),
  at: z.string(),
});

const jobSchema = z.looseObject({ id: z.string(), created: z.string(), user, binding: binding.optional() });

export type Job = z.infer<typeof jobSchema>;
export type Wish = Job['user'];
export type Binding = z.infer<typeof binding>;

/** A count that is given beside the request settles whatever the request says. */
export function countFor(request: string, times: number | undefined): Pick<Wish, 'times' | 'timesFrom'> {
  if (times !== undefined) return { times, timesFrom: 'option' };
  const counts = countsIn(request);
  const [only] = counts;
  if (!only) return {};
  if (counts.length === 1 && only.times && only.times <= MAX_ROUNDS) return { times: only.times, timesFrom: 'request' };
  const phrases = counts.map(({ phrase }) => JSON.stringify(phrase)).join(', ');
  const fault =
    counts.length > 1
      ? `has several counts: ${phrases}`
      : `does not say plainly, from 1 to ${MAX_ROUNDS}, how many times: ${phrases}`;
  throw badArgs(
    `The request ${fault}. No job was made.`,
    'Say with --times how often the whole flow is to run, or make a job for each part.',
  );
}

export function bindingOf({ id, binding }: Job): Binding {
  if (binding) return binding;
  throw new TapsightError('ACTION_FAILED', `Job ${id} is not bound to a flow. Nothing was sent.`, {
    hint: `An agent picks one from \`flow list\`, then runs \`job bind ${id} FLOW\`.`,
    details: { reason: 'unbound' },
  });
}

export class JobStore {
  readonly #folder: string;

  constructor(home: string) {
    this.#folder = join(home, 'jobs');
  }

  ids(): string[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names.flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
  }

  journalOf = ({ id }: Job): string => join(this.#folder, `${id}.journal.jsonl`);

  create(wish: Wish): Job {
    const id = `j${randomBytes(3).toString('hex')}`;
    return this.ids().includes(id)
      ? this.create(wish)
      : this.write({ id, created: new Date().toISOString(), user: wish });
  }

  read(id: string): Job {
    if (!this.ids().includes(id))
      throw invalidFile(`There is no job ${JSON.stringify(id)}.`, 'See `tapsight job list`.');
    const file = join(this.#folder, `${id}.json`);
    // The file's name counts, so that a copy of a job is another job with a journal of its own.
    return { ...parseStored(file, decodeText(readBytes(file, MAX_BYTES), file), JOB, jobSchema), id };
  }

  write(job: Job): Job {
    makePrivateFolder(this.#folder);
    writePrivate(join(this.#folder, `${job.id}.json`), `${JSON.stringify({ ...JOB, ...job }, undefined, 2)}\n`);
    return job;
  }
}
