// Runs expenses/expenses.yaml: three apps, an .xlsx file, a popup, and one row that the ledger rejects.
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from 'tapsight';
import { expect, onTestFinished, test } from 'vitest';

test('every claim is booked and refunded, but for the one that the ledger rejects', { timeout: 240_000 }, async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'expenses-'));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  cpSync(new URL('expenses', import.meta.url), cwd, { recursive: true });
  const linesOf = (file: string) => readFileSync(join(cwd, file), 'utf8').trim().split(/\r?\n/);
  await using tap = await connect({ virtual: true, cwd });

  const run = tap.flow({
    action: 'run',
    file: 'expenses.yaml',
    each: 'claims.xlsx',
    keepGoing: true,
    collect: 'refunds.csv',
  });

  await expect(run).rejects.toMatchObject({
    message: '3 rounds: 2 done, 1 failed.',
    details: {
      failures: [expect.stringMatching(/row 5.*amount must be a number.*employee="Bruno"/), expect.anything()],
    },
  });
  expect(linesOf('ledger.txt')).toEqual(['Alice 120', 'Chiara 45']);
  expect(linesOf('refunds.csv')).toEqual([
    'round,item,status,amount,reference,error',
    '1,row 4,done,120,7001,',
    expect.stringMatching(/^2,row 5,failed,lost,,/),
    '3,row 6,done,45,7002,',
  ]);
});
