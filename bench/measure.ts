import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One line of a table. */
export type Row = Record<string, string | number>;

/** As Markdown, so that docs/figures.md can hold it as it is. */
export function table(rows: readonly Row[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells: readonly unknown[]): string => `| ${cells.join(' | ')} |`;
  const body = rows.map((row) => line(columns.map((column) => row[column] ?? '')));
  return [line(columns), `|${'---|'.repeat(columns.length)}`, ...body].join('\n');
}

export const scratchFolder = (): string => mkdtempSync(join(tmpdir(), 'tapsight-bench-'));

export function quantiles(values: readonly number[], ...shares: number[]): number[] {
  const sorted = [...values].sort((a, b) => a - b);
  return shares.map((share) => Math.round(10 * (sorted[Math.floor(share * (sorted.length - 1))] ?? Number.NaN)) / 10);
}

/** The median wall time and the output of each whole command. They take turns, so that a busy spell hits all alike. */
export function race(
  commands: readonly (readonly string[])[],
  env: NodeJS.ProcessEnv,
  rounds: number,
): { ms: number; output: string }[] {
  const WARM_UP = 10;
  const runs = commands.map(() => ({ times: [] as number[], output: '' }));
  for (let round = -WARM_UP; round < rounds; round += 1) {
    for (const [index, run] of runs.entries()) {
      const [program = '', ...args] = commands[index] ?? [];
      const start = performance.now();
      // Extra certificates cost each start of Node 48 ms.
      const { status, stdout, stderr } = spawnSync(program, args, {
        env: { ...env, NODE_EXTRA_CA_CERTS: undefined },
        encoding: 'utf8',
      });
      if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${stderr}`);
      if (round >= 0) run.times.push(performance.now() - start);
      run.output = stdout;
    }
  }
  return runs.map(({ times, output }) => ({ ms: quantiles(times, 0.5)[0] ?? 0, output }));
}
