// Other scripts, an app's own words, and the close reading of an area.
import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { merge } from '../../src/core/look/merge.ts';
import { withTreeIcons } from '../../src/core/look/tree-icons.ts';
import { notesOnScripts } from '../../src/core/look/unread-scripts.ts';
import { matches } from '../../src/core/select/selector.ts';
import { readAppWords } from '../../vision/read/app-words.ts';
import { gapsLikeItsBar } from '../../vision/read/gaps.ts';
import { asPhrase, phrasesIn } from '../../vision/read/phrases.ts';
import { createReader } from '../../vision/reader.ts';
import { box, region } from '../unit/support.ts';
import { button, draw, iconButton, scenery, words } from './support/scenes.ts';
import { scratchFolder } from './support/scratch.ts';

const reader = createReader({ modelsFolder: join(tmpdir(), 'tapsight-no-models') });
const menu = (captions: readonly string[]) =>
  draw([scenery(0), ...captions.map((caption, row) => button(box(170, 30 + 58 * row, 300, 46), caption, 20))]);
const textsIn = async (...given: Parameters<typeof reader.detect>) =>
  (await reader.detect(...given)).map(({ text }) => text).filter(Boolean);

function fileOf(name: string, contents: string | Buffer): string {
  const file = join(scratchFolder(), name);
  writeFileSync(file, contents);
  return file;
}

describe('with no option', { timeout: 60_000 }, () => {
  it.each([
    ['Japanese', ['はじめから', '装備を変更する', 'ショップ', '残り3回です']],
    ['Simplified Chinese', ['开始游戏', '读取进度', '退出']],
    ['Traditional Chinese', ['開始遊戲', '選項', '離開']],
    ['Russian', ['Новая игра', 'Настройки', 'Выход']],
    ['accented Latin', ['Wyjście', 'Nastavení', 'Başlat']],
    ['several scripts on one screen', ['Continue', '이어하기', 'つづきから', 'Продолжить', 'MAX HP']],
  ])('reads %s', async (_, captions) => {
    expect(await textsIn(await menu(captions))).toEqual(captions);
  });

  it.each([
    ['Greek', ['Νέο παιχνίδι', 'Ρυθμίσεις', 'Έξοδος']],
    ['Arabic', ['لعبة جديدة', 'الإعدادات']],
    ['Hebrew', ['משחק חדש', 'הגדרות']],
  ])('names %s, which it cannot read, and still reads the rest', async (script, captions) => {
    const regions = await reader.detect(await menu([...captions, 'Credits']));
    expect(regions.filter(({ text }) => text).map((each) => [each.script, each.doubtful ?? each.text])).toEqual([
      ...captions.map(() => [script, true]),
      [undefined, 'Credits'],
    ]);
    expect(notesOnScripts(regions)).toEqual([expect.stringContaining(`${script} text is not read`)]);
  });

  it('matches a word that both alphabets draw alike in either spelling, and no other word', async () => {
    const items = merge([], await reader.detect(await menu(['СТАРТ', 'Выход'])));
    expect(['СТАРТ', 'CTAPT', 'START'].map((text) => matches(items, { text }).length)).toEqual([1, 1, 0]);
  });

  it('lists no leader dots', async () => {
    const lines = ['Ada', 'Bruno', 'Chen'].map((name, row) =>
      words(`${name} ${'. '.repeat(16)} ${row + 4}00`, 40, 60 + 22 * row, 13),
    );
    expect((await reader.detect(await draw(lines))).filter(({ text }) => text === '')).toEqual([]);
  });
});

it("a blank as wide as the gaps of a menu bar parts two entries, and a caption's own space does not", async () => {
  const entries = Object.entries({ File: 10, Edit: 50, View: 92, 'Go to': 140, Help: 194 });
  const picture = await draw(entries.map(([text, x]) => words(text, x, 21, 14)));
  const [merged, spaced] = [box(50, 9, 76, 13), box(140, 9, 40, 13)];
  const lines = [box(10, 9, 27, 13), merged, spaced, box(194, 9, 32, 13)];
  expect([merged, spaced].map((line) => gapsLikeItsBar(picture, line, lines).length)).toEqual([1, 0]);
  expect(gapsLikeItsBar(picture, merged, [merged])).toEqual([]);
});

