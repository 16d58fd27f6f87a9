import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Cli, refIn } from '../rig/cli.ts';
import { pointerOf } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { familyOf, isRunning } from '../rig/processes.ts';

describe('the command line', () => {
  test('exits with 2 for a mistake, prints one envelope for it, and starts no process', async () => {
    await using cli = new Cli();
    for (const words of [
      ['clack'],
      ['click', '--txet', 'x'],
      ['snapshot', '--max-items', 'many'],
      ['snapshot', '--session', '../up'],
    ]) {
      const { status, stdout } = await cli.run([...words, '--json']);
      expect({ status, ...JSON.parse(stdout) }, words.join(' ')).toMatchObject({
        status: 2,
        version: 1,
        ok: false,
        error: { code: 'INVALID_ARGS', delivery: 'not_delivered', hint: expect.any(String) },
      });
    }
    expect(await cli.text('guide')).toMatch(/^# tapsight/);
    expect(await cli.ok('session', 'list')).toMatchObject({ sessions: [] });
  });

  test('with no display, names the way to get one', async () => {
    await using cli = new Cli();
    expect(await cli.run(['snapshot'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('session start --virtual'),
    });
    expect((await cli.ok('doctor')).checks[0]).toMatchObject({ ok: false, fix: expect.stringContaining('--virtual') });
  });
});

describe('a session', () => {
  test('is one private process for twenty clients that start at once', async () => {
    await using cli = new Cli();
    const started = await Promise.all(Array.from({ length: 20 }, () => cli.ok('session', 'start')));
    expect(new Set(started.map(({ pid }) => pid)).size).toBe(1);
    expect(statSync(join(cli.folder, 'state', 'sessions', 'default')).mode & 0o077).toBe(0);
  });

  test('takes its desktop, its apps, its images and its looks with it when it stops', async () => {
    await using cli = await Cli.virtual();
    const { look } = await Fixture.launch(cli, 'form.py');
    const { image } = await cli.ok('screenshot');
    const { pid, env } = await cli.ok('session', 'status');
    const family = familyOf(pid);
    expect(family.length).toBeGreaterThan(5);
    await cli.ok('session', 'stop');
    await expect.poll(() => family.filter(isRunning)).toEqual([]);
    expect([image, env.XDG_RUNTIME_DIR].filter(existsSync)).toEqual([]);
    expect((await cli.refused('click', refIn(look, 'Save'))).code).toBe('SNAPSHOT_NOT_FOUND');
  });
});

describe('a policy', () => {
  test('of read-only lets nothing through, in a batch either, and cannot be lifted', async () => {
    await using cli = await Cli.virtual();
    const form = await Fixture.launch(cli, 'form.py');
    await cli.ok('session', 'start', '--read-only');
    await cli.ok('session', 'start');
    for (const words of [
      ['click', '--text', 'Save'],
      ['batch', '--steps', 'click --text Save'],
      ['close-app'],
      ['clipboard-set', 'x'],
    ]) {
      expect(await cli.refused(...words), words[0]).toMatchObject({ code: 'POLICY_DENIED', delivery: 'not_delivered' });
    }
    expect((await cli.ok('snapshot')).mode).toBe('tree');
    expect(await form.hits()).toEqual([]);
  });

  test('of no pointer leaves the tree to work with, and an allow-list hides other apps', async () => {
    await using cli = await Cli.virtual();
    const other = await Fixture.launch(cli, 'qt.py');
    const form = await Fixture.launch(cli, 'form.py');
    const pointer = await pointerOf(cli);
    await cli.ok('session', 'start', '--no-pointer', '--allow', 'Form');
    await cli.ok('click', '--text', 'Save');
    expect((await cli.refused('double-click', '--text', 'Idle')).details.reason).toBe('no-pointer');
    for (const words of [
      ['click', refIn(other.look, 'Save')],
      ['snapshot', '--app', 'qt-form'],
      ['launch', 'xclip'],
      ['logs', '--pid', other.look.pid],
      ['session', 'start', '--allow', 'qt-form'],
    ]) {
      expect((await cli.refused(...words)).code, words[0]).toBe('POLICY_DENIED');
    }
    expect((await cli.ok('list-apps')).apps).toMatchObject([{ name: 'form' }]);
    expect([await form.hits(), await other.hits(), await pointerOf(cli)]).toEqual([['Save'], [], pointer]);
  });
});
