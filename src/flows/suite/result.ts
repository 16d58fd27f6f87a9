// The answer of `test`.
import type { Failure } from '../../core/errors.ts';
import { counted, fields, inert, lines } from '../../core/wording.ts';
import { secondsOf } from '../../trace/wording.ts';
import { type Reports, renderWritten } from '../run/result.ts';

export const VERDICTS = { passed: 'passed', flaky: 'flaky', failed: 'failed', not_run: 'not run' } as const;

export interface TestResult {
  /** From the folder. */
  readonly path: string;
  readonly name: string;
  readonly status: keyof typeof VERDICTS;
  readonly ms: number;
  readonly error?: Failure | undefined;
  /** The failures of earlier attempts. */
  readonly retried: readonly Failure[];
}

export interface SuiteData extends Reports {
  readonly folder: string;
  readonly started: string;
  readonly tests: readonly TestResult[];
}

export function tallyOfTests(tests: readonly TestResult[]): string {
  const counts = Object.entries(VERDICTS).flatMap(([status, word]) => {
    const { length } = tests.filter((test) => test.status === status);
    return length > 0 ? `${length} ${word}` : [];
  });
  return `${counted(tests.length, 'flow')}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}`;
}

export const renderTest = ({ path, status, ms, error, retried }: TestResult): string =>
  inert(fields(`${VERDICTS[status].padEnd(7)} ${path}`, ms > 0 && secondsOf(ms), (error ?? retried.at(-1))?.message));

export const renderSuite = (data: SuiteData): string =>
  lines(data.tests.map(renderTest), tallyOfTests(data.tests), renderWritten(data));