describe("an app's words", () => {
  it('are the same in a text, PO or JSON file, however it was saved', async () => {
    const files = [
      fileOf('a.txt', '\ufeffNew game\r\n\r\nつづきから\r\n'),
      fileOf('b.txt', Buffer.from('\ufeffNew game\nつづきから', 'utf16le')),
      fileOf(
        'c.PO',
        '\ufeffmsgid ""\r\nmsgstr "Language: ja\\n"\r\n\r\n# note\r\nmsgid "New "\r\n"game"\r\nmsgstr "つづきから"\r\n',
      ),
      fileOf('d.json', '\ufeff{"menu": {"first": "New game", "more": [3, "つづきから"]}}'),
    ];
    for (const file of files) {
      expect(phrasesIn(await readAppWords(file)).map(({ text }) => text)).toEqual(['New game', 'つづきから']);
    }
  });

  it('are refused by name if the file is missing, damaged or in a code page', async () => {
    const picture = await menu(['Play']);
    for (const file of [
      join(scratchFolder(), 'none.txt'),
      fileOf('a.json', '{"a": '),
      fileOf('b.txt', Buffer.from([0xbe, 0xc8])),
    ]) {
      await expect(reader.detect(picture, { words: file })).rejects.toMatchObject({
        code: 'INVALID_FILE',
        message: expect.stringContaining(file),
      });
    }
  });

  it('leave a clear reading as it is, even if it is a typing error', async () => {
    const file = fileOf('words.txt', 'Settings\nSilver Crest\nLevel 7\n');
    const shown = ['Setings', 'Silver Chest', 'Level 1'];
    expect(await textsIn(await menu(shown), { words: file })).toEqual(shown);
  });

  it('settle a doubtful reading, unless two fit as well or a number differs', () => {
    const settled = (text: string, strings: string): string => {
      const frames = [...text.toLowerCase()].flatMap((character) => [
        { blank: 0.1, choices: [{ character, probability: 0.9, capital: 0 }] },
        { blank: 1, choices: [] },
      ]);
      return asPhrase({ text, certainty: 0.2, confidence: 0.6 }, frames, phrasesIn(strings)).text;
    };
    expect(settled('GRED / TS', 'Credits\nOptions\nExit')).toBe('Credits');
    expect(settled('Save slot Q', 'Save slot A\nSave slot B')).toBe('Save slot Q');
    expect(settled('Chapter 12', 'Chapter 13')).toBe('Chapter 12');
    expect(settled('Shipyard', 'Credits\nOptions')).toBe('Shipyard');
  });
});

describe('an area', { timeout: 60_000 }, () => {
  const BARS = {
    a: [5, 0, 18, 4],
    b: [24, 4, 4, 17],
    c: [24, 25, 4, 17],
    d: [5, 42, 18, 4],
    e: [0, 25, 4, 17],
    f: [0, 4, 4, 17],
    g: [5, 21, 18, 4],
  };
  const LIT = ['abcdef', 'bc', 'abdeg', 'abcdg', 'bcfg', 'acdfg', 'acdefg', 'abc', 'abcdefg', 'abcdfg'];
  const led = (digits: string): string[] =>
    [...digits].flatMap((digit, place) =>
      Object.entries(BARS)
        .filter(([name]) => LIT[Number(digit)]?.includes(name))
        .map(
          ([, [x = 0, y = 0, width, height]]) =>
            `<rect x="${260 + 38 * place + x}" y="${170 + y}" width="${width}" height="${height}" fill="#e22"/>`,
        ),
    );
  const closely = box(248, 160, 170, 66);

  it.each(['2580', '9463', '7105'])('of LED digits reads %s', async (digits) => {
    expect(await textsIn(await draw(led(digits)), { closely })).toEqual([digits]);
  });

  it('of scenery or of one colour has no text', async () => {
    for (const parts of [[], [scenery(0)], [scenery(5)]]) {
      expect(await textsIn(await draw(parts), { closely: box(248, 280, 170, 40) })).toEqual([]);
    }
  });

  it('that cuts through a number does not give a part of it', async () => {
    expect(await textsIn(await draw([words('1250000', 200, 200, 24)]), { closely: box(192, 174, 54, 34) })).toEqual([
      '1250000',
    ]);
  });
});

it("names the symbol on a tree's unnamed button, and leaves a named one alone", async () => {
  const places = [box(40, 40, 44, 44), box(120, 40, 44, 44)] as const;
  const picture = await draw(places.map((place) => iconButton(place, 'home')));
  const buttons = ['', 'Start page'].map((name, index) => ({
    ...region(index + 1, 'button', name, places[index] ?? places[0]),
    handle: `${index}`,
  }));
  expect((await withTreeIcons(reader, picture, buttons)).map(({ appearance }) => appearance?.icon)).toEqual([
    'home',
    undefined,
  ]);
});
