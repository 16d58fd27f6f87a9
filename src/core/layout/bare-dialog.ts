// A dialog that shows only by its words: its panel has no straight outline, and its buttons are bare text.
import { centre, gap, onOneLine, type Rect, union } from '../geometry.ts';
import { hasDigits, isWorded, type Piece } from './pieces.ts';

/** A longer text is a sentence, and no answer. */
const LONGEST_ANSWER = 16;
/** In heights of an answer: how far its partner and its question stand from it. A tooltip's lines are nearer. */
const APART = { answers: 2, question: { least: 1.5, most: 16 } };
/** As a share of the answers' span. */
const OFF_CENTRE = 0.15;

/** A question with two answers side by side below it, among pieces that have just appeared. */
export function bareDialogIn(pieces: readonly Piece[]): { place: Rect; parts: Piece[] } | undefined {
  const texts = pieces.filter(isWorded);
  const beside = (piece: Piece): Piece[] => texts.filter((other) => onOneLine(other.bounds, piece.bounds));
  for (const first of texts) {
    const answers = beside(first);
    const [, second] = answers;
    const { height } = first.bounds;
    const areAnswers = answers.every(({ text }) => text.length <= LONGEST_ANSWER && !hasDigits(text));
    if (!second || answers.length > 2 || !areAnswers || gap(first.bounds, second.bounds) < APART.answers * height)
      continue;
    const row = union(first.bounds, second.bounds);
    const question = texts.find((text) => {
      const above = (row.y - text.bounds.y - text.bounds.height) / height;
      const isCentred = Math.abs(centre(text.bounds).x - centre(row).x) <= OFF_CENTRE * row.width;
      return above >= APART.question.least && above <= APART.question.most && isCentred && beside(text).length === 1;
    });
    if (question) return { place: union(row, question.bounds), parts: [question, ...answers] };
  }
  return undefined;
}
