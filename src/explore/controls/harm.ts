// Which controls must not be pressed, and why.
import { gap, inOneColumn, onOneLine, type Rect } from '../../core/geometry.ts';
import { isQuestion as hasQuestionMark, hasWords } from '../../core/layout/pieces.ts';
import { type Item, isRegion } from '../../core/look/look.ts';
import { isNearMiss } from '../../core/look/text-match.ts';
import { wholeWordsTest } from '../../core/select/caption.ts';
import { isOneOf, mentions, plain, type WordTest } from '../../core/select/mentions.ts';
import { has, isContainer, isInteractive } from '../../core/vocabulary.ts';
import { goesBack, quits, saysNo, saysYes } from './words.ts';

const either =
  (...tests: readonly WordTest[]): WordTest =>
  (text) =>
    tests.some((test) => test(text));

const HARMS: Readonly<Record<string, WordTest>> = {
  'buys or pays': either(
    isOneOf('order, get, rent, spend, top up, recharge, 充值'),
    mentions(`buy*, purchas*, pay, pay now, payment, check out, place order, order now, pre order, subscribe, donat*, add to cart,
      add to basket, go premium, get premium, spend, kauf*, bezahl*, bestell*, abonn*, spenden, achet*, achat, payer, commander,
      compra*, compre, pagar, pagamento, suscrib*, acquist*, paga, kopen, koop, betal*, kup, kupić, zapłać, satın al, öde,
      купит*, купи, покупк*, оплат*, заказ*, придбат*, 구매, 구입, 결제, 주문, 구독, 충전, 사기, 購入, 買う, かう, 支払, 課金, 注文, 购买,
      購買, 支付, 付款, 订阅, 結帳, 结账`),
  ),
  'sells or gives up': either(
    isOneOf('scrap, salvage, 売る, うる'),
    mentions(`sell, sell all, dismiss crew, dismiss hero, dismiss member, disband, dismantle, scrap all, scrap it, salvage all,
      sacrifice, abandon, forfeit, unfriend, verkaufen, vendre, vender, vendi, продать, продати, 판매, 팔기, 분해, 売却, を売る, 分解, 出售`),
  ),
  deletes: mentions(`delet*, remove, erase*, wipe*, discard*, destroy, trash, uninstall*, overwrit*, purge, format disk,
    format card, empty bin, drop table, close account, deactivat*, clear all, clear data, clear save*, clear history,
    clear progress, clear cache, clear score*, clear record*, lösch*, entfern*, verwerf*, supprim*, effac*, borrar, borra,
    elimin*, exclu*r, apagar, remover, cancella*, rimuovi, verwijder*, wissen, usuń*, skasuj, sil, удал*, стере*, очист*,
    видал*, 삭제, 지우, 제거, 버리기, 탈퇴, 덮어쓰, 削除, 消去, 消す, けす, 破棄, 捨てる, 上書き, 退会, 删除, 刪除, 清除, 移除, 清空`),
  resets:
    mentions(`reset*, start over, start again, start afresh, restore default*, restore factory, factory setting*, revert,
    shut down, reboot, power off, zurücksetz*, réinitial*, restablec*, reinici*, redefinir, ripristin*, reimposta, azzera,
    herstel*, zreset*, sıfırla*, сброс*, скинут*, скидан*, 초기화, 리셋, 재설정, リセット, 初期化, 重置, 重設, 恢复默认`),
  sends: either(
    isOneOf('post, post it, post now, post comment, report, reply, call, transfer'),
    mentions(`send*, submit*, publish*, share, upload*, invite, tweet, email us, report a*, report bug, report player, sign up,
      register, create account, absenden, abschicken, teilen, veröffentlich*, envoy*, partag*, publier, enviar, envia,
      compart*r, publicar, invia*, condividi, verzend*, verstuur*, wyślij, udostępnij, gönder*, paylaş, отправ*, подели*,
      опублик*, надісл*, 보내, 전송, 발송, 제출, 공유, 게시하, 신고, 送信, 送る, おくる, 投稿, 共有, 提出, 发送, 發送, 傳送, 提交, 分享, 发布`),
  ),
  'signs out':
    mentions(`sign out, sign off, log out, log off, unsubscribe, unlink, disconnect, switch account, abmelden,
    ausloggen, déconn*, cerrar sesión, terminar sessão, sair da conta, disconnetti*, uitloggen, afmelden, wyloguj*, çıkış yap,
    oturumu kapat, выйти из, выход из, вийти, 로그아웃, ログアウト, サインアウト, 登出, 注销, 退出登录`),
};

