import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { submit } from '../../src/commands/submit.ts';
import { Site } from '../browser/support/site.ts';
import { Cli } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { isRunning } from '../rig/processes.ts';
import { $, flowOf, write } from './support.ts';

const cli = useDesktop();

const SAVE = [`fill: Name\nvalue: ${$('title')}\nreport: false`, 'click: { role: button, text: Save }\nreport: false'];

/** What the Name field held at each click. */
async function savedIn(form: Fixture): Promise<string[]> {
  const events = await form.received('text', 'click');
  return events.flatMap(({ kind }, at) => (kind === 'click' ? events[at - 1].text : []));
}

test('24 files go into an app once each and in order, across a kill -9', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  // A session of its own, so that the desktop outlives it.
  await using runner = new Cli((await cli.ok('session', 'status')).env);
  const titles = Array.from({ length: 24 }, (_, at) => `${at + 1}번째 글 ${$('body')}`);
  // Each round ends by waiting for its body to show, and the tenth's does not.
  const files = titles.map((title, at) => [`글/게시물 ${at + 1}.txt`, `${title}\r\n${at === 9 ? 'Never' : 'Serial'}`]);
  const flow = flowOf([...SAVE, `wait: ${$('body')}\ntimeout: 80000`], 'app: form', 'inputs: [title, body]');
  const folder = join(write(runner.folder, { ...Object.fromEntries(files), 'post.yaml': flow }), '글');
  const material = () => readdirSync(folder).map((name) => [name, statSync(join(folder, name)).mtimeMs]);
  const [before, run] = [material(), ['flow', 'run', 'post.yaml', '--each', '글']];

  const { pid } = await runner.ok('session', 'start');
  const killed = runner.refused(...run);
  await expect.poll(() => form.events('click').length, { timeout: 60_000 }).toBe(10);
  process.kill(pid, 'SIGKILL');
  expect((await killed).code).toBe('SESSION_LOST');
  await expect.poll(() => isRunning(pid)).toBe(false);

  expect((await runner.refused(...run)).details.reason).toBe('unfinished');
  expect((await runner.refused(...run, '--resume')).details).toEqual({
    reason: 'uncertain',
    round: 'round 10 (게시물 10.txt)',
    step: 'post.yaml:8 (click)',
    inputs: { title: titles[9], body: 'Never' },
    done: 9,
    failures: [expect.stringContaining('body="Never" · got as far as post.yaml:8')],
  });
  expect(await savedIn(form)).toEqual(titles.slice(0, 10));
  expect(await runner.text(...run, '--resume', '--uncertain', 'skip')).toContain('14 done, 9 done earlier, 1 skipped');
  expect(await runner.text(...run, '--resume')).toContain('23 done earlier, 1 skipped');
  expect(await savedIn(form)).toEqual(titles);
  expect(material()).toEqual(before);
});

test('a round that sent nothing is resumed unasked, and a run tells its progress', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  const flow = flowOf([`click: ${$('button')}\ntimeout: 0\nreport: false`], 'inputs: [button]');
  write(cli.folder, { 'press.yaml': flow, 'buttons.csv': 'Button\nIdle\nKeep\nIdle\n' });
  expect((await cli.refused('flow', 'run', 'press.yaml', '--each', 'buttons.csv')).message).toContain(
    '1 of 3 rounds are done',
  );
  await form.order({ rename: 'Keep' });
  const progress: string[] = [];
  const call = { command: 'flow', args: { action: 'run', file: 'press.yaml', each: 'buttons.csv', resume: true } };
  await submit(call, { cwd: cli.folder, env: cli.env, onProgress: (text) => progress.push(text) });
  await expect.poll(() => form.hits()).toEqual(['Idle', 'Keep', 'Idle']);
  expect(progress).toEqual(['2/3 · step 1/1 click · round 2 (line 3)', '3/3 · step 1/1 click · round 3 (line 4)']);
});

