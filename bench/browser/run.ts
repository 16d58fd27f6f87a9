// A warm snapshot as a whole command, beside agent-browser's on the same pages.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { findBrowser, QUIET_FLAGS } from '../../adapters/browser/chromium.ts';
import { quantiles, type Row, scratchFolder } from '../measure.ts';
import { PAGES } from './pages.ts';

const WARM_UPS = 1;
const ROUNDS = { small: 15, large: 3 };
/** Pages longer than this take the peer seconds, so they get fewer rounds. */
const LARGE_PAGE = 100_000;
const COMMAND_MS = 120_000;

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

/** `npm install` links the peer's Node launcher, and `npm install -g` links its native binary. */
const PROGRAMS = {
  tapsight: [process.execPath, pathOf('../../dist/tapsight.cjs')],
  peer: [process.execPath, pathOf('../node_modules/agent-browser/bin/agent-browser.js')],
  native: [pathOf(`../node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`)],
} as const;

type Tool = keyof typeof PROGRAMS;
type Run = (tool: Tool, ...words: string[]) => Promise<{ ms: number; bytes: number }>;

const median = (values: readonly number[]): number => Math.round(quantiles(values, 0.5)[0] ?? Number.NaN);

/** Both get the same browser, and neither the caller's environment: extra certificates alone slow Node's start. */
function runnerIn(home: string): Run {
  const { PATH } = process.env;
  const browser = findBrowser(process.env);
  const env = {
    PATH,
    HOME: home,
    TAPSIGHT_HOME: join(home, 'state'),
    TAPSIGHT_BROWSER: browser,
    AGENT_BROWSER_EXECUTABLE_PATH: browser,
    AGENT_BROWSER_ARGS: QUIET_FLAGS.filter((flag) => !flag.includes(',')).join(),
  };
  return async (tool, ...words) => {
    const [program, ...args] = PROGRAMS[tool];
    const start = performance.now();
    const options = { env, cwd: home, timeout: COMMAND_MS, maxBuffer: 1 << 26 };
    const { stdout } = await promisify(execFile)(program, [...args, ...words], options);
    return { ms: performance.now() - start, bytes: Buffer.byteLength(stdout) };
  };
}

/** The tools take turns, so that a busy spell hits all alike. */
async function compare(run: Run, name: string, flags: string[], rounds: number): Promise<Row> {
  const ms: Record<Tool, number[]> = { tapsight: [], peer: [], native: [] };
  const bytes = { tapsight: 0, peer: 0, native: 0 };
  for (let round = -WARM_UPS; round < rounds; round += 1) {
    for (const tool of ['tapsight', 'peer', 'native'] as const) {
      // The peer has no budget, so for the same content tapsight's is lifted.
      const result = await run(tool, 'snapshot', ...flags, ...(tool === 'tapsight' ? ['--max-items', '20000'] : []));
      if (round >= 0) ms[tool].push(result.ms);
      bytes[tool] = result.bytes;
    }
  }
  return {
    snapshot: [name, ...flags].join(' '),
    'tapsight ms': median(ms.tapsight),
    'agent-browser ms': median(ms.peer),
    'its native binary ms': median(ms.native),
    'tapsight bytes': bytes.tapsight,
    'agent-browser bytes': bytes.peer,
    goal: median(ms.tapsight) <= median(ms.peer) && bytes.tapsight <= bytes.peer ? 'met' : 'MISSED',
  };
}

export async function benchBrowser(): Promise<Row[]> {
  const home = scratchFolder();
  const run = runnerIn(home);
  const server = createServer(({ url = '' }, response) =>
    response.setHeader('content-type', 'text/html').end(PAGES[url.slice(1)]),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const rows: Row[] = [];
  try {
    for (const [name, html] of Object.entries(PAGES)) {
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${name}`;
      await run('tapsight', 'open', url, '--device', 'browser');
      await run('peer', 'open', url);
      const rounds = html.length > LARGE_PAGE ? ROUNDS.large : ROUNDS.small;
      for (const flags of [[], ['-i']]) rows.push(await compare(run, name, flags, rounds));
    }
  } finally {
    await Promise.allSettled([run('tapsight', 'session', 'stop'), run('peer', 'close')]);
    server.close().closeAllConnections();
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }
  return rows;
}
