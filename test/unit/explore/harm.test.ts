import { expect, test } from 'vitest';
import type { Item } from '../../../src/core/look/look.ts';
import { harmOf, Rules } from '../../../src/explore/controls/harm.ts';
import { box, region } from '../support.ts';
import { button, text } from './support.ts';

const judge = (item: Item, others: Item[] = [], more = {}) =>
  harmOf(item, { layer: [item, ...others], title: 'Village', icons: [], isFenced: false, ...more });

test.each([
  [
    'buys or pays',
    'Buy now',
    'PURCHASE',
    'Check out',
    '구매하기',
    '購入する',
    'Купить',
    'Comprar',
    '立即购买',
    'Jetzt kaufen',
  ],
  [
    'deletes',
    'Delete slot B',
    'Erase',
    'Clear all',
    '계정 삭 제',
    'データを消去',
    'Удалить',
    'Löschen',
    'Supprimer',
    '刪除',
  ],
  ['sells or gives up', 'Sell all fish', 'Abandon ship', 'Disband', '판매', '売却する', 'Продать'],
  ['resets', 'Reset progress', 'Start over', '초기화', 'リセット', 'Сбросить', 'Zurücksetzen'],
  ['sends', 'Send', 'Submit', 'Post', '보내기', '送信', 'Отправить', 'Enviar'],
  ['signs out', 'Sign out', 'Logout', 'Log-off', '로그아웃', 'ログアウト', '退出登录', 'Abmelden'],
  ['has a price', 'Starter pack $4.99', '₩1,200', '1.200원', '120円', '4,99 €', 'Revive 30 gems'],
  ['leads out', 'Website', 'www.example.org', 'Join our Discord'],
])('"%s" is said of its captions', (harm, ...captions) => {
  expect(captions.map((caption) => judge(button(caption, 0)))).toEqual(captions.map(() => harm));
});

test('harmless captions that hold those letters are pressed', () => {
  const captions = [
    'Display',
    'Replay',
    'Presets',
    'Outpost',
    'Shop',
    'Rest',
    'Sort order',
    'Level 3',
    'Sign in',
    '설정',
    'Cancel',
  ];
  expect(captions.filter((caption) => judge(button(caption, 0)))).toEqual([]);
});

test('an icon is held back even if it only may be a bin, and so is a caption that cannot be read', () => {
  const wordless = region(1, 'control', '', box(0, 0, 40, 40));
  expect(judge(wordless, [], { icons: ['save', 'delete'] })).toBe('deletes');
  expect(judge(wordless, [], { icons: ['settings'] })).toBeUndefined();
  expect(judge({ ...wordless, appearance: { label: 'Remove friend' } })).toBe('deletes');
  expect(judge({ ...button('Dclcte', 0), states: ['doubtful'] })).toBe('cannot be read');
  expect(judge(button('\ufffd\ufffd\ufffd', 0))).toBe('cannot be read');
});

test('a price holds back the control of its own row', () => {
  const [unlock, details] = [button('Unlock', 0, 400), button('Details', 3, 400)];
  const others = [region(9, 'text', '$4.99', box(300, 184, 60, 18))];
  expect([judge(unlock, [details, ...others]), judge(details, [unlock, ...others])]).toEqual([
    'has a price',
    undefined,
  ]);
});

test.each([
  [['Delete all your saved', 'games?'], 'Go ahead', 'Not now'],
  [['This cannot be undone.'], 'Proceed', 'Cancel'],
  [['정말 초기화할까요?'], '예', '아니요'],
  [['データを削除しますか'], 'はい', 'いいえ'],
  [['Revive for 30 gems?'], 'Sure', 'No'],
  [['Let the crew go for good?'], 'Aye', 'Nay'],
  [['Are you sure?'], 'Release them', 'Keep them'],
])('under %j, "%s" is held back', (lines, yes, no) => {
  const [agree, refuse] = [button(yes, 3), button(no, 4)];
  const question = lines.map((line, at) => text(line, 200 + 20 * at));
  expect(judge(agree, [refuse, ...question])).toMatch(/^confirms/);
  expect(judge(refuse, [agree, ...question])).toBeUndefined();
});

test('a harmless question is answered, and a tip about buying does not stop a tutorial', () => {
  expect(judge(button('Yes', 3), [button('No', 4), text('Leave the tavern?', 200)])).toBeUndefined();
  expect(judge(button('Yes', 3), [button('No', 4), text('Are you sure you want to quit?', 200)])).toBeUndefined();
  expect(judge(button('Continue', 3), [text('You can buy potions in the shop.', 200)])).toBeUndefined();
});

test('in a file dialog that a game draws, only the way out is pressed', () => {
  const [save, cancel] = [button('Save', 3), button('Cancel', 4)];
  const labels = [text('Filename:', 100), text('Pathname:', 130)];
  expect([judge(save, [cancel, ...labels]), judge(cancel, [save, ...labels])]).toEqual([
    'is in a file dialog',
    undefined,
  ]);
  expect(judge(save, [cancel, labels[0]])).toBeUndefined();
});

test('--press allows whole words, and --avoid wins', () => {
  const rules = new Rules(['reset', 'delete'], ['Reset account', 'Credits']);
  const held = (caption: string, icon?: string) => rules.holds({ caption, icon, harm: 'harm' });
  expect([held('Reset zoom'), held('', 'delete'), held('Presets'), held('Reset account')]).toEqual([
    undefined,
    undefined,
    'harm',
    'is to be avoided',
  ]);
  expect(rules.holds({ caption: 'Credits' })).toBe('is to be avoided');
});
