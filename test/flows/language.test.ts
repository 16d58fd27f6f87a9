// Variables, branches, loops, popups and resets, judged by the till's own log.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { type Data, itemIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';
import { $, flowOf, write } from './support.ts';

const cli = useDesktop();
const read = (file: string) => readFileSync(join(cli.folder, file), 'utf8');
const addedTo = async (till: Fixture) => (await till.received('added')).map(({ amount }) => amount);
const ADD = [`fill: Amount\nvalue: ${$('amount')}`, 'click: Add'];
const HEAD = ['app: till', 'inputs: [amount]'];

let till: Fixture;
beforeEach(async () => {
  await cli.ok('trace', 'start');
  till = await Fixture.launch(cli, 'till.py');
});

test('a rejected row fails its round alone, and the values that were read outlast a resume', async () => {
  const steps = [
    ...ADD,
    'when: Total\ntimeout: 0\nsteps:\n  - read: { near: Total }\n    as: total\n  - read: { near: Note }\n    as: note',
  ];
  const popup = 'handlers: [{ when: Daily reward, steps: [click: Claim] }]';
  write(cli.folder, { 'add.yaml': flowOf(steps, ...HEAD, popup), 'rows.csv': 'Amount\n5\nfive\n7\n' });
  await till.order({ popupAt: 1 });
  const run = ['flow', 'run', 'add.yaml', '--each', 'rows.csv', '--keep-going', '--collect', 'out.csv'];
  const { message, details } = await cli.refused(...run);
  expect(message).toBe('3 rounds: 2 done, 1 failed.');
  expect(details.failures[0]).toMatch(
    /add\.yaml:8 \(click, round 2 \(line 3\)\).*"Amount must be a number".*amount="five"/,
  );
  expect(await addedTo(till)).toEqual(['5', '7']);
  expect(till.events('answer')).toMatchObject([
    { to: 'Daily reward', ok: true },
    { to: 'Amount must be a number', ok: false },
  ]);

  write(cli.folder, { 'rows.csv': 'Amount\n5\n6\n7\n' });
  await cli.ok(...run, '--resume', '--uncertain', 'redo');
  expect(read('out.csv').split('\r\n')).toEqual([
    '\ufeffround,item,status,total,note,error',
    `1,line 2,done earlier,5,"'=1+1",`,
    `2,line 3,done,18,"'=1+1",`,
    `3,line 4,done earlier,12,"'=1+1",`,
    '',
  ]);
  write(cli.folder, { 'mine.csv': 'precious\n' });
  expect((await cli.refused(...run.with(-1, 'mine.csv'))).message).toContain('was not written by --collect');
});

test('a loop ends on its check or fails at its bound, and a branch goes by a variable', async () => {
  const loop = (most: number) => `repeat: ${most}\nuntil: Last page\ntimeout: 0\nsteps: [click: Next]`;
  const branch = `when: ${$('page')}\nequals: "4"\nsteps: [click: Idle]\nelse:\n  - fill: Amount\n    value: ${$('page')}\n  - click: Add`;
  write(cli.folder, {
    'short.yaml': flowOf([loop(1)], 'app: till'),
    'long.yaml': flowOf(["read: { regex: 'Page (\\d+)' }\nas: page", loop(9), branch], 'app: till'),
  });
  expect((await cli.refused('flow', 'run', 'short.yaml')).message).toMatch(
    /After 1 repeat, nothing matches "Last page"/,
  );
  await cli.ok('flow', 'run', 'long.yaml');
  expect([await addedTo(till), till.events('turned').length]).toEqual([['2'], 3]);
});

