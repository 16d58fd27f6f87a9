import { createTypist } from '../../../src/core/act/keystrokes.ts';
import type { Keyboard, Typing } from '../../../src/core/adapter.ts';
import { TapsightError } from '../../../src/core/errors.ts';
import { sleep } from '../../../src/core/time.ts';
import type { Tab } from '../tab.ts';
import type { Tabs } from '../tabs.ts';
import { deliver } from './deliver.ts';
import { type Key, keyFor, MODIFIER_BITS } from './keys.ts';

/** A field takes all but this many last characters at once, as from an input method. Suggestions still see keys. */
const MAX_KEYED = 40;
const SHIFT = 8;

/** On macOS these shortcuts belong to the app's menus, which a page's key events never pass through. */
const MAC_COMMANDS: Readonly<Record<string, string>> = {
  'Meta a': 'selectAll',
  'Meta c': 'copy',
  'Meta v': 'paste',
  'Meta x': 'cut',
  'Meta z': 'undo',
  'Control End': 'moveToEndOfDocument',
};

/** The rest of a text must not be typed into the next page, nor be lost without a word. */
function requireSamePage(tab: Tab, documents: number): void {
  tab.requireRunning();
  if (!tab.dialog && tab.documents === documents) return;
  const why = tab.dialog ? `${tab.dialog.name} opened` : 'the tab went to another page';
  throw new TapsightError('NOT_ACTIONABLE', `Typing stopped, because ${why}.`, {
    hint: 'Take a `snapshot` to see how much was typed.',
    details: { reason: 'no-focus' },
  });
}

export class PageKeyboard implements Keyboard {
  readonly #tabs: Tabs;
  readonly #isEditing: (tab: Tab) => Promise<boolean>;
  /** A key comes up in the tab in which it went down, whichever is in front by then. */
  readonly #held = new Map<string, Tab>();

  constructor(tabs: Tabs, isEditing: (tab: Tab) => Promise<boolean>) {
    this.#tabs = tabs;
    this.#isEditing = isEditing;
  }

  /** The protocol keeps no state, so every event has to say which modifiers are down. */
  get modifiers(): number {
    return [...this.#held.keys()].reduce((bits, name) => bits | (MODIFIER_BITS[name] ?? 0), 0);
  }

  async key(name: string, down: boolean): Promise<void> {
    const tab = down ? await this.#tabs.forInput() : (this.#held.get(name) ?? this.#tabs.focused);
    if (!tab) return;
    const command = process.platform === 'darwin' && MAC_COMMANDS[[...this.#held.keys(), name].join(' ')];
    if (down) this.#held.set(name, tab);
    else this.#held.delete(name);
    if (down && tab.dialog) return tab.dialog.press(name);
    // The browser's own window does this for a person, and the protocol's keys pass it by.
    if (down && name === 'Escape') await tab.inEachFrame((world) => world.call('endPointerLock'));
    await this.#send(tab, keyFor(name, this.#held.has('Shift')), down, command ? [command] : []);
  }

  async type(text: string, { delay, signal, hold }: Typing): Promise<void> {
    const tab = await this.#tabs.forInput();
    const { documents } = tab;
    if (tab.dialog) return tab.dialog.type(text);
    const characters = [...text];
    // In a field, the keys for these two would send the form or leave the field.
    const lastBreak = characters.findLastIndex((character) => character === '\n' || character === '\t');
    const inserted = Math.max(lastBreak + 1, characters.length - MAX_KEYED);
    if (inserted > 0 && (await this.#isEditing(tab))) {
      await deliver(tab, 'Input.insertText', { text: characters.splice(0, inserted).join('') });
    }
    // The keys are addressed to this tab, so they need no gate.
    const typeSlowly = hold && createTypist({ delay, signal, hold });
    for (const character of characters) {
      requireSamePage(tab, documents);
      const key = keyFor(character);
      if (typeSlowly) await typeSlowly(character, (down) => this.#send(tab, key, down));
      else await Promise.all([this.#send(tab, key, true), this.#send(tab, key, false), sleep(delay, signal)]);
    }
  }

  #send(
    tab: Tab,
    { key, code, keyCode, text, location, needsShift }: Key,
    down: boolean,
    commands: string[] = [],
  ): Promise<void> {
    const modifiers = this.modifiers | (needsShift ? SHIFT : 0);
    // With Control, Alt or Meta down, a key is a shortcut and types nothing.
    const typed = down && (modifiers & ~SHIFT) === 0 ? (text ?? '') : '';
    return deliver(tab, 'Input.dispatchKeyEvent', {
      type: !down ? 'keyUp' : typed ? 'keyDown' : 'rawKeyDown',
      key,
      code,
      windowsVirtualKeyCode: keyCode,
      text: typed,
      unmodifiedText: typed,
      location: location ?? 0,
      isKeypad: location === 3,
      modifiers,
      commands,
    });
  }
}
