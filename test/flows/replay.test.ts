import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import sharp from 'sharp';
import { beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Cli, type Data, itemIn, refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { $, flowOf, write } from './support.ts';

const cli = useDesktop();
const read = (file: string) => readFileSync(join(cli.folder, file), 'utf8');
const refsOf = (items: Data[], name: string): string[] =>
  items.filter((item) => item.name === name).map(({ ref }) => ref);

beforeEach(() => cli.ok('trace', 'start'));

test('what was done in a tree is saved as selectors, launches its app, and is not saved over an edit', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  await cli.ok('fill', refIn(form.look, 'Name', 'textbox'), 'Ada');
  await cli.refused('fill', refIn(form.look, 'Code', 'textbox'), 'too long');
  await cli.refused('click', '--text', 'Nowhere');
  await cli.ok('click', refIn(form.look, 'Save'));
  const saved = await cli.ok('flow', 'save', 'form.yaml', '--set', 'who=Ada');
  expect(saved.omitted).toEqual([{ number: 3, command: 'set-value', reason: 'it failed after input was sent' }]);
  expect(parse(read('form.yaml')).steps).toEqual([
    { 'set-value': { role: 'textbox', text: 'Name' }, value: $('who') },
    { click: { role: 'button', text: 'Save' } },
    { expect: 'Saved' },
  ]);

  await cli.ok('flow', 'save', 'form.yaml', '--set', 'who=Ada');
  appendFileSync(join(cli.folder, 'form.yaml'), '# mine\n');
  expect((await cli.refused('flow', 'save', 'form.yaml')).message).toContain('has been edited');
  expect(read('form.yaml')).toContain('# mine');

  await cli.ok('close-app', '--force');
  await cli.ok('flow', 'run', 'form.yaml', '--times', 2, '--set', `who=손님 ${$('index')}`);
  expect((await cli.ok('list-windows')).windows).toHaveLength(1);
  const received = (await form.received('text', 'click')).map(({ text, on }) => text ?? on).filter(Boolean);
  expect(received.slice(-4)).toEqual(['손님 1', 'Save', '손님 2', 'Save']);
});

test('a row is found by its neighbour and an answer by its question, and a pop-up is optional', async () => {
  const game = await Fixture.launch(cli, 'game.py');
  const { changes } = await cli.ok('click', refIn(game.look, 'Options'));
  await cli.ok('click', refsOf(changes.appeared, 'Delete')[1] ?? '');
  await game.order({ question: 'Keep the hat?' });
  await cli.ok('click', refIn(await cli.ok('snapshot'), 'OK'));
  await cli.ok('flow', 'save', 'rows.yaml', '--from', 3);
  const [remove, answer] = parse(read('rows.yaml')).steps;
  expect([remove.click, answer.click.near]).toEqual([
    { text: 'Delete', near: 'Bruno' },
    expect.stringMatching(/hat\?$/),
  ]);

  write(cli.folder, { 'rows.yaml': JSON.stringify({ version: 1, steps: [{ ...answer, optional: true }, remove] }) });
  await game.order({ rows: ['Chiara', 'Alice', 'Dmitri', 'Bruno'], question: 'Keep the hat?' });
  const { rounds } = await cli.ok('flow', 'run', 'rows.yaml', '--times', 2);
  expect(rounds.map(({ skipped }) => skipped.length)).toEqual([0, 1]);
  expect((await game.hits()).slice(3)).toEqual(['OK Keep the hat?', 'Delete Bruno', 'Delete Bruno']);
});

test('points follow their anchor or the size of the frame, and only on the right screen', async () => {
  const game = await Fixture.launch(cli, 'game.py');
  await game.order({ scene: 'shop', animate: false });
  const look = await cli.ok('screenshot');
  await cli.ok('drag', `@${look.id}:60,120`, `@${look.id}:90,150`, '--no-report');
  await cli.ok('swipe', `@${look.id}:600,540`, `@${look.id}:200,540`, '--no-report');
  await cli.ok('flow', 'save', 'points.yaml');
  expect(parse(read('points.yaml')).steps).toMatchObject([
    { drag: { anchor: 'Back' }, by: '30,30' },
    { drag: { screen: 'Back' } },
  ]);

  await cli.ok('resize-window', 1000, 700);
  await cli.ok('flow', 'run', 'points.yaml');
  const places = (await game.received('press', 'release')).slice(4).map(({ x, y }) => [x, y]);
  const near = (...point: number[]) => point.map((value) => expect.closeTo(value, -1));
  expect(places).toEqual([near(60, 120), near(90, 150), near(750, 630), near(250, 630)]);

  await game.order({ scene: 'menu' });
  write(cli.folder, { 'points.yaml': `${read('points.yaml')}timeout: 0\n` });
  expect(await cli.refused('flow', 'run', 'points.yaml')).toMatchObject({ code: 'TIMEOUT', delivery: 'not_delivered' });
  expect(await game.hits()).toHaveLength(4);
});

