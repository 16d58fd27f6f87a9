// Importing `tapsight/vitest` adds these matchers to vitest's `expect`. Each waits, and each must be awaited.
import { expect } from 'vitest';
import { renderLook } from '../commands/render/look.ts';
import type { Question } from '../core/check/state.ts';
import { hasCode } from '../core/errors.ts';
import type { LookData } from '../core/look/published.ts';
import { lines } from '../core/wording.ts';
import type { App } from './connect.ts';
import type { Locator } from './locator.ts';

interface Patience {
  readonly timeout?: number;
}

export interface TapsightMatchers {
  /** With `not`, it must be shown to be gone. */
  toBeVisible(options?: Patience): Promise<void>;
  toBeChecked(options?: Patience): Promise<void>;
  toBeEnabled(options?: Patience): Promise<void>;
  toHaveState(state: Question, options?: Patience): Promise<void>;
  toHaveValue(value: string, options?: Patience): Promise<void>;
  /** For an app: since the last action. */
  toHaveLogged(text: string, options?: Patience): Promise<void>;
}

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat vitest's own declaration
  interface Matchers<T = any> extends TapsightMatchers {}
}

type Check = () => Promise<unknown>;

/** A failed check may only mean "unknown", so `not` never turns one into a pass. It runs the opposite check. */
async function judge(isNot: boolean, check: Check, opposite?: Check): Promise<{ pass: boolean; message(): string }> {
  const wanted = isNot ? opposite : check;
  if (!wanted) throw new Error('This matcher has no opposite that could be proved, so it cannot follow `not`.');
  try {
    await wanted();
    return { pass: !isNot, message: () => '' };
  } catch (error) {
    if (!hasCode(error, 'EXPECTATION_FAILED')) throw error;
    const { look, lines: logged } = error.details as { look?: LookData; lines?: string[] };
    return { pass: isNot, message: () => lines(error.message, logged, look && renderLook(look)) };
  }
}

const inState =
  (locator: Locator, state: Question, options?: Patience): Check =>
  () =>
    locator.expect({ ...options, state });

expect.extend({
  toBeVisible(locator: Locator, options?: Patience) {
    return judge(this.isNot, inState(locator, 'visible', options), () => locator.expect({ ...options, gone: true }));
  },
  toBeChecked(locator: Locator, options?: Patience) {
    return judge(this.isNot, inState(locator, 'checked', options), inState(locator, 'unchecked', options));
  },
  toBeEnabled(locator: Locator, options?: Patience) {
    return judge(this.isNot, inState(locator, 'enabled', options), inState(locator, 'disabled', options));
  },
  toHaveState(locator: Locator, state: Question, options?: Patience) {
    return judge(this.isNot, inState(locator, state, options));
  },
  toHaveValue(locator: Locator, value: string, options?: Patience) {
    return judge(this.isNot, () => locator.expect({ ...options, value }));
  },
  toHaveLogged(app: Pick<App, 'expect'>, log: string, options?: Patience) {
    return judge(this.isNot, () => app.expect({ ...options, log }));
  },
});
