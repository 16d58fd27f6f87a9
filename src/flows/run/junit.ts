// Results as JUnit XML, in the form that Jenkins, GitLab and GitHub's report actions read.
import xmlbuilder from 'xmlbuilder';
import { z } from 'zod';
import type { Failure } from '../../core/errors.ts';
import { lines } from '../../core/wording.ts';

export interface TestCase {
  readonly name: string;
  readonly classname: string;
  readonly ms: number;
  readonly error?: Failure | undefined;
  /** Why it did not run. */
  readonly skipped?: string | undefined;
  /** The failures of earlier attempts. */
  readonly retried?: readonly Failure[];
}

/** The end of the app's log, where the error has it. */
export const logOf = (error: Failure | undefined): string[] =>
  z.array(z.string()).catch([]).parse(error?.details.lines);

/** The rounds that failed, where there were several. */
export const failuresOf = (error: Failure | undefined): string[] =>
  z.array(z.string()).catch([]).parse(error?.details.failures);

const detailOf = (error: Failure): string =>
  lines(
    error.message,
    failuresOf(error),
    error.hint,
    `The step's input: ${error.delivery}`,
    logOf(error).map((line) => `| ${line}`),
  );

export function junitOf(suite: { name: string; file: string; started: string }, cases: readonly TestCase[]): string {
  const seconds = (some: readonly TestCase[]): string => (some.reduce((sum, { ms }) => sum + ms, 0) / 1000).toFixed(3);
  const failures = cases.filter(({ error }) => error).length;
  const totals = { name: suite.name, tests: cases.length, failures, errors: 0, time: seconds(cases) };
  // XML has no way to write most control characters, not even as an entity.
  const root = xmlbuilder.create('testsuites', { encoding: 'UTF-8', invalidCharReplacement: '\ufffd' }).att(totals);
  const list = root.ele('testsuite', {
    ...totals,
    skipped: cases.filter(({ skipped }) => skipped).length,
    timestamp: suite.started.slice(0, 19),
    file: suite.file,
  });
  for (const each of cases) {
    const { name, classname, error, skipped, retried = [] } = each;
    const test = list.ele('testcase', { name, classname, time: seconds([each]) });
    if (error) test.ele('failure', { type: error.code, message: error.message }).txt(detailOf(error));
    else if (skipped) test.ele('skipped', { message: skipped });
    // Maven's Surefire named these two, and report tools follow it.
    for (const earlier of retried) {
      const attempt = test.ele(error ? 'rerunFailure' : 'flakyFailure', {
        type: earlier.code,
        message: earlier.message,
      });
      attempt.ele('stackTrace').txt(detailOf(earlier));
    }
    // Jenkins and GitLab show a file that is named in this way.
    if (error?.details.evidence) test.ele('system-out').txt(`[[ATTACHMENT|${error.details.evidence}]]`);
  }
  return `${root.end({ pretty: true })}\n`;
}
