import { appendFileSync, copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Journal, readJournal } from '../../src/flows/run/journal.ts';
import { type Resuming, takeUp } from '../../src/flows/run/resume.ts';
import { RoundKey } from '../../src/flows/run/round-key.ts';
import { flowOf, planIn, refusalIn, refusalOf, scratch, write } from './support.ts';

/** A run over three rows that has done the first and stopped in the second. */
async function stoppedRun() {
  const folder = scratch({ 'flow.yaml': flowOf(['click: A']), 'm.csv': 'name\nAda\nBo\nCy\n' });
  const journal = new Journal(join(folder, 'run.jsonl'), new RoundKey(folder));
  onTestFinished(() => journal.close());
  const plan = () => planIn(folder, { each: 'm.csv' });
  takeUp(journal, await plan(), {}, 'noon');
  for (const [at, round] of (await plan()).rounds.slice(0, 2).entries())
    journal.mark(at === 0 ? 'done' : 'sending', round);
  const left = async (how: Resuming): Promise<number[]> => {
    const over = takeUp(journal, await plan(), how, 'later');
    return (await plan()).rounds.flatMap(({ id, index }) => (over.has(id) ? [] : index));
  };
  return { folder, journal, left };
}

test('an unfinished run is neither resumed nor repeated unasked', async () => {
  const { left } = await stoppedRun();
  expect(await refusalIn(left({}))).toContain('stopped after 1 round');
  expect(await refusalIn(left({ resume: true }))).toContain('round 2 (line 3) is uncertain');
  expect(await left({ resume: true, uncertain: 'redo' })).toEqual([2, 3]);
  expect(await left({ resume: true })).toEqual([2, 3]);
  expect(await left({ restart: true })).toEqual([1, 2, 3]);
});

test('a line that a crash cut short is dropped, and the journal goes on', async () => {
  const { journal, left } = await stoppedRun();
  appendFileSync(journal.file, '{"event":"do');
  expect(await left({ resume: true, uncertain: 'skip' })).toEqual([3]);
  expect([...(readJournal(journal.file, journal.key)?.rounds.values() ?? [])].map(({ event }) => event)).toEqual([
    'done',
    'skipped',
  ]);
});

test('a row is known again after another is put above it, and a done row that was edited is not run anew', async () => {
  const { folder, left } = await stoppedRun();
  write(folder, { 'm.csv': 'name\nAda!\nBo\nCy\n' });
  expect(await refusalIn(left({ resume: true, uncertain: 'skip' }))).toContain('has been changed or removed since');
  write(folder, { 'm.csv': 'name\nNew\nAda\nBo\nCy\n' });
  expect(await left({ resume: true, uncertain: 'skip' })).toEqual([1, 4]);
});

test("a row's id says nothing without the key, and a journal is not resumed under another key", async () => {
  const [one, other] = [await stoppedRun(), await stoppedRun()];
  const idsOf = ({ journal }: typeof one) => [...(readJournal(journal.file, journal.key)?.rounds.keys() ?? [])];
  expect(new Set([...idsOf(one), ...idsOf(other)]).size).toBe(4);
  copyFileSync(one.journal.file, other.journal.file);
  expect(await refusalIn(other.left({ resume: true, uncertain: 'redo' }))).toContain('Copy journal.key');
});

test('a journal serves one run at a time', async () => {
  const { folder, journal } = await stoppedRun();
  expect(refusalOf(() => new Journal(journal.file, journal.key))).toContain('is already in progress');
  write(folder, { 'other.jsonl.lock': `${process.ppid}` });
  expect(refusalOf(() => new Journal(join(folder, 'other.jsonl'), journal.key))).toContain(
    `in process ${process.ppid}`,
  );
});
