// "Tap to continue": a screen that takes a press anywhere is guarded by its words, since its scenery never looks the same.
import type { Comparer } from '../comparison.ts';
import { contains, grow, intersect, type Rect, shareInside, whole } from '../geometry.ts';
import { isExactPlace } from '../identity/place.ts';
import { hasWords, type Piece, piecesOf } from '../layout/pieces.ts';
import { isSlip, lettersOf, likeness } from '../look/text-match.ts';
import { mentions } from '../select/mentions.ts';
import type { Picture } from '../vision.ts';
import type { Aim, PixelLook } from './aim.ts';
import { isOnlyTime } from './timers.ts';

/** Lettering over scenery is read a little differently each time. */
const SAME_WORDS = 0.75;
/** In pixels: a button that holds the point has an edge this near. A larger plate is found by its outline. */
const SHAPE_REACH = 100;

/** "Tap the red one" asks for a press in one place, so the prompt must say what comes of it, or that any place will do. */
const asksForPress =
  mentions(`tap, click, touch, press, klick*, tipp*, drück*, berühr*, appuyez, cliquez, touchez, toca, toque, pulsa,
  clic, clique, tocca, нажми*, коснит*, 터치, 클릭, 탭, 누르, 눌러, タップ, タッチ, クリック, 押して, 点击, 點擊, 触摸, 轻触`);
const saysAnywhere =
  mentions(`anywhere, screen, any key, any button, continue, start, begin, play, skip, retry, restart, weiter*, fortfahr*,
  fortzufahr*, starten, continuer, commencer, écran, continuar, empezar, comenzar, pantalla, começar, continuare, iniziare, продолж*, начать, экран*,
  화면, 시작, 계속, 아무, 画面, スタート, 開始, 続, 次へ, はじめ, 任意, 继续, 繼續, 开始, 屏幕`);

const isPrompt = ({ text }: Piece): boolean => asksForPress(text) && saysAnywhere(text);

const wordsIn = ({ items }: PixelLook): Piece[] =>
  piecesOf(items).filter(({ text }) => hasWords(text) && !isOnlyTime(text));

/** Whether the look asks for a press anywhere, and the aim is on that prompt or on scenery. */
export function takesAnyPress(look: PixelLook, { point }: Aim): boolean {
  const prompts = wordsIn(look).filter(isPrompt);
  // The detector finds wordless regions in any scenery, and the classifier has no role for those.
  const isOwnTarget = (piece: Piece): boolean => {
    const { role = 'control', icon } = piece.item.appearance ?? {};
    return icon !== undefined || !['control', 'text'].includes(role) || (piece.text !== '' && !isPrompt(piece));
  };
  return (
    prompts.length > 0 && !piecesOf(look.items).some((piece) => contains(piece.bounds, point) && isOwnTarget(piece))
  );
}

/** The texts of `after` that show it to be the same screen. Undefined if one has come or gone. */
export function sameWordsIn(vision: Comparer, before: PixelLook, after: PixelLook): Piece[] | undefined {
  const isLike = (a: Piece, b: Piece): boolean =>
    a.isSure && b.isSure ? isSlip(a.text, b.text) : likeness(lettersOf(a.text), lettersOf(b.text)) >= SAME_WORDS;
  const lacks = (own: PixelLook, other: PixelLook): boolean =>
    wordsIn(own).some(
      (piece) =>
        (piece.isSure || isPrompt(piece)) &&
        !wordsIn(other).some((each) => isLike(piece, each)) &&
        !['identical', 'alike'].includes(vision.compare(own.picture, other.picture, piece.bounds, { worded: true })),
    );
  if (lacks(before, after) || lacks(after, before)) return undefined;
  return wordsIn(after).filter((piece) => piece.isSure || isPrompt(piece));
}

/**
 * Whether something has come around the point and stands still in both frames `now`, as scenery does not. What lies in the
 * `known` places is no news.
 */
export function hasNewShapeAt(
  vision: Comparer,
  before: PixelLook,
  now: readonly Picture[],
  { point }: Aim,
  known: readonly Rect[],
): boolean {
  const zone = intersect(grow({ ...point, width: 1, height: 1 }, SHAPE_REACH), whole(before.picture));
  const marks = zone ? vision.newMarks(before.picture, now, zone) : [];
  if (marks.some((mark) => !known.some((place) => shareInside(mark, grow(place, 4)) === 1))) return true;
  const [old, ...outlines] = [before.picture, ...now].map((picture) =>
    vision.outlinesAround(picture, { ...point, width: 1, height: 1 }),
  );
  const isIn = (some: readonly Rect[] = [], outline: Rect): boolean =>
    some.some((other) => isExactPlace(other, outline));
  return (outlines[0] ?? []).some((outline) => !isIn(old, outline) && outlines.every((each) => isIn(each, outline)));
}
