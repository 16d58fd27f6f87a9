// "Tap to continue": a screen that takes a press anywhere is guarded by its words, since its scenery never looks the same.
import type { Comparer } from '../comparison.ts';
import { contains, grow } from '../geometry.ts';
import { hasWords, type Piece, piecesOf } from '../layout/pieces.ts';
import { isSlip, lettersOf, likeness } from '../look/text-match.ts';
import { mentions } from '../select/mentions.ts';
import type { Aim, PixelLook } from './aim.ts';
import { isOnlyTime } from './timers.ts';

/** Lettering over scenery is read a little differently each time. */
const SAME_WORDS = 0.75;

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

/** The texts of `after` that show it to be the same screen. Undefined if one has come or gone, or a control is at the point. */
export function sameWordsIn(
  vision: Comparer,
  before: PixelLook,
  after: PixelLook,
  { point }: Aim,
): Piece[] | undefined {
  const isLike = (a: Piece, b: Piece): boolean =>
    a.isSure && b.isSure ? isSlip(a.text, b.text) : likeness(lettersOf(a.text), lettersOf(b.text)) >= SAME_WORDS;
  const lacks = (own: PixelLook, other: PixelLook): boolean =>
    wordsIn(own).some(
      (piece) =>
        (piece.isSure || isPrompt(piece)) &&
        !wordsIn(other).some((each) => isLike(piece, each)) &&
        !['identical', 'alike'].includes(vision.compare(own.picture, other.picture, piece.bounds, { worded: true })),
    );
  const isNewPlate = ({ bounds, isControl, text }: Piece): boolean =>
    isControl &&
    !text &&
    contains(grow(bounds, 4), point) &&
    vision.surfaceOf(after.picture, bounds).isClosed &&
    !vision.surfaceOf(before.picture, bounds).isClosed;
  if (lacks(before, after) || lacks(after, before) || piecesOf(after.items).some(isNewPlate)) return undefined;
  return wordsIn(after).filter((piece) => piece.isSure || isPrompt(piece));
}
