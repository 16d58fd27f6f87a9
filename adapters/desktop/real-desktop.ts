import type { DeviceRequest } from '../../src/core/driver.ts';
import { TapsightError } from '../../src/core/errors.ts';

/** A session that asked for a private desktop must never be given the user's own in its stead. */
export function requireRealDesktop({ virtual }: DeviceRequest): void {
  if (!virtual) return;
  throw new TapsightError('NOT_SUPPORTED', 'A virtual desktop can only be had on Linux.', {
    hint: 'Run `tapsight session stop`, and go on without --virtual.',
    details: { reason: 'virtual' },
  });
}
