// The network that says what a detected control is. It runs only on pixels that it has not seen lately.
import { readFile } from 'node:fs/promises';
import { grow, intersect, type Rect, union, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { lazily, openNetwork, REINSTALL_HINT, shippedFile, unavailable } from '../onnx.ts';
import { fingerprint } from '../pixels.ts';
import { keep } from '../read/remembering.ts';
import { panesOf, SIDE, viewOf } from './view.ts';

/** Larger batches are no faster, and the runtime keeps the memory of its largest. */
const BATCH = 32;

/** The classes of each output. Both are in the order of the network's logits. */
type Card = Readonly<Record<'role' | 'icon' | 'checked' | 'position', readonly string[]>>;

/** For each output, the probability of each class that has any to speak of. */
export type Odds = Readonly<Record<keyof Card, ReadonlyMap<string, number>>>;

const LEAST_KEPT = 0.001;

function softmax(classes: readonly string[], logits: Float32Array): Map<string, number> {
  const highest = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - highest));
  const sum = weights.reduce((total, weight) => total + weight, 0);
  const shares = classes.map((name, index): [string, number] => [name, (weights[index] ?? 0) / sum]);
  return new Map(shares.filter(([, share]) => share >= LEAST_KEPT));
}

function oddsOf(card: Card, logits: Float32Array): Odds {
  let start = 0;
  const outputs = Object.entries(card).map(([name, classes]) => {
    start += classes.length;
    return [name, softmax(classes, logits.subarray(start - classes.length, start))];
  });
  return Object.fromEntries(outputs);
}

function keyOf(picture: Picture, box: Rect): string {
  const seen = grow(
    panesOf(box).reduce((all, { from }) => union(all, from), box),
    1,
  );
  const [x, y] = [Math.floor(seen.x), Math.floor(seen.y)];
  const around = { x, y, width: Math.ceil(seen.width), height: Math.ceil(seen.height) };
  const part = intersect(around, whole(picture)) ?? box;
  return `${box.x - part.x},${box.y - part.y},${box.width},${box.height} ${fingerprint(picture, part)}`;
}

export type Classifier = (picture: Picture, boxes: readonly Rect[]) => Promise<Odds[]>;

export function createClassifier(): Classifier {
  const load = lazily(async () => {
    try {
      const card: Card = JSON.parse(await readFile(shippedFile('#models/classifier.json'), 'utf8'));
      return { card, file: shippedFile('#models/classifier.onnx') };
    } catch (error) {
      throw unavailable('classifier', error, REINSTALL_HINT);
    }
  });
  const open = lazily(async () => openNetwork((await load()).file, REINSTALL_HINT));
  const remembered = new Map<string, Odds>();

  async function run(picture: Picture, boxes: readonly Rect[]): Promise<Odds[]> {
    const [{ card }, network] = [await load(), await open()];
    const views = Buffer.concat(boxes.map((box) => viewOf(picture, box)));
    const [output] = await network.run(views, [boxes.length, SIDE, SIDE, 4]);
    const [logits, length] = [output?.data ?? new Float32Array(), output?.dims[1] ?? 0];
    return boxes.map((_, index) => oddsOf(card, logits.subarray(index * length, (index + 1) * length)));
  }

  return async (picture, boxes) => {
    const keyed = boxes.map((box) => ({ box, key: keyOf(picture, box) }));
    const known = new Map(keyed.map(({ key }) => [key, remembered.get(key)]));
    const unseen = [...new Map(keyed.filter(({ key }) => !known.get(key)).map((each) => [each.key, each])).values()];
    for (let start = 0; start < unseen.length; start += BATCH) {
      const batch = unseen.slice(start, start + BATCH);
      const odds = await run(
        picture,
        batch.map(({ box }) => box),
      );
      for (const [index, { key }] of batch.entries()) known.set(key, odds[index]);
    }
    for (const [key, odds] of known) if (odds) keep(remembered, key, odds);
    return keyed.flatMap(({ key }) => known.get(key) ?? []);
  };
}