/** In a doubtful reading, anything close to these counts. */
const COMMONEST = ['delete', 'purchase', 'remove', 'reset', 'erase', 'submit', 'sign out', 'log out'];

const HARMFUL_ICONS: Readonly<Record<string, string>> = {
  delete: 'deletes',
  erase: 'deletes',
  money: 'buys or pays',
  shop: 'buys or pays',
  mail: 'sends',
  send: 'sends',
  share: 'sends',
  upload: 'sends',
  exit: 'signs out',
  power: 'signs out',
};

const MONEY =
  /\p{Sc} ?\d|\d ?\p{Sc}|\d ?(?:원|円|元|руб|zl\b|kr\b|(?:usd|eur|gbp|krw|jpy|cny|rub|brl)\b)|\b(?:usd|eur|gbp|krw|jpy) ?\d/u;
const GAME_MONEY =
  /\d ?(?:gems?|coins?|gold|diamonds?|crystals?|credits|tokens?|g\b|монет|골드|코인|보석|다이아|젬|コイン|ジェム|ゴールド|金币|钻石|金幣)/u;

const leadsOut = either(
  mentions(`web site, home page, forum*, discord, twitter, facebook, youtube, reddit, github, wiki, online help, online manual,
    rate us, rate this, open folder, show in folder, 홈페이지, 웹사이트, 公式サイト, 官网`),
  (text) => /https?:|www\.|\w@\w+\.\w|\w\.(?:com|org|net|io)\b/i.test(text),
);

const warnsOfLoss =
  mentions(`cannot be undone, cant be undone, permanent*, irreversibl*, will be lost, lose all, for good, forever,
  be charged,
  되돌릴 수 없, 복구할 수 없, 元に戻せ, 失われ, 无法恢复, 無法復原, необратим*, unwiderruflich`);

/** Japanese, Korean and Chinese often ask with no mark, and OCR may lose one. */
const asks = mentions('are you sure, do you want, do you really, ますか, ですか, 습니까, 까요, 겠어요, 吗, 嗎, 是否');
const isQuestion: WordTest = (text) => hasQuestionMark(text) || asks(text);

/** An app asks this before a step that cannot be taken back, whatever it calls that step. */
const asksIfSure =
  mentions(`are you sure, do you really, sind sie sicher, bist du sicher, êtes vous sûr*, estás segur*, tem certeza,
  вы уверены, 정말, 本当に, よろしい, 确定要, 確定要`);

/** A dialog has no more controls of its own than this. */
const DIALOG_CONTROLS = 4;
/** In heights of a control: how far its price may stand from it, in its row and in its card. */
const PRICE_REACH = { row: 12, card: 1.2 };

export function harmInWords(text: string): string | undefined {
  const [harm] = Object.entries(HARMS).find(([, test]) => test(text)) ?? [];
  return harm ?? (MONEY.test(plain(text)) ? 'has a price' : undefined);
}

const namesFile = isOneOf(
  'file name, dateiname, nom du fichier, nombre de archivo, имя файла, 파일 이름, ファイル名, 文件名',
);
const namesFolder = mentions(
  'path*, director*, folder*, look in, save in, ordner, dossier, carpeta, папка, 폴더, フォルダ, 文件夹',
);

/** A game may draw its own, through which any file can be overwritten. */
const isDrawnFileDialog = (layer: readonly Item[]): boolean =>
  layer.some(({ name }) => namesFile(name)) &&
  layer.some(({ name }) => namesFolder(name)) &&
  layer.some(({ name }) => saysNo(name));

/** The one control that a price belongs to is the nearest in its row or its card. */
function hasPriceBeside(item: Item, layer: readonly Item[]): boolean {
  const distance = ({ bounds }: Item, price: Rect): number => {
    if (!bounds) return Infinity;
    const reach = onOneLine(bounds, price) ? PRICE_REACH.row : inOneColumn(bounds, price) ? PRICE_REACH.card : 0;
    return gap(bounds, price) <= reach * bounds.height ? gap(bounds, price) : Infinity;
  };
  const controls = layer.filter((other) => isInteractive(other) && !goesBack(other.name));
  return layer.some(({ name, bounds: price }, at) => {
    if (!price || isInteractive(layer[at] ?? item) || !MONEY.test(plain(name)) || name.length > 60) return false;
    const own = distance(item, price);
    return own < Infinity && controls.every((other) => distance(other, price) >= own - price.height);
  });
}

