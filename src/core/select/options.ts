// What a selector needs of a look, apart from its items.
import type { Comparer } from '../comparison.ts';
import { type Look, scaleOf } from '../look/look.ts';
import type { MatchOptions } from './selector.ts';

export function optionsFor(vision: Pick<Comparer, 'outlinesAround'>, look: Look): MatchOptions {
  const { picture } = look;
  return { scale: scaleOf(look), outlines: picture && ((place) => vision.outlinesAround(picture, place)) };
}
