import { createTypist } from '../../src/core/act/keystrokes.ts';
import type { Keyboard, Typing } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { requireReachable } from './access.ts';
import { currentFocus, type Focus } from './focus.ts';
import { InputMethods } from './input-method.ts';
import { keyInput, keyStrokes, type Layout, type Stroke, textStrokes } from './keys.ts';
import type { Messenger } from './messenger.ts';
import { isNotepadEditor, messagesFor } from './notepad.ts';
import { sendInput } from './send-input.ts';
import { MAPVK_VK_TO_VSC } from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import type { Handle } from './win32/types.ts';

const layoutOf = ({ layout }: Focus): Layout => ({
  keyOf: (character) => win32.VkKeyScanExW(character.charCodeAt(0), layout),
  scanCodeOf: (virtualKey) => win32.MapVirtualKeyExW(virtualKey, MAPVK_VK_TO_VSC, layout),
});

/** The focus was checked before a wait for the app, and may have moved since. */
function requireStillInFront({ window }: Focus): void {
  if (win32.GetForegroundWindow() === window) return;
  throw new TapsightError('NOT_ACTIONABLE', 'Another window took the focus, so the key was not sent.', {
    hint: 'Take a snapshot, and try again.',
    details: { reason: 'no-focus', sent: 0 },
  });
}

export class Win32Keyboard implements Keyboard {
  readonly #messenger: Messenger;
  readonly #inputMethods: InputMethods;
  /** What went down must come up, even if the layout has changed since. */
  readonly #held = new Map<string, readonly Stroke[]>();

  constructor(messenger: Messenger) {
    this.#messenger = messenger;
    this.#inputMethods = new InputMethods(messenger);
  }

  async key(key: string, down: boolean): Promise<void> {
    const focus = currentFocus();
    const strokes = this.#held.get(key) ?? keyStrokes(key, layoutOf(focus));
    if (!strokes) {
      throw new TapsightError('NOT_SUPPORTED', `Windows has no key ${key}.`, { hint: 'Use another key.' });
    }
    requireReachable(focus.window);
    try {
      if (down) await this.#prepareInputMethod(key, focus);
      sendInput((down ? strokes : strokes.toReversed()).map((stroke) => keyInput(stroke, down)));
      if (down) this.#held.set(key, strokes);
      else this.#held.delete(key);
    } finally {
      if (this.#held.size === 0) this.#inputMethods.restoreSoon();
    }
  }

  async type(text: string, typing: Typing): Promise<void> {
    const typeNext = createTypist(typing);
    /** The editor that the last character went to, if it went as messages. */
    let editor: Handle | undefined;
    let hasSent = false;

    const sendAsMessages = async (character: string, { control }: Focus): Promise<void> => {
      // Keys from before, such as those that emptied the field, must arrive first.
      if (editor !== control) await this.#messenger.awaitQueuedInput(control);
      hasSent = true;
      for (const message of messagesFor(character)) await this.#messenger.send(control, message);
    };

    for (const character of text) {
      const inputs = textStrokes(character).flatMap((stroke) => [keyInput(stroke, true), keyInput(stroke, false)]);
      await typeNext(character, async (down) => {
        try {
          // Only the last half of a surrogate pair stays down.
          if (!down) return editor === undefined && sendInput(inputs.slice(-1));
          const focus = currentFocus();
          requireReachable(focus.window);
          const isForNotepad = isNotepadEditor(focus);
          if (isForNotepad) await sendAsMessages(character, focus);
          else sendInput(inputs.slice(0, -1));
          editor = isForNotepad ? focus.control : undefined;
          hasSent = true;
        } catch (error) {
          throw hasSent ? TapsightError.from(error).with({ delivery: 'delivery_uncertain' }) : error;
        }
      });
    }
  }

  close(): Promise<void> {
    return this.#inputMethods.restore();
  }

  async #prepareInputMethod(key: string, focus: Focus): Promise<void> {
    if (key === 'HangulMode') await this.#inputMethods.leaveAlone(focus);
    else if (key.length === 1) await this.#inputMethods.switchOff(focus);
    else return;
    requireStillInFront(focus);
  }
}
