// The corpus's scores, and how steady regions are while scenery moves.
import { iou } from '../../src/core/geometry.ts';
import type { DetectOptions, Region } from '../../src/core/vision.ts';
import { imageFiles } from '../../vision/image-files.ts';
import type { Row } from '../measure.ts';
import { freshReader } from './contestants.ts';
import { animatedPairs, type Corpus, type Frame, phoneFrames, type Understanding } from './corpus.ts';
import { atLeast, atMost } from './figures.ts';

/** PP-OCRv4, the peer's recogniser, reading the lines that our detector found. */
const PADDLE: DetectOptions = { lang: 'zh' };
const SAME_BOX_IOU = 0.8;

async function parsed(frames: readonly Frame[], options?: DetectOptions): Promise<(Frame & { regions: Region[] })[]> {
  const results = [];
  for (const frame of frames) {
    results.push({ ...frame, regions: await freshReader().detect(await imageFiles.load(frame.image), options) });
  }
  return results;
}

const gameOf = ({ name }: Frame): string => `${name.split('-')[0]}${name.endsWith('-ko') ? ' (Korean)' : ''}`;

async function steadiness(corpus: Corpus): Promise<Row> {
  const lacking = (some: Region[], others: Region[]): Region[] =>
    some.filter(
      (one) => !others.some(({ bounds, text }) => text === one.text && iou(bounds, one.bounds) > SAME_BOX_IOU),
    );
  const pairs = animatedPairs(corpus);
  let [seen, different, worded] = [0, 0, 0];
  for (const [first, second] of pairs) {
    const reader = freshReader();
    const before = await reader.detect(await imageFiles.load(first));
    const after = await reader.detect(await imageFiles.load(second));
    const changes = [...lacking(before, after), ...lacking(after, before)];
    seen += before.length + after.length;
    different += changes.length;
    worded += changes.filter(({ text }) => text).length;
  }
  return {
    figure: `regions in only one picture of ${pairs.length} animated pairs`,
    value: `${different} of ${seen}, ${worded} with text`,
  };
}

function understood(scores: Understanding): Row[] {
  return [
    atLeast('roles', scores.roles ?? 0, 60, '%'),
    atMost('wrong roles', scores.wrongRoles ?? 0, 3, '%'),
    atLeast('states', scores.states ?? 0, 80, '%'),
    atMost('wrong states', scores.wrongStates ?? 0, 0, '%'),
    atLeast('icons', scores.icons ?? 0, 65, '%'),
    atMost('wrong icons', scores.wrongIcons ?? 0, 4, '%'),
    atLeast('labels', scores.labels ?? 0, 70, '%'),
    { figure: 'positions', value: `${scores.positions}%` },
  ];
}

export async function accuracy(corpus: Corpus): Promise<Row[]> {
  const [ours, paddle] = [await parsed(corpus.frames), await parsed(corpus.frames, PADDLE)];
  const [phones, paddlePhones] = [await parsed(phoneFrames(corpus)), await parsed(phoneFrames(corpus), PADDLE)];
  const captions = (name: string, own: typeof ours, other: typeof ours): Row => ({
    figure: `captions, ${name}`,
    value: `${corpus.score(own).captions}% (PP-OCRv4 on the same lines: ${corpus.score(other).captions}%)`,
  });
  const { reach, iconFit, captions: read, clutter } = corpus.score(ours);
  return [
    atLeast(`reach, ${ours.length} game frames`, reach ?? 0, 99, '%'),
    atLeast('iconFit', iconFit ?? 0, 85, '%'),
    atMost('clutter', clutter ?? 0, 6),
    atLeast('captions', read ?? 0, 98, '%'),
    ...[...new Set(ours.map(gameOf))].map((game) => {
      const isOfGame = (frame: Frame): boolean => gameOf(frame) === game;
      return captions(game, ours.filter(isOfGame), paddle.filter(isOfGame));
    }),
    ...understood(corpus.understanding(ours)),
    { figure: `reach, ${phones.length} Android screens`, value: `${corpus.score(phones).reach}%` },
    captions('Android', phones, paddlePhones),
    await steadiness(corpus),
  ];
}
