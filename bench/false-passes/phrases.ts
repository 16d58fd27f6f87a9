// Generated pairs of captions that look alike and mean different things, in English and Korean.
import type { Dice } from '../dice.ts';

export type Pair = readonly [string, string];

export interface Language {
  readonly fonts: readonly string[];
  /** Makers of pairs for buttons and status lines. */
  readonly pairs: readonly ((dice: Dice) => Pair)[];
  readonly labels: readonly string[];
  /** A sentence that wraps, and its last words, which alone would mean the opposite. */
  readonly sentences: readonly ((dice: Dice) => Pair)[];
}

const words = (list: string): string[] => list.split(/,\s*/);
const two = (dice: Dice, list: readonly string[]): Pair => dice.shuffled(list).slice(0, 2) as [string, string];
const oneOf = (dice: Dice, list: string): Pair => dice.pick(words(list)).split('/') as [string, string];
const both = ([a, b]: Pair, write: (part: string) => string): Pair => [write(a), write(b)];

function amounts(dice: Dice): Pair {
  const [whole, digit] = [dice.between(1, 98), dice.between(1, 8)];
  const [currency, other] = two(dice, ['$', '€', '£', '¥']);
  return dice.pick<Pair>([
    [`${whole}${digit}`, `${whole}${dice.pick([0, 9])}`],
    [`${whole}.${digit}`, `${whole}${digit}`],
    [`-${whole}`, `${whole}`],
    [`+${whole}`, `-${whole}`],
    [`${whole}`, `${whole}${digit}`],
    [`${currency}${whole}`, `${other}${whole}`],
  ]);
}

const ROMAN = words('I, II, III, IV, V, VI, VII, IX, XI, XII');
const LETTERS = [...'ABCDEFGHKMNPR'];

const ENGLISH: Language = {
  fonts: ['DejaVu Sans', 'DejaVu Serif', 'DejaVu Sans Mono', 'NanumBarunGothic', 'NanumMyeongjo'],
  pairs: [
    (dice) => {
      const word = dice.pick(
        words('install, lock, equip, load, mute, pin, follow, block, saved, paid, read, available'),
      );
      return [word.replace(/^./, (first) => first.toUpperCase()), `Un${word}`];
    },
    (dice) => oneOf(dice, 'Connected/Disconnected, Valid/Invalid, Active/Inactive, Charge/Discharge, Start/Restart'),
    (dice) => {
      const word = dice.pick(words('Saved, Sent, Ready, Found, Signed in, Verified, Complete'));
      return [word, dice.pick([`Not ${word.toLowerCase()}`, `${word} with errors`, `${word}?`])];
    },
    (dice) => {
      const start = dice.pick(words('Silver, Golden, Ancient, Broken, Northern'));
      const ends =
        'Crest/Chest, Sword/Shard, Blade/Glade, Tower/Power, Stone/Store, Horse/House, Crown/Clown, Bear/Boar';
      return both(oneOf(dice, ends), (end) => `${start} ${end}`);
    },
    (dice) => {
      const start = dice.pick(words('Delete slot, Load profile, Open gate, Team'));
      return both(two(dice, LETTERS), (end) => `${start} ${end}`);
    },
    (dice) => {
      const start = dice.pick(words('Stage, Chapter, Act, Rank'));
      return both(two(dice, ROMAN), (end) => `${start} ${end}`);
    },
    (dice) => {
      const start = dice.pick(words('Price, Total, Bonus, Balance'));
      return both(amounts(dice), (end) => `${start} ${end}`);
    },
  ],
  labels: words('Key Speed, Mouse Speed, Volume, Music Volume, Width, Height, Retries, Gamma, Lives'),
  sentences: [
    (dice) => {
      const end = dice.pick(words('saved, sent, restored, uploaded'));
      return [
        `${dice.pick(words('Your latest progress, The selected file, This weekly report'))} could not be ${end}`,
        end,
      ];
    },
  ],
};

const KOREAN: Language = {
  fonts: ['NanumGothic', 'NanumBarunGothic', 'NanumMyeongjo', 'NanumSquare', 'NanumSquareRound'],
  pairs: [
    (dice) => {
      const word = dice.pick(words('설치, 장착, 잠금, 연결, 차단, 구독, 예약, 선택'));
      return [word, dice.pick([`${word} 해제`, `${word} 취소`, `재${word}`])];
    },
    (dice) => {
      const word = dice.pick(words('저장, 연결, 전송, 인증, 등록, 적용'));
      return [`${word}됨`, dice.pick([`${word} 안 됨`, `미${word}됨`, `${word} 중`])];
    },
    (dice) => {
      const start = dice.pick(words('은빛, 황금, 고대, 낡은, 북쪽'));
      const ends = '상자/사자, 반지/단지, 장갑/장검, 마을/마음, 보물/고물, 방패/방해, 물약/물엿, 동굴/동물';
      return both(oneOf(dice, ends), (end) => `${start} ${end}`);
    },
    (dice) =>
      oneOf(
        dice,
        '소리 켜기/소리 끄기, 아이템 구매/아이템 판매, 전체 매수/전체 매도, 입금하기/출금하기, 활성화/비활성화',
      ),
    (dice) => both(two(dice, LETTERS), (slot) => `슬롯 ${slot} 삭제`),
    (dice) => {
      const start = dice.pick(words('가격, 합계, 잔액, 보상'));
      return both(amounts(dice), (end) => `${start} ${end}`);
    },
  ],
  labels: words('키 속도, 마우스 속도, 음량, 배경 음량, 너비, 높이, 재시도, 밝기'),
  sentences: [
    (dice) => {
      const end = dice.pick(words('저장되었습니다, 전송되었습니다, 복원되었습니다'));
      return [
        `${dice.pick(words('선택한 파일 가운데, 최근 진행 기록 중, 이번 주 보고서 중'))} 일부 항목만 ${end}`,
        end,
      ];
    },
  ],
};

export const LANGUAGES = [ENGLISH, KOREAN] as const;
