// A page of 15,000 rows: every command answers, and none passes on the part that was not read.
import { expect, test } from 'vitest';
import { refIn } from '../rig/cli.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser();

const ROWS = Array.from({ length: 15_000 }, (_, at) => `<tr><td>Item ${at}<td><button id="d${at}">Delete</button>`);
const PAGE = `<button onclick="rows.innerHTML = rows.innerHTML">Redraw</button><table><tbody id="rows">${ROWS.join('')}`;

test('a page of 15,000 rows is searched, clicked and redrawn in one session', { timeout: 300_000 }, async () => {
  const { cli } = bench;
  const page = await bench.open(PAGE);
  const { pid } = await cli.ok('session', 'status');
  await cli.ok('wait', '--text', 'Item 5000', '--timeout', 120_000);
  expect((await cli.refused('expect', '--text', 'Item 14990', '--gone', '--timeout', 0)).details.reason).toBe(
    'unknown',
  );
  expect((await cli.refused('find', '--role', 'text', '--near', 'Delete')).code).toBe('LIMIT_EXCEEDED');

  const before = await cli.ok('snapshot');
  expect((await cli.ok('click', '--text', 'Redraw')).changes.complete).toBe(false);
  expect((await cli.refused('click', refIn(before, 'Delete'))).delivery).toBe('not_delivered');

  await page.run('d14990.scrollIntoView()');
  await cli.ok('click', '--text', 'Delete', '--near', 'Item 14990', '--no-report');
  expect(await page.hits()).toEqual(['d14990']);
  expect((await cli.ok('session', 'status')).pid).toBe(pid);
});
