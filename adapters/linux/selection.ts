// On X11 and Wayland alike, the clipboard's text is with the app that copied it, which must hand it over.
import { TapsightError } from '../../src/core/errors.ts';

export const OWNER_TIMEOUT_MS = 3000;
export const MAX_BYTES = 4 << 20;

export const ownerSilent = (): TapsightError =>
  new TapsightError('APP_UNRESPONSIVE', 'The app that owns the clipboard did not send its text.', {
    hint: 'Copy again, or replace it with `clipboard-set`.',
  });

export const tooMuchText = (): TapsightError =>
  new TapsightError('LIMIT_EXCEEDED', 'The clipboard holds more than 4 MB of text.', { hint: 'Copy less.' });
