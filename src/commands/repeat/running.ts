// The options that `flow`, `job` and `test` share.
import { resolve } from 'node:path';
import { z } from 'zod';
import { MAX_ROUNDS } from '../../flows/file/vocabulary.ts';
import type { Reports } from '../../flows/run/result.ts';
import { count, flag, path, phrase, surface } from '../../syntax/arguments.ts';
import type { Context } from '../command.ts';
import { requireSuffix } from './actions.ts';

export const readingData = {
  sheet: phrase("With --each: a workbook's sheet, by its name or number").meta({ unit: 'NAME' }),
  encoding: phrase('With --each: the encoding of text that is not UTF-8, such as cp949').meta({ unit: 'NAME' }),
  rows: phrase('With --each: only these rows, by their numbers in the file, as 2,4-9').meta({ unit: 'RANGES' }),
};

export const repeating = {
  times: count(MAX_ROUNDS, 'How many rounds. With --each: only the first so many items'),
  each: path('A folder, or a CSV or .xlsx file: one round for each item or row').meta({ unit: 'PATH' }),
  ...readingData,
};

export const sharing = {
  shard: z
    .string()
    .regex(/^\d{1,4}\/\d{1,4}$/, 'must be I/N')
    .optional()
    .meta({ description: 'Only every Nth round, from the Ith', unit: 'I/N' }),
  updateBaselines: flag('Write the baselines of compare steps from what is on screen'),
};

export const mapping = {
  set: z
    .array(z.string().max(100_000))
    .max(200)
    .optional()
    .meta({ description: 'Give an input its value. Repeat it for more', unit: 'NAME=VALUE' }),
  app: surface.app.describe("In place of the flow's app"),
  device: surface.device.describe("In place of the flow's device"),
};

export const running = {
  resume: flag('With run: go on where an earlier run stopped'),
  restart: flag('With run: do every round again, whatever was done before'),
  uncertain: z
    .enum(['redo', 'skip'])
    .optional()
    .describe('What a resumed run does with a round that may have been delivered'),
  keepGoing: flag('With run: go on after a round that fails, and list the failures at the end'),
  collect: path('With run: write what the rounds read as a CSV file').meta({ unit: 'FILE' }),
  junit: path('With run: write the results as JUnit XML').meta({ unit: 'FILE' }),
  report: path('With run: write the results and frames as one HTML file').meta({ unit: 'FILE' }),
  pid: surface.pid.describe('With run: which process of the app'),
};

export const reportsOf = ({ client: { cwd } }: Context, { junit, report, collect }: Reports): Reports => ({
  junit: junit && resolve(cwd, requireSuffix(junit, '.xml')),
  collect: collect && resolve(cwd, requireSuffix(collect, '.csv')),
  report: report && resolve(cwd, requireSuffix(report, '.html', '.htm')),
});

/** The parsers for YAML, CSV and XML would slow the start of every other command. */
export const loadFlows = () => import('../../flows/flows.ts');
