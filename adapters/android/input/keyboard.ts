// Keys and text. Android's own `input` presses a key and lets go in one call, and types only ASCII.
import type { Keyboard } from '../../../src/core/adapter.ts';
import { hasCode, TapsightError } from '../../../src/core/errors.ts';
import { sleep } from '../../../src/core/time.ts';
import type { Phone } from '../adb/phone.ts';
import { type Script, sh } from '../adb/script.ts';
import type { FastPath } from '../scrcpy/fast-path.ts';
import type { Screen } from '../screen/screen.ts';
import { converts, type Ime, readIme } from './ime.ts';
import { inject, SINCE, unsupported } from './inject.ts';
import { keycodeOf } from './keycodes.ts';
import { paste } from './paste.ts';

/** One call sends its characters in a burst, of which a slow app drops some if it is long. */
const BURST_CHARACTERS = 32;
/** With a longer pause than a call takes anyway, each character gets a call of its own. */
const CALL_MS = 30;
/** Up to here a press is a tap, however long it was meant to last. */
const MAX_TAP_MS = 200;

/** scrcpy's server takes a message of at most 256 KB, and a character has up to four bytes. */
const PASTE = /.{1,60000}/gsu;
const ONLY_ASCII = 'Text that is not ASCII needs the fast path, so nothing was typed.';

const isAscii = (text: string): boolean => /^[ -~\t\n]*$/.test(text);

/** Text in the pieces that are sent one by one: a line break, a tab, a run for `input text`, or one to paste. */
export function piecesOf(text: string, burst: number | 'paste' = BURST_CHARACTERS): string[] {
  // `input text` turns "%s" into a space and has no escape for it, so the two go in different calls.
  const bursts = (run: string): string[] =>
    run.split(/(?<=%)(?=s)/).flatMap((part) => part.match(new RegExp(`.{1,${burst}}`, 'gs')) ?? []);
  return text
    .split(/([\t\n])/)
    .flatMap((run) => (isAscii(run) && burst !== 'paste' ? bursts(run) : (run.match(PASTE) ?? [])));
}

export function chordScript(keys: readonly string[], ms: number, sdk: number): Script {
  const codes = keys.flatMap((key) => keycodeOf(key) ?? []);
  const [key = ''] = keys;
  const isHeld = ms > MAX_TAP_MS;
  if (codes.length < keys.length) {
    if (keys.length === 1 && isAscii(key) && !isHeld) return sh`input text ${key}`;
    throw unsupported(`Android has no key for ${JSON.stringify(keys.join('+'))}.`, 'For text, use `type`.', 'key');
  }
  if (keys.length > 1) {
    if (sdk >= SINCE.chords) return sh`input keycombination -t ${ms} ${codes}`;
    throw unsupported('Keys cannot be pressed together before Android 13.', 'Press them one by one.', 'chord');
  }
  if (sdk >= SINCE.timedKeys) return sh`input keyevent --duration ${ms} ${codes}`;
  if (!isHeld) return sh`input keyevent ${codes}`;
  throw unsupported('A key cannot be held before Android 15.', 'Leave out --hold, or use --repeat.', 'held-keys');
}

const wrongLanguage = (language = ''): TapsightError =>
  unsupported(
    `The phone's keyboard is set to ${new Intl.DisplayNames('en', { type: 'language' }).of(language)} and would change the text, so nothing was typed.`,
    'Switch the keyboard to English, or run `tapsight android install` so that text is pasted.',
    'keyboard-language',
  );

export function createKeyboard(phone: Phone, screen: Screen, fastPath: FastPath): Keyboard {
  const chord = async (keys: readonly string[], ms: number): Promise<void> =>
    inject(phone, chordScript(keys, ms, phone.sdk), ms);

  async function requireSendable(text: string): Promise<void> {
    if (!(await screen.latest()).awake) {
      throw new TapsightError('PERM_DENIED', 'The screen is off, so nothing was typed.', {
        hint: 'Turn it on with `press WakeUp`.',
        details: { reason: 'screen-off' },
      });
    }
    if (!isAscii(text)) await fastPath.require(ONLY_ASCII, 'unicode');
  }

  /** The keyboard app, if it may change this text. */
  async function converterOf(text: string): Promise<Ime | undefined> {
    const ime = /[^\d\t\n]/.test(text) ? await readIme(phone) : undefined;
    return converts(ime?.language, text) ? ime : undefined;
  }

  /** The field may not have the focus yet, so the keyboard app cannot tell what kind it is. */
  async function requireTypable(text: string, isPassword = false): Promise<void> {
    await requireSendable(text);
    const ime = isPassword || (await fastPath.control()) ? undefined : await converterOf(text);
    if (ime?.isLanguageKnown) throw wrongLanguage(ime.language);
  }

  /** Whether ASCII must be pasted too. A field that a game draws may ignore Paste, so a guess is not enough for one. */
  async function needsPaste(text: string, isDrawn: boolean): Promise<boolean> {
    const ime = await converterOf(text);
    if (!ime?.isInTextField) return false;
    if (await fastPath.control()) return ime.isLanguageKnown || !isDrawn;
    if (ime.isLanguageKnown) throw wrongLanguage(ime.language);
    return false;
  }

  async function send(piece: string, pastesAll: boolean): Promise<void> {
    if (piece === '\n' || piece === '\t') return chord([piece === '\n' ? 'Enter' : 'Tab'], 0);
    if (isAscii(piece) && !pastesAll) return inject(phone, sh`input text ${piece}`);
    return paste(phone, await fastPath.require(ONLY_ASCII, 'unicode'), piece);
  }

  return {
    chord,
    requireTypable,
    async key() {
      throw unsupported(
        'On Android, a key cannot stay down between commands.',
        'Use `press`, or hold a touch with `mouse-down`.',
        'held-keys',
      );
    },
    async type(text, { delay, signal, hold, gate = (sendPiece) => sendPiece().then(() => {}) }) {
      await requireSendable(text);
      const pastesAll = await needsPaste(text, hold !== undefined);
      const isPaced = delay > CALL_MS || hold !== undefined;
      for (const [index, piece] of piecesOf(text, pastesAll ? 'paste' : isPaced ? 1 : undefined).entries()) {
        if (index > 0) await Promise.all([sleep(isPaced ? delay : 0, signal), hold?.()]);
        await gate(() => send(piece, pastesAll)).catch((error: unknown) => {
          // A refusal is taken to have sent nothing, which is true only of the first piece.
          throw index > 0 && hasCode(error, 'NOT_SUPPORTED') ? error.with({ delivery: 'delivered_unverified' }) : error;
        });
      }
    },
  };
}
