// The Android figures of docs/figures.md. After `npm run test:android`: npx tsx test/android/measure.ts
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import sharp from 'sharp';
import { Phone } from '../../adapters/android/adb/phone.ts';
import { sh } from '../../adapters/android/adb/script.ts';
import { AdbServer, chooseDevice } from '../../adapters/android/adb/server.ts';
import { decodeScreencap } from '../../adapters/android/screen/screencap.ts';
import { Decoder } from '../../adapters/android/video/decoder.ts';
import { refIn } from '../rig/cli.ts';
import { Bench } from './rig/bench.ts';
import { Codec } from './rig/codec.ts';
import { FORM, GAME } from './rig/phone.ts';

const RUNS = 40;
/** A tap with its report takes seconds. */
const REPORTED_RUNS = 16;
const SCREEN = { width: 1080, height: 2400 };

function print(what: string, figures: number[]): void {
  const sorted = figures.map(Math.round).sort((a, b) => a - b);
  const at = (share: number): number | undefined => sorted[Math.ceil(share * sorted.length) - 1];
  console.log(`${what}: median ${at(0.5)}, p95 ${at(0.95)}, most ${at(1)}`);
}

async function report(what: string, measure: (run: number) => Promise<number>, runs = RUNS): Promise<void> {
  const figures: number[] = [];
  while (figures.length < runs) figures.push(await measure(figures.length));
  print(what, figures);
}

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const bench = await Bench.start();
const cli = bench.cli();
try {
  const phone = await bench.phone();
  const shot = join(cli.folder, 'game.png');
  for (const path of ['stock tools', 'fast path']) {
    if (path === 'fast path') await phone.installServer(cli);
    for (const [kind, app, caption] of [
      ['region', GAME, 'Play'],
      ['element', FORM, 'Idle'],
    ] as const) {
      const ref = refIn((await phone.launch(cli, app)).look, caption);
      await report(`gap in ms, ${kind}, ${path}`, async () => (await cli.ok('tap', ref, '--no-report')).guard.gapMs);
      await phone.reset();
    }
    await phone.launch(cli, GAME);
    if (path === 'stock tools') await cli.ok('screenshot', shot);
    for (const captions of [['Options', 'Back'], ['Skylark']]) {
      const times: number[] = [];
      await report(
        `captures for a tap on ${captions.join(' or ')}, ${path}`,
        async (run) => {
          const before = phone.calls('screencap').length;
          times.push(await timed(() => cli.ok('tap', '--text', captions[run % captions.length] ?? '')));
          return phone.calls('screencap').length - before;
        },
        REPORTED_RUNS,
      );
      print('  its whole command in ms', times);
    }
    await phone.reset();
  }
  await cli.ok('session', 'stop');

  // The game's frame at a phone's size, with room to scroll.
  const tall = await sharp(shot)
    .resize(SCREEN.width, SCREEN.height + 4 * RUNS, { fit: 'fill' })
    .ensureAlpha()
    .raw()
    .toBuffer();
  const scrolled = (rows: number): Buffer =>
    tall.subarray(4 * SCREEN.width * rows, 4 * SCREEN.width * (rows + SCREEN.height));
  const file = join(phone.folder, 'frame');
  writeFileSync(
    file,
    Buffer.concat([new Uint8Array(Uint32Array.of(SCREEN.width, SCREEN.height, 1, 1).buffer), scrolled(0)]),
  );
  const server = new AdbServer(bench.env);
  const direct = await Phone.connect(server, chooseDevice(await server.devices(), undefined));
  const [raw, gzipped] = [() => direct.run('cat', sh`cat ${file}`), () => direct.run('gzip', sh`gzip -1 < ${file}`)];
  const png = () =>
    sharp(scrolled(0), { raw: { ...SCREEN, channels: 4 } })
      .png({ adaptiveFiltering: true })
      .toBuffer();
  const sizes = [(await raw()).stdout, (await gzipped()).stdout, await png()].map(({ length }) => length);
  console.log(`1080x2400 in bytes, raw, gzipped and as PNG: ${sizes.join(', ')}`);
  await report('raw through adb in ms', () => timed(async () => decodeScreencap((await raw()).stdout)));
  await report('gzipped through adb in ms', () =>
    timed(async () => decodeScreencap(gunzipSync((await gzipped()).stdout))),
  );
  await report('only making the PNG in ms', () => timed(png));

  using codec = new Codec();
  let decoder: Decoder | undefined;
  await report('decoding a scrolling 1080x2400 frame in ms', async (run) => {
    const { configuration, frame } = await codec.encode({ ...SCREEN, data: scrolled(4 * run) });
    decoder ??= new Decoder(configuration);
    return timed(() => decoder?.decode(frame));
  });
  await report('making its picture in ms', () => timed(() => decoder?.picture(SCREEN)));
} finally {
  await cli.close();
  await bench.close();
}
