// What the generated screens say. The shipped recogniser reads the first three languages, Japanese in part, and no Russian.

export interface Language {
  readonly code: string;
  readonly fonts: readonly string[];
  readonly items: readonly string[];
  readonly verbs: readonly string[];
  readonly answers: readonly string[];
  readonly labels: readonly string[];
  /** In these, # stands for a number. */
  readonly prices: readonly string[];
  readonly costs: readonly string[];
  readonly countdowns: readonly string[];
  readonly counter: string;
  readonly notices: readonly string[];
}

const list = (words: string): string[] => words.split('|');
const LATIN = ['DejaVu Sans', 'DejaVu Serif', 'NanumGothic', 'NanumSquareRound'];

export const LANGUAGES: readonly Language[] = [
  {
    code: 'en',
    fonts: LATIN,
    items: list('Iron Sword|Oak Staff|Red Potion|Old Map|Fire Ring|Ice Ring|Long Bow|Torch|Rope|Helmet|Boots|Lantern'),
    verbs: list('Buy|Drop|Equip|Use|Unlock|Spend|Craft|Trade|Hire|Scrap'),
    answers: list('Back|Later|Cancel|Close|Not now'),
    labels: list('Music|Effects|Voice|Speed|Zoom|Shadows|Contrast|Camera'),
    prices: list('#|# gold|$#|# gems'),
    costs: list('This will cost # gems.|Pay # gold to go on?|The fee is # coins'),
    countdowns: list('Closes in #s|Ends in 0:#|# seconds left|Offer ends: #'),
    counter: 'Gold #',
    notices: list('Game saved|Quest updated|A friend is online|Daily reward|Connection lost'),
  },
  {
    code: 'de',
    fonts: LATIN.slice(0, 2),
    items: list('Schwert|Eichenstab|Heiltrank|Alte Karte|Feuerring|Eisring|Bogen|Fackel|Seil|Helm|Stiefel|Laterne'),
    verbs: list('Kaufen|Ablegen|Anlegen|Nutzen|Öffnen|Zahlen|Bauen|Tausch'),
    answers: list('Zurück|Später|Abbruch|Nein'),
    labels: list('Musik|Effekte|Stimme|Tempo|Zoom|Schatten|Kontrast|Kamera'),
    prices: list('#|# Gold|# €|# Taler'),
    costs: list('Das kostet # Juwelen.|Für # Gold fortfahren?|Die Gebühr ist # Taler'),
    countdowns: list('Endet in # Sek.|Noch 0:#|Noch # Sekunden|Angebot: #'),
    counter: 'Gold #',
    notices: list('Spiel gespeichert|Neue Aufgabe|Ein Freund ist da|Tagesbonus|Keine Verbindung'),
  },
  {
    code: 'ko',
    fonts: ['NanumGothic', 'NanumSquareRound', 'NanumMyeongjo'],
    items: list('강철 검|참나무 봉|빨간 물약|낡은 지도|불의 반지|얼음 반지|장궁|횃불|밧줄|투구|장화|등불'),
    verbs: list('구매|버리기|장착|사용|잠금 해제|지불|제작|교환|고용'),
    answers: list('뒤로|나중에|취소|닫기'),
    labels: list('음악|효과음|음성|속도|확대|그림자|대비|카메라'),
    prices: list('#|# 골드|#원|보석 #개'),
    costs: list('보석 #개가 필요합니다.|# 골드를 낼까요?|수수료는 #원입니다'),
    countdowns: list('#초 후 닫힘|남은 시간 0:#|#초 남음|마감까지 #'),
    counter: '골드 #',
    notices: list('저장되었습니다|새 임무|친구가 접속했습니다|일일 보상|연결이 끊겼습니다'),
  },
  {
    code: 'ja',
    fonts: ['IPAPGothic'],
    items: list('鉄の剣|樫の杖|回復薬|古い地図|炎の指輪|氷の指輪|長弓|たいまつ|ロープ|かぶと|ブーツ|ランタン'),
    verbs: list('買う|捨てる|装備|使う|解放|支払う|作る|交換|雇う'),
    answers: list('戻る|あとで|やめる|閉じる'),
    labels: list('音楽|効果音|ボイス|速さ|ズーム|影の濃さ|明るさ|カメラ'),
    prices: list('#|#G|#円|宝石#個'),
    costs: list('宝石を#個使います。|#ゴールド払いますか？|手数料は#円です'),
    countdowns: list('あと#秒|残り 0:#|#秒で終了|終了まで #'),
    counter: '所持金 #',
    notices: list('保存しました|新しい依頼|友達が来ました|毎日の報酬|接続が切れました'),
  },
  {
    code: 'ru',
    fonts: LATIN.slice(0, 2),
    items: list('Меч|Посох|Зелье|Карта|Кольцо|Амулет|Лук|Факел|Верёвка|Шлем|Сапоги|Фонарь'),
    verbs: list('Купить|Бросить|Надеть|Взять|Открыть|Платить|Создать|Нанять'),
    answers: list('Назад|Позже|Отмена|Закрыть'),
    labels: list('Музыка|Эффекты|Голос|Скорость|Масштаб|Тени|Контраст|Камера'),
    prices: list('#|# зол.|# руб.|# монет'),
    costs: list('Это стоит # камней.|Заплатить # монет?|Сбор равен # монетам'),
    countdowns: list('Осталось # с|Ещё 0:#|Через # секунд|До конца: #'),
    counter: 'Золото #',
    notices: list('Игра сохранена|Новое задание|Друг в сети|Награда дня|Нет связи'),
  },
];
