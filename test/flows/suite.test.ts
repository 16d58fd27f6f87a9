import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { type Choice, chooseTests } from '../../src/flows/suite/tests.ts';
import type { Data } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';
import { flowOf, refusalOf, scratch, write } from './support.ts';

const cli = useDesktop();
const read = (file: string) => readFileSync(join(cli.folder, file), 'utf8');
const elementsIn = (node: Data): Data[] => node.children.filter(({ type }: Data) => type === 'element');

test('tags and shards choose among the flows, and a broken one is never passed over', () => {
  const tagged = (tags: string) => flowOf(['flow: parts/sign-in.yaml'], `tags: ${tags}`, 'start: [launch: app]');
  const folder = scratch({
    'a.yaml': tagged('[smoke, slow]'),
    'b.yaml': tagged('Smoke'),
    'c.yaml': tagged('other'),
    'deep/er/and/er/d.yml': Buffer.from('\ufeffstep:\n  - click: A\n', 'utf16le'),
    'parts/sign-in.yaml': flowOf(['click: A']),
    'e.yaml': 'verison: 1\nSteps: [{ open: a.html }]\n',
    'pipeline.yaml': 'steps:\n  - script: make\n',
    'compose.yaml': 'version: 3\nservices: {}\n',
  });
  const chosen = (choice: Choice) =>
    chooseTests(folder, COMMANDS, choice)
      .own.map(({ path }) => path.at(-6))
      .join('');
  expect([{}, { tag: ['smoke'], skipTag: ['slow'] }, { shard: '1/2' }, { shard: '2/2' }].map(chosen)).toEqual([
    'abc/e',
    'b/e',
    'ace',
    'b/',
  ]);
  expect(refusalOf(() => chooseTests(join(folder, 'a.yaml'), COMMANDS, { tag: ['smok'] }))).toContain(
    'the tags smoke, slow',
  );
  expect(refusalOf(() => chooseTests(scratch(), COMMANDS, {}))).toContain('There is no flow');
});

test('each flow gets a fresh app of its own, and one that passes when it is tried again is flaky', async () => {
  const [bystander, till] = [await Fixture.launch(cli, 'till.py'), new Fixture(cli.folder)];
  const head = (...args: string[]) => [
    'app: till',
    `start: [{ launch: ${PYTHON}, args: ${JSON.stringify([fixturePath('till.py'), till.folder, ...args])} }]`,
  ];
  const add = ['fill: Amount\nvalue: 2', 'click: Add', 'expect: Saved entry 1'];
  write(cli.folder, {
    'suite/adds.yaml': flowOf(add, ...head()),
    'suite/flaky.yaml': flowOf(add, ...head('crashes-once')),
    'suite/loose.yaml': flowOf(add),
  });
  const { message, details } = await cli.refused(
    'test',
    'suite',
    '--retries',
    1,
    '--junit',
    'all.xml',
    '--report',
    'all.html',
  );
  expect(message).toBe('3 flows: 1 passed, 1 flaky, 1 failed.');
  expect(details.tests[2].error.message).toContain('loose.yaml does not start its app');
  expect([till.events('started').length, till.events('added').length, await bystander.received('added')]).toEqual([
    3,
    2,
    [],
  ]);
  expect((await cli.ok('list-apps')).apps).toMatchObject([{ pid: bystander.look.pid }]);

  const cases = elementsIn(elementsIn(parseXml(read('all.xml')).root)[0]);
  expect(cases.map((each) => elementsIn(each).map(({ name }) => name))).toEqual([[], ['flakyFailure'], ['failure']]);
  expect(read('all.html')).toMatch(/flaky.*APP_EXITED.*flaky\.yaml, retry 1.*data:image\/jpeg/s);
});

test('what init writes runs as it is, and it overwrites nothing', async () => {
  await cli.ok('init');
  const { steps } = parse(read('.github/workflows/tapsight.yml')).jobs.flows;
  const lines: string[] = steps
    .find(({ name }: Data) => name === 'Run the flows')
    .run.trim()
    .split('\n');
  for (const line of lines) await cli.ok(...line.replace('npx --no tapsight ', '').split(' '));
  expect(read('tapsight-results/junit.xml')).toMatch(/tests="1" failures="0"/);
  expect(read('tapsight-results/report.html')).toMatch(/1 flow: 1 passed.*Hello, Ada/s);
  expect((await cli.refused('test', '--set', 'name=')).details.tests[0].error.message).toMatch(
    /not submitted: textbox "Name"/,
  );
  expect((await cli.refused('init', '--', 'mygame')).message).toContain('Nothing was written');
});
