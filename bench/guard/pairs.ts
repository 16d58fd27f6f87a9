// The guard on a corpus of before-and-after pairs, for a tap on a region and for a bare point.
import { readdir, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compose } from '../../src/compose.ts';
import { area, centre, contains, type Rect } from '../../src/core/geometry.ts';
import { type Aim, aimAtItem, aimAtPoint, type PixelLook } from '../../src/core/guard/aim.ts';
import { judge } from '../../src/core/guard/verdict.ts';
import { isRegion } from '../../src/core/look/look.ts';
import { merge } from '../../src/core/look/merge.ts';
import type { Row } from '../measure.ts';

interface Case {
  readonly targets: readonly { box: [number, number, number, number]; expect: 'fresh' | 'stale' }[];
}

const { vision } = compose(tmpdir());

async function lookAt(file: string): Promise<PixelLook> {
  const picture = await vision.load(file);
  return { picture, items: merge([], await vision.detect(picture)), pointer: undefined, takenAt: 0 };
}

/** The ways to aim at a labelled control. One that was not detected has no region to aim at. */
function aimsAt(box: Rect, look: PixelLook): Record<string, Aim | undefined> {
  const [region] = look.items
    .filter(isRegion)
    .filter(({ bounds }) => contains(box, centre(bounds)))
    .sort((a, b) => area(b.bounds) - area(a.bounds));
  return { region: region && aimAtItem(region, region.bounds), point: aimAtPoint(vision, look, centre(box)) };
}

export async function benchPairs(corpus: string, verbose: boolean): Promise<Row[]> {
  const folder = join(corpus, 'games', 'pairs');
  const trials: { way: string; kind: string; verdict: string }[] = [];
  for (const name of await readdir(folder)) {
    const { targets }: Case = JSON.parse(await readFile(join(folder, name, 'case.json'), 'utf8'));
    const [before, after] = [await lookAt(join(folder, name, 'a.png')), await lookAt(join(folder, name, 'b.png'))];
    for (const [
      index,
      {
        box: [x, y, width, height],
        expect,
      },
    ] of targets.entries()) {
      const box = { x, y, width, height };
      const isIdentical = vision.compare(before.picture, after.picture, box) === 'identical';
      const kind = expect === 'stale' && isIdentical ? 'identical' : expect;
      for (const [way, aim] of Object.entries(aimsAt(box, before))) {
        if (!aim) continue;
        const objection = judge(vision, { before, after }, aim);
        const verdict = !objection ? 'accepted' : objection.check === 'panel' ? 'panel' : 'refused';
        trials.push({ way, kind, verdict });
        const isWrong = (verdict === 'accepted') !== (kind === 'fresh');
        if (verbose && isWrong) console.log(name, index, way, kind, JSON.stringify(aim), objection?.why ?? 'accepted');
      }
    }
  }
  return ['region', 'point'].map((way) => {
    const tally = (kind: string, ...verdicts: string[]): string => {
      const all = trials.filter((trial) => trial.way === way && trial.kind === kind);
      return `${all.filter(({ verdict }) => verdicts.includes(verdict)).length} of ${all.length}`;
    };
    return {
      target: way,
      'wrong accepts': tally('stale', 'accepted'),
      'wrong accepts behind a modal that dims nothing': tally('identical', 'accepted'),
      'wrong refusals': tally('fresh', 'refused'),
      'refused for a new panel that is not modal': tally('fresh', 'panel'),
    };
  });
}
