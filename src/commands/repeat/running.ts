// The options that `flow run` and `job run` share.
import { resolve } from 'node:path';
import { z } from 'zod';
import { MAX_ROUNDS } from '../../flows/file/vocabulary.ts';
import type { Reports } from '../../flows/run/result.ts';
import { count, flag, path, surface } from '../../syntax/arguments.ts';
import type { Context } from '../command.ts';
import { requireSuffix } from './actions.ts';

export const repeating = {
  times: count(MAX_ROUNDS, 'How many rounds. With --each: only the first so many items'),
  each: path('A folder or a CSV file: one round for each item or row').meta({ unit: 'FOLDER|CSV' }),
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
  junit: path('With run: write the results as JUnit XML').meta({ unit: 'FILE' }),
  report: path('With run: write the results and frames as one HTML file').meta({ unit: 'FILE' }),
  pid: surface.pid.describe('With run: which process of the app'),
};

export const reportsOf = ({ client: { cwd } }: Context, { junit, report }: Reports): Reports => ({
  junit: junit && resolve(cwd, requireSuffix(junit, '.xml')),
  report: report && resolve(cwd, requireSuffix(report, '.html', '.htm')),
});

/** The parsers for YAML, CSV and XML would slow the start of every other command. */
export const loadFlows = () => import('../../flows/flows.ts');
