// The command line's grammar, derived from the declarations.
import { CommanderError, Option, Command as Parser } from 'commander';
import { TapsightError } from '../core/errors.ts';
import { looksLikeRef } from '../core/look/ref.ts';
import type { Call } from '../session/wire.ts';
import { type Parameter, parametersOf } from '../syntax/parameters.ts';
import { findCommand, GROUPS, type Syntax } from '../syntax/syntax.ts';
import { VERSION } from '../version.ts';

export type CommandLine = { readonly json: boolean; readonly session: string | undefined } & (
  | { readonly kind: 'call'; readonly call: Call }
  | { readonly kind: 'help'; readonly text: string }
  | { readonly kind: 'error'; readonly command: string; readonly error: TapsightError }
);

const INTRODUCTION = 'Eyes and hands for any GUI. Look, act, read what changed. `tapsight guide` explains the loop.';

const numberIn = (word: string): number | string =>
  word.trim() !== '' && !Number.isNaN(Number(word)) ? Number(word) : word;

/** A caption may start with a brace too. */
function objectIn(word: string): unknown {
  try {
    return word.startsWith('{') ? JSON.parse(word) : word;
  } catch {
    return word;
  }
}

const valueIn = (word: string, { type, takesJson }: Parameter): unknown =>
  type === 'number' ? numberIn(word) : takesJson ? objectIn(word) : word;

function optionOf(parameter: Parameter): Option {
  const option = new Option(parameter.flags, parameter.description).hideHelp(parameter.position !== undefined);
  if (parameter.type === 'boolean') return option;
  return option.argParser((word, earlier: unknown = []) =>
    parameter.type === 'list' ? [earlier, word].flat() : valueIn(word, parameter),
  );
}

/** Gives each word to its parameter. A leading ref may be left out, where a selector or nothing stands for it. */
function positionalsOf(parameters: readonly Parameter[], words: readonly string[]): Record<string, unknown> {
  const [first = '', second = ''] = words;
  // `scroll down REF` is as natural as `scroll REF down`. Text may look like a ref, but a direction never does.
  if (parameters[1]?.name === 'direction' && looksLikeRef(second) && !looksLikeRef(first))
    return { ref: second, direction: first };
  const isCountNoGuide = words.length < parameters.length || parameters.at(-1)?.type === 'list';
  const refLeftOut = parameters[0]?.name === 'ref' && isCountNoGuide && !looksLikeRef(first);
  return Object.fromEntries(
    parameters
      .slice(refLeftOut ? 1 : 0)
      .slice(0, words.length)
      .map((parameter, index) => {
        const rest = words.slice(index);
        if (parameter.type === 'list') return [parameter.name, rest];
        return [parameter.name, valueIn(parameter.takesRest ? rest.join(' ') : (rest[0] ?? ''), parameter)];
      }),
  );
}

function declare(program: Parser, command: Syntax, found: (call: Call) => void): void {
  const parameters = parametersOf(command);
  const placed = parameters.filter(({ position }) => position !== undefined);
  placed.sort((a, b) => (a.position ?? 0) - (b.position ?? 0));
  const parser = program
    .command(command.name)
    .description(command.summary)
    .helpGroup(`${command.group}:`)
    // An app's own options go through to it.
    .allowUnknownOption(placed.at(-1)?.type === 'list')
    .addHelpText('after', `\nExample:\n  tapsight ${command.example}`);
  if (command.alias) parser.alias(command.alias);
  for (const { name, type, takesRest, description } of placed) {
    parser.argument(`[${name}${type === 'list' || takesRest ? '...' : ''}]`, description);
  }
  for (const parameter of parameters) if (parameter.flags) parser.addOption(optionOf(parameter));
  parser.action(() => {
    const [flags, positionals] = [parser.opts(), positionalsOf(placed, parser.args)];
    const twice = Object.keys(positionals).find((name) => name in flags);
    if (twice) parser.error(`${twice.toUpperCase()} is given twice: by position, and as --${twice}`);
    found({ command: command.name, args: { ...flags, ...positionals } });
  });
}

/** Commander repeats the word that it could not place, which may be a password that starts with a dash. */
const withoutSecrets = (message: string): string =>
  message
    .replace(/^error: /, '')
    .replace(/option '(?!--[a-z-]+'|-[a-z]'|-[^']*<).*'/s, 'option. Put -- before text that starts with a dash')
    .replace(/(got \d+):.*/s, '$1.')
    .replace(/\n/g, ' ');

/** `--text Saved --contains` is as natural as `--contains Saved`, and so is the same with `--regex`. */
function withTextMode(argv: readonly string[]): readonly string[] {
  const options = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined);
  const hasNoValue = (at: number): boolean => /^(?:--[a-z][a-z-]*)?$/.test(options[at + 1] ?? '');
  const mode = options.findIndex((word, at) => /^--(?:contains|regex)$/.test(word) && hasNoValue(at));
  const text = options.indexOf('--text');
  return mode < 0 || text < 0 || text === mode - 1 ? argv : argv.with(text, argv[mode] ?? '').toSpliced(mode, 1);
}

export function parseCommandLine(commands: readonly Syntax[], words: readonly string[]): CommandLine {
  const argv = withTextMode(words);
  let output = '';
  let call: Call = { command: '', args: {} };
  const write = (text: string): void => {
    output += text;
  };
  const program = new Parser('tapsight')
    .description(INTRODUCTION)
    .version(VERSION, '--version')
    .option('--json', 'Print one JSON envelope')
    .option('--session <NAME>', 'The session to use (default: one for each display)')
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => {}, getOutHelpWidth: () => 110 })
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (parser) => [parser.name(), ...parser.aliases()].join(', '),
    })
    .exitOverride();
  const name = program.parseOptions([...argv].filter((word) => word !== '--version')).operands[0] ?? '';
  const named = findCommand(commands, name);
  const inOrder = GROUPS.flatMap((group) => commands.filter((command) => command.group === group));
  for (const command of named ? [named] : inOrder) declare(program, command, (found) => (call = found));

  const globals = (): Pick<CommandLine, 'json' | 'session'> => ({
    json: program.opts().json === true,
    session: program.opts().session,
  });
  try {
    program.parse(argv, { from: 'user' });
    return { ...globals(), kind: 'call', call };
  } catch (thrown) {
    if (!(thrown instanceof CommanderError)) throw thrown;
    if (thrown.exitCode === 0 || argv.length === 0) return { ...globals(), kind: 'help', text: output };
    const message = thrown.code === 'commander.help' ? 'No command was given.' : withoutSecrets(thrown.message);
    const hint = named
      ? `See \`tapsight ${name} --help\`. For example: tapsight ${named.example}`
      : 'See `tapsight --help`.';
    const error = new TapsightError('INVALID_ARGS', message, { hint });
    return { ...globals(), kind: 'error', command: named?.name ?? name, error };
  }
}