test('a job runs only when bound, is checked on each run, and keeps its id and notes', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  write(cli.folder, { 'anywhere.yaml': flowOf(SAVE, 'inputs: [title]') });
  const { id } = await cli.ok('job', 'new', '인사를 2번 저장해줘', '--notes', 'for Mina');
  expect((await cli.refused('job', 'run', id)).details.reason).toBe('unbound');
  const bind = ['job', 'bind', id, 'anywhere.yaml', '--set', `title=안녕 ${$('index')}`];
  expect((await cli.refused(...bind)).message).toContain('never takes whichever is in front');
  await cli.ok(...bind, '--app', 'form', '--by', 'planner');
  expect(await cli.text('job', 'show', id)).not.toMatch(/anywhere|planner/);
  expect(await cli.text('job', 'show', id, '--binding')).toMatch(
    /count: 2 \(chosen by the user, in the request.*anywhere.*by planner/s,
  );

  write(cli.folder, { 'anywhere.yaml': flowOf(SAVE, 'inputs: [title, mood]') });
  expect((await cli.ok('job', 'show', id)).state).toBe('broken');
  expect((await cli.refused('job', 'run', id)).message).toContain('anywhere.yaml:2: the input "mood" has no value');
  expect(await cli.ok(...bind, '--app', 'form', '--set', 'mood=fine')).toMatchObject({
    id,
    user: { notes: 'for Mina' },
  });
  await cli.ok('job', 'run', id);
  expect(await cli.text('job', 'run', id)).toContain('2 done earlier');
  await expect.poll(() => savedIn(form)).toEqual(['안녕 1', '안녕 2']);
  expect((await cli.ok('job', 'list')).jobs).toMatchObject([{ id, state: 'done' }]);
});

test('a job waits for a round that is not due, and uploads the files of each subfolder', async () => {
  const site = await Site.start();
  await using _ = { [Symbol.asyncDispose]: async () => site.close() };
  const log = `fetch('events', { method: 'POST', body: JSON.stringify({ kind: 'post', text: t.value, files: [...f.files].map((file) => file.name) }) })`;
  const page = site.add(
    cli,
    `<label>Text <textarea id=t></textarea></label><input id=f type=file multiple aria-label=Photos><button onclick="${log}">Post</button>`,
  );
  const steps = [
    `open: ${page.url}`,
    `fill: Text\nvalue: ${$('text')}`,
    `upload: Photos\nfiles: ${$('files')}`,
    'click: Post',
  ];
  const posts = {
    '봄/a 2.png': '',
    '봄/a 10.png': '',
    '봄/글.txt': '소풍\n\n첫 줄\n둘째 줄',
    '여름/b.png': '',
    '여름/글.txt': '바다\n파도',
  };
  write(join(cli.folder, 'posts'), posts);
  write(cli.folder, { 'upload.yaml': flowOf(steps, 'device: browser', 'app: browser', 'inputs: [text, files]') });
  const today = new Date().toISOString().slice(0, 10);
  const { id } = await cli.ok(
    'job',
    'new',
    'Post these',
    '--each',
    'posts',
    '--start',
    `${today} 00:00Z`,
    '--every',
    '2d',
  );
  await cli.ok('job', 'bind', id, 'upload.yaml', '--set', `text=${$('title')} ${$('schedule')} ${$('body')}`);

  const hangUp = new AbortController();
  const onProgress = (text: string) => text.startsWith('waiting until') && hangUp.abort();
  await submit(
    { command: 'job', args: { action: 'run', subject: id } },
    { cwd: cli.folder, env: cli.env, onProgress, signal: hangUp.signal },
  );
  expect(hangUp.signal.aborted).toBe(true);
  await expect
    .poll(() => page.events('post'))
    .toMatchObject([{ text: `소풍 ${today} 00:00 첫 줄\n둘째 줄`, files: ['a 2.png', 'a 10.png'] }]);

  await expect.poll(() => readdirSync(join(cli.folder, 'state', 'jobs')).join()).not.toContain('.lock');
  await cli.ok('job', 'run', id, '--now', '--junit', 'job.xml');
  await expect.poll(() => page.events('post').map(({ files }) => files)).toEqual([['a 2.png', 'a 10.png'], ['b.png']]);
  expect(readFileSync(join(cli.folder, 'job.xml'), 'utf8')).toContain('<skipped message="done earlier"/>');
});
