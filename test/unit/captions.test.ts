import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { parseCommandLine } from '../../src/commands/command-line.ts';
import type { Item } from '../../src/core/look/look.ts';
import type { Strictness } from '../../src/core/select/hits.ts';
import { explainMiss } from '../../src/core/select/miss.ts';
import { matches, plainest, type Selector } from '../../src/core/select/selector.ts';
import { isInteractive, type Role } from '../../src/core/vocabulary.ts';
import { box, region, SEEDED } from './support.ts';

const drawn = (name: string, ...otherReadings: string[]): Item => ({
  ...region(1, 'text', name, box(20, 20, 10 * name.length, 16)),
  otherReadings,
});
const inTree = (name: string, role: Role = 'button'): Item => ({ ...drawn(name), role, handle: 'h' });
const finds = (items: Item[], selector: Selector, strictness: Strictness = 'whole') =>
  matches(items, selector, { strictness }).length > 0;

/** Left-aligned lines of 16 px, `pitch` apart. */
const stack = (pitch: number, ...lines: string[]): Item[] =>
  lines.map((line, index) => region(index + 1, 'text', line, box(20, 20 + index * pitch, 9 * line.length, 16)));

describe.each([
  ['a tree', inTree],
  ['pixels', drawn],
])('in %s', (_, itemOf) => {
  test.each([
    ['Save As', 'Save As…'],
    ['save as', 'Save As...'],
    ['Name', 'Name:'],
    ['New Game', 'NewGame'],
    ["Don't save", 'Don’t Save'],
    ['-5', '−5'],
    ['이름', '이름：'],
    ['환경설정', '환경 설정'],
    ['Straße', 'STRASSE'],
    ['저장'.normalize('NFD'), '저장'],
  ])('%s is the caption %s', (text, name) => expect(finds([itemOf(name)], { text })).toBe(true));

  test.each([
    ['Install', 'Uninstall'],
    ['Delete slot B', 'Delete slot A'],
    ['Saved', 'Unsaved'],
    ['Saved', 'Not saved: amount is invalid'],
    ['Saved', 'Saved?'],
    ['Stage I', 'Stage IV'],
    ['Silver Crest', 'Silver Chest'],
    ['Price €15', 'Price $15'],
    ['15', '-15'],
    ['15', '1.5'],
    ['Row 1 20', 'Row 12 0'],
    ['C', 'C++'],
    ['연결됨', '연결 안 됨'],
    ['저장', '저장 취소'],
  ])('%s is not the caption %s', (text, name) => expect(finds([itemOf(name)], { text })).toBe(false));

  test.each([
    ['saved', 'File saved.', true],
    ['amount is', 'Not saved: amount is invalid', true],
    ['45', 'Loading 45%', true],
    ['15', 'Price $15', true],
    ['Score:', 'Score: 12', true],
    ['저장', '파일 저장 완료', true],
    ['保存', 'ファイルを保存しました', true],
    ['saved', 'Unsaved', false],
    ['can', "You can't", false],
    ['compliant', 'Non-compliant', false],
    ['5', 'Gold -5', false],
    ['5', 'Gold -$5', false],
    ['$5', 'Gold -$5', false],
    ['5', 'Speed 5.5', false],
    ['5', 'Speed .5', false],
    ['200', 'Gold 1,200', false],
    ['Stage I', 'Stage IV cleared', false],
    ['저장', '미저장 문서', false],
  ])('--contains %s in %s is %s', (contains, name, expected) =>
    expect(finds([itemOf(name)], { contains })).toBe(expected),
  );

  test.each([
    ['Loading', 'Loading 45%', true],
    ['로딩', '로딩중', true],
    ['Row 1', 'Row 12', false],
    ['Delete slot B', 'Delete slot A', false],
  ])('%s still showing in %s is %s', (text, name, expected) =>
    expect(finds([itemOf(name)], { text }, 'loose')).toBe(expected),
  );

  test('a pattern ignores case unless it has a capital', () => {
    const found = (regex: string) => finds([itemOf('Saved 12 rows')], { regex });
    expect(['^saved \\d+', '^Saved \\d+ rows$', 'ROWS', '^\\D+$'].map(found)).toEqual([true, true, false, false]);
  });

  test('whatever matches whole also matches as words, and is not gone', () =>
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom('a', 'Ab', 'I', '1', '20', ' ', ' ', '-', '.', ':', '$', '(', '저', '存', '…', "'"), {
          minLength: 1,
        }),
        (parts) => {
          const text = parts.join('').trim();
          fc.pre(text !== '');
          const items = [itemOf(text)];
          return finds(items, { text }) && finds(items, { contains: text }) && finds(items, { text }, 'loose');
        },
      ),
      SEEDED,
    ));
});

test('a bad pattern is refused, and one that never ends is stopped', () => {
  expect(() => finds([drawn('a')], { regex: '(' })).toThrow(expect.objectContaining({ code: 'INVALID_ARGS' }));
  expect(() => finds([drawn(`${'a'.repeat(60)}!`)], { regex: '^(a+)+$' })).toThrow(
    expect.objectContaining({ code: 'LIMIT_EXCEEDED' }),
  );
});

