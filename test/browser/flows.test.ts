// Flows on pages that misbehave.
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

test('a saved flow fails on a row that is dropped, where the form is emptied all the same', async () => {
  const { cli } = bench;
  const page =
    await bench.open(`<form><label>Guest <input id="guest"></label> <button>Add</button></form><ul id="list"></ul>
    <script>onsubmit = (event) => {
      event.preventDefault();
      if (guest.value !== 'Mallory') list.append(Object.assign(document.createElement('li'), { textContent: guest.value }));
      log('sent', { name: guest.value });
      guest.value = '';
    }</script>`);
  await cli.ok('trace', 'start');
  await cli.ok('fill', '--label', 'Guest', 'Ada');
  await cli.ok('click', '--text', 'Add');
  await cli.ok('flow', 'save', 'guests.yaml', '--set', 'name=Ada');
  write(cli.folder, { 'guests.csv': 'name\nBruno\nMallory\nChiara\n' });
  expect((await cli.refused('flow', 'run', 'guests.yaml', '--each', 'guests.csv')).message).toMatch(/round 2.*Mallory/);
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
