import { grow, intersect, whole } from '../../src/core/geometry.ts';
import { fingerprint } from '../pixels.ts';
import { ReadInk } from './read-ink.ts';
import type { Reading, Recogniser } from './recogniser.ts';

/** Some dozens of dense screens, in about a megabyte. */
const REMEMBERED_LINES = 4096;
/** A quarter of the line's height: room for a minus sign or a decimal point that its box just missed. */
const MARGIN = 0.25;

/** Makes the entry the newest, and drops the oldest when there are too many. */
export function keep<T>(entries: Map<string, T>, key: string, value: T): void {
  entries.delete(key);
  entries.set(key, value);
  const [oldest] = entries.keys();
  if (entries.size > REMEMBERED_LINES && oldest) entries.delete(oldest);
}

/**
 * Reads a line only if these exact pixels have not been read lately, nor the same ink in this place. It is then read with
 * what last stood there.
 */
export function remembering(recogniser: Recogniser): Recogniser {
  const byPixels = new Map<string, Reading>();
  const byPlace = new Map<string, string>();
  const byInk = new ReadInk();
  return {
    async read(picture, line) {
      const margin = Math.ceil(MARGIN * line.height);
      const around = intersect(grow(line, margin, Math.ceil(margin / 2)), whole(picture)) ?? line;
      const pixels = fingerprint(picture, around);
      const place = `${line.x},${line.y},${line.width},${line.height}`;
      let reading = byPixels.get(pixels);
      const standing = reading ? undefined : byInk.readingOf(place, picture, around);
      if (standing) return standing;
      reading ??= await recogniser.read(picture, line, byPlace.get(place));
      byInk.keep(place, picture, { line, around, reading });
      keep(byPixels, pixels, reading);
      keep(byPlace, place, reading.text);
      return reading;
    },
  };
}
