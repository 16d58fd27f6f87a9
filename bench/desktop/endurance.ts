// The resident process over many mixed commands on an animated game: its memory, its descriptors and its disk.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../src/core/errors.ts';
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

/** Refusals are part of the mix. */
function ifStale(error: unknown): void {
  if (!hasCode(error, 'STALE_FRAME') && !hasCode(error, 'SNAPSHOT_NOT_FOUND')) throw error;
}

export async function benchEndurance(commands: number): Promise<Row[]> {
  const folder = scratchFolder();
  const state = join(folder, 'state');
  const rows: Row[] = [];
  let [turns, lastLook] = [0, ''];
  {
    await using tap = await connect({ virtual: true, env: { ...process.env, TAPSIGHT_HOME: state } });
    const game = new Fixture(folder);
    await tap.launch(PYTHON, { args: [fixturePath('game.py'), game.folder] });
    await tap.resizeWindow({ width: 1280, height: 720 });
    const { pid = 0 } = await tap.session();
    const round = [
      () => tap.snapshot(),
      () => tap.press({ keys: 'a', report: false }),
      () => tap.listWindows(),
      () => tap.logs(),
      async () => game.order({ scene: SCENES[++turns % SCENES.length], price: turns }).then(() => tap.snapshot()),
      () => tap.clipboardSet({ value: `turn ${turns}` }),
      () => tap.clipboardGet(),
      async () => {
        lastLook = (await tap.screenshot()).id;
      },
      () => tap.click({ ref: `@${lastLook}:20,700`, report: false }).catch(ifStale),
      () => tap.click({ ref: '@gone00:r1' }).catch(ifStale),
    ];
    for (let count = 1; count <= commands; count += 1) {
      await round[(count - 1) % round.length]?.();
      if (count % Math.ceil(commands / SAMPLES) === 0) rows.push({ commands: count, ...usageOf(pid, state) });
    }
  }
  rmSync(folder, { recursive: true, force: true });
  return rows;
}
