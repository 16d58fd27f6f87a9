// The evaluation corpus, which is not part of the project: its frames, and its own definition of the scores.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Region } from '../../src/core/vision.ts';

export interface Target {
  readonly box: readonly [x: number, y: number, width: number, height: number];
  readonly kind: 'text' | 'icon';
  readonly text?: string;
}

export interface Frame {
  readonly name: string;
  readonly image: string;
  readonly targets: readonly Target[];
}

export type Scores = Readonly<Record<'reach' | 'iconFit' | 'captions' | 'clutter' | 'regions', number | null>>;

/** Each is a percentage. Saying nothing is neither right nor wrong. */
export type Understanding = Readonly<
  Record<
    'roles' | 'wrongRoles' | 'states' | 'wrongStates' | 'icons' | 'wrongIcons' | 'labels' | 'positions',
    number | null
  >
>;

type Results = readonly (Frame & { readonly regions: readonly Region[] })[];

export interface Corpus {
  readonly folder: string;
  readonly frames: readonly Frame[];
  score(results: Results): Scores;
  understanding(results: Results): Understanding;
}

export async function openCorpus(folder: string): Promise<Corpus> {
  const { frames, score, understanding } = await import(pathToFileURL(resolve(folder, 'score.mjs')).href);
  return { folder, frames: frames(join(folder, 'games')), score, understanding };
}

/** The pairs in which every listed control stays as it is while the scenery moves: [before, after]. */
export function animatedPairs({ folder }: Corpus): [string, string][] {
  const pairs = join(folder, 'games', 'pairs');
  return readdirSync(pairs).flatMap((name): [string, string][] => {
    const { targets }: { targets: { expect: string }[] } = JSON.parse(
      readFileSync(join(pairs, name, 'case.json'), 'utf8'),
    );
    const isUnchanged = targets.every(({ expect }) => expect === 'fresh');
    return isUnchanged ? [[join(pairs, name, 'a.png'), join(pairs, name, 'b.png')]] : [];
  });
}

/** A label longer than this wraps, and is a paragraph rather than a caption. */
const LONGEST_CAPTION = 40;

function phoneTarget(node: string): Target[] {
  const text = node.match(/ text="([^"&]*)"/)?.[1] ?? '';
  const [left = 0, top = 0, right = 0, bottom = 0] =
    node
      .match(/bounds="\[(\d+),(\d+)\]\[(\d+),(\d+)\]"/)
      ?.slice(1)
      .map(Number) ?? [];
  const box = [left, top, right - left, bottom - top] as const;
  if (right <= left || bottom <= top) return [];
  if (text.trim()) return text.length <= LONGEST_CAPTION ? [{ box, kind: 'text', text }] : [];
  return /clickable="true"/.test(node) && /class="[^"]*Image/.test(node) ? [{ box, kind: 'icon' }] : [];
}

/**
 * The Android screenshots, labelled by their dumps' leaves: short texts and clickable pictures. A dump also lists what
 * is covered or cut off, so nothing can score 100%, and its boxes are touch areas, so iconFit and clutter mean nothing.
 */
export function phoneFrames({ folder }: Corpus): Frame[] {
  const phones = join(folder, 'android');
  return readdirSync(phones)
    .filter((file) => file.endsWith('.png'))
    .map((file) => {
      const name = file.slice(0, -'.png'.length);
      const leaves = readFileSync(join(phones, `${name}.xml`), 'utf8').match(/<node [^>]*\/>/g) ?? [];
      return { name, image: join(phones, file), targets: leaves.flatMap(phoneTarget) };
    });
}
