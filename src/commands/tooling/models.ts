import { resolve } from 'node:path';
import { z } from 'zod';
import { badArgs } from '../../core/errors.ts';
import type { ModelProgress } from '../../core/model-store.ts';
import { fields, lines } from '../../core/wording.ts';
import { path, phrase } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { fetchFor } from '../proxy.ts';

const BAR_WIDTH = 24;
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

function progressBar({ file, receivedBytes, totalBytes }: ModelProgress): string {
  if (!totalBytes) return `${file} ${megabytes(receivedBytes)}`;
  const filled = '#'.repeat(Math.round(BAR_WIDTH * Math.min(1, receivedBytes / totalBytes)));
  return `${file} [${filled.padEnd(BAR_WIDTH, '.')}] ${megabytes(receivedBytes)} of ${megabytes(totalBytes)}`;
}

export const models = command({
  name: 'models',
  group: 'Tooling',
  summary: 'List, add or remove text recognisers for more languages. Only `add` uses the network',
  example: 'models add latin',
  effect: 'manages',
  traced: false,
  args: z.strictObject({
    action: z.enum(['list', 'add', 'remove']).default('list').describe('What to do'),
    name: phrase('A name from the list'),
    from: path('With add: copy it from this folder, with no download'),
    baseUrl: z
      .url({ protocol: /^https?$/ })
      .optional()
      .meta({ description: 'With add: a mirror of huggingface.co (default: HF_ENDPOINT)', unit: 'URL' }),
  }),
  positionals: ['action', 'name'],
  async run({ action, name, from, baseUrl }, { session, client }) {
    const store = session.platform.models;
    if (action === 'list') return { models: await store.list() };
    if (name === undefined) throw badArgs(`\`models ${action}\` needs a name.`, 'See `tapsight models list`.');
    if (action === 'remove') {
      await store.remove(name);
      return { models: await store.list() };
    }
    const added = await store.add(name, {
      from: from && resolve(client.cwd, from),
      baseUrl: baseUrl ?? (client.env.HF_ENDPOINT || undefined),
      fetch: fetchFor(client.env),
      onProgress: (progress) => client.progress(progressBar(progress)),
      signal: client.signal,
    });
    return { models: [added] };
  },
  render: (data) =>
    lines(
      data.models.map(({ name, state, description, bytes }) =>
        fields(name, state, description, bytes !== undefined && megabytes(bytes)),
      ),
    ),
});
