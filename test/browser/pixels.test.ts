// Canvases and points, in a browser whose pixels are not CSS pixels: a display scale of 1.5 and a zoom of 110%.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { centre } from '../../src/core/geometry.ts';
import { Cli, itemIn, namesOf, refIn } from '../rig/cli.ts';
import { pageFile, useBrowser } from './support/site.ts';

const [SCALE, ZOOM] = [1.5, 1.1];

const bench = useBrowser(() => {
  const cli = new Cli();
  const profile = join(cli.folder, 'profile');
  // Chromium counts zoom in steps of 20%.
  const preferences = { partition: { default_zoom_level: { x: Math.log(ZOOM) / Math.log(1.2) } } };
  mkdirSync(join(profile, 'Default'), { recursive: true });
  writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify(preferences));
  cli.env.TAPSIGHT_BROWSER_ARGS = `--force-device-scale-factor=${SCALE} --user-data-dir='${profile}'`;
  return cli;
});
const { open } = bench;

test("a third party's WebGL menu is read and tapped, in one list with the page's elements", async () => {
  const page = await open(pageFile('pixi.html'));
  expect(await page.run('return devicePixelRatio')).toBeCloseTo(SCALE * ZOOM);
  await bench.cli.ok('wait', '--text', 'Skirmish', '--timeout', 30_000);
  const look = await bench.cli.ok('snapshot');
  expect([look.mode, itemIn(look, 'Outside').source, itemIn(look, 'Skirmish').source]).toEqual([
    'hybrid',
    'tree',
    'vision',
  ]);
  const { changes } = await bench.cli.ok('tap', refIn(look, 'Skirmish'), '--settle', 20_000);
  expect(await page.received('press')).toMatchObject([{ on: 'Skirmish', renderer: 'webgl' }]);
  expect(namesOf([...changes.appeared, ...changes.changed])).toContain('Choose a map');
});

test('a region of a scrolled canvas is hit in its middle, and is stale after another scroll', async () => {
  const page = await open(`<div style="height: 900px"></div>${pageFile('game.html')}<div style="height: 900px"></div>`);
  await page.run('scrollTo(0, 950)');
  const look = await bench.cli.ok('snapshot');
  await bench.cli.ok('tap', refIn(look, 'Options'), '--no-report');
  const [press] = await page.received('press');
  expect(Math.hypot(press.x - 400, press.y - 288)).toBeLessThan(6);
  await page.run('scrollBy(0, 72)');
  const refusal = await bench.cli.refused('tap', refIn(look, 'Options'));
  expect(refusal).toMatchObject({ code: 'STALE_FRAME', delivery: 'not_delivered', details: { check: 'identity' } });
  expect(await page.hits()).toEqual(['Options']);
});

test('a scroll makes a point stale even where the page looks just the same', async () => {
  const page = await open(
    `<body style="margin: 0">${'<button style="display: block; height: 100px">Pay</button>'.repeat(60)}`,
  );
  const shot = await bench.cli.ok('screenshot');
  await bench.cli.ok('scroll', 'down', '--amount', 1, '--no-report');
  await expect.poll(() => page.run('return scrollY')).toBeGreaterThan(0);
  expect((await bench.cli.refused('click', `@${shot.id}:20,80`)).details.check).toBe('identity');
});

test('an element and the point at its bounds are the same place, which is guarded with no picture', async () => {
  const page = await open('<button id="small" style="margin: 500px 0 0 900px; padding: 0">x</button>');
  const { x, y } = centre(itemIn(page.look, 'x').bounds ?? expect.unreachable());
  await bench.cli.ok('click', refIn(page.look, 'x'), '--no-report');
  await bench.cli.ok('click', `@${page.look.id}:${x},${y}`, '--no-report');
  await page.run('small.textContent = "y"');
  expect((await bench.cli.refused('click', `@${page.look.id}:${x},${y}`)).delivery).toBe('not_delivered');
  expect(await page.hits()).toEqual(['small', 'small']);
});

test("a button in another site's iframe is pressed under CSS zoom, and its popup is followed", async () => {
  const frame = `<body id="rest" style="margin: 0; height: 200px"><div style="zoom: 1.25; padding: 70px 0 0 120px">
    <button id="pay" onclick="window.open('receipt')">Pay</button></div>`;
  const page = await open(
    '<div style="zoom: 1.5; margin: 30px"><iframe src="OTHER_SITE/frame" style="border: 9px solid; padding: 7px; zoom: 0.8"></iframe></div>',
    { frame, receipt: '<title>Receipt</title>Paid' },
  );
  const { changes } = await bench.cli.ok('click', '--text', 'Pay', '--timeout', 15_000);
  expect([await page.hits(), changes.window.title]).toEqual([['pay'], 'Receipt']);
});
