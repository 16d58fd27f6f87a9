// Pixels in, regions out: find boxes, read the lines among them, and give each control its caption.
import { stat } from 'node:fs/promises';
import { TapsightError } from '../src/core/errors.ts';
import { intersect, type Rect, sameSize, shareInside, union, whole } from '../src/core/geometry.ts';
import type { DetectOptions, Picture, Reader, Region } from '../src/core/vision.ts';
import { iconsIn, possibleIconsIn, withAppearances } from './classify/appearances.ts';
import { createClassifier } from './classify/classifier.ts';
import type { Box, Detector } from './detect/box.ts';
import { withCloseLook } from './detect/close-look.ts';
import { joinLines } from './detect/join.ts';
import { type Kept, keepLasting } from './detect/lasting.ts';
import { isLeader, withoutDots } from './detect/leaders.ts';
import { createOwnDetector } from './detect/own-detector.ts';
import { isPassing, mayBeScenery } from './detect/passing.ts';
import { Recent } from './detect/recent.ts';
import { createUserDetector } from './detect/user-detector.ts';
import { flawsOf } from './inspect/flaws.ts';
import { createInspector } from './inspect/inspector.ts';
import { samePixels } from './pixels.ts';
import { withAreaRead } from './read/area.ts';
import { createLanguages } from './read/languages.ts';
import { shippedLexicon } from './read/lexicon.ts';
import { readLines } from './read/lines.ts';
import { loneGlyphs } from './read/lone-glyphs.ts';
import { DOUBTFUL_BELOW } from './read/recogniser.ts';
import { isBelieved, regionsOf } from './regions.ts';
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
  const classify = createClassifier();
  const inspect = createInspector();
  const lastFrames = new Recent<Kept>();
  const languageFor = createLanguages(modelsFolder);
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
    const language = await languageFor(options);
    const boxes: Box[] = [];
    for (const part of parts) boxes.push(...(await boxesIn(picture, part, options)));
    if (boxes.length > MOST_BOXES) {
      throw new TapsightError('LIMIT_EXCEEDED', `The picture shows more than ${MOST_BOXES} controls and lines.`, {
        hint: 'Look at a smaller window, or crop the image.',
      });
    }
    const lines = await readLines(picture, joinLines(boxes.filter(({ kind }) => kind === 'text')), language);
    const controls = withoutDots(boxes.filter(({ kind }) => kind === 'control'));
    const found = [
      ...lines.filter((line) => !isLeader(line)),
      ...(await loneGlyphs(picture, controls, lines.filter(isBelieved), language.main)),
    ];
    const area = parts.flatMap((part) => (options.closely && intersect(options.closely, part)) ?? [])[0];
    if (!area) return regionsOf(controls, found, picture);
    const all = await withAreaRead(picture, area, found, [language.main, language.world ?? []].flat());
    // The detector takes large digits for icons.
    const isGlyph = ({ bounds }: Box): boolean =>
      all.some((line) => !found.includes(line) && shareInside(bounds, line.bounds) > shareInside(line.bounds, bounds));
    return regionsOf(
      controls.filter((control) => !isGlyph(control)),
      all,
      picture,
    );
  }

  return {
    locate,
    nameIcons: (picture, boxes) => iconsIn(classify, picture, boxes),
    guessIcons: (picture, boxes) => possibleIconsIn(classify, picture, boxes),
    async inspectText(picture, options = {}) {
      const language = await languageFor(options);
      const boxes = await boxesIn(picture, whole(picture), { window: options.window });
      const lines = await readLines(picture, joinLines(boxes.filter(({ kind }) => kind === 'text')), language);
      const controls = boxes.filter(({ kind }) => kind === 'control').map(({ bounds }) => bounds);
      const means = { inspect, recogniser: language.main, lexicon: await shippedLexicon() };
      return flawsOf(means, { picture, lines, controls });
    },
    async readLine(picture, line, lang) {
      const { text, certainty } = await (await languageFor({ lang })).main.read(picture, line);
      return { text, doubtful: certainty < DOUBTFUL_BELOW };
    },
    async detect(picture, options = {}) {
      const { areas = [whole(picture)], window, lang, words, closely, detector, recapture } = options;
      const parts = partsOf(picture, areas);
      const found = await regionsIn(picture, parts, options);
      const key = JSON.stringify([
        window,
        picture.width,
        picture.height,
        parts,
        lang,
        words,
        closely,
        detector && plugged?.stamp,
      ]);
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
      return withAppearances(classify, picture, regions);
    },
  };
}