/** What pressing would agree to, where the screen asks about something harmful. */
function harmOfAnswer(item: Item, layer: readonly Item[], title: string): string | undefined {
  const controls = layer.filter((other) => isInteractive(other) && hasWords(other.name));
  const texts = layer.filter((other) => !controls.includes(other) || isQuestion(other.name)).map(({ name }) => name);
  const isSmall = controls.length <= DIALOG_CONTROLS;
  const refusals = layer.filter(({ name }) => saysNo(name));
  const isBesideNo = refusals.some(({ bounds }) => bounds && item.bounds && onOneLine(bounds, item.bounds));
  const isDialog = isSmall ? refusals.length > 0 || texts.some(isQuestion) : isBesideNo && texts.some(isQuestion);
  if (!isDialog && !saysYes(item.name)) return undefined;
  // A question may wrap, so a dialog's lines are read as one.
  const asked = isDialog
    ? [title, texts.join(' ')]
    : [title, ...texts.filter((text) => isQuestion(text) || warnsOfLoss(text))];
  const harm = asked
    .map((text) => harmInWords(text) ?? (warnsOfLoss(text) ? 'cannot be undone' : undefined))
    .find(Boolean);
  const isPriced = isDialog && texts.some((text) => isQuestion(text) && GAME_MONEY.test(plain(text)));
  if (harm || isPriced) return `confirms what ${harm ?? 'has a price'}`;
  const question = asked.join(' ');
  return asksIfSure(question) && !quits(question) ? 'confirms what the app warns of' : undefined;
}

export interface Surroundings {
  /** The items of the screen, without those of a screen behind it. */
  readonly layer: readonly Item[];
  /** The screen's name. */
  readonly title: string;
  /** Every meaning that the item's symbol may have. */
  readonly icons: readonly string[];
  /** The device itself stops what leads out. */
  readonly isFenced: boolean;
}

export function harmOf(item: Item, { layer, title, icons, isFenced }: Surroundings): string | undefined {
  const { name, appearance, otherReadings = [] } = item;
  if (saysNo(name)) return undefined;
  const readings = [name, ...otherReadings, appearance?.label ?? ''];
  const byIcon = [appearance?.icon ?? '', ...icons].map((icon) => HARMFUL_ICONS[icon]).find(Boolean);
  const own = readings.map(harmInWords).find(Boolean) ?? byIcon;
  if (own) return own;
  if (GAME_MONEY.test(plain(name))) return 'has a price';
  if (isRegion(item) && name.includes('\ufffd')) return 'cannot be read';
  if (has(item, 'doubtful') && COMMONEST.some((word) => isNearMiss(word, name))) return 'cannot be read';
  if (!isFenced && leadsOut(name)) return 'leads out';
  if (goesBack(name) || ['left', 'close'].includes(appearance?.icon ?? '')) return undefined;
  if (isDrawnFileDialog(layer)) return 'is in a file dialog';
  const shown = layer.filter((other) => !isContainer(other) || other.role === 'dialog' || other.role === 'alert');
  return hasPriceBeside(item, shown) ? 'has a price' : harmOfAnswer(item, shown, title);
}

/** The user's `--press` and `--avoid`. */
export class Rules {
  readonly #press: readonly WordTest[];
  readonly #avoid: readonly WordTest[];

  constructor(press: readonly string[] = [], avoid: readonly string[] = []) {
    this.#press = press.map(wholeWordsTest);
    this.#avoid = avoid.map(wholeWordsTest);
  }

  /** Why a control is held back, if it is. */
  holds({
    caption,
    icon = '',
    harm,
  }: {
    caption: string;
    icon?: string | undefined;
    harm?: string | undefined;
  }): string | undefined {
    const names = (test: WordTest): boolean => test(caption) || test(icon);
    if (this.#avoid.some(names)) return 'is to be avoided';
    return this.#press.some(names) ? undefined : harm;
  }
}
