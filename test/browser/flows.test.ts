// Flows on pages that misbehave.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { $, flowOf, write } from '../flows/support.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser();

test('the flow that init writes fails on an error page, and not on a missing picture', async () => {
  const { cli, site } = bench;
  const page = site.add(cli, '<h1>Shop</h1><img src="logo.png">');
  await cli.ok('init', page.url);
  await cli.ok('test');
  page.contents = {};
  const [{ error }] = (await cli.refused('test')).details.tests;
  expect(error.details.findings).toMatchObject([{ text: expect.stringContaining('404') }]);
});

test('the first lines that the first page of a browser logs are kept', async () => {
  const { cli, site } = bench;
  const page = site.add(cli, '');
  page.contents = {};
  await cli.ok('session', 'stop');
  await cli.ok('open', page.url, '--device', 'browser');
  await cli.ok('expect', '--log', '(the page itself)');
});

test.each([
  [
    'a row',
    `if (isTaken) list.insertAdjacentHTML('beforeend', '<li>' + name); else note.textContent = 'Cannot add ' + name`,
  ],
  ['a message', `note.textContent = name + (isTaken ? ' was saved' : ' was not saved')`],
  [
    'a numbered message',
    `note.textContent = (isTaken ? 'Saved: ' : 'Not saved: ') + name + ' (' + Math.random() + ')'`,
  ],
  ['a Korean message', `note.textContent = isTaken ? name + '님이 등록되었습니다.' : '등록 실패'`],
  [
    'no more than a count',
    `note.textContent = isTaken ? list.append('.') ?? list.textContent.length + ' saved, 0 failed' : '0 saved, 1 failed'`,
  ],
])('a saved flow whose success shows as %s fails on a round that is dropped', async (_, answer) => {
  const { cli } = bench;
  const page =
    await bench.open(`<form><label>Guest <input id="guest"></label> <button>Add</button></form><ul id="list"></ul>
    <p id="note"></p><script>onsubmit = (event) => {
      event.preventDefault();
      const [name, isTaken] = [guest.value, guest.value !== 'Mallory'];
      ${answer};
      log('sent', { name });
      guest.value = '';
    }</script>`);
  await cli.ok('trace', 'start');
  await cli.ok('fill', '--label', 'Guest', 'Ada');
  await cli.ok('click', '--text', 'Add');
  const flow = `guests-${answer.length}.yaml`;
  await cli.ok('flow', 'save', flow, '--set', 'name=Ada');
  appendFileSync(join(cli.folder, flow), 'timeout: 2000\n');
  write(cli.folder, { 'guests.csv': 'name\nBruno\nMallory\nChiara\n' });
  expect((await cli.refused('flow', 'run', flow, '--each', 'guests.csv')).message).toMatch(/round 2/);
  expect((await page.received('sent')).map(({ name }) => name)).toEqual(['Ada', 'Bruno', 'Mallory']);
});

test('a fill that a popup cuts short is done again', async () => {
  const { cli } = bench;
  const page = await bench.open(`<label>Guest <input id="guest"></label>
    <button onclick="log('sent', { name: guest.value })">Add</button>
    <dialog id="offer"><p>Join our club<form method="dialog"><button>Later</button></form></dialog>
    <script>guest.addEventListener('input', () => offer.showModal(), { once: true })</script>`);
  const handlers = 'handlers: [{ when: Join our club, steps: [click: Later] }]';
  const steps = [`fill: Guest\nvalue: ${$('name')}`, 'click: Add'];
  write(cli.folder, { 'popup.yaml': flowOf(steps, 'inputs: [name]', handlers) });
  await cli.ok('flow', 'run', 'popup.yaml', '--set', 'name=Chiara');
  expect(await page.received('sent')).toMatchObject([{ name: 'Chiara' }]);
});
