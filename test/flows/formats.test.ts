// The samples are what version 1 wrote. They are never changed: every later release must open them whole.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { loadFlow } from '../../src/flows/file/load.ts';
import { JobStore } from '../../src/flows/jobs/job.ts';
import { saveFlow } from '../../src/flows/record/save.ts';
import { readJournal } from '../../src/flows/run/journal.ts';
import { planRun } from '../../src/flows/run/plan.ts';
import { RoundKey } from '../../src/flows/run/round-key.ts';
import { readTrace } from '../../src/trace/folder.ts';
import { pageOf } from '../../src/trace/page.ts';
import { $, refusalOf, scratch, write } from './support.ts';

const SAMPLES = fileURLToPath(new URL('samples/v1', import.meta.url));
const [JOB, JOURNAL, TRACE] = ['jobs/j1d7b46.json', 'jobs/j1d7b46.journal.jsonl', 'trace/trace.jsonl'];
const read = (file: string) => readFileSync(join(SAMPLES, file), 'utf8');

test('a flow of version 1 means what it did', async () => {
  const flow = loadFlow(join(SAMPLES, 'post.yaml'), COMMANDS);
  const caller = { cwd: SAMPLES, env: { TAPSIGHT_INPUT_PASSWORD: 'sesame' } };
  const round = (await planRun(flow, { set: { title: 'Hat', files: 'icon.png' } }, caller)).rounds[0]?.prepare();
  expect(flow).toMatchObject({ name: 'Post a photo', app: 'form', device: 'desktop', timeout: 5000 });
  expect(round?.start).toMatchObject([{ args: { program: 'form', args: ['--new'] } }]);
  expect(round?.steps).toMatchObject([
    { places: { target: 'Not now' }, optional: true },
    {
      places: { target: { role: 'textbox', near: 'Name', nth: 1 } },
      args: { value: `Hat costs ${$('5')}, fine, in round 1` },
    },
    { args: { value: 'sesame', enter: true }, isSecret: true },
    { places: { target: { image: join(SAMPLES, 'icon.png') } }, args: { files: ['icon.png'] } },
    { places: { target: { anchor: 'Town', offset: [12, -40] } }, args: { force: true } },
    { places: { from: { at: [0.75, 0.9], screen: 'Back' }, path: ['Slot'], to: 'Card' } },
    { args: { keys: 'Ctrl+S' } },
    { args: { gone: true }, timeout: 20_000 },
    { args: { file: 'icon.png', tolerance: 0.01 } },
    { kind: { syntax: { name: 'back' } } },
  ]);
});

test('a trace of version 1 opens whole, and still gives a page and a flow', () => {
  const trace = readTrace(join(SAMPLES, 'trace'));
  expect(trace.entries).toEqual(
    read(TRACE)
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => JSON.parse(line)),
  );
  expect(pageOf(trace, 'Sample')).toMatch(/guard refused \(target\).*data:image\/jpeg/s);
  const { file } = saveFlow(join(scratch(), 'saved.yaml'), trace, {});
  expect(parse(readFileSync(file, 'utf8')).steps).toMatchObject([
    { click: 'Options' },
    { expect: 'Back' },
    { drag: 'Alice' },
  ]);
  expect(loadFlow(file, COMMANDS).steps).toHaveLength(3);
});

test('a job and a journal of version 1 open whole', () => {
  expect(new JobStore(SAMPLES).read('j1d7b46')).toEqual(JSON.parse(read(JOB)));
  const { rounds, isFinished } = readJournal(join(SAMPLES, JOURNAL), new RoundKey(scratch())) ?? {};
  expect([isFinished, ...[...(rounds?.values() ?? [])].map(({ event }) => event)]).toEqual([
    false,
    'done',
    'done',
    'sending',
  ]);
});

test.each([
  ['post.yaml', (folder: string) => loadFlow(join(folder, 'post.yaml'), COMMANDS)],
  [TRACE, (folder: string) => readTrace(join(folder, 'trace'))],
  [JOB, (folder: string) => new JobStore(folder).read('j1d7b46')],
  [JOURNAL, (folder: string) => readJournal(join(folder, JOURNAL), new RoundKey(folder))],
])('%s is refused in a newer version', (file, open) => {
  const folder = scratch();
  cpSync(SAMPLES, folder, { recursive: true });
  write(folder, { [file]: read(file).replace(/(version"?: ?)1/, '$19') });
  expect(refusalOf(() => open(folder))).toMatch(/version 9 of its format.*Upgrade tapsight/);
});

test("a trace from someone else cannot put one of the user's files on its page", () => {
  const folder = scratch({ 'trace.jsonl': read(TRACE).replace('"file":"', '"file":"../') });
  expect(refusalOf(() => readTrace(folder))).toContain('trace.jsonl:2 is damaged');
});
