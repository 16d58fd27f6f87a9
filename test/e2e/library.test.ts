import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, TapsightError } from 'tapsight';
import { expect, test } from 'vitest';
import 'tapsight/vitest';
import { Cli, type Data, ROOT } from '../rig/cli.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';
import { isRunning } from '../rig/processes.ts';

test('locators wait, matchers judge, errors are typed, and disposal cleans up', async () => {
  await using cli = new Cli();
  const fixture = new Fixture(cli.folder);
  const pids: number[] = [];
  {
    await using tap = await connect({ virtual: true, env: cli.env });
    await using form = await tap.launch(PYTHON, { args: [fixturePath('form.py'), fixture.folder] });
    pids.push(form.launched.pid, (await tap.session()).pid ?? 0);

    const name = form.getByRole('textbox', { name: 'Name' });
    await name.fill('하늘');
    await form.getByText('Agree').check();
    await form.getByText('Slow').click({ report: false });
    expect((await form.getByText('Finished').item()).role).toBe('text');

    await expect(name).toHaveValue('하늘');
    await expect(form.getByText('Agree')).toBeChecked();
    await expect(form.getByText('Archive')).not.toBeEnabled();
    await expect(form.getByText('Ready')).not.toBeVisible();
    await expect(expect(name).toHaveValue('x', { timeout: 0 })).rejects.toThrow('holds "하늘"');

    await form.getByLabel(/^nam/i).press('Enter');
    expect(await fixture.received('enter')).toMatchObject([{ on: 'Name' }]);
    await expect(form.getByLabel('Name')).toHaveValue(/^\p{Script=Hangul}+$/u);
    await expect(form.getByTestId('status')).toHaveText('Finished');
    await expect(expect(form.getByText(/finished/)).toBeVisible({ timeout: 0 })).rejects.toThrow(
      'nothing matches /finished/',
    );
    await expect(form.getByRole('radio')).toHaveCount(2);
    expect((await form.getByRole('radio').first().item()).name).toBe('Tea');
    expect((await form.getByRole('radio').last().item()).name).toBe('Coffee');
    await expect(expect(form.getByLabel('Password')).toHaveText('hunter22', { timeout: 0 })).rejects.toThrow(
      'never read',
    );
    expect(JSON.stringify(await tap.trace())).not.toContain('hunter22');

    const error = await form
      .getByText('Absent')
      .click({ timeout: 0 })
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TapsightError);
    expect(error).toMatchObject({ code: 'ELEMENT_NOT_FOUND', delivery: 'not_delivered' });
    expect(await fixture.hits()).toEqual(['Slow']);

    process.kill(form.launched.pid, 'SIGSTOP');
    await expect(expect(form.getByText('Absent')).not.toBeVisible({ timeout: 0 })).rejects.toThrow('unknown');
  }
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test("under vitest's default config, a miss fails with tapsight's message, and the fixture attaches the trace", async () => {
  await using cli = new Cli();
  const [fixture, modules] = [new Fixture(cli.folder), join(cli.folder, 'node_modules')];
  mkdirSync(modules);
  symlinkSync(ROOT, join(modules, 'tapsight'));
  symlinkSync(join(ROOT, 'node_modules', 'vitest'), join(modules, 'vitest'));
  const launch = `const rows = await tap.launch('${PYTHON}', { args: ${JSON.stringify([fixturePath('form.py'), fixture.folder, 'rows'])} });`;
  const files = {
    'plain.test.mjs': `import { connect } from 'tapsight'; import { test } from 'vitest';
      test('plain', async () => {
        const tap = await connect({ virtual: true });
        try { ${launch} await rows.getByText('Absent').click(); } finally { await tap.close(); }
      });`,
    'with-fixture.test.mjs': `import { test as base } from 'tapsight/vitest'; import { expect } from 'vitest';
      const test = base.extend({ tapOptions: { virtual: true } });
      test('fixture', async ({ tap }) => {
        ${launch}
        await rows.getByText('Guest 2').getByRole('button').click({ report: false });
        await expect(rows.getByText('Guest 2').getByText('Guest 3')).toBeVisible();
      });`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cli.folder, name), text);
  const args = [
    join(modules, 'vitest', 'vitest.mjs'),
    'run',
    '--maxWorkers=2',
    '--reporter=default',
    '--reporter=json',
    '--outputFile=report.json',
  ];
  const output = await new Promise<string>((resolve) =>
    execFile(process.execPath, args, { cwd: cli.folder, env: cli.env }, (_, stdout, stderr) =>
      resolve(stdout + stderr),
    ),
  );

  const read = (...path: string[]) => readFileSync(join(cli.folder, ...path), 'utf8');
  const tests = JSON.parse(read('report.json')).testResults.flatMap((file: Data) => file.assertionResults);
  expect(Object.fromEntries(tests.map(({ title, failureMessages }: Data) => [title, failureMessages]))).toEqual({
    plain: [expect.stringContaining('Nothing matches "Absent"')],
    fixture: [expect.stringContaining('nothing matches "Guest 3" within "Guest 2"')],
  });
  expect(fixture.events('click')).toMatchObject([{ on: 'Delete Guest 2' }]);
  const [page = ''] = readdirSync(join(cli.folder, 'tapsight-traces'));
  expect(output).toContain(page);
  expect(read('tapsight-traces', page)).toMatch(/Guest 3.*data:image/s);
  expect(readdirSync(join(cli.folder, '.vitest-attachments'))).toHaveLength(1);
  await expect.poll(async () => (await cli.ok('session', 'list')).sessions).toEqual([]);
});
