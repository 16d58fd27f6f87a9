// The readings of a line that lost to the best one, and that the pixels leave plausible.

/** Another text for one word or letter. `odds` is its chance by the pixels, over that of the text that was chosen. */
export interface Rival {
  readonly text: string;
  readonly odds: number;
}

/** A word or a letter. */
export interface Piece {
  readonly text: string;
  readonly rivals: readonly Rival[];
}

/** A reading with lower odds is more often another real caption than the truth. */
export const PLAUSIBLE_ODDS = 0.05;
const MOST_READINGS = 12;

/** Likeliest first, and without the reading that was chosen. */
export function otherReadingsOf(pieces: readonly Piece[], separator: string): string[] {
  let readings = [{ texts: [] as string[], odds: 1 }];
  for (const { text, rivals } of pieces) {
    // A word list may have overruled the pixels. That must not make up for an unlikely rival in another word.
    const choices = [{ text, odds: 1 }, ...rivals.map((rival) => ({ ...rival, odds: Math.min(1, rival.odds) }))];
    readings = readings
      .flatMap(({ texts, odds }) =>
        choices.map((choice) => ({ texts: [...texts, choice.text], odds: odds * choice.odds })),
      )
      .filter(({ odds }) => odds >= PLAUSIBLE_ODDS)
      .sort((a, b) => b.odds - a.odds)
      .slice(0, MOST_READINGS + 1);
  }
  const [, ...others] = new Set(readings.map(({ texts }) => texts.join(separator).replace(/\s+/g, ' ').trim()));
  return others;
}

const PART = /(?<=\b[ivxl]*)[ivxl](?=[ivxl]*\b)|\p{sc=Latin}+|[\p{L}\p{N}\p{Sc}\ufffd]|[-+.](?= ?\d)/giu;

/**
 * Counts what a text cannot lose without meaning something else: Latin words, other letters, digits, the strokes of a
 * Roman numeral, and the signs, currencies and points of numbers.
 */
export const countParts = (text: string): number => text.match(PART)?.length ?? 0;
