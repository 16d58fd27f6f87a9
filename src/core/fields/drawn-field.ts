// A text field that exists only as pixels: reading it, and watching it change.
import { isVerified, type Verdict, type Write } from '../act/written.ts';
import { centre, contains, grow, intersect, type Rect, sameSize, union, whole } from '../geometry.ts';
import type { Look } from '../look/look.ts';
import type { Operation } from '../operation.ts';
import { poll } from '../time.ts';
import type { Picture } from '../vision.ts';
import type { Ink } from './pixels.ts';
import { CARET, judgeReadings, mayRead, type Reading } from './readings.ts';

/** Longer than the slowest common caret stays on or off, which is GTK's 800 ms. */
export const BLINK_MS = 900;
export const FRAME_INTERVAL_MS = 40;
/**
 * The shipped recogniser reads these. Any other character is misread with no doubt shown, unless `--lang` names a
 * model.
 */
const READABLE = /^[ -~\p{Script=Hangul}€£¥₩]*$/u;
/** In pixels. Ink that is taller is several lines, or a picture. */
const TALLEST_LINE = 96;

/** A bar, or an underscore. */
export const isCaretShaped = ({ width, height }: Rect): boolean =>
  (width <= 4 && height >= 8) || (height <= 4 && width >= 5 && width <= 24);

/** What a field showed in one frame. */
export interface Contents {
  readonly picture: Picture;
  readonly ink: Ink;
  /** The likeliest reading. */
  readonly text: string;
  readonly readings: readonly Reading[];
}

export interface Checked {
  readonly verdict: Verdict;
  readonly contents: Contents;
}

function widthOf(checked: Checked | undefined): number {
  const { text, caret } = checked?.contents.ink ?? {};
  return (text?.width ?? 0) + (caret?.width ?? 0);
}

export class DrawnField {
  readonly box: Rect;
  readonly #op: Operation;
  readonly #seen: Look;

  constructor(op: Operation, seen: Look, box: Rect) {
    this.#op = op;
    this.#seen = seen;
    this.box = box;
  }

  /** Undefined once the window has another size, since the field is then somewhere else. */
  async capture(): Promise<Picture | undefined> {
    const { window } = this.#seen;
    const picture = await this.#op.frames.after(window, performance.now());
    return sameSize(picture, window.size) ? picture : undefined;
  }

  /** Whether more than a caret differs between two frames. */
  differs(before: Picture, after: Picture): boolean {
    const { vision } = this.#op;
    const change = vision.changeIn(before, after, this.box);
    if (!change) return false;
    const [was, is] = [vision.inkIn(before, this.box).text, vision.inkIn(after, this.box).text];
    if (!was || !is) return was !== is;
    return was.width !== is.width || !isCaretShaped(change);
  }

  /** Reads the ink as one line, and again through the detector, which tells text from icons and scenery. */
  async read(picture: Picture, ink: Ink = this.#op.vision.inkIn(picture, this.box)): Promise<Contents> {
    const { vision } = this.#op;
    const { lang } = this.#seen.options;
    if (!ink.text) return { picture, ink, text: '', readings: [{ text: '', doubtful: false }] };
    const isLine = ink.text.height <= TALLEST_LINE && ink.text.height < this.box.height - 1;
    const alone = isLine ? vision.isolate(picture, ink.text, this.box) : undefined;
    const areas = [intersect(grow(this.box, this.box.height), whole(picture)) ?? this.box];
    const regions = await vision.detect(picture, { lang, areas });
    const lines = regions.filter(({ text, bounds }) => text !== '' && contains(this.box, centre(bounds)));
    const direct = alone && (await vision.readLine(alone.picture, alone.line, lang));
    const joined = lines.map((line) => line.text).join(' ');
    // The detector sees the caret too, which the line was read without.
    const text = ink.caret && direct && joined.length > direct.text.length ? joined.replace(CARET, '') : joined;
    const detected = { text, doubtful: lines.length === 0 || lines.some(({ doubtful }) => doubtful) };
    // The detector passes over a lone letter, which is no reason to doubt the other reading.
    const readings = direct ? [direct, ...(lines.length > 0 ? [detected] : [])] : [detected];
    return { picture, ink, readings, text: (readings.find(({ doubtful }) => !doubtful) ?? readings[0])?.text ?? '' };
  }

  #judge(write: Write, { ink, readings }: Contents): Verdict {
    if (!ink.text && write.text.trim() !== '') return 'unsure';
    const verdict = judgeReadings(write, readings);
    if (verdict !== 'altered') return verdict;
    // A value that fills the box may have scrolled.
    const mayBeCut = ink.text && ink.text.width > this.box.width - 2 * this.box.height;
    const isReadable = READABLE.test(write.text) || this.#seen.options.lang !== undefined;
    return mayBeCut || !isReadable ? 'unsure' : 'altered';
  }

  /** What one frame says of a write. */
  async check(write: Write, picture: Picture): Promise<Checked> {
    const contents = await this.read(picture);
    const verdict = this.#judge(write, contents);
    const { text, caret } = contents.ink;
    if (isVerified(verdict) || !caret || !/[\p{Script=Hangul}|]$/u.test(write.text)) return { verdict, contents };
    // The last stroke of a Hangul syllable can pass for a caret.
    const uncut = await this.read(picture, { ...contents.ink, text: union(text ?? caret, caret), caret: undefined });
    const second = this.#judge(write, uncut);
    return second === verdict
      ? { verdict, contents }
      : { verdict: isVerified(second) ? second : 'unsure', contents: uncut };
  }

  /**
   * Reads the field until it shows the write, or until a slow app has had time to draw it and a caret to blink off.
   * `before` is a frame from before the text was typed.
   */
  async readBack(write: Write, before: Picture): Promise<Checked | undefined> {
    const { vision, signal } = this.#op;
    let last: Checked | undefined;
    let previous: Picture | undefined;
    let isAsBefore = false;
    const attempt = async (): Promise<Checked | undefined> => {
      const picture = await this.capture();
      if (!picture) return undefined;
      const change = previous && vision.changeIn(previous, picture, this.box);
      if (last && !change) return last;
      previous = picture;
      const isBlink = change !== undefined && isCaretShaped(change);
      // One narrow letter looks like a blink too.
      isAsBefore = !this.differs(before, picture) || (isAsBefore && isBlink && write.text.length > 1);
      const now = await this.check(write, picture);
      // Of a caret's two phases, the one with less ink reads better.
      if (!isBlink || isVerified(now.verdict) || widthOf(now) < widthOf(last)) last = now;
      return last;
    };
    const patience = { timeout: BLINK_MS, interval: FRAME_INTERVAL_MS, signal };
    const result = await poll(attempt, (checked) => !checked || isVerified(checked.verdict), patience);
    if (!result || isVerified(result.verdict) || !isAsBefore || write.text.trim() === '') return result;
    // Pixels that have not changed need no sure reading, unless they may show this very text already.
    return write.replaces && mayRead(write.text, result.contents.text) ? result : { ...result, verdict: 'unchanged' };
  }
}
