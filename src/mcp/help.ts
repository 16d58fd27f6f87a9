// The `help` tool: the guide, the list of commands, and each command's arguments.
import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { readGuide } from '../commands/tooling/guide.ts';
import { badArgs } from '../core/errors.ts';
import { lines } from '../core/wording.ts';
import type { Call } from '../session/wire.ts';
import { findCommand, type Syntax } from '../syntax/syntax.ts';
import type { Dialect } from './dialect.ts';
import { propertiesOf } from './tools.ts';

export const HELP: Tool = {
  name: 'help',
  description: "The guide and the list of all commands, or one command's arguments",
  inputSchema: { type: 'object', properties: { command: { type: 'string' } } },
  annotations: { readOnlyHint: true },
};

const PREFACE =
  'The guide shows command lines. A tool takes the same options in camelCase, and `batch` takes a line as a step.';

function helpFor(command: Syntax, dialect: Dialect): string {
  const { properties, required } = propertiesOf(command);
  return lines(
    `${command.name}: ${dialect.advice(command.summary)}`,
    `example: ${dialect.commandLine(command.example)}`,
    Object.entries(properties).map(([name, { type = 'string', enum: choices, description = '' }]) => {
      const kind = `${choices?.join('|') ?? type}${required.includes(name) ? ', required' : ''}`;
      return `${name} (${kind}): ${dialect.advice(description)}`;
    }),
  );
}

export async function help(args: Call['args'], commands: readonly Syntax[], dialect: Dialect): Promise<string> {
  const { data } = z.strictObject({ command: z.string().optional() }).safeParse(args);
  if (!data) throw badArgs('`help` takes only `command`, which is a name.', 'For example: help {"command":"click"}');
  if (data.command === undefined) {
    const list = commands.map(({ name, summary }) => `${name}: ${dialect.advice(summary)}`);
    return [PREFACE, (await readGuide()).text, '## All commands', lines(list)].join('\n\n');
  }
  const command = findCommand(commands, data.command);
  if (command) return helpFor(command, dialect);
  throw badArgs(`There is no command ${JSON.stringify(data.command.slice(0, 80))}.`, 'help {} lists them.');
}
