// Which rounds of a run are done. Each line is on the disk before the thing that it announces can happen.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { TapsightError } from '../../core/errors.ts';
import { appendLine, PRIVATE, storing, writePrivate } from '../../session/files.ts';
import { isAlive } from '../../session/pid-file.ts';
import { parseLog, readBytes } from '../../session/stored.ts';
import type { RoundKey } from './round-key.ts';

export const JOURNAL = { format: 'tapsight-journal', version: 2 } as const;
/** Room for the most rounds, with 100 actions in each. */
const MAX_BYTES = 256 << 20;

/** `key` is the fingerprint of the key that hides its ids. Version 1 has none, and its ids are plain. */
const header = z.object({ flow: z.string(), started: z.string(), key: z.string().optional() });

const line = z.union([
  z.object({
    /**
     * - `sending`: input may go out from now on. With no later line, the round's delivery is uncertain.
     * - `unsent`: it stopped with nothing sent, or the user has said to do it again.
     * - `done`, `skipped`: it finished, or the user has said to leave it.
     */
    event: z.enum(['sending', 'unsent', 'done', 'skipped']),
    round: z.string(),
    label: z.string(),
    /** With `sending`: the last step that may have sent input. */
    step: z.string().optional(),
    /** With `done`: the variables that the round has read. */
    values: z.record(z.string(), z.string()).optional(),
    at: z.string(),
  }),
  z.object({ event: z.literal('finished'), at: z.string() }),
]);

export type Mark = Extract<z.infer<typeof line>, { round: string }>;

export interface History extends z.infer<typeof header> {
  /** The last line about each round, by its hidden id. */
  readonly rounds: ReadonlyMap<string, Mark>;
  readonly isFinished: boolean;
}

/** The whole journal in the current version, without a last line that a crash cut short. */
function readLines(file: string, key: RoundKey): { header: z.infer<typeof header>; lines: z.infer<typeof line>[] } {
  const log = parseLog(file, readBytes(file, MAX_BYTES).toString(), JOURNAL, { header, line });
  if (log.header.key !== undefined) return log;
  return {
    header: { ...log.header, key: key.fingerprint },
    lines: log.lines.map((mark) => ('round' in mark ? { ...mark, round: key.hide(mark.round) } : mark)),
  };
}

export function readJournal(file: string, key: RoundKey): History | undefined {
  if (!existsSync(file)) return undefined;
  const log = readLines(file, key);
  const rounds = new Map(log.lines.flatMap((mark) => ('round' in mark ? [[mark.round, mark] as const] : [])));
  return { ...log.header, rounds, isFinished: log.lines.at(-1)?.event === 'finished' };
}

/** The locks of this process. One with its id that is not among them is from before a restart of the machine. */
const held = new Set<string>();

/** Two runs of one journal would each do every round. */
function lock(file: string): void {
  const isLeftOver = existsSync(file);
  const owner = isLeftOver ? Number(readFileSync(file, 'utf8')) : 0;
  if (held.has(file) || (owner > 0 && owner !== process.pid && isAlive(owner))) {
    throw new TapsightError('ACTION_FAILED', `This run is already in progress, in process ${owner}.`, {
      hint: `Wait for it to end. If that process is not tapsight, remove ${file}.`,
      details: { reason: 'running' },
    });
  }
  storing(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    if (isLeftOver) rmSync(file, { force: true });
    writeFileSync(file, `${process.pid}`, { flag: 'wx', mode: PRIVATE });
  });
  held.add(file);
}

export class Journal {
  readonly file: string;
  readonly key: RoundKey;

  constructor(file: string, key: RoundKey) {
    this.file = file;
    this.key = key;
    lock(`${file}.lock`);
  }

  /** Forgets what it held. */
  begin(flow: string, started: string): void {
    this.#replace({ flow, started }, []);
  }

  /** Writes it again, so that a half line is dropped and a journal of version 1 loses its plain ids. */
  reopen(): void {
    const { header, lines } = readLines(this.file, this.key);
    this.#replace(header, lines);
  }

  mark(
    event: Mark['event'],
    { id, label }: { readonly id: string; readonly label: string },
    more: Pick<Mark, 'step' | 'values'> = {},
  ): void {
    this.#append({ event, round: this.key.hide(id), label, ...more });
  }

  /** Adds a line about a round that is known only from an earlier line. */
  amend(event: Mark['event'], { round, label }: Pick<Mark, 'round' | 'label'>): void {
    this.#append({ event, round, label });
  }

  finish(): void {
    this.#append({ event: 'finished' });
  }

  close(): void {
    held.delete(`${this.file}.lock`);
    rmSync(`${this.file}.lock`, { force: true });
  }

  #replace({ flow, started }: z.infer<typeof header>, lines: readonly object[]): void {
    const all = [{ ...JOURNAL, flow, started, key: this.key.fingerprint }, ...lines];
    writePrivate(this.file, all.map((each) => `${JSON.stringify(each)}\n`).join(''));
  }

  #append(fields: object): void {
    appendLine(this.file, { ...fields, at: new Date().toISOString() }, { flush: true });
  }
}
