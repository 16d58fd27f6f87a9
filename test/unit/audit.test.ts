import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gistOf, isErrorLine, mainErrorIn } from '../../src/core/audit/error-lines.ts';
import { wordingFaults } from '../../src/core/audit/faults.ts';
import { rawTextIn } from '../../src/core/audit/raw-text.ts';
import { box, region, SEEDED } from './support.ts';

test.each([
  ['Welcome, {name}', '{name}'],
  ['{0} gold', '{0}'],
  ['Hi {{ user.name }}', '{{ user.name }}'],
  ['You have %d keys', '%d'],
  ['%1$s님 환영합니다', '%1$s'],
  ['Quest: %(title)s', '%(title)s'],
  ['MENU_TITLE_01', 'MENU_TITLE_01'],
  ['btn_start', 'btn_start'],
  ['shop.header.label', 'shop.header.label'],
  ['Price: NaN', ': NaN'],
  ['[object Object]', '[object Object]'],
  ...[
    '50% off',
    '100%d’eau',
    'Volume 70%',
    'www.example.com',
    'save_01.dat',
    'com.example.game',
    'dark_knight99',
    'GAME OVER',
    'v1.2.3',
    'Set MAX_SIZE in the file to allow more',
    'x86_64',
    'The result is undefined for zero',
  ].map((text) => [text, undefined]),
])('the raw part of "%s" is %s', (text, raw) => {
  expect(rawTextIn(text ?? '', false)).toBe(raw);
});

test('what OCR does to a key or a placeholder is undone', () => {
  expect(
    ['MENU_ TITLE', 'shop. header. label', 'shop.header,label', 'Hi {name)'].map((text) => rawTextIn(text, true)),
  ).toEqual(['MENU_TITLE', 'shop.header.label', 'shop.header.label', '{name}']);
});

test('plain words are never raw', () => {
  const sentence = fc.array(fc.stringMatching(/^[A-Z]?[a-z]{1,8}[,.!?]?$/), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(sentence, (words) => rawTextIn(words.join(' '), false) === undefined),
    SEEDED,
  );
});

test("what a field holds is the user's, and a letter that OCR cannot read is not missing", () => {
  const place = box(0, 0, 200, 20);
  const field = { ...region(1, 'control', '{name}', place), appearance: { role: 'textbox' as const } };
  const unread = region(2, 'text', 'a\ufffdb', place);
  expect(wordingFaults([field, unread])).toEqual([]);
  expect(wordingFaults([{ ...unread, handle: 'h' }])).toMatchObject([{ kind: 'missing-glyph' }]);
});

test.each([
  ["KeyError: 'myrtle'", true],
  ['ERROR: no sound bank', true],
  ['12:00:01 [error] cannot open save', true],
  ['error: Uncaught TypeError: x is not a function', true],
  ['NullReferenceException: Object reference not set', true],
  ['(app:12): Gtk-CRITICAL **: 10:00:00.1: gtk_widget_show: assertion failed', true],
  ['warning: retrying after TimeoutError: 3', false],
  ['[INFO] error: none', false],
  ['Loaded 12 levels, 0 errors', false],
  ['installed the error handler', false],
  ['    raise KeyError(name)', false],
  ['error: Failed to load resource http://localhost/favicon.ico', false],
  ["** CRITICAL **: impl_GetExtents: assertion 'ATK_IS_COMPONENT (user_data)' failed", false],
])('"%s" is an error line: %s', (line, isError) => {
  expect(isErrorLine(line)).toBe(isError);
});

test("a traceback is told by its exception, and a repeat's numbers do not make it another", () => {
  const lines = ['Traceback (most recent call last):', '  File "a.py", line 3', '    brew()', "KeyError: 'myrtle'"];
  expect(mainErrorIn(lines)).toBe("KeyError: 'myrtle'");
  expect(gistOf('10:01 ERROR at 0x7f3a, id 12')).toBe(gistOf('10:02 ERROR at 0x11bc, id 977'));
});
