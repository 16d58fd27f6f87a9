// Games on pages: toasts, moving elements, pointer lock, fingers and a gamepad.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { namesOf, refIn } from '../rig/cli.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser();
const { open } = bench;

const TOASTS = `<button onclick="toast('Saved', '')">Save</button><button onclick="toast('Sent', 'Not sent')">Send</button>
<script>function toast(text, then) {
  const note = Object.assign(document.createElement('div'), { textContent: text, style: 'position: fixed; left: 300px; top: 300px' });
  document.body.append(note);
  note.animate([{ top: '300px' }, { top: '280px' }], 1200).onfinish = () => (then ? (note.textContent = then) : note.remove());
}</script>`;

test('a toast is reported and checked, unless other words have taken its place', async () => {
  const page = await open(TOASTS);
  const { cli } = bench;
  const saved = await cli.ok('click', '--text', 'Save', '--settle', 10_000);
  expect([namesOf(saved.changes.transient), saved.changes.reacted]).toEqual([['Saved'], true]);
  await cli.ok('expect', '--text', 'Saved', '--timeout', 0);
  await cli.refused('expect', '--text', 'Saved', '--timeout', 0);

  const flow = join(cli.folder, 'toast.yaml');
  writeFileSync(
    flow,
    'version: 1\nsteps: [{ click: Save, settle: 10000 }, { expect: Saved, timeout: 0 }, { click: Save, settle: 10000 }]',
  );
  await cli.ok('flow', 'run', flow);
  await cli.ok('open', page.url);
  await cli.refused('expect', '--text', 'Saved', '--timeout', 0);

  await cli.ok('click', '--text', 'Send', '--settle', 10_000);
  await cli.refused('expect', '--text', 'Sent', '--timeout', 0);
});

test('--follow presses an element that keeps moving', async () => {
  const page =
    await open(`<button style="position: fixed; top: 90px; padding: 30px 60px" onpointerdown="window.hit = true">Duck</button>
<script>document.querySelector('button').animate([{ left: 0 }, { left: '900px' }], { duration: 9000, iterations: Infinity, direction: 'alternate' })</script>`);
  await bench.cli.ok('click', '--text', 'Duck', '--follow', '--timeout', 20_000, '--no-report');
  expect(await page.run('return window.hit')).toBe(true);
});

test('under pointer lock, only mouse-move turns the camera', async () => {
  const page =
    await open(`<button onclick="view.requestPointerLock()">Play</button><p>Ammo</p><canvas id="view" width="600" height="300"></canvas>
<script>let yaw = 0; const shots = [];
onmousemove = (event) => { if (document.pointerLockElement) yaw += event.movementX };
onmousedown = () => document.pointerLockElement && shots.push(yaw)</script>`);
  const { cli } = bench;
  await cli.ok('click', '--text', 'Play', '--via', 'pointer');
  await expect.poll(() => page.run('return !!document.pointerLockElement')).toBe(true);
  await cli.ok('mouse-move', '--by', '1500,0');
  await cli.ok('mouse-down');
  await cli.ok('mouse-up');
  await cli.ok('scroll', 'down');
  await cli.ok('click', '--role', 'canvas');
  expect((await cli.refused('click', '--text', 'Ammo')).details.reason).toBe('pointer-locked');
  expect(await page.run('return shots')).toEqual([1500, 1500]);
  await cli.ok('press', 'Escape');
  await expect.poll(() => page.run('return !!document.pointerLockElement')).toBe(false);
});

test('drag --delay presses for that long before it moves', async () => {
  const page = await open(`<p id="card">Card</p><p id="slot">Slot</p><script>let down, moved;
card.onpointerdown = (event) => { down = event.timeStamp }; onpointermove = (event) => { if (down) moved ??= event.timeStamp }</script>`);
  await bench.cli.ok('drag', 'Card', 'Slot', '--delay', 600);
  expect(await page.run('return moved - down')).toBeGreaterThan(550);
});

test('a list that is put in another order has changed', async () => {
  await open(
    `<button onclick="list.append(list.firstChild)">Rotate</button><div id="list"><p>Apple</p><p>Banana</p><p>Cherry</p></div>`,
  );
  const { changes } = await bench.cli.ok('click', '--text', 'Rotate');
  expect([changes.reacted, namesOf(changes.changed.filter(({ was }) => was.bounds))]).toEqual([true, ['Apple']]);
});

test('one finger holds a joystick while another taps a button', async () => {
  const page =
    await open(`<body style="touch-action: none"><button id="stick" style="padding: 60px">Stick</button><button id="jump" style="padding: 60px">Jump</button>
<script>const touches = [];
for (const type of ['touchstart', 'touchmove', 'touchend'])
  addEventListener(type, (event) => touches.push([type, event.changedTouches[0].target.id, event.touches.length].join(' ')))</script>`);
  const { cli } = bench;
  await cli.ok('mouse-down', refIn(page.look, 'Stick'), '--finger', 1);
  await cli.ok('mouse-move', '--by', '0,40', '--finger', 1);
  await cli.ok('tap', '--text', 'Jump');
  expect((await cli.refused('mouse-move', '--by', '5,5', '--finger', 2)).delivery).toBe('not_delivered');
  expect((await cli.refused('mouse-down', '--text', 'Jump', '--finger', 1)).delivery).toBe('not_delivered');
  expect((await cli.ok('release')).released).toEqual(['finger 1']);
  expect(await page.run('return touches')).toEqual([
    'touchstart stick 1',
    'touchmove stick 1',
    'touchstart jump 2',
    'touchend jump 1',
    'touchend stick 0',
  ]);
});

test("a gamepad's buttons and sticks reach a game in another site's frame", async () => {
  const game = `<p>Game</p><script>let last;
addEventListener('gamepadconnected', ({ gamepad }) => (function poll() {
  const { buttons, axes } = navigator.getGamepads()[gamepad.index];
  const state = JSON.stringify([buttons.flatMap(({ pressed }, at) => (pressed ? at : [])), axes]);
  if (state !== last) parent.postMessage((last = state), '*');
  setTimeout(poll, 4);
})())</script>`;
  const page = await open(
    `<iframe src="OTHER_SITE/game"></iframe><script>const states = []; onmessage = ({ data }) => states.push(JSON.parse(data))</script>`,
    { game },
  );
  const { cli } = bench;
  await cli.ok('wait', '--text', 'Game');
  await cli.ok('gamepad', '--left', '1,-0.5', '--lease', 60_000);
  await cli.ok('gamepad', 'Start', '--hold', 500);
  expect((await cli.refused('gamepad', '--left', '0,1')).details.reason).toBe('held');
  await cli.ok('release');
  const [tilted, rest] = [
    [1, -0.5, 0, 0],
    [0, 0, 0, 0],
  ];
  await expect
    .poll(async () => (await page.run('return states')).slice(-4))
    .toEqual([
      [[], tilted],
      [[9], tilted],
      [[], tilted],
      [[], rest],
    ]);
  expect(await cli.refused('gamepad', 'A', 'Z')).toMatchObject({ code: 'INVALID_ARGS', delivery: 'not_delivered' });
});
