// Input past each limit of docs/limits.md, given to a client and a resident process that have little memory.
import { execFileSync } from 'node:child_process';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Cli, type Word } from '../rig/cli.ts';
import { Fixture } from '../rig/fixture.ts';
import { megabytesOf } from '../rig/processes.ts';

const HEAP_MB = 128;
const PEAK_MB = 400;
const HUGE_BYTES = 8 * 2 ** 30;

const cli = new Cli({ NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` });
let form: Fixture;
let pid: number;

const times = (count: number, ...words: Word[]): Word[] => Array(count).fill(words).flat();
const flowOf = (steps: number): string => `version: 1\nsteps:\n${'  - press: a\n'.repeat(steps)}`;
/** Nine levels of ten aliases: a billion strings, once expanded. */
const ALIASES = Array.from({ length: 9 }, (_, at) => `k${at + 1}: &k${at + 1} [${`*k${at}, `.repeat(10)}]`).join('\n');

beforeAll(async () => {
  const files = {
    'steps.txt': 'press a\n'.repeat(1001),
    'short.yaml': flowOf(1),
    'long.yaml': flowOf(1001),
    'aliases.yaml': `${flowOf(1)}k0: &k0 a\n${ALIASES}\n`,
    'nested.yaml': `version: 1\nsteps: ${'['.repeat(100_000)}`,
    'nested.json': '['.repeat(500_000),
    'columns.csv': `${Array.from({ length: 300_000 }, (_, at) => `c${at}`)}\n1\n`,
    'rows.csv': `title\n${'a\n'.repeat(9_000_000)}`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cli.folder, name), text);
  for (const name of ['huge.txt', 'huge.yaml', 'huge.csv', 'huge.png']) {
    writeFileSync(join(cli.folder, name), '');
    truncateSync(join(cli.folder, name), HUGE_BYTES);
  }
  execFileSync('mkfifo', [join(cli.folder, 'pipe')]);
  const vast = { width: 16_000, height: 2600, channels: 3, background: 'black' } as const;
  await sharp({ create: vast }).png().toFile(join(cli.folder, 'vast.png'));
  ({ pid } = await cli.ok('session', 'start', '--virtual'));
  form = await Fixture.launch(cli, 'form.py');
});
afterAll(() => cli.close());

async function expectUnharmed(): Promise<void> {
  expect(megabytesOf(pid, 'VmHWM')).toBeGreaterThan(0);
  expect(megabytesOf(pid, 'VmHWM')).toBeLessThan(PEAK_MB);
  expect(await form.received('click', 'text')).toEqual([]);
}

test.each<[string, string, Word[]]>([
  ['items to list', 'INVALID_ARGS', ['snapshot', '--max-items', 20_001]],
  ['text to type', 'LIMIT_EXCEEDED', ['type', '--text', 'Name', 'x'.repeat(100_001)]],
  ['text to copy', 'LIMIT_EXCEEDED', ['clipboard-set', 'x'.repeat(100_001)]],
  ['a selector', 'LIMIT_EXCEEDED', ['click', '--text', 'x'.repeat(1001)]],
  ['keys in a chord', 'LIMIT_EXCEEDED', ['press', [...'abcdefghi'].join('+')]],
  ['points on a path', 'LIMIT_EXCEEDED', ['drag', 'Save', 'Idle', ...times(201, '--path', 'Slow')]],
  ['a lease', 'INVALID_ARGS', ['key-down', 'a', '--lease', 600_001]],
  ['a wait', 'INVALID_ARGS', ['wait', '--text', 'Never', '--timeout', 3_600_001]],
  ['a hold', 'INVALID_ARGS', ['press', 'a', '--hold', 3_600_001]],
  ["a session's name", 'INVALID_ARGS', ['snapshot', '--session', 'x'.repeat(65)]],
  ['steps in a batch', 'LIMIT_EXCEEDED', ['batch', 'steps.txt']],
  ['a batch file', 'LIMIT_EXCEEDED', ['batch', 'huge.txt']],
  ['a batch file without an end', 'INVALID_FILE', ['batch', '/dev/zero']],
  ['a batch file that nobody writes', 'INVALID_FILE', ['batch', 'pipe']],
  ['nesting in a batch', 'INVALID_FILE', ['batch', 'nested.json']],
  ['a log that nobody writes', 'INVALID_FILE', ['logs', 'pipe']],
  ['an image file', 'LIMIT_EXCEEDED', ['detect', 'huge.png']],
  ["an image's pixels", 'LIMIT_EXCEEDED', ['click', '--image', 'vast.png']],
  ['an image without an end', 'INVALID_FILE', ['detect', '/dev/zero']],
  ['a flow file', 'LIMIT_EXCEEDED', ['flow', 'run', 'huge.yaml']],
  ['steps in a flow', 'INVALID_FILE', ['flow', 'run', 'long.yaml']],
  ['aliases in a flow', 'INVALID_FILE', ['flow', 'run', 'aliases.yaml']],
  ['nesting in a flow', 'INVALID_FILE', ['flow', 'run', 'nested.yaml']],
  ['rounds', 'INVALID_ARGS', ['flow', 'run', 'short.yaml', '--times', 10_001]],
  ['a CSV file', 'LIMIT_EXCEEDED', ['flow', 'run', 'short.yaml', '--each', 'huge.csv']],
  ['columns in a CSV file', 'LIMIT_EXCEEDED', ['flow', 'run', 'short.yaml', '--each', 'columns.csv']],
  ['rows in a CSV file', 'LIMIT_EXCEEDED', ['flow', 'run', 'short.yaml', '--each', 'rows.csv']],
])('%s: %s', async (_, code, words) => {
  const failure = await cli.refused(...words);
  expect(failure).toMatchObject({ code, delivery: 'not_delivered' });
  expect(failure.message.length).toBeLessThan(500);
  await expectUnharmed();
});

test('standard input without an end: LIMIT_EXCEEDED', async () => {
  const { command } = cli;
  cli.command = ['sh', '-c', 'yes | "$@"', 'sh', ...command];
  const failure = await cli.refused('type', '--text', 'Name', '--stdin');
  cli.command = command;
  expect(failure).toMatchObject({ code: 'LIMIT_EXCEEDED', delivery: 'not_delivered' });
  await expectUnharmed();
});

test('of a huge log, the end is read', async () => {
  expect((await cli.ok('logs', 'huge.txt', '--all')).complete).toBe(false);
  await expectUnharmed();
});
