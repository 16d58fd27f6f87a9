import { beforeEach, expect, test } from 'vitest';
import { namesOf, refIn } from '../rig/cli.ts';
import { beside, useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();
let form: Fixture;
const field = (name: string) => refIn(form.look, name, 'textbox');
const lastText = async () => (await form.received('text')).at(-1)?.text;

beforeEach(async () => {
  form = await Fixture.launch(cli, 'form.py');
});

test('a write that is refused, cut short or undone is WRITE_IGNORED, with what the field holds', async () => {
  expect(await cli.refused('fill', field('Serial'), 'B')).toMatchObject({
    code: 'WRITE_IGNORED',
    delivery: 'not_delivered',
  });
  expect(await cli.refused('fill', field('Code'), '123456')).toMatchObject({
    code: 'WRITE_IGNORED',
    delivery: 'delivered_unverified',
    details: { value: '1234' },
  });
  expect(await cli.refused('fill', field('Stubborn'), 'mine')).toMatchObject({
    code: 'WRITE_IGNORED',
    details: { value: 'fixed' },
  });
  expect((await cli.refused('check', refIn(form.look, 'Locked'))).code).toBe('WRITE_IGNORED');
  expect(await cli.refused('fill', refIn(form.look, 'Save'), 'x')).toMatchObject({
    code: 'NOT_ACTIONABLE',
    delivery: 'not_delivered',
  });
});

test('type adds, clear empties, and --enter submits', async () => {
  await cli.ok('fill', field('Name'), 'Ada');
  expect((await cli.ok('type', field('Name'), ' 러브레이스', '--enter')).value).toBe('Ada 러브레이스');
  expect(await form.received('enter')).toMatchObject([{ on: 'Name' }]);
  expect(await cli.ok('get', field('Name'))).toMatchObject({ role: 'textbox', text: 'Ada 러브레이스' });
  expect((await cli.ok('clear', field('Name'))).value).toBe('');
  expect(await lastText()).toBe('');
});

test('--enter waits for a form that checks its field first, and for its answer', async () => {
  const { changes } = await cli.ok('fill', field('Code'), '1234', '--enter');
  expect(namesOf(changes.changed)).toContain('Accepted');
});

test.each(['us', 'fr'])('real keys type Hangul, emoji and accents exactly on the %s layout', async (layout) => {
  await beside(cli, 'setxkbmap', layout);
  const text = 'Aqzwm 1@é€ ç^ 안녕하세요 반갑습니다 😀👍';
  expect(await cli.ok('fill', field('Name'), text, '--via', 'keyboard')).toMatchObject({
    via: 'keyboard',
    value: text,
  });
  expect(await lastText()).toBe(text);
  await beside(cli, 'setxkbmap', 'us');
});

test('a password comes from standard input, and is in no answer', async () => {
  const { status, stdout } = await cli.run(['--json', 'fill', field('Password'), '--stdin'], '\uFEFFtr0ub4dor\r\n');
  expect(status).toBe(0);
  expect(await lastText()).toBe('tr0ub4dor');
  const answers = [stdout, await cli.text('snapshot', '--json'), await cli.text('get', field('Password'), '--json')];
  expect(answers.join()).not.toMatch(/tr0ub4dor|●/);
  const shown = await cli.run(['fill', field('Name'), '--stdin'], Buffer.from('\uFEFFtoken-123\r\n', 'utf16le'));
  expect(await lastText()).toBe('token-123');
  expect(shown).toMatchObject({ status: 0, stdout: expect.stringContaining('= "[withheld]"') });
  expect(JSON.parse(stdout).data.delivery).toBe('delivered_unverified');
  expect((await cli.refused('expect', field('Password'), '--value', '', '--timeout', 0)).details.reason).toBe(
    'unknown',
  );
});

test('check, uncheck, select and expand send nothing when it is so already', async () => {
  const agree = refIn(form.look, 'Agree');
  const size = refIn(form.look, 'Size', 'combobox');
  const twice = async (...words: string[]) => [(await cli.ok(...words)).delivery, (await cli.ok(...words)).delivery];
  const once = ['delivered_verified', 'not_delivered'];
  expect(await twice('check', agree)).toEqual(once);
  expect(await twice('uncheck', agree)).toEqual(once);
  expect(await twice('select', size, 'Large')).toEqual(once);
  expect(await twice('select', refIn(form.look, 'Coffee'))).toEqual(once);
  expect(await twice('expand', refIn(form.look, 'Details'))).toEqual(once);
  expect(namesOf((await cli.ok('collapse', refIn(form.look, 'Details'))).changes.disappeared)).toEqual([
    'Hidden depths',
  ]);
  await cli.ok('toggle', agree);
  expect((await form.received('toggle')).map(({ checked }) => checked)).toEqual([true, false, true]);
  expect(form.events('choice')).toMatchObject([{ on: 'Large' }]);
  expect((await cli.ok('is', agree, 'checked')).result).toBe(true);
  expect((await cli.ok('is', refIn(form.look, 'Tea'), 'checked')).result).toBe(false);
});

test('an option that is not there is named with those that are, and a slider takes a number', async () => {
  const error = await cli.refused('select', refIn(form.look, 'Size', 'combobox'), 'Huge');
  expect(error).toMatchObject({ code: 'ELEMENT_NOT_FOUND', hint: 'It offers "Small", "Medium", "Large".' });
  expect(await form.received('choice')).toEqual([]);
  expect((await cli.ok('fill', refIn(form.look, 'Volume', 'slider'), 35)).value).toBe('35');
});

test('a field that is filled loses the focus before the next control acts, which is when many apps take its text', async () => {
  await cli.ok('fill', field('Code'), '12');
  await cli.ok('fill', field('Name'), 'Ada');
  await cli.ok('click', refIn(form.look, 'Save'));
  expect((await form.received('left', 'click')).slice(-3)).toMatchObject([
    { text: '12' },
    { text: 'Ada' },
    { on: 'Save' },
  ]);
});

test('focus moves the keys to a field', async () => {
  await cli.ok('focus', field('Code'));
  expect(await cli.ok('type', 'ab')).toMatchObject({ delivery: 'delivered_verified', value: 'ab' });
  expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Code', text: 'ab' });
  expect(await cli.refused('type', 'cde')).toMatchObject({ code: 'WRITE_IGNORED', details: { value: 'abcd' } });
});

test('a spin button has the value that it shows, and a new title is a reaction', async () => {
  const app = await Fixture.launch(cli, 'entries.py');
  await app.order({ spin: 'Column' });
  expect(await cli.refused('fill', '--text', 'Column', '55.7')).toMatchObject({
    code: 'WRITE_IGNORED',
    details: { value: '56' },
  });
  expect((await cli.ok('type', '--text', 'Column', '9', '--via', 'keyboard')).value).toBe(
    app.events('text').at(-1).text,
  );
  await cli.refused('expect', '--text', 'Column', '--value', '56', '--timeout', 0);
  expect((await cli.ok('press', 'Enter')).changes).toMatchObject({ reacted: true, notes: ['its title was "Entries"'] });
});
