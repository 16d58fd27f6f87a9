import { createTypist } from '../../src/core/act/keystrokes.ts';
import type { Keyboard, Typing } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { requireReachable } from './access.ts';
import { keyInput, keyStrokes, type Layout, type Stroke, textStrokes } from './keys.ts';
import { sendInput } from './send-input.ts';
import { MAPVK_VK_TO_VSC } from './win32/constants.ts';
import * as win32 from './win32/functions.ts';

/** Each app can have a layout of its own. */
function frontLayout(): Layout {
  const layout = win32.GetKeyboardLayout(win32.GetWindowThreadProcessId(win32.GetForegroundWindow(), [0]));
  return {
    keyOf: (character) => win32.VkKeyScanExW(character.charCodeAt(0), layout),
    scanCodeOf: (virtualKey) => win32.MapVirtualKeyExW(virtualKey, MAPVK_VK_TO_VSC, layout),
  };
}

export class Win32Keyboard implements Keyboard {
  /** What went down must come up, even if the layout has changed since. */
  readonly #held = new Map<string, readonly Stroke[]>();

  async key(key: string, down: boolean): Promise<void> {
    const strokes = this.#held.get(key) ?? keyStrokes(key, frontLayout());
    if (!strokes) {
      throw new TapsightError('NOT_SUPPORTED', `Windows has no key ${key}.`, { hint: 'Use another key.' });
    }
    requireReachable(win32.GetForegroundWindow());
    sendInput((down ? strokes : strokes.toReversed()).map((stroke) => keyInput(stroke, down)));
    if (down) this.#held.set(key, strokes);
    else this.#held.delete(key);
  }

  async type(text: string, typing: Typing): Promise<void> {
    const typeNext = createTypist(typing);
    for (const [index, character] of [...text].entries()) {
      const strokes = textStrokes(character);
      await typeNext(character, (down) => {
        try {
          if (down) requireReachable(win32.GetForegroundWindow());
          // Only the last half of a surrogate pair stays down.
          const inputs = strokes.flatMap((stroke) => [keyInput(stroke, true), keyInput(stroke, false)]);
          sendInput(down ? inputs.slice(0, -1) : inputs.slice(-1));
        } catch (error) {
          throw index > 0 || !down ? TapsightError.from(error).with({ delivery: 'delivery_uncertain' }) : error;
        }
      });
    }
  }
}
