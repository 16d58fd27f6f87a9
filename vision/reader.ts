// Pixels in, regions out: find boxes, read the lines among them, and give each control its caption.
import { stat } from 'node:fs/promises';
import { TapsightError } from '../src/core/errors.ts';
import { intersect, type Rect, sameSize, union, whole } from '../src/core/geometry.ts';
import type { DetectOptions, Picture, Reader, Region } from '../src/core/vision.ts';
import type { Box, Detector } from './detect/box.ts';
import { withCloseLook } from './detect/close-look.ts';
import { joinLines } from './detect/join.ts';
import { type Kept, keepLasting } from './detect/lasting.ts';
import { createOwnDetector } from './detect/own-detector.ts';
import { isPassing, mayBeScenery } from './detect/passing.ts';
import { Recent } from './detect/recent.ts';
import { createUserDetector } from './detect/user-detector.ts';
import { samePixels } from './pixels.ts';
import { cutAtGaps } from './read/gaps.ts';
import { createLanguages } from './read/languages.ts';
import { loneGlyphs } from './read/lone-glyphs.ts';
import { DOUBTFUL_BELOW, isBelieved, type Line, regionsOf } from './regions.ts';
import { locate } from './template/locate.ts';

/** A 4K spreadsheet has about 4,000. More is a texture, and would take minutes to sort out. */
const MOST_BOXES = 6000;

/** The areas in whole pixels and inside the picture. Those that overlap become one, so nothing is found twice. */
function partsOf(picture: Picture, areas: readonly Rect[]): Rect[] {
  let parts: Rect[] = [];
  for (const { x, y, width, height } of areas) {
    const rounded = { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
    let part = intersect(rounded, whole(picture));
    while (part) {
      const grown: Rect = part;
      const overlapping = parts.filter((other) => intersect(other, grown));
      parts = overlapping.length > 0 ? parts.filter((other) => !overlapping.includes(other)) : [...parts, grown];
      part = overlapping.length > 0 ? overlapping.reduce(union, grown) : undefined;
    }
  }
  return parts;
}

export function createReader({ modelsFolder }: { modelsFolder: string }): Reader {
  const own = withCloseLook(createOwnDetector(), createOwnDetector());
  const lastFrames = new Recent<Kept>();
  const recogniserFor = createLanguages(modelsFolder);
  /** Only the user's detector that was used last stays loaded. */
  let plugged: { readonly stamp: string; readonly detector: Detector } | undefined;

  async function boxesIn(picture: Picture, part: Rect, options: DetectOptions): Promise<readonly Box[]> {
    const { detector: detectorFile, window } = options;
    if (detectorFile === undefined) return own.find(picture, part, window);
    const stamp = `${detectorFile} ${(await stat(detectorFile).catch(() => undefined))?.ctimeMs}`;
    if (plugged?.stamp !== stamp) plugged = { stamp, detector: createUserDetector(detectorFile) };
    const controls = await plugged.detector.find(picture, part);
    return [...controls, ...(await own.find(picture, part, window)).filter((box) => box.kind === 'text')];
  }

  async function regionsIn(picture: Picture, parts: readonly Rect[], options: DetectOptions): Promise<Region[]> {
    const recogniser = await recogniserFor(options.lang);
    const boxes: Box[] = [];
    for (const part of parts) boxes.push(...(await boxesIn(picture, part, options)));
    if (boxes.length > MOST_BOXES) {
      throw new TapsightError('LIMIT_EXCEEDED', `The picture shows more than ${MOST_BOXES} controls and lines.`, {
        hint: 'Look at a smaller window, or crop the image.',
      });
    }
    const lines: Line[] = [];
    for (const box of joinLines(boxes.filter(({ kind }) => kind === 'text'))) {
      const line = { ...box, ...(await recogniser.read(picture, box.bounds)) };
      const pieces: Line[] = [];
      for (const bounds of line.gaps && isBelieved(line) ? cutAtGaps(box.bounds, line.gaps) : [])
        pieces.push({ ...box, bounds, ...(await recogniser.read(picture, bounds)) });
      // A gap may also be letters that could not be read, and the pieces are then no better.
      const isBetter =
        pieces.length > 1 && pieces.every((piece) => isBelieved(piece) && piece.certainty >= DOUBTFUL_BELOW);
      lines.push(...(isBetter ? pieces : [line]));
    }
    const controls = boxes.filter(({ kind }) => kind === 'control');
    const believed = lines.filter(isBelieved);
    return regionsOf(controls, [...lines, ...(await loneGlyphs(picture, controls, believed, recogniser))], picture);
  }

  return {
    locate,
    async readLine(picture, line, lang) {
      const { text, certainty } = await (await recogniserFor(lang)).read(picture, line);
      return { text, doubtful: certainty < DOUBTFUL_BELOW };
    },
    async detect(picture, options = {}) {
      const { areas = [whole(picture)], window, lang, detector, recapture } = options;
      const parts = partsOf(picture, areas);
      const found = await regionsIn(picture, parts, options);
      const key = JSON.stringify([window, picture.width, picture.height, parts, lang, detector && plugged?.stamp]);
      const last = lastFrames.take(key);
      const kept = keepLasting(last, picture, found);
      // What has not changed since the last frame is not passing, so a still window is captured only once.
      const isInDoubt = (region: Region): boolean =>
        mayBeScenery(region) &&
        !kept.originals.has(region) &&
        !(last && samePixels(last.picture, picture, region.bounds));
      const inDoubt = new Set(kept.regions.filter(isInDoubt));
      const later = inDoubt.size > 0 ? await recapture?.() : undefined;
      const regions = kept.regions.filter(
        (region) => !(later && sameSize(later, picture) && inDoubt.has(region) && isPassing(region, picture, later)),
      );
      lastFrames.put(key, { ...kept, regions });
      return regions;
    },
  };
}
