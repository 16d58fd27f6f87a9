import { connect, TapsightError } from 'tapsight';
import { expect, test } from 'vitest';
import 'tapsight/vitest';
import { Cli } from '../rig/cli.ts';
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
