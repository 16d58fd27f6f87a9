import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();

describe('wait and expect', () => {
  test('judge values, states and absence in a tree', async () => {
    const form = await Fixture.launch(cli, 'form.py');
    await cli.ok('click', '--text', 'Slow', '--no-report');
    expect((await cli.ok('wait', '--text', 'Finished')).look.items).toMatchObject([{ name: 'Finished' }]);
    await cli.ok('expect', refIn(form.look, 'Serial', 'textbox'), '--value', 'A-1');
    await cli.ok('expect', '--text', 'Archive', '--state', 'disabled');
    await cli.ok('expect', '--text', 'Ready', '--gone');
    const failure = await cli.refused(
      'expect',
      refIn(form.look, 'Serial', 'textbox'),
      '--value',
      'A-2',
      '--timeout',
      0,
    );
    expect(failure).toMatchObject({ code: 'EXPECTATION_FAILED', message: expect.stringContaining('holds "A-1"') });
    expect((await cli.refused('wait', '--text', 'Save', '--gone', '--timeout', 0)).code).toBe('TIMEOUT');
    expect(
      (await cli.refused('expect', '--text', 'Save', '--gone', '--app', 'misspelt', '--timeout', 0)).details.reason,
    ).toBe('unknown');
  });

  test('judge absence in pixels, and say when it rests on OCR', async () => {
    const game = await Fixture.launch(cli, 'game.py');
    await game.order({ banner: 'Saving' });
    await cli.ok('expect', '--text', 'Saving');
    expect((await cli.refused('expect', '--text', 'Saving', '--gone', '--timeout', 0)).details.reason).toBe('unmet');
    await game.order({ banner: null });
    expect((await cli.ok('expect', '--text', 'Saving', '--gone')).warnings).toEqual([]);
    expect((await cli.ok('expect', '--text', 'Game Over', '--gone')).warnings).toEqual([
      expect.stringContaining('OCR'),
    ]);
    expect((await cli.refused('is', refIn(game.look, 'Play'), 'enabled')).code).toBe('NOT_SUPPORTED');
  });
});

describe('logs', () => {
  test("give an app's output from the last action on", async () => {
    await Fixture.launch(cli, 'game.py');
    await cli.ok('tap', '--text', 'Play', '--no-report');
    await cli.ok('expect', '--log', 'release Play');
    await cli.ok('press', 'Escape', '--hold', 200, '--no-report');
    await cli.ok('expect', '--log', 'key-up escape');
    expect((await cli.refused('expect', '--log', 'release Play', '--timeout', 0)).code).toBe('EXPECTATION_FAILED');
    expect((await cli.ok('logs')).lines).toEqual([
      expect.stringMatching(/^key-down/),
      expect.stringMatching(/^key-up/),
    ]);
    expect((await cli.ok('logs', '--all')).lines).toHaveLength(4);
  });

  test('read a named file, without its old lines and without its escapes', async () => {
    await Fixture.launch(cli, 'form.py');
    const file = join(cli.folder, '기록.log');
    writeFileSync(file, 'level loaded\r\n');
    await cli.ok('logs', file);
    await cli.ok('click', '--text', 'Idle', '--no-report');
    appendFileSync(file, '\x1b[31mboss spawned\r\n');
    await cli.ok('expect', '--log', 'boss spawned', '--log-file', '기록.log');
    expect((await cli.refused('expect', '--log', 'level loaded', '--log-file', file, '--timeout', 0)).code).toBe(
      'EXPECTATION_FAILED',
    );
    expect(await cli.text('logs', file)).toBe('1 line since the last action\n| \\u001b[31mboss spawned\n');
  });

  test('show why an app ended before it had a window', async () => {
    const error = await cli.refused('launch', '--', 'sh', '-c', 'echo no such level >&2; exit 3');
    expect(error).toMatchObject({ code: 'APP_EXITED', details: { exit: 'status 3', lines: ['no such level'] } });
    expect(await cli.refused('launch', 'no-such-program')).toMatchObject({
      code: 'APP_NOT_FOUND',
      delivery: 'not_delivered',
    });
  });
});

describe('batch', () => {
  test('runs a file as Notepad saves it, each step on the screen that the one before left', async () => {
    const form = await Fixture.launch(cli, 'form.py');
    const steps = [
      '# comment',
      'fill --role textbox --text Name "김 \\"하늘\\""',
      '',
      'click --text Discard',
      'click --text Yes',
    ];
    writeFileSync(join(cli.folder, 'steps.txt'), `\uFEFF${steps.join('\r\n')}\r\n`);
    expect((await cli.ok('batch', 'steps.txt')).steps).toMatchObject([
      { data: { value: '김 "하늘"' } },
      { ok: true },
      { ok: true },
    ]);
    expect(await form.received('answer')).toMatchObject([{ on: 'Yes' }]);
  });

  test('stops at the first failure, and runs nothing if a line is wrong', async () => {
    const form = await Fixture.launch(cli, 'form.py');
    const steps = [['click', '--text', 'Save'], { command: 'click', args: { text: 'Absent' } }, 'click --text Idle'];
    const failed = await cli.run(['--json', 'batch'], JSON.stringify(steps));
    expect(failed.status).toBe(1);
    expect(JSON.parse(failed.stdout).error).toMatchObject({
      code: 'ELEMENT_NOT_FOUND',
      delivery: 'delivered_unverified',
      details: { step: 2 },
    });
    const wrong = await cli.run(['batch'], 'click --text Idle\nclick e7\n');
    expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('Line 2') });
    expect(await form.hits()).toEqual(['Save']);
  });
});
