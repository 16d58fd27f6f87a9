// What gives a target its meaning: the row that it stands in, and the question that it answers.
import { gap, grow, inOneColumn, onOneLine, type Rect, shareInside, union } from '../geometry.ts';
import type { Item } from '../look/look.ts';
import { lettersOf, squash } from '../look/text-match.ts';
import { isContainer } from '../vocabulary.ts';

/** Captions that mean nothing without the text beside or above them. */
const ANSWERS = new Set(
  `ok okay yes no cancel confirm accept decline agree allow deny continue proceed apply retry submit send
   delete remove discard overwrite replace buy purchase sell pay use equip claim upgrade install join select
   확인 예 네 아니오 아니요 취소 동의 수락 거절 허용 거부 계속 적용 삭제 구매 구입 판매 결제 사용 장착 받기 강화 선택
   はい いいえ キャンセル 決定 削除 購入 确定 确认 是 否 取消 删除 购买`.split(/\s+/),
);

/** Text that counts by itself, wherever it stands. */
const COUNTER = /^\W*(\d+:\d\d|(score|time|timer|clock|fps|frames?|ticks?|clicks|taps|count(er)?|점수|시간)\W*\d)/i;

/** A dialog's text is seldom longer; more lines only reach into the scene behind it. */
const MAX_QUESTION_LINES = 5;

interface Placed extends Item {
  readonly bounds: Rect;
}

/** Which changes to a piece of context make the target another one. */
export interface Clue {
  readonly item: Placed;
  readonly role: 'row' | 'question';
  readonly numbersMatter: boolean;
}

const isAnswer = (caption: string): boolean => ANSWERS.has(squash(caption)) || /^(yes|no)\b/i.test(caption);
export const asks = (text: string): boolean => /[?？]/.test(text);
const isSentence = (text: string): boolean => asks(text) || (text.split(/\s+/).length >= 3 && !text.includes(':'));
export const isWordless = (item: Item): boolean => lettersOf(item.name).length < 2 && !/\d/.test(item.name);

/** Other controls like this one, above or below it: the sign of a list. */
function twinsOf(items: readonly Placed[], place: Rect, caption: string): Placed[] {
  const alike = (length: number, other: number): boolean => Math.abs(length - other) <= 0.3 * length;
  return items.filter(
    ({ bounds, name }) =>
      !onOneLine(bounds, place) &&
      inOneColumn(bounds, place) &&
      squash(name) === squash(caption) &&
      (squash(caption) !== '' || (alike(place.width, bounds.width) && alike(place.height, bounds.height))),
  );
}

/** A value between two arrows is changed by them, and stays the same row. */
function isStepperValue(value: Placed, line: readonly Placed[]): boolean {
  const reach = value.bounds.width + 4 * value.bounds.height;
  const arrows = line.filter((item) => item.role !== 'text' || isWordless(item)).filter(isWordless);
  const near = arrows.filter(({ bounds }) => gap(bounds, value.bounds) <= reach);
  const nothingBetween = (arrow: Placed): boolean =>
    !line.some(
      (other) => !isWordless(other) && (other.bounds.x - value.bounds.x) * (arrow.bounds.x - other.bounds.x) > 0,
    );
  const flanks = near.filter(nothingBetween).map(({ bounds }) => Math.sign(bounds.x - value.bounds.x));
  const hasLabel = line.some((other) => !isWordless(other) && other.bounds.x < value.bounds.x);
  return hasLabel && flanks.includes(-1) && flanks.includes(1);
}

function rowClues(items: readonly Placed[], place: Rect, caption: string): Clue[] {
  const line = items.filter(({ bounds }) => onOneLine(bounds, place) && bounds.height < 4 * place.height);
  const labels = line.filter(
    (item) => !isWordless(item) && shareInside(item.bounds, place) < 0.5 && !isStepperValue(item, line),
  );
  const twins = twinsOf(items, place, caption);
  // A label is part of the list, and not a clock that happens to be level with it, if another row has one there too.
  const inList = labels.filter((label) =>
    twins.some((twin) =>
      items.some(
        (other) => other.name && onOneLine(other.bounds, twin.bounds) && inOneColumn(other.bounds, label.bounds),
      ),
    ),
  );
  if (inList.length > 0) return inList.map((item) => ({ item, role: 'row', numbersMatter: true }));

  const texts = labels.filter((item) => item.role === 'text' || isAnswer(caption));
  const onLeft = texts.filter(({ bounds }) => bounds.x < place.x);
  const [nearest] = (onLeft.length > 0 ? onLeft : texts).sort((a, b) => gap(a.bounds, place) - gap(b.bounds, place));
  if (!nearest || (!isAnswer(caption) && gap(nearest.bounds, place) > 6 * place.height)) return [];
  return [{ item: nearest, role: 'row', numbersMatter: isAnswer(caption) && !COUNTER.test(nearest.name) }];
}

/** What shows of the scene at a dialog's side is no part of its text. The question and its buttons span the dialog. */
function withoutBystanders(lines: readonly Placed[], items: readonly Placed[], place: Rect): readonly Placed[] {
  const question = lines.find(({ name }) => asks(name));
  if (!question) return lines;
  const buttons = items.filter(({ bounds }) => onOneLine(bounds, place)).map(({ bounds }) => bounds);
  const dialog = grow([place, ...buttons].reduce(union, question.bounds), place.height, 0);
  return lines.filter(({ bounds }) => bounds.y + bounds.height <= question.bounds.y || inOneColumn(bounds, dialog));
}

function questionClues(items: readonly Placed[], place: Rect, caption: string): Clue[] {
  const answer = isAnswer(caption);
  // Buttons sit at a dialog's right while its text starts at the left, so an answer looks further sideways.
  const band = grow(place, answer ? Math.max(2 * place.width, 6 * place.height) : place.width / 2, 0);
  const above = items
    .filter(({ bounds }) => inOneColumn(bounds, band) && bounds.y < place.y && !onOneLine(bounds, place))
    .sort((a, b) => b.bounds.y - a.bounds.y);
  const lines: Placed[] = [];
  for (const item of above) {
    const last = lines.at(-1);
    const below = last?.bounds ?? place;
    const isAsked = lines.some(({ name }) => isSentence(name));
    // A question that was taken for a control has the dialog's margin in its box already.
    const next = last?.role === 'control' ? place.height / 2 : 2.5 * below.height;
    const reach = isAsked ? next : (answer ? 8 : 4) * place.height;
    if (below.y - item.bounds.y - item.bounds.height > reach || lines.length === MAX_QUESTION_LINES) break;
    const isText = item.role === 'text' || item.role === 'heading' || asks(item.name);
    if (!isWordless(item) && (isText || (answer && isSentence(item.name)))) lines.push(item);
    else if (!answer && inOneColumn(item.bounds, place)) break;
  }
  return withoutBystanders(lines, items, place)
    .filter(({ name }) => answer || isSentence(name))
    .map((item) => ({
      item,
      role: 'question',
      numbersMatter: asks(item.name) || (answer && !COUNTER.test(item.name)),
    }));
}

/** The context of a target with this caption at this place. */
export function cluesOf(items: readonly Item[], place: Rect, caption: string): Clue[] {
  const placed = items.filter(
    (item): item is Placed => item.bounds !== undefined && !isContainer(item) && item.role !== 'canvas',
  );
  const row = rowClues(placed, place, caption);
  // Above a row of a list stands another row, which says nothing about this one.
  const isInList = row.length > 0 && twinsOf(placed, place, caption).length > 0;
  return [...row, ...questionClues(placed, place, caption).filter(({ item }) => !isInList || asks(item.name))];
}
