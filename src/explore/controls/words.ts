// What captions mean, in the languages that tapsight reads.
import { isOneOf, mentions, type WordTest } from '../../core/select/mentions.ts';

const NEGATIVE = `no, nay, nope, no way, never, no thanks, not now, not yet, later, maybe later, cancel, never mind,
  dismiss, keep, keep it, keep them, keep playing, stay, abbrechen,
  nein, annuler, non, cancelar, nao, annulla, annuleren, nee, anuluj, nie, iptal, hayir, отмена, нет, скасувати, ні, 취소,
  아니요, 아니오, 나중에, キャンセル, いいえ, やめる, 取消, 否`;

export const saysNo = isOneOf(NEGATIVE);

const isBackAlone =
  isOneOf(`${NEGATIVE}, close, done, return, resume, leave, home, menu, main menu, title, got it, schliessen,
  schließen, fertig, hauptmenü, fermer, cerrar, fechar, chiudi, sluiten, zamknij, kapat, закрыть, закрити, меню, 닫기, 메뉴,
  홈, 閉じる, とじる, メニュー, 关闭, 關閉`);
const mentionsBack =
  mentions(`back, return to, zurück, retour, volver, atrás, voltar, indietro, terug, wstecz, powrót, geri,
  назад, 뒤로, 돌아가기, 戻る, もどる, 返回`);

export const goesBack: WordTest = (text) =>
  isBackAlone(text) || mentionsBack(text) || /^[x×✕<←‹«]+$/i.test(text.trim());

export const goesOn: WordTest =
  isOneOf(`next, next page, continue, skip, more, go on, weiter, suivant, continuer, siguiente,
  continuar, próximo, avanti, volgende, dalej, ileri, далее, далі, 다음, 계속, 次へ, つぎへ, 続ける, 下一步, 下一页, 继续`);

export const invitesTap =
  mentions(`tap, click, touch, press, any key, klick*, drück*, appuyez, cliquez, toca, pulsa, нажми*,
  터치, 클릭, 누르, タップ, クリック, 押して, 点击, 點擊`);

export const saysYes =
  mentions(`yes, ok, okay, confirm*, continue, proceed, accept, agree, sure, do it, go ahead, allow, ja,
  bestätigen, weiter, oui, valider, si, aceptar, sim, conferma, tak, evet, tamam, да, ок, так, подтверд*, 예, 네, 확인, 계속, 동의,
  はい, 確認, 決定, 确定, 确认, 確定, 是`);

/** A word that a dialog's button has, and no title. */
export const isAnswer: WordTest = (text) =>
  saysNo(text) || (!text.includes(' ') && (saysYes(text) || mentionsBack(text)));

export const quits =
  mentions(`quit*, exit, close window, close app*, beenden, quitter, salir, sair, esci, afsluiten, wyjdź, wyjście, çıkış, выход, выйти,
  вихід, 종료, 나가기, 終了, 退出, 離開`);

/** A toolkit may draw the window's own buttons. */
export const arrangesWindow = isOneOf(`minimi*, maximi*, unmaximi*, restore down, 최소화, 최대화, 最小化, 最大化`);

/** After one of these, every screen looks new. */
export const changesAllScreens: WordTest = (text) => /\d{3} ?[x×] ?\d{3}/.test(text) || namesLanguageOrMode(text);
const namesLanguageOrMode =
  mentions(`full screen, windowed, vollbild, plein écran, 전체 화면, フルスクリーン, 全屏, english, deutsch,
  german, français, french, español, spanish, italiano, italian, português, portuguese, nederlands, dutch, polski, polish,
  türkçe, svenska, suomi, dansk, norsk, čeština, magyar, català, russian, русский, українська, korean, 한국어, japanese, 日本語,
  chinese, 中文`);

/** These often leave nothing to see, even when they work. */
export const worksUnseen =
  mentions(`apply, refresh, reload, copy, cut, paste, default*, undo, redo, stop, clear, test, print,
  browse, choose file*, import, export, screenshot, sound, mute, search, find, go, 적용, 복사, 適用, コピー, 应用, 复制`);