test('a recorded flow notices a row that is rejected in silence, and blames the click', async () => {
  await cli.ok('fill', '--text', 'Amount', '12');
  await cli.ok('click', '--text', 'Add');
  await cli.ok('flow', 'save', 'saved.yaml', '--set', 'amount=12');
  expect(parse(read('saved.yaml')).steps.slice(2)).toEqual([
    { expect: { regex: '^Saved entry [0.,]*[1-9][\\d.,]*$' }, new: true },
    { expect: { role: 'textbox', text: 'Amount' }, value: '' },
  ]);
  await till.order({ silent: true });
  write(cli.folder, { 'saved.yaml': `${read('saved.yaml')}timeout: 1500\n`, 'rows.csv': 'amount\n3\nx\n' });
  const { message, details } = await cli.refused('flow', 'run', 'saved.yaml', '--each', 'rows.csv');
  expect(message).toMatch(/\(click, round 2.*Nothing changed after it clicked.*"Saved entry 2" was there before/);
  expect([details.cause, await addedTo(till)]).toEqual(['no-effect', ['12', '3']]);
});

test('a reset runs between rounds and after a failure, and an app that crashes is started again', async () => {
  await cli.ok('close-app', '--force');
  const start = `start: [{ launch: ${PYTHON}, args: ${JSON.stringify([fixturePath('till.py'), till.folder])} }]`;
  const reset = 'reset: [{ click: OK, optional: true, timeout: 0 }, click: Next]';
  write(cli.folder, { 'reset.yaml': flowOf(ADD, ...HEAD, start, reset), 'rows.csv': 'amount\n1\ncrash\nx\n' });
  const { details } = await cli.refused('flow', 'run', 'reset.yaml', '--each', 'rows.csv', '--keep-going');
  expect(details.run.rounds.map(({ error }: Data) => error?.code)).toEqual([
    undefined,
    'APP_EXITED',
    'EXPECTATION_FAILED',
  ]);
  expect(till.events('started', 'added', 'turned', 'answer').map(({ kind }) => kind)).toEqual(
    'started started added turned started answer turned'.split(' '),
  );
});

test('a rejection that comes late fails the round, and no later round types after its text', async () => {
  await till.order({ late: 1500 });
  write(cli.folder, {
    'late.yaml': flowOf([`type: Amount\nvalue: ${$('amount')}`, 'click: Add'], ...HEAD),
    'rows.csv': 'amount\n4x\n5\n',
  });
  const { message, details } = await cli.refused('flow', 'run', 'late.yaml', '--each', 'rows.csv', '--keep-going');
  expect(message).toBe('2 rounds: 1 failed, 1 not run.');
  expect(details.failures).toEqual([
    expect.stringContaining('must be a number'),
    expect.stringContaining('may still be in its field'),
  ]);
  expect(await addedTo(till)).toEqual([]);
});

test('Ctrl-C says how to go on', async () => {
  write(cli.folder, { 'slow.yaml': flowOf([...ADD, 'wait: Never\ntimeout: 80000'], ...HEAD) });
  const { stderr } = await cli.run(['flow', 'run', 'slow.yaml', '--times', 2, '--set', 'amount=4'], '', (client) => {
    void expect
      .poll(() => till.events('added'))
      .toHaveLength(1)
      .finally(() => client.kill('SIGINT'));
  });
  expect(stderr).toBe('Stopped in round 1, with 0 of 2 rounds done. To go on, run the same command with --resume.\n');
});

test('a point keeps its place beside its anchor at another pixel density', async () => {
  const { x, y, width, height } = itemIn(till.look, 'Signature').bounds as Data;
  await cli.ok('click', `@${(await cli.ok('screenshot')).id}:${x + width + 60},${y + height - 20}`, '--no-report');
  await cli.ok('flow', 'save', 'point.yaml', '--from', 2);
  await cli.ok('close-app', '--force');
  await cli.ok('launch', '--', 'env', 'GDK_SCALE=2', PYTHON, fixturePath('till.py'), till.folder);
  await cli.ok('flow', 'run', 'point.yaml');
  await expect.poll(() => till.events('pad')).toHaveLength(2);
  const [recorded, replayed] = till.events('pad');
  expect(Math.hypot(replayed.x - recorded.x, replayed.y - recorded.y)).toBeLessThan(3);
});
