// Files for a test, and flows read and planned with no session.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { hasCode } from '../../src/core/errors.ts';
import { loadFlow } from '../../src/flows/file/load.ts';
import { type Order, planRun } from '../../src/flows/run/plan.ts';

export type Files = Readonly<Record<string, string | Buffer>>;

/** `${name}`, which a test's own template strings would fill in. */
export const $ = (name: string): string => `\${${name}}`;

export function write(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function scratch(files: Files = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'tapsight-flows-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return write(folder, files);
}

/** The first step is on line 3, after any lines of `head`. */
export const flowOf = (steps: readonly string[], ...head: string[]): string =>
  ['version: 1', ...head, 'steps:', ...steps.map((step) => `  - ${step.replaceAll('\n', '\n    ')}`), ''].join('\n');

/** The plan of the folder's `flow.yaml`. */
export async function planIn(folder: string, order: Partial<Order> = {}, env = {}) {
  const each = order.each && join(folder, order.each);
  const flow = loadFlow(join(folder, 'flow.yaml'), COMMANDS);
  const plan = await planRun(flow, { set: {}, ...order, each }, { cwd: folder, env });
  return { ...plan, rounds: plan.rounds.map((round) => ({ ...round, ...round.prepare() })) };
}

/** As `refusalOf`, for work that takes time. */
export const refusalIn = (work: Promise<unknown>): Promise<string> =>
  work.then(
    () => 'accepted',
    (error) =>
      refusalOf(() => {
        throw error;
      }),
  );

/** The message and hint of a refusal, with no folders in them. Any other error is the test's failure. */
export function refusalOf(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    if (!hasCode(error, 'INVALID_ARGS', 'INVALID_FILE', 'LIMIT_EXCEEDED', 'ACTION_FAILED')) throw error;
    return `${error.message} ${error.hint}`.replace(/\S*tapsight-flows-\w+[\\/]/g, '');
  }
  return 'accepted';
}
