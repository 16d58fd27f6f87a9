// Loading, history, tabs and the console.
import { describe, expect, test } from 'vitest';
import { sleep } from '../../src/core/time.ts';
import { namesOf, refIn } from '../rig/cli.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser();
const { open } = bench;

/** Slower than an app's time to react, so that only a look that knows of the request waits for it. */
const slowly = (body: string) => (): Promise<string> => sleep(1000).then(() => body);

const titles = async (): Promise<string[]> =>
  (await bench.cli.ok('list-windows')).windows.map(({ title }: { title: string }) => title);

describe('a report waits', () => {
  test('for a slow page, which back and forward then leave and return to', async () => {
    const page = await open('<title>One</title><a href="OTHER_SITE/two">Next</a>', {
      two: slowly('<title>Two</title><h1>Arrived'),
    });
    const { changes } = await bench.cli.ok('click', refIn(page.look, 'Next'));
    expect([changes.window.title, namesOf(changes.appeared), namesOf(changes.disappeared)]).toEqual([
      'Two',
      ['Arrived'],
      ['Next'],
    ]);
    expect(namesOf((await bench.cli.ok('back')).changes.appeared)).toEqual(['Next']);
    expect(namesOf((await bench.cli.ok('forward')).changes.appeared)).toEqual(['Arrived']);
    expect(await bench.cli.refused('forward')).toMatchObject({ code: 'NOT_ACTIONABLE', delivery: 'not_delivered' });
  });

  test('for what a click has fetched', async () => {
    const search = `out.value = 'Loading'; fetch('results.txt').then((r) => r.text()).then((text) => out.value = text)`;
    const page = await open(`<button onclick="${search}">Search</button><output id="out"></output>`, {
      'results.txt': slowly('3 results'),
    });
    expect(namesOf((await bench.cli.ok('click', refIn(page.look, 'Search'))).changes.appeared)).toEqual(['3 results']);
  });
});

test('a new tab is followed, refs keep to their own tab, and a closed one leads back', async () => {
  const page = await open('<title>Shop</title><a href="help" target="_blank">Help</a><button id="buy">Buy</button>', {
    help: slowly('<title>Help</title><button onclick="window.close()">Done</button>'),
  });
  const { changes } = await bench.cli.ok('click', refIn(page.look, 'Help'));
  expect(changes).toMatchObject({ outcome: 'opened', window: { title: 'Help' } });
  expect(await titles()).toEqual(['Help', 'Shop']);
  await bench.cli.ok('click', refIn(page.look, 'Buy'), '--no-report');
  expect(await page.hits()).toEqual(['buy']);
  const closing = await bench.cli.ok('click', refIn({ items: changes.appeared }, 'Done'));
  expect(closing.changes).toMatchObject({ outcome: 'closed', window: { title: 'Shop' } });

  await bench.cli.ok('open', 'data:text/html,<title>Extra</title>Extra', '--new-window');
  expect(await titles()).toEqual(['Extra', 'Shop']);
  await bench.cli.ok('close-window');
  expect(await titles()).toEqual(['Shop']);
});

test('logs reads the console from the last action on, with errors and frames of other sites', async () => {
  const page = await open(
    `<button onclick="console.warn('low %s', 'fuel', { left: 3 }); frames[0].postMessage(0, '*'); missing()">Go</button>
    <iframe src="OTHER_SITE/frame"></iframe><script>console.log('started')</script>`,
    { frame: `<p>Frame<script>onmessage = () => console.log('from the frame')</script>` },
  );
  expect((await bench.cli.ok('logs')).lines).toEqual(['log: started']);
  await bench.cli.ok('click', refIn(page.look, 'Go'), '--no-report');
  await bench.cli.ok('wait', '--log', 'from the frame');
  const { lines } = await bench.cli.ok('logs');
  expect(lines).toContain('warning: low fuel {left: 3}');
  expect(lines).toContain('error: Uncaught ReferenceError: missing is not defined');
  expect(lines).not.toContain('log: started');
});

test('the viewport can be as narrow as a phone', async () => {
  const page = await open('<p>Text');
  await bench.cli.ok('resize-window', 360, 640, '--no-report');
  expect(await page.run('return [innerWidth, innerHeight]')).toEqual([360, 640]);
});

test('an address that is no page is refused, and one that does not answer is an error', async () => {
  const page = await open('<p>Kept');
  for (const [url, code] of [
    ['javascript:document.body.remove()', 'INVALID_ARGS'],
    ['missing.html', 'INVALID_FILE'],
  ] as const) {
    expect(await bench.cli.refused('open', url)).toMatchObject({ code, delivery: 'not_delivered' });
  }
  expect(await page.run('return document.body.textContent')).toBe('Kept');
  const rude = bench.site.add(bench.cli, () => Promise.reject(new Error('hang up')));
  expect((await bench.cli.refused('open', rude.url)).details.reason).toBe('net::ERR_EMPTY_RESPONSE');
});

