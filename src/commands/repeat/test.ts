import { resolve } from 'node:path';
import { z } from 'zod';
import { inert, lines } from '../../core/wording.ts';
import { renderSuite } from '../../flows/suite/result.ts';
import { path } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { hostFor } from './host.ts';
import { loadFlows, mapping, reportsOf, sharing } from './running.ts';

const MAX_RETRIES = 10;

const tags = (description: string) =>
  z.array(z.string().min(1).max(1000)).max(100).optional().meta({ description, unit: 'TAG' });

export const test = command({
  name: 'test',
  group: 'Tooling',
  summary: 'Run every flow in a folder as a test, each from a fresh start of its app',
  example: 'test flows --tag smoke --retries 1 --report report.html',
  effect: 'manages',
  traced: false,
  args: z.strictObject({
    folder: path('A folder of flows (default: this one), or one flow'),
    tag: tags('Only flows with this tag. Repeat it for more'),
    skipTag: tags('Leave out flows with this tag. Repeat it for more'),
    retries: z
      .int()
      .min(0)
      .max(MAX_RETRIES)
      .optional()
      .describe('Try a flow again this often. One that then passes is flaky'),
    shard: sharing.shard.meta({ description: 'Only every Nth flow, from the Ith', unit: 'I/N' }),
    junit: path('Write the results as JUnit XML').meta({ unit: 'FILE' }),
    report: path('Write the results and frames as one HTML file').meta({ unit: 'FILE' }),
    set: mapping.set,
    device: mapping.device,
    updateBaselines: sharing.updateBaselines,
  }),
  positionals: ['folder'],
  async run(args, context) {
    const { cwd, secretInputs: env } = context.client;
    const { parseSet, runSuite } = await loadFlows();
    const testing = { ...args, ...reportsOf(context, args), set: parseSet(args.set) };
    return runSuite(hostFor(context), resolve(cwd, args.folder ?? ''), context.commands, testing, { cwd, env });
  },
  render: renderSuite,
});

export const init = command({
  name: 'init',
  group: 'Tooling',
  summary: 'Write a first flow, for your app or for a sample page, and a GitHub Actions job that runs it',
  example: 'init -- ./mygame --windowed',
  effect: 'manages',
  traced: false,
  args: z.strictObject({
    program: path("A program, a phone app's package or a URL"),
    args: z.array(z.string().max(100_000)).max(1000).default([]).describe("The program's arguments"),
    device: mapping.device.describe("The flow's device"),
  }),
  positionals: ['program', 'args'],
  run: async (args, { client }) => ({ files: (await loadFlows()).writeStarter(client.cwd, args) }),
  render: ({ files }) =>
    lines(
      files.map((file) => `wrote ${inert(file)}`),
      'next: tapsight test',
    ),
});
