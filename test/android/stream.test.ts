// The adapter on the fast path: what its frames may claim, and its fingers.
import { afterEach, expect, test } from 'vitest';
import { android } from '../../adapters/android/adapter.ts';
import { resembles } from '../../adapters/android/video/resemblance.ts';
import { type Adapter, MAX_FINGERS, need, type Shot, type Window } from '../../src/core/adapter.ts';
import { Frames } from '../../src/core/frames/frames.ts';
import { area, type ScreenPoint } from '../../src/core/geometry.ts';
import { MIN_REPAINT_AREA } from '../../src/core/report/region-changes.ts';
import { difference, isOneColour } from '../../vision/compare/difference.ts';
import { Fixture } from '../rig/fixture.ts';
import { type Bench, until } from './rig/bench.ts';
import { FORM, GAME, type Phone, writeJar } from './rig/phone.ts';
import { onePhone } from './rig/suite.ts';

let bench: Bench;
let phone: Phone;
onePhone((rig) => ({ bench, phone } = rig));

const opened: Adapter[] = [];
afterEach(() => Promise.all(opened.splice(0).map((adapter) => adapter.close())));

async function open({ device = phone.device, hasServer = true } = {}): Promise<Adapter> {
  const { folder } = phone;
  const env = { ...bench.env, ...(hasServer && { SCRCPY_SERVER_PATH: writeJar(bench.folder) }) };
  const folders = { folder, lastingFolder: folder, downloadFolder: folder };
  const adapter = await android.open({ device, env, clientEnv: env, virtual: undefined, ...folders });
  opened.push(adapter);
  return adapter;
}

async function launch(adapter: Adapter, program: string): Promise<Fixture> {
  const app = new Fixture(phone.folder);
  await need(adapter, 'apps').launch({ program, args: ['--es', 'folder', app.folder], cwd: '', env: {}, logFile: '' });
  await until('its window', async () => (await front(adapter)).app === program);
  return app;
}

const front = async ({ windows }: Adapter): Promise<Window> => (await windows.list())[0] ?? expect.unreachable();
const grab = async (adapter: Adapter): Promise<Shot> => adapter.capture.grab(await front(adapter));
const isStreamed = ({ latencyMs }: Shot): boolean => latencyMs !== undefined;
const at = (screenX: number, screenY: number): ScreenPoint => ({ screenX, screenY });

/** The first frame that claims to be from after the game drew, or took away, its dark banner. */
async function afterBanner(adapter: Adapter, game: Fixture, banner: string | null) {
  await game.order({ banner });
  await game.order();
  const frame = await new Frames(adapter.capture, new AbortController().signal).after(
    await front(adapter),
    performance.now(),
  );
  return { isStreamed: isStreamed(frame), hasBanner: (frame.data[4 * (552 * frame.width + 265) + 1] ?? 255) < 70 };
}

test('a late, stuck or dead video never passes an old picture for a new one', async () => {
  const adapter = await open();
  const game = await launch(adapter, GAME);
  expect(isStreamed(await grab(adapter))).toBe(true);

  await phone.order({ video_lag: 400 });
  await grab(adapter);
  expect(await afterBanner(adapter, game, 'Late')).toEqual({ isStreamed: true, hasBanner: true });
  expect(await afterBanner(adapter, game, null)).toEqual({ isStreamed: true, hasBanner: false });

  await phone.order({ video_lag: 0, encoder: 'stuck' });
  expect(await afterBanner(adapter, game, 'Stuck')).toEqual({ isStreamed: false, hasBanner: true });
  expect(adapter.traits.costlyCapture).toBe(true);

  await phone.order({ encoder: 'working' });
  await until('a new video', async () => isStreamed(await grab(adapter)));
  await phone.order({ evict: 'video' });
  expect(await afterBanner(adapter, game, null)).toEqual({ isStreamed: false, hasBanner: false });
});

test('a still screen, which sends no frames, is still served from the video, with too little noise to pass for a change', async () => {
  const adapter = await open();
  await launch(adapter, FORM);
  const first = await grab(adapter);
  // Only a silent video is compared with `screencap`.
  await until('silence', async () => (await grab(adapter)) && phone.calls('screencap').length > 0);
  const last = await grab(adapter);
  expect(isStreamed(last)).toBe(true);
  // The encoder goes on sharpening a few blocks after the first frame.
  const noise = difference(first, last).patches();
  expect(noise.filter((patch) => area(patch) >= MIN_REPAINT_AREA.still)).toEqual([]);
});

