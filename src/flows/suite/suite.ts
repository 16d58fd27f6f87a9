// Running the flows of a folder as tests, each from a fresh start of its app.
import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import { badArgs, type Failure, TapsightError } from '../../core/errors.ts';
import { counted, fields } from '../../core/wording.ts';
import { discard, writeWhole } from '../../session/files.ts';
import { invalidFile } from '../../session/stored.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { pageOf } from '../../trace/page.ts';
import type { Flow } from '../file/load.ts';
import type { Host } from '../run/host.ts';
import type { Given } from '../run/inputs.ts';
import { failuresOf, junitOf } from '../run/junit.ts';
import { type Caller, checkRounds, type Plan, planRun } from '../run/plan.ts';
import { type ReportRow, resultsTable, traceOfRuns } from '../run/reports.ts';
import { type Reports, renderWritten } from '../run/result.ts';
import { runPlan } from '../run/run.ts';
import { renderTest, type SuiteData, type TestResult, tallyOfTests, VERDICTS } from './result.ts';
import { type Choice, chooseTests, isFlow, startsItsApp, type Test } from './tests.ts';

export interface Testing extends Choice, Reports {
  readonly set: Given;
  readonly retries?: number | undefined;
  readonly device?: string | undefined;
  readonly updateBaselines?: boolean | undefined;
}

const TONES = { passed: 'good', flaky: 'warn', failed: 'bad', not_run: 'faint' } as const;

async function planOf(flow: Flow, { set, updateBaselines }: Testing, caller: Caller): Promise<Plan> {
  if (!startsItsApp(flow))
    throw invalidFile(
      `${flow.file} does not start its app.`,
      'Give it a `start` with a `launch` or an `open`. A flow that another one includes needs none.',
    );
  const own = Object.entries(set).filter(([name]) => flow.inputs.some((input) => input.name === name));
  return checkRounds(await planRun(flow, { set: Object.fromEntries(own), updateBaselines }, caller));
}

/** A look is out of date by the time that anybody reads the result. */
function briefly(thrown: unknown): Failure {
  const { details, ...error } = TapsightError.from(thrown).toJSON();
  const { look: _look, changes: _changes, run: _run, ...kept } = details;
  return { ...error, details: kept };
}

class Suite {
  readonly #host: Host;
  readonly #testing: Testing;
  readonly #caller: Caller;
  /** For journals and the pictures of failures. */
  readonly #folder: string;
  /** The ids of each test's runs, by its path. */
  readonly #runs = new Map<string, string[]>();

  constructor(host: Host, testing: Testing, caller: Caller) {
    this.#host = host;
    this.#testing = testing;
    this.#caller = caller;
    this.#folder = join(host.session.address.folder, 'runs', 'tests');
    discard(this.#folder);
  }

  async run({ path, flow }: Test, before: TestResult): Promise<TestResult> {
    const plan = isFlow(flow) ? await planOf(flow, this.#testing, this.#caller).catch(briefly) : flow;
    if ('code' in plan) return { ...before, status: 'failed', error: plan };
    const { retries = 0, device, updateBaselines, report } = this.#testing;
    const [began, retried, ids]: [number, Failure[], string[]] = [performance.now(), [], []];
    this.#runs.set(path, ids);
    for (;;) {
      const id = randomUUID().slice(0, 8);
      ids.push(id);
      const error = await runPlan(this.#host, plan, {
        ...{ id, device, updateBaselines, keepGoing: true, keepsFrames: report !== undefined },
        test: retried.length > 0 ? `${path}, retry ${retried.length}` : path,
        journal: join(this.#folder, `${id}.jsonl`),
      }).then(() => undefined, briefly);
      if (!error || retried.length === retries || this.#host.client.signal.aborted) {
        const status = error ? 'failed' : retried.length > 0 ? 'flaky' : 'passed';
        return { ...before, status, ms: Math.round(performance.now() - began), error, retried };
      }
      retried.push(error);
    }
  }

  write({ folder, started, tests, junit, report }: SuiteData): void {
    const name = basename(folder);
    const cases = tests.map(({ path, name, status, ...rest }) => ({
      ...{ ...rest, name, classname: path },
      skipped: status === 'not_run' ? VERDICTS[status] : undefined,
    }));
    if (junit) writeWhole(junit, junitOf({ name, file: folder, started }, cases));
    if (!report) return;
    const ids = [...this.#runs.values()].flat();
    const trace = traceOfRuns(ids.length > 0 ? this.#host.trace.list().at(-1) : undefined, ids, started);
    const rowOf = ({ path, status, ms, error, retried }: TestResult): ReportRow => ({
      ...{ name: path, result: VERDICTS[status], tone: TONES[status], ms, error: error ?? retried.at(-1) },
      entries: trace.entries.filter(({ origin }) => this.#runs.get(path)?.includes(origin?.run ?? '')),
      notes: fields(retried.length > 0 && counted(retried.length + 1, 'attempt')),
    });
    writeWhole(report, pageOf(trace, `Tests in ${name}`, resultsTable(tallyOfTests(tests), 'Flow', tests.map(rowOf))));
  }
}

export async function runSuite(
  host: Host,
  folder: string,
  commands: readonly Syntax[],
  testing: Testing,
  caller: Caller,
): Promise<SuiteData> {
  const { session, client } = host;
  const { all, own } = chooseTests(folder, commands, testing);
  const takes = (name: string): boolean =>
    all.some(({ flow }) => !isFlow(flow) || flow.inputs.some((input) => input.name === name));
  const stray = Object.keys(testing.set).find((name) => !takes(name));
  if (stray) throw badArgs(`No flow has the input "${stray}".`, '`tapsight flow list` shows their inputs.');

  // Another run between two tests could leave an app open, or clear away this one's pictures.
  using _turn = await session.turns.forRun(client, 'a run of tests');
  const suite = new Suite(host, testing, caller);
  const tests = own.map(
    ({ path, flow }): TestResult => ({
      path,
      name: isFlow(flow) ? flow.name : path,
      status: 'not_run',
      ms: 0,
      retried: [],
    }),
  );
  const data = { folder, started: new Date().toISOString(), tests, junit: testing.junit, report: testing.report };
  // A path that cannot be written shows now, and a crash leaves no report of an earlier run that passed.
  suite.write(data);
  for (const [at, test] of own.entries())
    if (!client.signal.aborted) tests[at] = await suite.run(test, tests[at] as TestResult);
  suite.write(data);
  const unpassed = tests.find(({ status }) => status === 'failed' || status === 'not_run');
  if (!unpassed) return data;
  const failures = tests.flatMap((test) => [
    renderTest(test),
    ...failuresOf(test.error).map((line) => `        ${line}`),
  ]);
  throw new TapsightError('EXPECTATION_FAILED', `${tallyOfTests(tests)}.`, {
    hint: unpassed.error?.hint ?? 'Run it again.',
    details: { reason: 'tests', ...data, failures: [...failures, ...renderWritten(data)] },
  });
}
