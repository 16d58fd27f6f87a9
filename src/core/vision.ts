// The ports that vision/ implements.
import type { Appearance } from './appearance.ts';
import type { Rect, Size } from './geometry.ts';
import type { UnreadScript } from './look/unread-scripts.ts';

/** RGBA, 4 bytes a pixel, rows unpadded. Never changed once it has been handed on. */
export interface Picture extends Size {
  readonly data: Uint8Array;
  /** It was decoded from video, whose colour has half the resolution of its brightness. */
  readonly isVideo?: boolean | undefined;
}

export interface Region extends Appearance {
  readonly kind: 'control' | 'text';
  /** A control's caption or the text itself; empty for an icon. */
  readonly text: string;
  /** Whole pixels, inside the picture. */
  readonly bounds: Rect;
  /** The detector's confidence, 0 to 1. */
  readonly score: number;
  /** Present when the text may be misread. */
  readonly doubtful?: true;
  /** The script of a text that could not be read. */
  readonly script?: UnreadScript;
  /** What else the recogniser found that the text may be, likeliest first. */
  readonly otherReadings?: readonly string[];
}

export interface DetectOptions {
  /** Only these parts of the picture are examined. Bounds are still the whole picture's. */
  readonly areas?: readonly Rect[] | undefined;
  /** A language or an installed recogniser. Without one, each line's script is found out. */
  readonly lang?: string | undefined;
  /** The path of a file with the app's own strings. */
  readonly words?: string | undefined;
  /** An area that is read even if the detector finds no text in it. */
  readonly closely?: Rect | undefined;
  /** The path of the user's own ONNX detector. */
  readonly detector?: string | undefined;
  /** What the picture is of. Regions are kept steady from one picture of a window to the next. */
  readonly window?: string | undefined;
  /** Takes another picture of the window. With it, scenery that passes by is left out. */
  readonly recapture?: (() => Promise<Picture>) | undefined;
}

export interface TemplateMatch {
  readonly bounds: Rect;
  /** From 0 to 1, where 1 is an exact copy. */
  readonly score: number;
}

export interface TemplateSearch {
  /** The places that reach the threshold, best first. */
  readonly matches: readonly TemplateMatch[];
  /** The place with the highest score, whether or not it reaches the threshold. */
  readonly best: TemplateMatch | undefined;
}

export interface FlawedLine {
  /** `underscores`: it has some that a look's reading lacks. */
  readonly flaw: 'cut' | 'overlap' | 'boxes' | 'underscores';
  readonly bounds: Rect;
  /** What can be read of it. */
  readonly text: string;
}

/** Pixels in, regions out. */
export interface Reader {
  /** One region for each control or line of text, in reading order. */
  detect(picture: Picture, options?: DetectOptions): Promise<Region[]>;
  /** The meaning of the symbol in each box, where that is sure. */
  nameIcons(picture: Picture, boxes: readonly Rect[]): Promise<(string | undefined)[]>;
  /** For each box, every meaning that its symbol may well have. A paper plane is `send`. */
  guessIcons(picture: Picture, boxes: readonly Rect[]): Promise<string[][]>;
  /** The lines of text that are drawn wrongly. */
  inspectText(picture: Picture, options?: DetectOptions): Promise<FlawedLine[]>;
  /** Reads one line, given the tight box around its ink. */
  readLine(picture: Picture, line: Rect, lang?: string): Promise<{ text: string; doubtful: boolean }>;
  /** Every place where the template shows, at any scale. */
  locate(picture: Picture, template: Picture, threshold?: number): Promise<TemplateSearch>;
}

export interface Mark {
  readonly number: number;
  /** In the pixels of the written image. */
  readonly bounds: Rect;
  readonly kind: 'element' | Region['kind'];
}

export interface SaveOptions {
  /** The size to write, when it is not the picture's own. */
  readonly size?: Size | undefined;
  readonly marks?: readonly Mark[] | undefined;
}

export interface ClipFrame {
  readonly picture: Picture;
  /** How long it shows. */
  readonly ms: number;
}

export interface ImageFiles {
  /** A small, lossy copy to keep in memory. */
  pack(picture: Picture): Promise<Uint8Array>;
  unpack(bytes: Uint8Array): Promise<Picture>;
  /** Writes an animated WebP, scaled down, and returns its size. */
  saveClip(frames: AsyncIterable<ClipFrame>, file: string): Promise<Size>;
  load(file: string): Promise<Picture>;
  /** The file's extension picks PNG, JPEG or WebP. */
  save(picture: Picture, file: string, options?: SaveOptions): Promise<void>;
}
