// Time and memory. Every time includes decoding the PNG file, since the peer takes nothing else.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { area, type Size } from '../../src/core/geometry.ts';
import { quantiles, type Row, scratchFolder } from '../measure.ts';
import { PEER } from './contestants.ts';
import { animatedPairs, type Corpus, phoneFrames } from './corpus.ts';
import { atLeast, atMost, mean } from './figures.ts';
import { startTimer, type Time, type Timer } from './timer.ts';

const HD: Size = { width: 1280, height: 720 };
const SIZES: readonly Size[] = [
  { width: 1920, height: 1080 },
  { width: 2560, height: 1440 },
  { width: 3840, height: 2160 },
];
const REPEATS = 3;
/** Repeated runs on a shared machine differ by about this factor. */
const NOISE = 1.2;
/** More lines than a reader remembers, so that its memories fill up and turn over. */
const MEMORY_PICTURES = 200;

/** No phone screen is timed, so warming up on one puts none of the timed lines in a reader's memory. */
const warmUpFileOf = (corpus: Corpus): string => phoneFrames(corpus)[0]?.image ?? '';

async function inHd(files: readonly string[]): Promise<string[]> {
  const sizes = await Promise.all(files.map((file) => sharp(file).metadata()));
  return files.filter((_, index) => sizes[index]?.width === HD.width && sizes[index].height === HD.height);
}

/** The mean, over the runs, of the time for each run's last file. Of the repeats, the quickest was least disturbed. */
async function timeOfLast(timer: Timer, runs: readonly string[][]): Promise<Pick<Time, 'wallMs' | 'cpuMs'>> {
  const quickest: Time[] = [];
  for (const files of runs) {
    const times: Time[] = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) times.push(...(await timer.time(files)).slice(-1));
    quickest.push(times.reduce((a, b) => (b.wallMs < a.wallMs ? b : a)));
  }
  return { wallMs: mean(quickest.map(({ wallMs }) => wallMs)), cpuMs: mean(quickest.map(({ cpuMs }) => cpuMs)) };
}

const shown = ({ wallMs, cpuMs }: Pick<Time, 'wallMs' | 'cpuMs'>): string =>
  `${Math.round(wallMs)} ms (CPU ${Math.round(cpuMs)})`;

function comparison(name: string, ours: Omit<Time, 'megabytes'>, peer: Omit<Time, 'megabytes'>, goal: number): Row[] {
  return [
    { figure: name, value: `${shown(ours)}; ${PEER} ${shown(peer)}` },
    atLeast('times as fast', peer.wallMs / ours.wallMs, goal),
    atLeast('by CPU time', peer.cpuMs / ours.cpuMs, goal),
  ];
}

/** 720p frames side by side, so that a larger picture has as many controls for its area, and none of them twice. */
async function mosaic(frames: readonly string[], size: Size, file: string): Promise<string> {
  const tiles = frames.slice(0, 9).map((input, index) => ({
    input,
    left: (index % 3) * HD.width,
    top: Math.floor(index / 3) * HD.height,
  }));
  const create = { width: 3 * HD.width, height: 3 * HD.height, channels: 3, background: 'black' } as const;
  const all = await sharp({ create }).composite(tiles).png({ compressionLevel: 1 }).toBuffer();
  await sharp(all)
    .extract({ left: 0, top: 0, ...size })
    .removeAlpha()
    .toFile(file);
  return file;
}

export async function speed(corpus: Corpus): Promise<Row[]> {
  const [warmUpFile, scratch] = [warmUpFileOf(corpus), scratchFolder()];
  const frames = await inHd(corpus.frames.map(({ image }) => image));
  const pairs = animatedPairs(corpus);
  const [ours, peer] = [startTimer('tapsight', warmUpFile), startTimer(PEER, warmUpFile)];
  try {
    const alone = frames.map((file) => [file]);
    const [first, peerFirst] = [await timeOfLast(ours, alone), await timeOfLast(peer, alone)];
    const still = await timeOfLast(
      ours,
      frames.map((file) => [file, file]),
    );
    const [moving, peerMoving] = [
      await timeOfLast(ours, pairs),
      await timeOfLast(
        peer,
        pairs.map(([, b]) => [b]),
      ),
    ];
    const figures = [
      ...comparison(`first parse, ${frames.length} frames of 720p`, first, peerFirst, 4),
      ...comparison('second look, same pixels', still, peerFirst, 10),
      ...comparison(`second look, scenery moved, ${pairs.length} pairs`, moving, peerMoving, 10),
    ];
    for (const size of SIZES) {
      const name = `${size.width}x${size.height}`;
      const time = await timeOfLast(ours, [[await mosaic(frames, size, join(scratch, `${name}.png`))]]);
      const growth = time.cpuMs / first.cpuMs / (area(size) / area(HD));
      figures.push({ figure: `first parse, ${name}`, value: shown(time) });
      figures.push(atMost('CPU time a pixel, over that at 720p', growth, NOISE));
    }
    return figures;
  } finally {
    ours.stop();
    peer.stop();
    rmSync(scratch, { recursive: true });
  }
}

export async function memory(corpus: Corpus, looks: number): Promise<Row[]> {
  const [warmUpFile, scratch] = [warmUpFileOf(corpus), scratchFolder()];
  const pictures: string[] = [];
  for (let index = 0; index < Math.min(looks, MEMORY_PICTURES); index++) {
    const file = join(scratch, `tinted-${index}.png`);
    const tinted = sharp(corpus.frames[index % corpus.frames.length]?.image).linear(1 - index / 1000, 0);
    await tinted.png({ compressionLevel: 1 }).toFile(file);
    pictures.push(file);
  }
  const timer = startTimer('tapsight', warmUpFile);
  const files = Array.from({ length: looks }, (_, index) => pictures[index % pictures.length] ?? '');
  const megabytes = (await timer.time(files).finally(timer.stop)).map((time) => time.megabytes);
  rmSync(scratch, { recursive: true });
  const fifth = (index: number): number =>
    quantiles(megabytes.slice((index * looks) / 5, ((index + 1) * looks) / 5), 0.5)[0] ?? 0;
  return [
    atMost(`peak memory over ${looks} looks`, Math.max(...megabytes), 500, ' MB'),
    atMost('growth from the second fifth to the last', 100 * (fifth(4) / fifth(1) - 1), 10, '%'),
  ];
}
