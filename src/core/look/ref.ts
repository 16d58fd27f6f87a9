import { TapsightError } from '../errors.ts';
import { contains, type Point, whole } from '../geometry.ts';
import { type Item, labelOf, type StoredLook, scaleOf } from './look.ts';
import { frameOf } from './published.ts';

export type Ref = { readonly lookId: string } & ({ readonly label: string } | { readonly point: Point });

/** PowerShell takes `640,360` for a list, and passes it on with a space for the comma. */
const REF = /^@?([a-z0-9]{1,32}):(?:([er]\d{1,9})|(-?\d{1,9}(?:\.\d+)?)(?:\s*,\s*| )(-?\d{1,9}(?:\.\d+)?))$/;
const BARE = /^@?:?(?:[er]?\d+|-?[\d.]+\s*,\s*-?[\d.]+)$/;

export const looksLikeRef = (text: string): boolean => REF.test(text);

/** Where a caption may stand in for a ref, `e7` and `640,360` are still bare refs. A plain number is a caption. */
export const isMeantAsRef = (text: string): boolean =>
  REF.test(text) || text.startsWith('@') || (BARE.test(text) && !/^\d+$/.test(text));

export function parseRef(text: string): Ref {
  const tidy = text.trim().toLowerCase();
  const [, lookId, label, x, y] = REF.exec(tidy) ?? [];
  if (lookId) return label ? { lookId, label } : { lookId, point: { x: Number(x), y: Number(y) } };
  if (BARE.test(tidy)) {
    throw new TapsightError('INVALID_ARGS', `"${text}" does not say which look it came from.`, {
      hint: `Put the look's id in front, as in @k3f9x2:${tidy.replace(/^@?:?/, '')}. The first line of each look has it.`,
      details: { reason: 'bare-ref' },
    });
  }
  throw new TapsightError('INVALID_ARGS', 'The target is not a ref.', {
    hint: 'A ref is @LOOK:e7, @LOOK:r12 or @LOOK:640,360. To aim by caption, use --text. Put a text that has spaces in quotes.',
    details: { reason: 'bad-ref' },
  });
}

export function itemOf(look: StoredLook, label: string): Item {
  const item = look.items.find((candidate) => labelOf(candidate) === label);
  if (item) return item;
  throw new TapsightError('ELEMENT_NOT_FOUND', `Look ${look.id} has no ${label}.`, {
    hint: 'Use a number from that look, or take a new one with `snapshot`.',
  });
}

/** The captured pixel under a pixel of the caller's image. A point outside the image is refused, never clamped. */
export function pointOf(look: Pick<StoredLook, 'id' | 'window' | 'options'>, point: Point): Point {
  const frame = frameOf(look);
  if (!contains(whole(frame), point)) {
    throw new TapsightError(
      'INVALID_ARGS',
      `${point.x},${point.y} is outside look ${look.id}, which is ${frame.width}x${frame.height}.`,
      { hint: "Give a pixel of that look's image.", details: { reason: 'outside-frame', frame } },
    );
  }
  const scale = scaleOf(look);
  const captured = (value: number): number => Math.floor((Math.floor(value) + 0.5) / scale);
  return { x: captured(point.x), y: captured(point.y) };
}
