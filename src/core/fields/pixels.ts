// The port for looking closely at a drawn text field.
import type { Rect } from '../geometry.ts';
import type { Picture } from '../vision.ts';

/** What is drawn in a field, apart from its border. */
export interface Ink {
  /** Around the text, without the caret. Undefined for a blank field. */
  readonly text: Rect | undefined;
  /** A bar after the text that is taller than its letters. */
  readonly caret: Rect | undefined;
  /** From 0 to 1. A placeholder is fainter than a value. */
  readonly contrast: number;
}

export interface FieldPixels {
  inkIn(picture: Picture, box: Rect): Ink;
  /** The smallest rectangle around the pixels of `box` that differ. */
  changeIn(before: Picture, after: Picture, box: Rect): Rect | undefined;
  /** `line` widened on each side to the nearest upright edge, such as a field's border, or else to the picture's. */
  spanOf(picture: Picture, line: Rect): Rect;
  /** `line` alone on a margin of its own background. The result's `line` is where it lies in the new picture. */
  isolate(picture: Picture, line: Rect, box: Rect): { readonly picture: Picture; readonly line: Rect };
}
