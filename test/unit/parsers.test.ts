import fc from 'fast-check';
import { join } from 'shlex';
import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { parseCommandLine } from '../../src/commands/command-line.ts';
import { parseScript } from '../../src/commands/tooling/script.ts';
import { NAMED_KEYS, parseChord } from '../../src/core/act/keys.ts';
import { decodeText } from '../../src/core/decode-text.ts';
import { hasCode } from '../../src/core/errors.ts';
import { parseRef } from '../../src/core/look/ref.ts';
import { checkCall } from '../../src/syntax/check-call.ts';
import { SEEDED } from './support.ts';

const anyText = fc.string({ unit: 'grapheme', maxLength: 30 });

function parse(...argv: string[]) {
  const line = parseCommandLine(COMMANDS, argv);
  return line.kind === 'call' ? line.call.args : line.kind === 'error' ? line.error.message : line.text;
}

function refusalOf(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    if (hasCode(error, 'INVALID_ARGS', 'INVALID_FILE', 'LIMIT_EXCEEDED')) return `${error.code} ${error.message}`;
    throw error;
  }
  return 'none';
}

describe('a ref', () => {
  test('gives back its parts, with or without the @', () =>
    fc.assert(
      fc.property(
        fc.stringMatching(/^[a-z][a-z2-9]{5}$/),
        fc.nat(9999),
        fc.nat(9999),
        fc.constantFrom('@', ''),
        (id, x, y, at) => {
          expect(parseRef(`${at}${id}:e${x}`)).toEqual({ lookId: id, label: `e${x}` });
          expect(parseRef(`${at}${id}:${x},${y}`)).toEqual({ lookId: id, point: { x, y } });
          expect(parseRef(`${id}:${x} ${y}`)).toEqual({ lookId: id, point: { x, y } });
          for (const bare of [`${at}r${x}`, `${at}${x},${y}`])
            expect(refusalOf(() => parseRef(bare))).toContain('which look');
        },
      ),
      SEEDED,
    ));

  test('that is any other text is refused', () =>
    fc.assert(
      fc.property(
        anyText.filter((text) => !text.includes(':')),
        (text) => refusalOf(() => parseRef(text)).startsWith('INVALID_ARGS'),
      ),
      SEEDED,
    ));
});

describe('a chord', () => {
  test.each([
    ['Ctrl+S', ['Control', 's']],
    ['cmd+shift+page_up', ['Meta', 'Shift', 'PageUp']],
    ['Ctrl++', ['Control', '+']],
    ['+', ['+']],
    ['ㅎ', ['ㅎ']],
  ])('%s', (chord, keys) => expect(parseChord(chord)).toEqual(keys));

  test('of named keys is those keys, in any case', () =>
    fc.assert(
      fc.property(
        fc.shuffledSubarray([...NAMED_KEYS], { minLength: 1, maxLength: 8 }),
        (keys) => void expect(parseChord(keys.join('+').toUpperCase())).toEqual(keys),
      ),
      SEEDED,
    ));
});

describe('a command line', () => {
  test.each([
    [['type', 'hello'], { value: 'hello' }],
    [['type', 'ab3:e1', '-5'], { ref: 'ab3:e1', value: '-5' }],
    [['fill', '--text', 'Name', '007'], { text: 'Name', value: '007' }],
    [['fill', '@ab3:e1', '--', '--json'], { value: '--json' }],
    [['scroll', 'up', '--amount', '3'], { direction: 'up', amount: 3 }],
    [['scroll', 'up', 'ab3:e1'], { direction: 'up', ref: 'ab3:e1' }],
    [['press', 'Down', 'Down', 'Enter', '--no-report'], { keys: 'Down Down Enter', report: false }],
    [
      ['--json', 'launch', 'game', '-r', '800x600', '--timeout', '9'],
      { program: 'game', args: ['-r', '800x600'], timeout: 9 },
    ],
    [['drag', '--from', 'Card', '--to', 'Slot'], { from: 'Card', to: 'Slot' }],
    [['mouse-move', '--by', '-40,10'], { by: '-40,10' }],
    [['snapshot', '-i', '--session', 'x'], { interactive: true }],
  ])('%j', (argv, args) => expect(parse(...argv)).toMatchObject(args));

  test('passes any text on untouched', () =>
    fc.assert(
      fc.property(anyText, (value) => void expect(parse('fill', '@ab3:e1', '--', value)).toMatchObject({ value })),
      SEEDED,
    ));

  test('does not repeat what may be a password', () => {
    for (const words of [['-hunter2!'], ['--Hunter2'], ['hunter2', 'hunter2']])
      expect(parse('fill', '@ab3:e1', ...words)).not.toMatch(/unter2/);
  });

  test.each(COMMANDS.map((command) => [command.name, command] as const))(
    'in the example of %s is valid, and --help shows it',
    (name, { example }) => {
      const words = example.match(/"[^"]*"|\S+/g)?.map((word) => word.replaceAll('"', '')) ?? [];
      const line = parseCommandLine(COMMANDS, words);
      expect(line.kind === 'call' && checkCall(COMMANDS, line.call).command.name).toBe(name);
      expect(parse(name, '--help')).toContain(`tapsight ${example}`);
    },
  );
});

