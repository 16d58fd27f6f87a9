import { grow, intersect, whole } from '../../src/core/geometry.ts';
import { fingerprint } from '../pixels.ts';
import type { Reading, Recogniser } from './recogniser.ts';

/** Some dozens of dense screens, in about a megabyte. */
const REMEMBERED_LINES = 4096;
/** A quarter of the line's height: room for a minus sign or a decimal point that its box just missed. */
const MARGIN = 0.25;

/** Reads a line only if these exact pixels have not been read lately, wherever they stood. */
export function remembering(recogniser: Recogniser): Recogniser {
  /** Least recently used first. */
  const readings = new Map<string, Reading>();
  return {
    async read(picture, line) {
      const margin = Math.ceil(MARGIN * line.height);
      const key = fingerprint(picture, intersect(grow(line, margin, Math.ceil(margin / 2)), whole(picture)) ?? line);
      const reading = readings.get(key) ?? (await recogniser.read(picture, line));
      readings.delete(key);
      readings.set(key, reading);
      const [oldest] = readings.keys();
      if (readings.size > REMEMBERED_LINES && oldest) readings.delete(oldest);
      return reading;
    },
  };
}
