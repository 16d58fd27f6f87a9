// The commands as MCP tools. Every schema is paid for in each of the model's turns, so the default set is small.
import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Command } from '../commands/command.ts';
import type { Call } from '../session/wire.ts';
import type { Syntax } from '../syntax/syntax.ts';

/** `batch` reaches all the others. */
const USUAL_TOOLS = new Set(
  `launch open list-windows snapshot screenshot find click type set-value select press scroll drag wait expect logs
   close-app batch`.split(/\s+/),
);

/** Left out of the usual schemas, and accepted all the same. */
const RARE_OPTIONS = new Set(
  `pid lang words detector maxPixels settle strict delay image threshold regex whole modifiers newWindow button via
   logFile private mustChange map follow label id nearRegex within hasText hasWords hasRegex logRegex`.split(/\s+/),
);
/** A ref remembers its window and how it was looked at, and a selector takes the last one. */
const RARE_IN_ACTIONS = new Set('windowId mode timeout contains'.split(' '));
/** These are offered only where they are most used. */
const ONLY_IN: Readonly<Record<string, readonly string[]>> = {
  icon: ['click'],
  number: ['expect'],
  count: ['expect'],
  force: ['click', 'drag', 'close-app'],
  nth: ['find', 'expect'],
  maxSize: ['snapshot', 'screenshot'],
  region: ['snapshot', 'expect'],
};

/** Shorter words for the options that most tools repeat. `help` has the full ones. */
const BRIEF: Readonly<Record<string, string>> = {
  device: 'desktop, android or browser',
  mode: 'auto: the tree, else pixels',
  near: 'Its label or row',
  report: 'If false: no change report',
};

/** More choices than this, as with roles, are left to the looks to show by example. */
const MAX_CHOICES = 15;

type Property = Record<string, unknown> & { type?: string; description?: string; enum?: unknown[] };

/** A command line, or a command with its arguments. */
const STEP = { anyOf: [{ type: 'string' }, { type: 'object' }] };

function slim({ type = 'string', description, enum: choices, items }: Property): Record<string, unknown> {
  const isShort = choices !== undefined && choices.length <= MAX_CHOICES;
  const member = (items as Property | undefined)?.type;
  return {
    type,
    description,
    ...(isShort && { enum: choices }),
    ...(type === 'array' && { items: member ? { type: member } : STEP }),
  };
}

/** The keys that only the command line understands would fail a strict validator. */
const standard = ({ unit: _unit, short: _short, takesRest: _takesRest, ...property }: Property): Property => property;

/** A parent is a selector again, and some clients follow no `$ref`. */
const flat = (property: Property): Property =>
  property.takesJson
    ? { anyOf: [{ type: 'string' }, { type: 'object' }], description: property.description ?? '' }
    : property;

export function propertiesOf(command: Syntax): { properties: Record<string, Property>; required: string[] } {
  const { properties = {}, required = [] } = z.toJSONSchema(command.args, { io: 'input' });
  const entries = Object.entries(properties as Record<string, Property>)
    // Standard input is the protocol's.
    .filter(([name]) => name !== 'stdin')
    .map(([name, property]) => [
      name,
      property.default === true ? { ...property, description: `If false: ${property.description}` } : flat(property),
    ]);
  return { properties: Object.fromEntries(entries), required };
}

function toolOf(command: Command, all: boolean, reword: (text: string) => string): Tool {
  const { properties, required } = propertiesOf(command);
  const isRare = (name: string): boolean =>
    RARE_OPTIONS.has(name) ||
    ONLY_IN[name]?.includes(command.name) === false ||
    ('report' in properties && RARE_IN_ACTIONS.has(name));
  const offered = Object.entries(properties)
    .filter(([name]) => all || !isRare(name))
    .map(([name, property]) => {
      const described = { ...property, description: (!all && BRIEF[name]) || reword(property.description ?? '') };
      return [name, all ? standard(described) : slim(described)];
    });
  return {
    name: command.name,
    description: reword(command.summary),
    inputSchema: {
      type: 'object',
      properties: JSON.parse(JSON.stringify(Object.fromEntries(offered))),
      ...(required.length > 0 && { required }),
    },
    annotations: command.effect === 'reads' ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: true },
  };
}

/** All of `session` that an agent needs where there is no display. It cannot be a step of a batch. */
const START_DESKTOP: Tool = {
  name: 'session',
  description: 'Start a private desktop',
  inputSchema: {
    type: 'object',
    properties: { action: { type: 'string', enum: ['start'] }, virtual: { type: 'boolean' } },
    required: ['action', 'virtual'],
  },
  annotations: { readOnlyHint: false, destructiveHint: false },
};

/** Which commands a server has, and which of them it lists. */
export interface Offer {
  readonly commands: readonly Command[];
  readonly all: boolean;
}

/** Only Linux has virtual desktops. */
const startsDesktop = ({ commands }: Offer): boolean =>
  process.platform === 'linux' && commands.some(({ name }) => name === 'session');

export function isOffered(offer: Offer, { command, args }: Call): boolean {
  if (offer.all) return offer.commands.some(({ name }) => name === command);
  return command === 'session'
    ? startsDesktop(offer) && args.action === 'start' && args.virtual === true
    : USUAL_TOOLS.has(command);
}

export function toolsOf(offer: Offer, reword: (text: string) => string): Tool[] {
  const { commands, all } = offer;
  const tools = commands.filter(({ name }) => all || USUAL_TOOLS.has(name)).map((each) => toolOf(each, all, reword));
  return !all && startsDesktop(offer) ? [...tools, START_DESKTOP] : tools;
}
