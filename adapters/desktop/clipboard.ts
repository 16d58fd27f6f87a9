import type { Clipboard } from '../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { failedAs, type Helper } from './helper.ts';

/** An app may make its text only when it is asked for it, and a large sheet takes seconds. */
const CLIPBOARD_MS = 5000;

type Calls = {
  readClipboard(): Promise<string | undefined>;
  writeClipboard(text: string | undefined): Promise<void>;
};

function fail(error: unknown): never {
  const code = failedAs(error, 'late') ? 'APP_UNRESPONSIVE' : 'ACTION_FAILED';
  throw new TapsightError(code, `The clipboard cannot be used: ${messageOf(error)}.`, {
    hint: 'The app that last copied something may be busy. Try again.',
  });
}

/** The clipboard of a system whose calls for it can wait on another app. */
export const clipboardIn = (helper: Pick<Helper<Calls>, 'call'>): Clipboard => ({
  read: () => helper.call(CLIPBOARD_MS, 'readClipboard').catch(fail),
  write: (text) => helper.call(CLIPBOARD_MS, 'writeClipboard', text).catch(fail),
});