test('a crashed page is APP_EXITED, and comes back with a reload', async () => {
  await open('<p>Alive');
  await bench.cli.run(['open', 'chrome://kill', '--no-wait']);
  await bench.cli.ok('wait', '--log', 'has crashed');
  for (const words of [['snapshot'], ['wait', '--text', 'Alive', '--gone'], ['press', 'a']]) {
    expect(await bench.cli.refused(...words, '--device', 'browser')).toMatchObject({
      code: 'APP_EXITED',
      delivery: 'not_delivered',
    });
  }
  expect(namesOf((await bench.cli.ok('reload', '--device', 'browser')).changes.appeared)).toEqual(['Alive']);
});

test('a page that is stuck in a script is unknown, and can be left', async () => {
  const page = await open(`<button onclick="setTimeout(() => { log('stuck'); for (;;); })">Hang</button>`);
  await bench.cli.ok('click', refIn(page.look, 'Hang'), '--no-report');
  await expect.poll(() => page.events('stuck')).toHaveLength(1);
  expect(await bench.cli.ok('snapshot')).toMatchObject({ complete: false, reason: expect.stringContaining('stuck') });
  expect((await bench.cli.refused('expect', '--stable', '--timeout', 0)).code).toBe('APP_UNRESPONSIVE');
  expect(namesOf((await open('<p>Free')).look.items)).toEqual(['Free']);
});

test('a dialog that opens as a page loads is listed alone, and the page follows its answer', async () => {
  await open('<p>Old');
  const { look } = await open('<script>alert("Welcome")</script><p>New');
  expect(namesOf(look.items)).toEqual(['alert', 'Welcome', 'OK']);
  expect(namesOf((await bench.cli.ok('press', 'Enter')).changes.appeared)).toEqual(['New']);
});

test('a page that a dialog has stopped passes no check', async () => {
  await open(`<p id=out>Idle</p><button onclick="out.textContent = 'Failed'; alert('Sorry')">Go</button>`);
  await bench.cli.ok('click', '--text', 'Go');
  for (const words of [['Idle'], ['Failed', '--gone']]) {
    expect((await bench.cli.refused('expect', '--timeout', 0, '--text', ...words)).details.reason).toBe('unknown');
  }
  expect((await bench.cli.refused('get', '--text', 'Idle')).code).toBe('NOT_ACTIONABLE');
  await bench.cli.ok('expect', '--text', 'Sorry');
  await bench.cli.ok('press', 'Enter');
  await bench.cli.ok('expect', '--text', 'Failed');
});

describe('keys stay in their tab', () => {
  const LOGGER = `<input autofocus><script>addEventListener('keydown', ({ key }) => log('key', { key }))</script>`;
  /** A page that runs `code` at its third key. */
  const atThirdKey = (code: string): string =>
    `${LOGGER}<script>let keys = 0; addEventListener('keydown', () => { if (++keys === 3) ${code} })</script>`;

  test.each([
    ['press', 'Delete', '--repeat', 30],
    ['type', 'abcdefghijklmnopqrst', '--delay', 50],
  ])('when it closes during %s', async (...words) => {
    const other = await open(LOGGER);
    // A script may close only a tab that a script has opened, so the tab is the popup of one that is then closed.
    const opener = bench.site.add(bench.cli, `<button onclick="window.open('popup')">Open</button>`, {
      popup: atThirdKey('window.close()'),
    });
    const { window } = await bench.cli.ok('open', opener.url, '--new-window');
    const { changes } = await bench.cli.ok('click', '--text', 'Open');
    await bench.cli.ok('close-window', '--window-id', window.id, '--no-report');
    expect((await bench.cli.refused(...words, '--window-id', changes.window.id)).delivery).not.toBe('not_delivered');
    expect((await opener.events('key')).length).toBeGreaterThanOrEqual(3);
    expect(other.events('key')).toEqual([]);
  });

  test('and typing stops when it goes to another page', async () => {
    const page = await open(atThirdKey(`location = 'next'`), { next: `<title>Next</title>${LOGGER}` });
    const { message } = await bench.cli.refused('type', 'abcdefghijklmnopqrstuvwxyz0123456789', '--delay', 200);
    expect(message).toContain('another page');
    expect(await page.run('return document.querySelector("input").value')).toBe('');
  });
});

test('closing the app ends the browser, and the next page starts another', async () => {
  const { pid } = (await open('<p>First')).look;
  expect(await bench.cli.ok('close-app')).toMatchObject({ exited: true });
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  expect(namesOf((await open('<p>Second')).look.items)).toEqual(['Second']);
});
