// Importing `tapsight/vitest` adds these matchers to vitest's `expect`. Each waits, and each must be awaited.
import { expect } from 'vitest';
import { renderLook } from '../commands/render/look.ts';
import type { Question } from '../core/check/state.ts';
import { hasCode } from '../core/errors.ts';
import type { LookData } from '../core/look/published.ts';
import { patternOf } from '../core/select/pattern.ts';
import { lines } from '../core/wording.ts';
import type { App } from './connect.ts';
import type { Locator } from './locator.ts';
import type { Text } from './query.ts';
import { raiseDefaultTimeouts } from './test-timeout.ts';

export { type TapsightFixtures, test } from './fixture.ts';

raiseDefaultTimeouts();

interface Patience {
  readonly timeout?: number;
}

export interface TapsightMatchers {
  /** With `not`, it must be shown to be gone. */
  toBeVisible(options?: Patience): Promise<void>;
  toBeChecked(options?: Patience): Promise<void>;
  toBeEnabled(options?: Patience): Promise<void>;
  toHaveState(state: Question, options?: Patience): Promise<void>;
  toHaveValue(value: Text, options?: Patience): Promise<void>;
  /** All the text in it, with that of its descendants. */
  toHaveText(text: Text, options?: Patience): Promise<void>;
  /** Whole words in that text. */
  toContainText(text: Text, options?: Patience): Promise<void>;
  /** It fails if the look may have missed a match. */
  toHaveCount(count: number, options?: Patience): Promise<void>;
  /** For an app: since the last action. */
  toHaveLogged(text: Text, options?: Patience): Promise<void>;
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

const withText =
  (locator: Locator, key: 'value' | 'hasText' | 'hasWords', text: Text, options?: Patience): Check =>
  () =>
    locator.expect({
      ...options,
      ...(text instanceof RegExp ? { hasRegex: patternOf(text) } : { [key]: required(text) }),
    });

/** With no condition, the check would pass for anything that is there. */
function required<T>(expected: T | undefined): T {
  if (expected === undefined) throw new TypeError('The expected value is undefined.');
  return expected;
}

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
  toHaveValue(locator: Locator, value: Text, options?: Patience) {
    return judge(this.isNot, withText(locator, 'value', value, options));
  },
  toHaveText(locator: Locator, text: Text, options?: Patience) {
    return judge(this.isNot, withText(locator, 'hasText', text, options));
  },
  toContainText(locator: Locator, text: Text, options?: Patience) {
    return judge(this.isNot, withText(locator, 'hasWords', text, options));
  },
  toHaveCount(locator: Locator, count: number, options?: Patience) {
    return judge(this.isNot, () => locator.expect({ ...options, count: required(count) }));
  },
  toHaveLogged(app: Pick<App, 'expect'>, log: Text, options?: Patience) {
    return judge(this.isNot, () =>
      app.expect({ ...options, ...(log instanceof RegExp ? { logRegex: patternOf(log) } : { log }) }),
    );
  },
});
