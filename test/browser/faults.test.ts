// The browser dies or freezes under a command.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { refIn } from '../rig/cli.ts';
import { frozen, isRunning, named } from '../rig/processes.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser();
const PAGE = `<button id="save">Save</button><script>onkeydown = () => window.isDown = true</script>`;

const browserProcesses = async (): Promise<number[]> =>
  named((await bench.cli.ok('session', 'status')).pid, /--user-data-dir/);

test('one that dies in mid-press is reported, leaves nothing behind, and the next page starts another', async () => {
  const { cli } = bench;
  const page = await bench.open(PAGE);
  const processes = await browserProcesses();
  const pressing = cli.ok('press', 'w', '--hold', 3000);
  await expect.poll(() => page.run('return window.isDown')).toBe(true);
  for (const pid of processes.slice(0, 1)) process.kill(pid, 'SIGKILL');
  expect((await pressing).changes.outcome).toBe('exited');
  expect((await cli.refused('click', refIn(page.look, 'Save'))).delivery).toBe('not_delivered');
  await expect.poll(() => processes.filter(isRunning)).toEqual([]);

  const next = await bench.open(PAGE);
  await cli.ok('click', refIn(next.look, 'Save'), '--no-report');
  expect(await next.hits()).toEqual(['save']);
  expect((await cli.ok('session', 'status')).held).toEqual([]);
});

test('one that is frozen is sent nothing that it would act on when it wakes', async () => {
  const { cli } = bench;
  const page = await bench.open(PAGE);
  {
    using _ = frozen(...(await browserProcesses()));
    expect(await cli.refused('click', refIn(page.look, 'Save'))).toMatchObject({
      code: 'APP_UNRESPONSIVE',
      delivery: 'not_delivered',
    });
  }
  expect(await page.hits()).toEqual([]);
  await cli.ok('click', refIn(page.look, 'Save'), '--no-report');
  expect(await page.hits()).toEqual(['save']);
});

test('one that the session started listens on no port', async () => {
  await bench.open(PAGE);
  const [pid] = await browserProcesses();
  const rows = ['tcp', 'tcp6'].flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'));
  const columns = rows.map((row) => row.trim().split(/\s+/));
  const listening = columns.filter((row) => row[3] === '0A').map((row) => `socket:[${row[9]}]`);
  const own = execFileSync('ls', ['-l', `/proc/${pid}/fd`], { encoding: 'utf8' });
  expect(own).toContain('socket:[');
  expect(listening.filter((socket) => own.includes(socket))).toEqual([]);
});

test.each(['stopped', 'killed'])('one that the session started ends when the session is %s', async (how) => {
  await bench.open(PAGE);
  const processes = await browserProcesses();
  expect(processes.length).toBeGreaterThan(1);
  if (how === 'killed') process.kill((await bench.cli.ok('session', 'status')).pid, 'SIGKILL');
  else {
    using _ = frozen(...processes);
    await bench.cli.ok('session', 'stop');
  }
  await expect.poll(() => processes.filter(isRunning)).toEqual([]);
});
