import type { Rect } from '../../src/core/geometry.ts';
import type { Picture, Region } from '../../src/core/vision.ts';

/** A control or a line of text, found but not yet read. */
export interface Box {
  readonly kind: Region['kind'];
  readonly bounds: Rect;
  readonly score: number;
}

export interface Detector {
  /** The boxes in one part of a picture, in the whole picture's pixels. `window` names what the picture is of. */
  find(picture: Picture, part: Rect, window?: string): Promise<readonly Box[]>;
}
