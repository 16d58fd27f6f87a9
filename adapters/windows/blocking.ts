// The helper process for the calls that wait on another app, and so never return while that app is frozen.
import { serve } from '../desktop/helper.ts';
import { readClipboard, writeClipboard } from './clipboard.ts';
import { answers, answerTo, awaitQueuedInput } from './messages.ts';
import { useRealPixels } from './monitors.ts';
import { readWindow } from './pixels.ts';

const calls = { answers, answerTo, awaitQueuedInput, readWindow, readClipboard, writeClipboard };

export type Blocking = typeof calls;

useRealPixels();
serve(calls);
