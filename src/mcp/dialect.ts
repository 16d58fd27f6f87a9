// tapsight's advice is written for a command line. This says the same with tools and their arguments.
import { split } from 'shlex';
import { parseCommandLine } from '../commands/command-line.ts';
import { ROLES } from '../core/vocabulary.ts';
import type { Call } from '../session/wire.ts';
import { kebab } from '../syntax/check-call.ts';
import { type Parameter, parametersOf } from '../syntax/parameters.ts';
import { findCommand, type Syntax } from '../syntax/syntax.ts';

/** The lines of an answer that give advice, each after its number in a batch. Screen text never starts a line. */
const ADVICE = /^(?:\[\d+\] )?(?:error [A-Z_]+: |hint: |note: |warning: | +fix: |\d+ lines? since the )/;
/** The one piece of advice on an item's line. It comes after the item's quoted text. */
const UNREAD_ROWS = /\(\d+ more rows out of view: [^"()]*\)$/;

/** Ways that only a command line has. */
const NO_TOOL_HAS = /, or (?:with --stdin|(?:check|use another) --session)\b/;
const QUOTED = /"(?:[^"\\]|\\.)*"/;
const IN_BACKTICKS = /`(?<line>[^`]+)`/;
const EXAMPLE = /(?<=(?:example|then): )tapsight (?<example>.+)$/;
const FIX = /(?<=fix: )tapsight (?<fix>.+)$/;
/** With a value that is plainly one: a quotation, a word with a capital or a digit, or a word that may be a choice. */
const FLAG =
  /(?<![\w/\\.-])--(?<flag>[a-z]+(?:-[a-z]+)*)(?![\w=/-])(?: (?<value>"(?:[^"\\]|\\.)*"|'[^']*'|[\w@]+(?:[,:.-]\w+)*))?/;
const POSITIONAL = /(?<=[:;] )(?<positional>[A-Z]+(?:-[A-Z]+)*)(?=: )/;
const AFTER_DASHES = /(?<dashes>after --)(?=[,.])/;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function textsIn(data: unknown): string[] {
  if (typeof data === 'string') return [data];
  return typeof data === 'object' ? Object.values(data ?? {}).flatMap(textsIn) : [];
}

export interface Reach {
  readonly commands: readonly Syntax[];
  /** Whether the agent has a tool that takes this call. */
  isTool(call: Call): boolean;
}

export class Dialect {
  readonly #reach: Reach;

  constructor(reach: Reach) {
    this.#reach = reach;
  }

  /** An answer to `call`. Only its advice changes: no item, title, value or log line does. */
  answer(text: string, call: Call): string {
    const reword = (line: string): string =>
      ADVICE.test(line) ? this.advice(line, call) : line.replace(UNREAD_ROWS, (advice) => this.advice(advice));
    return text.split('\n').map(reword).join('\n');
  }

  /** Quotations stay as they are, and so do the caller's own texts, such as a path or a pattern. */
  advice(text: string, call?: Call): string {
    const own = textsIn(call?.args).filter((each) => /--|`|tapsight /.test(each) && text.includes(each));
    const kept = [QUOTED.source, ...own.map(literal)].join('|');
    const parts = [NO_TOOL_HAS, IN_BACKTICKS, EXAMPLE, FIX, FLAG, POSITIONAL, AFTER_DASHES].map(({ source }) => source);
    return text.replace(new RegExp(`(?<kept>${kept})|${parts.join('|')}`, 'g'), (found, ...rest) => {
      const { kept, line, example, fix, flag, value, positional, dashes }: Partial<Record<string, string>> =
        rest.at(-1);
      const command = line ?? example ?? fix;
      if (kept !== undefined) return found;
      if (command !== undefined) return this.commandLine(command) ?? found;
      if (flag !== undefined) return this.#flag(flag, value, call) ?? found;
      if (positional !== undefined) return this.#positional(positional) ?? found;
      return dashes ? 'as `target` and `args`' : '';
    });
  }

  /** A command line as the call that does the same. Undefined if it is none of tapsight's. */
  commandLine(line: string): string | undefined {
    const [name = '', ...rest] = line.replace(/^tapsight /, '').split(' ');
    const command = findCommand(this.#reach.commands, name);
    if (name === '--help') return 'help {}';
    if (!command) return name.startsWith('--') ? this.advice(line) : undefined;
    if (rest.includes('--help')) return `help ${JSON.stringify({ command: command.name })}`;
    const parsed = this.#parse(`${name} ${rest.join(' ')}`);
    if (parsed && rest.length > 0) return this.#call(parsed);
    const isTool = this.#reach.isTool({ command: command.name, args: {} });
    const detail = rest.length > 0 ? ` with ${this.advice(rest.join(' '))}` : '';
    return `\`${command.name}\`${isTool ? '' : ' (a step of `batch`)'}${detail}`;
  }

  #parse(line: string): Call | undefined {
    try {
      const parsed = parseCommandLine(this.#reach.commands, split(line));
      return parsed.kind === 'call' ? parsed.call : undefined;
    } catch {
      return undefined;
    }
  }

  #call({ command, args: given }: Call): string {
    const syntax = findCommand(this.#reach.commands, command);
    // The parser gives each `--no-` flag that was left out as true.
    const isDefault = ([name, value]: [string, unknown]): boolean =>
      value === true &&
      syntax !== undefined &&
      parametersOf(syntax).some((each) => each.name === name && each.flags.startsWith('--no-'));
    const call = { command, args: Object.fromEntries(Object.entries(given).filter((entry) => !isDefault(entry))) };
    if (this.#reach.isTool(call)) return `${command} ${JSON.stringify(call.args)}`;
    if (command === 'session') return `\`session ${call.args.action}\` (no tool does this: ask the user)`;
    return `batch ${JSON.stringify({ steps: [call] })}`;
  }

  /** Those of the call's own command come first, since two commands may give one name different types. */
  #parameters(call?: Call): Parameter[] {
    const { commands } = this.#reach;
    const own = findCommand(commands, call?.command ?? '');
    return (own ? [own, ...commands] : commands).flatMap(parametersOf);
  }

  /** Undefined for a flag of another program. */
  #flag(flag: string, word: string | undefined, call: Call | undefined): string | undefined {
    const parameter = this.#parameters(call).find(({ flags }) => flags.split(/,? /).includes(`--${flag}`));
    if (!parameter) return undefined;
    const { name, type, flags } = parameter;
    const after = word === undefined ? '' : ` ${word}`;
    if (type === 'boolean') return `\`${name}${flag.startsWith('no-') ? ': false' : ''}\`${after}`;
    if (word === undefined || /^[A-Z]+(?:,[A-Z]+)*$/.test(word)) return `\`${name}\``;
    const isChoice =
      flags.split(/[<|>]/).includes(word) ||
      (name === 'device' && /^(?:desktop|android|browser)/.test(word)) ||
      (name === 'role' && ROLES.some((role) => role === word));
    if (!isChoice && /^[a-z]/.test(word)) return `\`${name}\`${after}`;
    const isWritten = word.startsWith('"') || (type === 'number' && /^\d+$/.test(word));
    return `\`${name}: ${isWritten ? word : JSON.stringify(word.replace(/^'(.*)'$/, '$1'))}\``;
  }

  #positional(word: string): string | undefined {
    const isIt = ({ name, position }: Parameter): boolean =>
      position !== undefined && kebab(name).toUpperCase() === word;
    const parameter = this.#parameters().find(isIt);
    return parameter && `\`${parameter.name}\``;
  }
}