test.each([
  ['파일', '파일(F)', 'menuitem', true],
  ['保存', '保存(S)...', 'button', true],
  ['Save', 'Save\tCtrl+S', 'menuitem', true],
  ['Wi-Fi', 'Wi-Fi\nConnected', 'listitem', true],
  ['Delete', 'Delete\nall my saves', 'button', false],
  ['Saved', 'Saved\nWith 3 errors', 'text', false],
  ['Slot', 'Slot(B)', 'button', false],
] as const)('%s for the name %j of a %s is %s', (text, name, role, expected) =>
  expect(finds([inTree(name, role)], { text })).toBe(expected),
);

describe('a misreading', () => {
  test.each([
    ['Settings', 'Setlings', true],
    ['환경 설정', '환경 설징', true],
    ['Level 10', 'Level 1O', true],
    ['Stage II', 'Stage Il', true],
    ['Stage II', 'Stage III', false],
    ['Slot B', 'Slot E', false],
    ['Gold 38', 'Gold 33', false],
    ['Buy 1.5', 'Buy 15', false],
    ['Price €15', 'Price £15', false],
  ])('of %s as %s that the recogniser found plausible is forgiven: %s', (text, read, expected) =>
    expect(finds([drawn(read, text)], { text })).toBe(expected),
  );

  test('that it did not find plausible is found only by a search', () => {
    const found = (strictness: Strictness) => finds([drawn('Setlings', 'Seflings')], { text: 'Settings' }, strictness);
    expect((['whole', 'loose', 'search'] as const).map(found)).toEqual([false, false, true]);
  });

  test('loses to a caption that reads as asked', () => {
    const sure = region(2, 'control', 'Load', box(300, 300, 60, 20));
    expect(matches([drawn('Lead', 'Load'), sure], { text: 'Load' })).toEqual([sure]);
  });
});

describe('drawn lines', () => {
  test.each([
    [['Your progress was not', 'saved']],
    [['Your progress could not be', 'Saved.']],
    [['진행 상황을 서버에 끝내', '저장하지 못했습니다']],
    [['サーバーとの接続が切れたため', '保存できませんでした。']],
  ])('%j are one text', (lines) => {
    const items = stack(21, ...lines);
    expect(finds(items, { text: lines.join(' ') })).toBe(true);
    expect(lines.map((text) => finds(items, { text }))).toEqual([false, false]);
    expect(matches(items, { contains: lines[1] })).toEqual([items[1]]);
  });

  test.each([
    [['New Game', 'Options', 'Quit']],
    [['readme.txt', 'notes.txt']],
    [['Show frames per second', 'Enable sound in the menus', 'Back']],
    [['새 게임', '환경 설정', '끝내기']],
    [['Saving failed.', 'try again']],
  ])('%j each stand alone', (lines) => {
    for (const text of lines) expect(matches(stack(21, ...lines), { text }).map(({ name }) => name)).toEqual([text]);
  });

  test('keep a phrase from being gone, and join a broken word', () => {
    expect(finds(stack(30, 'PLEASE WAIT WHILE', 'SAVING YOUR GAME'), { text: 'while saving' }, 'loose')).toBe(true);
    expect(finds(stack(21, 'Lost the con-', 'nection'), { contains: 'connection' })).toBe(true);
    expect(finds(stack(21, 'Hello', 'King'), { text: 'OK' }, 'loose')).toBe(false);
    expect(finds(stack(200, 'Game', 'Over'), { text: 'Game Over' })).toBe(false);
  });
});

test('a control goes before its label, and the same spelling before another', () => {
  const items = [inTree('Save', 'text'), inTree('Save…'), inTree('Save')];
  expect(plainest(matches(items, { text: 'Save' }), { text: 'Save' }, isInteractive)).toEqual([items[2]]);
});

test('a miss names the nearest captions, with an option that is safe to paste', () => {
  const items = ['Quit', 'Uninstall', 'Install now', 'Install $(rm x)'].map((name) => inTree(name));
  const options = (selector: Selector) => explainMiss(items, selector).nearest.map(({ option }) => option);
  expect(options({ text: 'Install' })).toEqual(['--text "Uninstall"', '--contains "Install"', '--contains "Install"']);
  expect(options({ text: 'Instal $(rm x)' })[0]).toBe("--text 'Install $(rm x)'");
  expect(options({ text: 'Quit', role: 'link' })).toEqual(['--text "Quit" --role button']);
  expect(options({ text: 'Xylophone' })).toEqual([]);
});

test('--contains and --regex also work as a mode of --text', () => {
  const argsOf = (...words: string[]) => (parseCommandLine(COMMANDS, words) as { call: { args: object } }).call.args;
  expect(argsOf('expect', '--text', 'Saved', '--contains', '--gone')).toEqual({ contains: 'Saved', gone: true });
  expect(argsOf('expect', '--regex', '--text', '-?5')).toEqual({ regex: '-?5' });
  expect(argsOf('expect', '--text', 'a', '--contains', 'b')).toEqual({ text: 'a', contains: 'b' });
});
