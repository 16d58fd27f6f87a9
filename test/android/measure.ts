// The figures of docs/android.md. After `npm run test:android`: npx tsx test/android/measure.ts
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Phone } from '../../adapters/android/adb/phone.ts';
import { sh } from '../../adapters/android/adb/script.ts';
import { AdbServer, chooseDevice } from '../../adapters/android/adb/server.ts';
import { decodeScreencap } from '../../adapters/android/screen/screencap.ts';
import { refIn } from '../rig/cli.ts';
import { Bench } from './rig/bench.ts';
import { FORM, GAME } from './rig/phone.ts';

const RUNS = 15;

async function report(what: string, measure: () => Promise<number>): Promise<void> {
  const times: number[] = [];
  while (times.length < RUNS) times.push(Math.round(await measure()));
  times.sort((a, b) => a - b);
  console.log(`${what}: median ${times[RUNS >> 1]} ms, from ${times[0]} to ${times.at(-1)}`);
}

const bench = await Bench.start();
const cli = bench.cli();
try {
  const phone = await bench.phone();
  for (const path of ['stock tools', 'fast path']) {
    if (path === 'fast path') await phone.installServer(cli);
    for (const [kind, app, caption] of [
      ['region', GAME, 'Play'],
      ['element', FORM, 'Idle'],
    ] as const) {
      const ref = refIn((await phone.launch(cli, app)).look, caption);
      await report(`gap, ${kind}, ${path}`, async () => (await cli.ok('tap', ref, '--no-report')).guard.gapMs);
      await phone.reset();
    }
  }

  const frame = join(phone.folder, 'frame');
  writeFileSync(
    frame,
    Buffer.concat([new Uint8Array(Uint32Array.of(1080, 2400, 1, 1).buffer), Buffer.alloc(4 * 1080 * 2400)]),
  );
  const server = new AdbServer(bench.env);
  const direct = await Phone.connect(server, chooseDevice(await server.devices(), undefined));
  await report('a 1080x2400 frame through adb, decoded', async () => {
    const start = performance.now();
    decodeScreencap((await direct.run('cat', sh`cat ${frame}`)).stdout);
    return performance.now() - start;
  });
} finally {
  await cli.close();
  await bench.close();
}
