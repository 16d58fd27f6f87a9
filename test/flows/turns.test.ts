// Runs and sessions that want the same input at once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tryLock } from '../../adapters/desktop/file-lock.ts';
import { RUN_WAIT_MS, Turns } from '../../src/session/turns.ts';
import { ROOT } from '../rig/cli.ts';
import { guestOf, useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { $, flowOf, scratch, write } from './support.ts';

const cli = useDesktop();

test('two runs in one session take turns, and a look at another app does not lead them there', async () => {
  const other = await Fixture.launch(cli, 'form.py');
  const form = await Fixture.launch(cli, 'form.py');
  const steps = [`fill: Name\nvalue: ${$('name')}\nreport: false`, 'click: Save\nreport: false'];
  write(cli.folder, {
    'save.yaml': flowOf([...steps, 'wait: Open\ntimeout: 80000'], 'inputs: [name]'),
    'a.csv': 'name\na1\na2\na3',
    'b.csv': 'name\nb1\nb2\nb3',
  });
  const first = cli.ok('flow', 'run', 'save.yaml', '--each', 'a.csv');
  await expect.poll(() => form.events('click')).toHaveLength(1);
  const second = cli.ok('flow', 'run', 'save.yaml', '--each', 'b.csv');
  expect((await cli.ok('snapshot', '--pid', other.look.pid)).window.pid).toBe(other.look.pid);
  await form.order({ status: 'Open' });
  // Each click resets the status, so it is set again until both runs are through.
  const opener = setInterval(() => void form.order({ status: 'Open' }).catch(() => {}), 100);
  await Promise.all([first, second]).finally(() => clearInterval(opener));

  const events = await form.received('text', 'click');
  const saved = events.flatMap(({ kind }, at) => (kind === 'click' ? events[at - 1].text : []));
  expect(saved).toEqual(['a1', 'a2', 'a3', 'b1', 'b2', 'b3']);
  expect(await other.received('text', 'click')).toEqual([]);
});

test('two sessions on one display take turns for each action', async () => {
  await using guest = await guestOf(cli);
  const game = await Fixture.launch(cli, 'game.py');
  await game.order({ animate: false });
  await guest.ok('list-windows');
  const press = (keys: string) => ['press', keys, '--hold', 60, '--no-report'];
  await Promise.all([cli.ok(...press('a a a a a a')), guest.ok(...press('b b b b b b'))]);
  await game.order();
  expect(game.keys().join('')).toMatch(/^((\+a-a){6}(\+b-b){6}|(\+b-b){6}(\+a-a){6})$/);
});

test('a lock ends with a holder that is killed', async () => {
  const file = join(scratch(), 'lock');
  const module = pathToFileURL(join(ROOT, 'dist/adapters/desktop/file-lock.js')).href;
  const script = `(await import(process.argv[1])).tryLock(process.argv[2]); console.log(); setTimeout(() => {}, 60000)`;
  const holder = spawn(process.execPath, ['--input-type=module', '-e', script, module, file]);
  onTestFinished(() => void holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');
  expect(tryLock(file)).toBeUndefined();
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  using lock = tryLock(file);
  expect(lock).toBeDefined();
});

test('an action behind a long run is refused, and one that is cancelled leaves the line', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const asker = (signal = new AbortController().signal) => ({ signal, progress() {} });
  const [turns, hangUp] = [new Turns(), new AbortController()];
  const run = await turns.forRun(asker(), 'the run of a.yaml');
  const outcomes = Promise.allSettled([turns.forAction(asker()), turns.forRun(asker(hangUp.signal), 'a batch')]);
  const next = turns.forRun(asker(), 'the run of b.yaml');
  hangUp.abort();
  await vi.advanceTimersByTimeAsync(RUN_WAIT_MS);
  expect(await outcomes).toMatchObject([
    { reason: { message: expect.stringContaining('a.yaml'), delivery: 'not_delivered', details: { reason: 'busy' } } },
    { reason: { details: { reason: 'cancelled' } } },
  ]);
  run[Symbol.dispose]();
  await next;
});

test('a check of 10 steps and 10,000 rows reaches the last row, and the desktop stays', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  const rows = Array.from({ length: 9999 }, (_, at) => `${at}`);
  const steps = Array.from({ length: 10 }, () => `fill: Name\nvalue: x\nsettle: ${$('ms')}`);
  write(cli.folder, { 'big.yaml': flowOf(steps, 'inputs: [ms]'), 'big.csv': ['ms', ...rows, 'soon'].join('\n') });
  expect((await cli.refused('flow', 'check', 'big.yaml', '--each', 'big.csv')).message).toContain('round 10000');
  await form.order();
});
