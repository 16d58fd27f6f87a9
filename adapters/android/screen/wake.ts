// Gets the screen ready for an app to start on it.
import { TapsightError } from '../../../src/core/errors.ts';
import { poll } from '../../../src/core/time.ts';
import type { Phone } from '../adb/phone.ts';
import { sh } from '../adb/script.ts';
import { inject } from '../input/inject.ts';
import type { Layout } from './layout.ts';
import type { Screen } from './screen.ts';

/** The screen and the lock screen each animate for under a second. */
const PATIENCE = { timeout: 2000, interval: 100 };

/** Turns the screen on, and dismisses a lock screen that asks for no PIN. An app would start unseen behind either. */
export async function wake(phone: Phone, screen: Screen): Promise<void> {
  const until = (holds: (layout: Layout) => boolean): Promise<Layout> => poll(() => screen.layout(), holds, PATIENCE);
  let layout = await screen.latest();
  if (!layout.awake) {
    await inject(phone, sh`input keyevent KEYCODE_WAKEUP`);
    layout = await until(({ awake }) => awake);
  }
  if (!layout.locked) return;
  await phone.run('wm', sh`wm dismiss-keyguard`);
  if (!(await until(({ locked }) => !locked)).locked) return;
  throw new TapsightError('PERM_DENIED', `${phone.serial} is locked, so the app was not started.`, {
    hint: 'Unlock the phone, and try again.',
    details: { reason: 'locked' },
  });
}