test('several matches stop the run with evidence, and the reports say so', async () => {
  const rows = await Fixture.launch(cli, 'form.py', 'rows');
  write(cli.folder, { 'many.yaml': flowOf(['click: Delete'], 'name: "<a & \\x01>"') });
  const error = await cli.refused(
    'flow',
    'run',
    'many.yaml',
    '--times',
    2,
    '--junit',
    'run.xml',
    '--report',
    'run.html',
  );
  expect(error).toMatchObject({ code: 'AMBIGUOUS_TARGET', message: expect.stringContaining('many.yaml:4') });
  expect(existsSync(error.details.evidence)).toBe(true);
  expect(await rows.hits()).toEqual([]);

  const suite: Data = parseXml(read('run.xml')).root?.children.find((child) => child.type === 'element');
  expect(suite.attributes).toMatchObject({ name: '<a & \ufffd>', tests: '2', failures: '1', skipped: '1' });
  expect(suite.text).toContain('40 items match "Delete"');
  expect(read('run.html')).toMatch(/1 failed, 1 not run.*data:image\/jpeg/s);
});

test('a region is held to its baseline', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  const { x, y, width, height } = itemIn(form.look, 'Ready').bounds as Data;
  write(cli.folder, { 'look.yaml': flowOf([`compare: status.png\nregion: [${[x, y, width, height]}]`]) });
  await cli.ok('flow', 'run', 'look.yaml', '--update-baselines');
  await cli.ok('flow', 'run', 'look.yaml');
  await form.order({ status: 'Reedy' });
  await cli.ok('wait', '--stable');
  appendFileSync(join(cli.folder, 'look.yaml'), '    timeout: 0\n');
  const { code, details } = await cli.refused('flow', 'run', 'look.yaml');
  expect([code, details.reason, existsSync(details.actual)]).toEqual(['EXPECTATION_FAILED', 'baseline', true]);
});

test('a check by a template is saved with its picture', async () => {
  const game = await Fixture.launch(cli, 'game.py');
  await game.order({ animate: false });
  const { image } = await cli.ok('screenshot');
  const { x, y, width, height } = itemIn(game.look, 'Options').bounds as Data;
  await sharp(image).extract({ left: x, top: y, width, height }).toFile(join(cli.folder, 'options.png'));
  await cli.ok('expect', '--image', 'options.png');
  await cli.ok('flow', 'save', 'kept/image.yaml', '--from', 2);
  rmSync(join(cli.folder, 'options.png'));
  await cli.ok('flow', 'run', 'kept/image.yaml');
  await cli.ok('click', '--text', 'Options');
  appendFileSync(join(cli.folder, 'kept/image.yaml'), 'timeout: 0\n');
  expect((await cli.refused('flow', 'run', 'kept/image.yaml')).code).toBe('EXPECTATION_FAILED');
});

test("a flow's steps are under the session's policy", async () => {
  const form = await Fixture.launch(cli, 'form.py');
  const { env } = await cli.ok('session', 'status');
  await using guarded = new Cli(env);
  await guarded.ok('session', 'start', '--read-only');
  write(guarded.folder, { 'save.yaml': flowOf(['click: Save'], 'app: form') });
  expect((await guarded.refused('flow', 'run', 'save.yaml')).code).toBe('POLICY_DENIED');
  expect(await form.hits()).toEqual([]);
});

test('a run whose app crashes says so at once, in its error, its JUnit and its report', async () => {
  const behind = await Fixture.launch(cli, 'form.py', 'canvas');
  const form = await Fixture.launch(cli, 'form.py');
  const steps = ['click: Idle', 'click: Undo\noptional: true\ntimeout: 3600000', 'click: Save'];
  write(cli.folder, { 'crash.yaml': flowOf(steps) });
  const running = cli.refused('flow', 'run', 'crash.yaml', '--junit', 'crash.xml', '--report', 'crash.html');
  await expect.poll(() => form.hits()).toEqual(['Idle']);
  await form.order({ say: 'out of <memory>' });
  process.kill(form.look.pid, 'SIGSEGV');

  const error = await running;
  expect(error).toMatchObject({ code: 'APP_EXITED', details: { exit: 'signal SIGSEGV' } });
  expect(error.details.lines).toContain('out of <memory>');
  for (const text of ['crash.xml', 'crash.html'].map(read)) {
    expect(text).toMatch(/APP_EXITED.*signal SIGSEGV.*out of &(lt|#60);memory/s);
    expect(text).not.toMatch(/longer/);
  }
  expect(await behind.hits()).toEqual([]);
});

test('a run does not pass when its last step crashes the app', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  await form.order({ doom: true });
  write(cli.folder, { 'last.yaml': flowOf(['click: Save']) });
  expect(await cli.refused('flow', 'run', 'last.yaml')).toMatchObject({
    code: 'APP_EXITED',
    details: { exit: 'status 3' },
  });
  expect(form.events('click')).toMatchObject([{ on: 'Save' }]);
});
