// The commands as MCP tools. Every schema is paid for in each of the model's turns, so the default set is small.
import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Command } from '../commands/command.ts';

/** `batch` reaches all the others. */
const USUAL_TOOLS = new Set(
  `launch open list-windows snapshot screenshot find click type set-value select press scroll drag wait expect logs
   close-app batch`.split(/\s+/),
);

/** Left out of the usual schemas, and accepted all the same. */
const RARE_OPTIONS = new Set(
  'pid lang words detector maxPixels settle strict delay image threshold regex whole modifiers newWindow button via logFile private mustChange map follow'.split(
    ' ',
  ),
);
/** A ref remembers its window and how it was looked at, and a selector takes the last one. */
const RARE_IN_ACTIONS = new Set('device windowId mode maxSize timeout nth contains'.split(' '));
/** These are offered only where they are most used. */
const ONLY_IN: Readonly<Record<string, readonly string[]>> = {
  icon: ['click'],
  number: ['expect'],
  region: ['snapshot', 'expect'],
};

/** More choices than this, as with roles, are left to the looks to show by example. */
const MAX_CHOICES = 15;

type Property = Record<string, unknown> & { enum?: unknown[] };

function slim({ type, description, enum: choices, items }: Property): Property {
  const isShort = choices !== undefined && choices.length <= MAX_CHOICES;
  return {
    type,
    description,
    ...(isShort && { enum: choices }),
    ...(type === 'array' && { items: { type: (items as Property).type ?? 'string' } }),
  };
}

/** The keys that only the command line understands would fail a strict validator. */
const standard = ({ unit: _unit, short: _short, takesRest: _takesRest, ...property }: Property): Property => property;

function toolOf(command: Command, all: boolean): Tool {
  const { properties = {}, required = [] } = z.toJSONSchema(command.args, { io: 'input' });
  const isRare = (name: string): boolean =>
    RARE_OPTIONS.has(name) ||
    ONLY_IN[name]?.includes(command.name) === false ||
    ('report' in properties && RARE_IN_ACTIONS.has(name));
  const offered = Object.entries(properties as Record<string, Property>)
    // Standard input is the protocol's.
    .filter(([name]) => name !== 'stdin' && (all || !isRare(name)))
    .map(([name, property]): [string, Property] => {
      const isOnByDefault = property.default === true;
      const described = isOnByDefault ? { ...property, description: `If false: ${property.description}` } : property;
      return [name, all ? standard(described) : slim({ type: 'string', ...described })];
    });
  return {
    name: command.name,
    description: command.summary,
    inputSchema: {
      type: 'object',
      properties: JSON.parse(JSON.stringify(Object.fromEntries(offered))),
      ...(required.length > 0 && { required }),
    },
    annotations: command.effect === 'reads' ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: true },
  };
}

export const toolsOf = (commands: readonly Command[], all: boolean): Tool[] =>
  commands.filter(({ name }) => all || USUAL_TOOLS.has(name)).map((command) => toolOf(command, all));