describe('a batch', () => {
  test('gives the same steps however the file was saved', () =>
    fc.assert(
      fc.property(
        anyText,
        fc.constantFrom('\n', '\r\n', '\n\n'),
        fc.constantFrom('', '\uFEFF'),
        fc.constantFrom<BufferEncoding>('utf8', 'utf16le'),
        (value, end, mark, encoding) => {
          const text = ['# first', join(['fill', '@ab3:e1', '--', value]), '  tapsight press Enter ', ''].join(end);
          const bytes = Buffer.from((encoding === 'utf8' ? mark : '\uFEFF') + text, encoding);
          expect(parseScript(COMMANDS, decodeText(bytes, 'steps'))).toMatchObject([
            { call: { args: { value } } },
            { call: { command: 'press' } },
          ]);
        },
      ),
      { ...SEEDED, numRuns: 60 },
    ));

  const wordsOf = (line: string): unknown => parseScript(COMMANDS, `launch -- game ${line}`)[0]?.call.args.args;

  test.each([
    'C:\\Games\\game.exe',
    'C:\\Games\\',
    'c:\\$Recycle.Bin\\[old]',
    '\\\\server\\share\\new.txt',
    '\\\\?\\C:\\게임\\저장',
    '..\\..',
    'saves\\1\\(auto)',
    'project\\.git',
    '--out=D:\\(x86)\\a',
  ])('the Windows path %s stays whole, with either quotes or none', (path) => {
    expect([path, `"${path}"`, `'${path}'`].map(wordsOf)).toEqual([[path], [path], [path]]);
  });

  test.each([
    [String.raw`"C:\My Games\" "D:\" x`, ['C:\\My Games\\', 'D:\\', 'x']],
    [String.raw`C:\\Games\\a.exe "C:\\Games\\" "C:\Games\\"`, ['C:\\Games\\a.exe', 'C:\\Games\\', 'C:\\Games\\']],
    [String.raw`\\\\server\\share "\\\\server\\share"`, ['\\\\server\\share', '\\\\server\\share']],
    [String.raw`two\ words it\'s \$5 Save\(S\) ./my\ game`, ['two words', "it's", '$5', 'Save(S)', './my game']],
    [String.raw`"\d+\" wide" "\\d+ \"x\"" $'a\nb'`, ['\\d+" wide', '\\d+ "x"', 'a\nb']],
  ])("a shell's escapes work beside Windows paths: %s", (line, words) => expect(wordsOf(line)).toEqual(words));

  test.each([
    ['launch C:\\Games\\ --timeout 9', 'Line 1: A Windows path has a backslash before a space'],
    ['', 'no steps'],
    ['click --text "Save', 'Line 1: A quote is not closed'],
    ['press a\n\nclick --txet x', "Line 3: unknown option '--txet'"],
    ['press a\npress Nonsense', 'Line 2: There is no key'],
    ['batch other.txt', 'cannot be a step'],
    ['["fill @ab3:e1 hunter2" x', 'not valid JSON at position 24.'],
    ['release\n'.repeat(1001), 'LIMIT_EXCEEDED'],
  ])('%#: names what is wrong', (text, message) =>
    expect(refusalOf(() => parseScript(COMMANDS, text))).toContain(message),
  );

  test('in a Korean code page is refused, and not typed as something else', () => {
    expect(refusalOf(() => decodeText(Buffer.from([0xbe, 0xc8, 0xb3, 0xe7]), 'steps.txt'))).toBe(
      'INVALID_FILE steps.txt is not UTF-8 text.',
    );
  });
});
