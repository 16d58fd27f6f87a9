// The guard on generated screens, through the real detector, reader and verdict. Each seed is one look and many changes.
import { area, centre, contains, grow } from '../../src/core/geometry.ts';
import { type Aim, aimAtItem, aimAtPoint, type PixelLook } from '../../src/core/guard/aim.ts';
import type { Evidence, Objection } from '../../src/core/guard/evidence.ts';
import { judge } from '../../src/core/guard/verdict.ts';
import { isRegion } from '../../src/core/look/look.ts';
import { merge } from '../../src/core/look/merge.ts';
import type { Vision } from '../../src/core/operation.ts';
import type { Picture } from '../../src/core/vision.ts';
import { Codec } from '../../test/android/rig/codec.ts';
import type { Row } from '../measure.ts';
import { Dice } from './dice.ts';
import { afterSeconds, CHANGES, isStale } from './screens/changes.ts';
import { draw, type Part, type Screen } from './screens/drawing.ts';
import { Kit, screenOf } from './screens/layouts.ts';

/** The guard's thresholds were tuned on seeds below this one. */
export const FIRST_UNTUNED_SEED = 600_000;
const FPS = 30;
/** Where the mouse rests until a change moves it. */
const RESTING = { x: 630, y: 440 };

export interface Tap {
  readonly seed: number;
  readonly layout: string;
  readonly language: string;
  readonly scenery: 'still' | 'moving';
  readonly change: string;
  readonly isStale: boolean;
  readonly aim: Aim;
  readonly evidence: Evidence;
  readonly objection: Objection | undefined;
}

/** By its region, or else by a point on it. Bare text is aimed at near its start, since its box is wider than its words. */
function aimAt(vision: Vision, look: PixelLook, { bounds, align }: Part, dice: Dice): Aim {
  const point = align === 'start' ? { x: bounds.x + 12, y: centre(bounds).y } : centre(bounds);
  const [region] = look.items
    .filter(isRegion)
    .filter((item) => contains(item.bounds, point) && contains(grow(bounds, 2), centre(item.bounds)))
    .sort((a, b) => area(b.bounds) - area(a.bounds));
  return dice.chance(0.7) && region ? aimAtItem(region, region.bounds) : aimAtPoint(vision, look, point);
}

/** The targets of one frame ask for many of the same comparisons. */
function remembering(vision: Vision): Vision {
  const ids = new Map<unknown, number>();
  const answers = new Map<string, unknown>();
  const idOf = (_key: string, value: unknown): unknown =>
    value instanceof Object && 'data' in value ? (ids.get(value) ?? ids.set(value, ids.size).size - 1) : value;
  const once =
    <Args extends unknown[], Answer>(work: (...args: Args) => Answer) =>
    (...args: Args): Answer => {
      const key = work.name + JSON.stringify(args, idOf);
      if (!answers.has(key)) answers.set(key, work(...args));
      return answers.get(key) as Answer;
    };
  const { compare, outlinesAround, surfaceOf, standingShare } = vision;
  return {
    ...vision,
    compare: once(compare),
    outlinesAround: once(outlinesAround),
    surfaceOf: once(surfaceOf),
    standingShare: once(standingShare),
  };
}

/** With `asVideo`, a seed's frames are one H.264 stream, in which each is the first frame after its change. */
export async function* tapsOf(given: Vision, seed: number, asVideo = false): AsyncGenerator<Tap> {
  using codec = asVideo ? new Codec() : undefined;
  const capture = async (shown: Screen): Promise<Picture> => (codec ? codec.pass(await draw(shown)) : draw(shown));
  const vision = remembering(given);
  const dice = new Dice(seed);
  const kit = new Kit(dice);
  const { layout, screen } = screenOf(kit);
  const scenery = kit.hasScenery && dice.chance(0.7) ? 'moving' : 'still';
  const drawsPointer = dice.chance(0.5);
  async function lookAt(shown: Screen, seconds: number, pointer = RESTING): Promise<PixelLook> {
    const picture = await capture(shown);
    return { picture, items: merge([], await vision.detect(picture)), pointer, takenAt: 1000 * seconds };
  }
  const before = await lookAt(screen, 0);

  for (const [name, changer] of Object.entries(CHANGES)) {
    const change = changer(screen.parts, kit);
    if (!change) continue;
    const seconds = dice.between(1, 12);
    const at = (wholeSeconds: number, frames = 0): Screen => ({
      ...screen,
      parts: afterSeconds(change.parts, wholeSeconds),
      time: scenery === 'moving' ? FPS * wholeSeconds + frames : 0,
      cursor: drawsPointer ? change.pointer : undefined,
    });
    const after = await lookAt(at(seconds), seconds, change.pointer);
    // A live press has the same frames: one from just before if the window moves, and a later one if the verdict asks.
    const nearby = scenery === 'moving' ? [await capture(at(seconds, -2))] : [];
    let next: PixelLook | undefined;
    for (const [index, part] of screen.parts.entries()) {
      if (part.kind !== 'target') continue;
      const aim = aimAt(vision, before, part, dice);
      const evidence = { before, after, nearby };
      let objection = judge(vision, evidence, aim);
      if (objection?.doubt && objection.doubt !== 'style') {
        next ??= await lookAt(at(seconds + 1), seconds + 1, change.pointer);
        objection = judge(vision, { ...evidence, nearby: [...nearby, next.picture], later: [next] }, aim);
      }
      const facts = { seed, layout, language: kit.language.code, scenery, change: name } as const;
      yield { ...facts, isStale: isStale(screen.parts, change, index), aim, evidence, objection };
    }
  }
}

/** Runs seeds from `firstSeed` on until `staleTaps` stale taps have been tried. */
export async function benchLayouts(
  vision: Vision,
  staleTaps: number,
  firstSeed: number,
  verbose: boolean,
  asVideo = false,
): Promise<Row[]> {
  const tallies = new Map<string, { stale: number; wrong: number; good: number; needless: number }>();
  let seed = firstSeed;
  for (; (tallies.get('all')?.stale ?? 0) < staleTaps; seed += 1) {
    for await (const tap of tapsOf(vision, seed, asVideo)) {
      const isMistake = tap.isStale === (tap.objection === undefined);
      for (const key of [
        'all',
        `layout: ${tap.layout}`,
        `language: ${tap.language}`,
        `scenery: ${tap.scenery}`,
        `change: ${tap.change}`,
      ]) {
        const tally = tallies.get(key) ?? { stale: 0, wrong: 0, good: 0, needless: 0 };
        tally[tap.isStale ? 'stale' : 'good'] += 1;
        tally[tap.isStale ? 'wrong' : 'needless'] += Number(isMistake);
        tallies.set(key, tally);
      }
      if (verbose && isMistake)
        console.log(
          seed,
          tap.layout,
          tap.language,
          tap.scenery,
          tap.change,
          JSON.stringify(tap.aim),
          tap.objection?.why ?? 'PRESSED',
        );
    }
  }
  const rows = [...tallies]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([taps, { stale, wrong, good, needless }]) => ({
      taps,
      'wrong taps': `${wrong} of ${stale}`,
      'needless refusals': `${needless} of ${good}`,
    }));
  return [...rows, { taps: `seeds ${firstSeed} to ${seed - 1}` }];
}
