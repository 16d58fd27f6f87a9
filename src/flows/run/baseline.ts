// Comparing a part of a frame with a picture of how it should look.
import { TapsightError } from '../../core/errors.ts';
import { type Rect, sameSize, whole } from '../../core/geometry.ts';
import type { Vision } from '../../core/operation.ts';
import { cut } from '../../core/pictures.ts';
import type { Picture } from '../../core/vision.ts';

/** More boxes than this would hide the picture that they are drawn on. */
const MAX_PATCHES = 20;

interface Comparison {
  readonly baseline: string;
  readonly region: Rect;
  /** The share of the region that may differ. */
  readonly tolerance: number;
  /** Where to write what was there instead, with the differences marked. */
  readonly actual: string;
  readonly update: boolean;
}

const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;

export async function checkBaseline(vision: Vision, frame: Picture | undefined, how: Comparison): Promise<void> {
  const { baseline, region, tolerance, actual } = how;
  const now = frame && cut(frame, region);
  if (!now || !sameSize(now, region)) {
    throw new TapsightError('NOT_ACTIONABLE', 'The region to compare is not all in the frame.', {
      hint: 'Give the window its size with a `resize-window` step.',
    });
  }
  if (how.update) return vision.save(now, baseline);

  const wanted = await vision.load(baseline);
  const difference = sameSize(wanted, now) ? vision.difference(wanted, now) : undefined;
  const share = difference?.share(whole(now)) ?? 1;
  if (difference && share <= tolerance) return;
  const patches = difference?.patches().slice(0, MAX_PATCHES) ?? [];
  await vision.save(now, actual, {
    marks: patches.map((bounds, index) => ({ number: index + 1, bounds, kind: 'control' })),
  });
  const message = difference
    ? `${percent(share)} of the region differs from ${baseline}, and the tolerance is ${percent(tolerance)}.`
    : `The region is ${now.width}x${now.height}, and ${baseline} is ${wanted.width}x${wanted.height}.`;
  throw new TapsightError('EXPECTATION_FAILED', message, {
    hint: 'If the change is meant, run with --update-baselines.',
    details: { reason: 'baseline', baseline, actual, share },
  });
}