test('frames match a folded phone that turns and whose encoder is capped, and none shows a secure window', async () => {
  const [adapter, stock] = [await open(), await open({ hasServer: false })];
  await launch(adapter, FORM);
  await phone.order({ video_cap: 720, foldable: true, folded: true });
  for (const [turned, size] of [
    [0, { width: 600, height: 800 }],
    [1, { width: 800, height: 600 }],
  ] as const) {
    await phone.order({ turned });
    expect(await grab(adapter)).toMatchObject({ ...size, rotation: 90 * turned });
    await until('the turned video', async () => isStreamed(await grab(adapter)));
    expect(resembles(await grab(adapter), await grab(stock))).toBe(true);
  }

  await phone.order({ secure: true, sdk: 30 });
  const concealed = await grab(adapter);
  expect(isOneColour(concealed, { x: 0, y: 0, ...concealed })).toBe(true);
});

test('with no encoder, captures are stock ones, touches still work, and doctor says why', async () => {
  await phone.order({ encoder: 'broken' });
  const adapter = await open();
  const form = await launch(adapter, FORM);
  expect(isStreamed(await grab(adapter))).toBe(false);
  expect(await adapter.diagnose()).toContainEqual(expect.objectContaining({ name: 'video', ok: false }));
  await adapter.touch?.stroke?.({ corners: [at(80, 410)], dwell: 0, duration: 0, hold: 60 });
  await expect.poll(() => form.hits()).toEqual(['Save']);
});

test('fingers land, move and lift one by one, a tap disturbs none, and closing lifts the rest', async () => {
  const adapter = await open();
  const form = await launch(adapter, FORM);
  const touch = need(adapter, 'touch');
  const before = phone.events('touch').length;
  await touch.finger(1, at(360, 410));
  await touch.finger(MAX_FINGERS, at(100, 600));
  await touch.finger(MAX_FINGERS, at(200, 620));
  await touch.stroke?.({ corners: [at(80, 410)], dwell: 0, duration: 0, hold: 60 });
  await touch.finger(1, undefined);
  await touch.finger(1, undefined);
  await adapter.close();
  await expect
    .poll(() =>
      phone
        .events('touch')
        .slice(before)
        .map(({ action, finger, x, down }) => `${action} ${finger} at ${x} of ${down}`),
    )
    .toEqual([
      'DOWN 1 at 360 of 1',
      'DOWN 8 at 100 of 2',
      'MOVE 8 at 200 of 2',
      'DOWN 9 at 80 of 3',
      'UP 9 at 80 of 3',
      'UP 1 at 360 of 2',
      'UP 8 at 200 of 1',
    ]);
  expect(await form.hits()).toEqual(['Save', 'Idle']);
});

test('a second finger needs the fast path, and a vendor that forbids input is named', async () => {
  await expect(need(await open({ hasServer: false }), 'touch').finger(1, at(9, 9))).rejects.toMatchObject({
    code: 'NOT_SUPPORTED',
    hint: expect.stringContaining('android install'),
  });
  await phone.order({ injects: false });
  const touch = need(await open(), 'touch');
  const tap = () => touch.stroke?.({ corners: [at(9, 9)], dwell: 0, duration: 0, hold: 60 }).catch((error) => error);
  await expect.poll(tap).toMatchObject({ code: 'PERM_DENIED', details: { reason: 'inject-events' } });
});

test('another display is seen, touched and typed on, and a wrong number is told the right one', async () => {
  await phone.order({ display_id: 2 });
  await expect(open({ device: `${phone.device}@5` })).rejects.toMatchObject({ hint: `Use ${phone.device}@2.` });
  const adapter = await open({ device: 'android:@2' });
  const form = await launch(adapter, FORM);
  expect([adapter.device, isStreamed(await grab(adapter))]).toEqual([`${phone.device}@2`, true]);
  await adapter.touch?.stroke?.({ corners: [at(80, 100)], dwell: 0, duration: 0, hold: 60 });
  await until('the tap', () => phone.events('touch').at(-1).action === 'UP');
  await need(adapter, 'keyboard').type('Ann', { delay: 0, signal: new AbortController().signal });
  expect(await form.received('text')).toMatchObject([{ on: 'Name', text: 'Ann' }]);
  expect(
    phone
      .events('scrcpy')
      .filter(({ started }) => started)
      .slice(-2),
  ).toMatchObject([{ display: 2 }, { display: 2 }]);
  expect([phone.calls('am')[0].slice(1, 3), phone.calls('input')[0].slice(0, 2)]).toEqual([
    ['--display', '2'],
    ['-d', '2'],
  ]);
});
