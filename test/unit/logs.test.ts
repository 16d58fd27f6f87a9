import { appendFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outgoing } from '../../src/commands/outgoing.ts';
import { MAX_LOG_BYTES } from '../../src/session/log-file.ts';
import { Logs } from '../../src/session/logs.ts';
import { Secrets } from '../../src/session/secrets.ts';
import { scratch } from '../flows/support.ts';

/** A log that held `text` at the last action. */
function marked(text: string) {
  const [file, logs] = [join(scratch({ 'app.log': text }), 'app.log'), new Logs()];
  utimesSync(file, 1000, 1000);
  logs.watch(file);
  logs.mark();
  return { file, logs, since: async () => (await logs.read(file, {})).lines };
}

test('of a log that grows, only the new lines are read', async () => {
  const { file, since } = marked('saved\n');
  expect(await since()).toEqual([]);
  appendFileSync(file, 'closed\n');
  expect(await since()).toEqual(['closed']);
});

test.each([
  ['shorter', ['ok']],
  ['as long', ['state: done']],
  ['the same', ['state: busy']],
  ['longer', ['error: no disk', 'state: idle']],
])('a log that is rewritten in place, %s, is read from its start', async (_, lines) => {
  const { file, since } = marked('state: busy\n');
  writeFileSync(file, `${lines.join('\n')}\n`);
  expect(await since()).toEqual(lines);
});

test("an app's log is emptied at its limit, and the lines since the last action are still read", async () => {
  const { file, logs, since } = marked(`${'x'.repeat(MAX_LOG_BYTES)}\nold\n`);
  appendFileSync(file, 'before\n');
  logs.cap(file);
  await expect.poll(() => statSync(file).size).toBe(0);
  appendFileSync(file, 'after\n');
  expect(await since()).toEqual(['before', 'after']);
  expect((await logs.read(file, { all: true })).complete).toBe(false);
  logs.mark();
  expect(await since()).toEqual([]);
});

test('a long line is cut in an answer, but not through a secret', () => {
  const secrets = new Secrets();
  secrets.add('open-sesame');
  const { lines } = outgoing({ lines: ['short', `${'.'.repeat(1970)}open-sesame${'.'.repeat(3 << 20)}`] }, secrets);
  expect(lines).toEqual(['short', expect.stringMatching(/^\.{1970}\[withhel… \(\d{7} characters\)$/)]);
});
