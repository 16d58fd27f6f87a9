// Whether a template finds its copy and nothing else, and how fast, beside Airtest.
import sharp from 'sharp';
import { centre, contains, whole } from '../../src/core/geometry.ts';
import { locate } from '../../vision/template/locate.ts';
import { quantiles, type Row } from '../measure.ts';
import { type Answer, startAirtest } from './airtest.ts';
import type { Corpus } from './corpus.ts';
import { cropped, fromOtherGames, generated, randomOf, type Trial } from './template-trials.ts';

const CROPS_PER_FRAME = { own: 8, otherGames: 3 };

type Outcome = Answer & { readonly isWrong: boolean };

async function ours({ picture, template }: Trial): Promise<Answer> {
  const [started, used] = [performance.now(), process.cpuUsage()];
  const { matches } = await locate(picture, template);
  const [wallMs, { user, system }] = [performance.now() - started, process.cpuUsage(used)];
  return { places: matches.map(({ bounds }) => centre(bounds)), wallMs, cpuMs: (user + system) / 1000 };
}

function judged({ picture, copy, forbidden = whole(picture) }: Trial, answer: Answer): Outcome {
  const isHit = answer.places.some((place) => contains(copy ?? forbidden, place));
  return { ...answer, isWrong: isHit !== (copy !== undefined) };
}

function summary(name: string, outcomes: readonly Outcome[]): Row {
  const median = (time: 'wallMs' | 'cpuMs'): number =>
    Math.round(
      quantiles(
        outcomes.map((outcome) => outcome[time]),
        0.5,
      )[0] ?? 0,
    );
  return {
    [`${name}: missed or falsely matched`]: outcomes.filter(({ isWrong }) => isWrong).length,
    [`${name}: median ms (CPU)`]: `${median('wallMs')} (${median('cpuMs')})`,
  };
}

async function in720p(corpus: Corpus): Promise<Corpus> {
  const sizes = await Promise.all(corpus.frames.map(({ image }) => sharp(image).metadata()));
  return { ...corpus, frames: corpus.frames.filter((_, index) => sizes[index]?.height === 720) };
}

/** The thresholds were set with seed 1. */
export async function benchTemplates(
  corpus: Corpus | undefined,
  seed: number,
  rounds: number,
  verbose: boolean,
): Promise<Row[]> {
  const frames = corpus && (await in720p(corpus));
  const sources = [
    generated(randomOf(seed), rounds),
    frames ? cropped(frames, randomOf(seed), CROPS_PER_FRAME.own) : [],
    frames ? fromOtherGames(frames, randomOf(seed), CROPS_PER_FRAME.otherGames) : [],
  ];
  const tallies = new Map<string, { own: Outcome[]; peer: Outcome[] }>();
  const airtest = startAirtest();
  try {
    for (const trials of sources) {
      for await (const trial of trials) {
        const { kind, picture, template } = trial;
        const tally = tallies.get(kind) ?? { own: [], peer: [] };
        tallies.set(kind, tally);
        const own = judged(trial, await ours(trial));
        tally.own.push(own);
        tally.peer.push(judged(trial, await airtest.search(picture, template)));
        if (verbose && own.isWrong) console.log(kind, `${template.width}x${template.height}`, own.places);
      }
    }
  } finally {
    airtest.stop();
  }
  return [...tallies]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([kind, { own, peer }]) => ({
      kind,
      trials: own.length,
      ...summary('tapsight', own),
      ...summary('Airtest', peer),
    }));
}
