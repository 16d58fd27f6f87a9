// The resident process over many mixed commands on an animated game: its memory, its descriptors and its disk.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../src/index.ts';
import { Fixture, fixturePath, PYTHON } from '../../test/rig/fixture.ts';
import { type Row, scratchFolder } from '../measure.ts';

const SCENES = ['menu', 'list', 'shop', 'pad'];
const SAMPLES = 5;

function usageOf(pid: number, state: string): Row {
  const memory = (name: string): number =>
    Math.round(Number(new RegExp(`${name}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024);
  const files = readdirSync(state, { recursive: true, encoding: 'utf8' });
  const bytes = files.reduce(
    (sum, file) => sum + (statSync(join(state, file), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
  return {
    'memory, MB': memory('VmRSS'),
    'peak, MB': memory('VmHWM'),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    'disk, MB': Math.round(bytes / 1e5) / 10,
  };
}

export async function benchEndurance(looks: number): Promise<Row[]> {
  const folder = scratchFolder();
  const state = join(folder, 'state');
  const rows: Row[] = [];
  {
    await using tap = await connect({ virtual: true, env: { ...process.env, TAPSIGHT_HOME: state } });
    const game = new Fixture(folder);
    await tap.launch(PYTHON, { args: [fixturePath('game.py'), game.folder] });
    await tap.resizeWindow({ width: 1280, height: 720 });
    const { pid = 0 } = await tap.session();
    const others = [() => tap.press({ keys: 'a', report: false }), () => tap.listWindows(), () => tap.logs()];
    for (let look = 1; look <= looks; look += 1) {
      if (look % 10 === 0) await game.order({ scene: SCENES[(look / 10) % SCENES.length], price: look });
      await (look % 4 === 0 ? tap.screenshot() : tap.snapshot());
      await others[look % others.length]?.();
      if (look % Math.ceil(looks / SAMPLES) === 0)
        rows.push({ looks: look, commands: 2 * look, ...usageOf(pid, state) });
    }
  }
  rmSync(folder, { recursive: true, force: true });
  return rows;
}
