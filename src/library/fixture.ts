// The vitest fixture: a session for each test, and its trace page for a test that fails.
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { test as base, type TestAPI, type TestContext } from 'vitest';
import { messageOf } from '../core/errors.ts';
import { type ConnectOptions, connect, type Tapsight } from './connect.ts';

const FOLDER = 'tapsight-traces';
/** Leaves room in a file name of 255 bytes, in any script. */
const LONGEST_NAME = 50;

export interface TapsightFixtures {
  /** What `tap` is connected with. Set it with `test.extend`. */
  tapOptions: ConnectOptions;
  tap: Tapsight;
}

type Running = Pick<TestContext, 'task' | 'annotate'>;

/** Vitest marks a test as failed before it ends the fixtures, and takes an annotation only for one that is running. */
function annotateFailed({ task: { result }, annotate }: Running, message: string, path?: string): Promise<unknown> {
  if (result) result.state = 'run';
  try {
    return path ? annotate(message, { path, contentType: 'text/html' }) : annotate(message);
  } finally {
    if (result) result.state = 'fail';
  }
}

async function attachTrace(tap: Tapsight, running: Running): Promise<void> {
  const { name, id, result } = running.task;
  const title = [...name.replace(/[^\p{L}\p{N}]+/gu, '-')].slice(0, LONGEST_NAME).join('');
  const file = resolve(FOLDER, `${title}-${id}${result?.retryCount ? `-retry${result.retryCount}` : ''}.html`);
  try {
    mkdirSync(FOLDER, { recursive: true });
    await tap.trace({ action: 'export', file });
  } catch (error) {
    // A second error would only hide the test's own.
    await annotateFailed(running, `tapsight could not write its trace: ${messageOf(error)}`);
    return;
  }
  await annotateFailed(running, `tapsight trace: ${file}`, file);
}

export const test: TestAPI<TapsightFixtures> = base.extend<TapsightFixtures>({
  tapOptions: {},
  async tap({ tapOptions, task, annotate }, use) {
    const tap = await connect(tapOptions);
    try {
      await tap.trace({ action: 'start', frames: true });
      await use(tap);
      if (task.result?.state === 'fail') await attachTrace(tap, { task, annotate });
    } finally {
      await tap.close();
    }
  },
});
