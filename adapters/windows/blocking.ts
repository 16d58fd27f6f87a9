// The helper process for the calls that wait on another app, and so never return while that app is frozen.
import { serve } from '../desktop/helper.ts';
import { readClipboard, writeClipboard } from './clipboard.ts';
import { useRealPixels } from './monitors.ts';
import { readWindow } from './pixels.ts';
import { SMTO_ABORTIFHUNG, WM_NULL } from './win32/constants.ts';
import { SendMessageTimeoutW } from './win32/functions.ts';
import type { Handle } from './win32/types.ts';

/** Whether the window takes a message within `ms`. It is false at once for one that Windows already counts as hung. */
const answers = (handle: Handle, ms: number): boolean =>
  SendMessageTimeoutW(handle, WM_NULL, 0, 0, SMTO_ABORTIFHUNG, ms, null) !== 0;

const calls = { answers, readWindow, readClipboard, writeClipboard };

export type Blocking = typeof calls;

useRealPixels();
serve(calls);
