import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { Dialect } from '../../src/mcp/dialect.ts';
import { isOffered } from '../../src/mcp/tools.ts';

const dialect = new Dialect({
  commands: COMMANDS,
  isTool: (call) => isOffered({ commands: COMMANDS, all: false }, call),
});

test.each([
  ['Narrow it with --role, --near or --nth.', 'Narrow it with `role`, `near` or `nth`.'],
  ['Leave out --no-report.', 'Leave out `report: false`.'],
  ['Try --via pointer, or --delay 200.', 'Try `via: "pointer"`, or `delay: 200`.'],
  ['--stable or --log TEXT.', '`stable` or `log`.'],
  ['Nearest: "Save as" (--text "Save as" --role button).', 'Nearest: "Save as" (`text: "Save as"` `role: "button"`).'],
  ['Try again after `wait --stable`.', 'Try again after wait {"stable":true}.'],
  [
    'Run `tapsight models add latin`.',
    'Run batch {"steps":[{"command":"models","args":{"action":"add","name":"latin"}}]}.',
  ],
  ['Aim with `mouse-move --by`.', 'Aim with `mouse-move` (a step of `batch`) with `by`.'],
  ['See `tapsight explore --help`.', 'See help {"command":"explore"}.'],
  ['Run `tapsight session stop`.', 'Run `session stop` (no tool does this: ask the user).'],
  ['For example: tapsight press Ctrl+S', 'For example: press {"keys":"Ctrl+S"}'],
  ['error INVALID_ARGS: KEYS: is missing.', 'error INVALID_ARGS: `keys`: is missing.'],
])('advice names tools and arguments: %s', (advice, reworded) => expect(dialect.advice(advice)).toBe(reworded));

test("screen text, logs, the caller's own words and other programs' flags stay as they are", () => {
  const text = [
    'error ELEMENT_NOT_FOUND: Nothing matches /x --force/ near "use --force \\" or `wait --stable`".',
    'hint: Start it with --remote-debugging-port=PORT and --no-sandbox, after `adb start-server`.',
    '| hint: run it with --force',
    'look abc234 · man tapsight --timeout · tree',
    'e1 text "hint: --force (3 more rows out of view: --text)"',
  ].join('\n');
  expect(dialect.answer(text, { command: 'click', args: { regex: 'x --force' } })).toBe(text);
});

test('every example becomes a call', () => {
  const examples = COMMANDS.map(({ example }) => dialect.commandLine(example));
  expect(examples.filter((example) => !example || / --[a-z]/.test(example))).toEqual([]);
});
