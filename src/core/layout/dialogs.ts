// Telling a dialog: a window of its own, a part of a tree, or a drawn message that has just appeared.
import type { Window } from '../adapter.ts';
import { Family, type Item, isElement, isRegion } from '../look/look.ts';
import { isOneOf } from '../select/mentions.ts';
import { has, isInteractive } from '../vocabulary.ts';
import { hasWords } from './pieces.ts';

/** A drawn screen with more controls, or more lines, is a page of its own. */
const MOST = { answers: 3, lines: 8 };

/** The buttons of a message, and those that hand in a form. */
export const closesDialog =
  isOneOf(`ok, okay, yes, no, retry, try again, got it, dismiss, save, add, submit, create, ja, nein,
  oui, non, sí, aceptar, да, нет, ок, 확인, 예, 아니요, 아니오, 다시 시도, 저장, 추가, はい, いいえ, 確認, 再試行, 保存, 追加, 确定, 確定`);

const answersMessage =
  isOneOf(`ok, okay, yes, no, retry, try again, got it, dismiss, ja, nein, oui, non, sí, aceptar, да, нет,
  ок, 확인, 예, 아니요, 아니오, 다시 시도, はい, いいえ, 確認, 再試行, 确定, 確定`);

/** A tab that a page has opened is a page of its own. */
export const isDialogWindow = ({ modal, isDialog, owner, url, minimized }: Window): boolean =>
  !minimized && (modal || isDialog || (owner !== undefined && url === undefined));

export interface InnerDialog {
  /** The item that shows for as long as the dialog does. */
  readonly sign: Item;
  readonly members: readonly Item[];
}

export function treeDialogsIn(items: readonly Item[]): InnerDialog[] {
  const dialogs = items.filter((item) => item.role === 'dialog' || (item.role === 'alert' && has(item, 'modal')));
  if (dialogs.length === 0) return [];
  const family = new Family(items);
  return dialogs
    .filter((sign) => isElement(sign) && !has(sign, 'offscreen'))
    .map((sign) => ({ sign, members: [sign, ...family.descendants(sign)] }));
}

/** A few lines of text with an OK or the like, among the items that an action has brought up. */
export function drawnMessageIn(appeared: readonly Item[]): InnerDialog | undefined {
  const members = appeared.filter((item) => isRegion(item) && (hasWords(item.name) || answersMessage(item.name)));
  const sign = members.find(({ name }) => answersMessage(name));
  const lines = members.filter((item) => !isInteractive(item) && !answersMessage(item.name));
  const isMessage = lines.length > 0 && lines.length <= MOST.lines && members.length - lines.length <= MOST.answers;
  return sign && isMessage ? { sign, members } : undefined;
}

/** What a dialog says, less its buttons. */
export const messageOfDialog = (members: readonly Item[]): string =>
  [...new Set(members.filter((item) => !isInteractive(item) && !answersMessage(item.name)).map(({ name }) => name))]
    .filter(hasWords)
    .join(' ');
