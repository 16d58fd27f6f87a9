// Text that key events cannot type is pasted, and the clipboard is then restored.
import { sleep } from '../../../src/core/time.ts';
import type { Phone } from '../adb/phone.ts';
import { sh, tempFile } from '../adb/script.ts';
import type { Control } from '../scrcpy/control.ts';
import { inject } from './inject.ts';

/** It exists while the clipboard holds typed text, which may be a password. */
const MARK = tempFile('tapsight-pasting');
/** A web view or a Flutter app reads the clipboard only after it has taken the key. */
const READ_MS = 300;

export async function paste(phone: Phone, control: Control, text: string): Promise<void> {
  await phone.text('touch', sh`touch ${MARK}`);
  let before: string | undefined;
  try {
    before = await control.swapClipboard(text);
    // Unlike scrcpy's own paste, `input` returns only when the app has handled the key.
    await inject(phone, sh`input keyevent KEYCODE_PASTE`);
    await sleep(READ_MS);
  } finally {
    await control.swapClipboard(before ?? '');
    await phone.text('rm', sh`rm -f ${MARK}`);
  }
}

/** Empties the clipboard if the cable was pulled, or the session was killed, in the middle of a paste. */
export async function clearInterruptedPaste(phone: Phone, control: Control): Promise<void> {
  if ((await phone.run('test', sh`test -e ${MARK}`)).status !== 0) return;
  await control.swapClipboard('');
  await phone.text('rm', sh`rm -f ${MARK}`);
}
