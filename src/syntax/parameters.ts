// A command's arguments as plain facts, for the command line and the reference.
import { z } from 'zod';
import { kebab } from './check-call.ts';
import type { Syntax } from './syntax.ts';

export interface Parameter {
  readonly name: string;
  readonly type: 'boolean' | 'number' | 'string' | 'list';
  /** As in `--max-size <PX>`. Empty for one that is only given by position. */
  readonly flags: string;
  readonly description: string;
  readonly position: number | undefined;
  /** All the remaining words are one value. */
  readonly takesRest: boolean;
  /** A word that is a JSON object stands for that object. */
  readonly takesJson: boolean;
}

/** JSON Schema, with what the declarations add through `meta`. */
interface Property {
  readonly type?: string;
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly default?: unknown;
  readonly unit?: string;
  readonly short?: string;
  readonly takesRest?: boolean;
  readonly takesJson?: boolean;
}

const TYPES: Readonly<Record<string, Parameter['type']>> = {
  boolean: 'boolean',
  integer: 'number',
  number: 'number',
  array: 'list',
};

/** Longer lists of choices are left to the reference and to the error that a wrong one gets. */
const MAX_CHOICES_SHOWN = 8;

function parameterOf(name: string, property: Property, position: number | undefined): Parameter {
  const type = TYPES[property.type ?? ''] ?? 'string';
  const choices = property.enum && property.enum.length <= MAX_CHOICES_SHOWN ? property.enum.join('|') : undefined;
  const unit = property.unit ?? choices ?? (type === 'number' ? 'N' : kebab(name).toUpperCase());
  const long = type === 'boolean' ? `--${property.default ? 'no-' : ''}${kebab(name)}` : `--${kebab(name)} <${unit}>`;
  const isPositionalOnly = position !== undefined && (type === 'list' || name === 'ref');
  const description = property.description ?? '';
  return {
    name,
    type,
    flags: isPositionalOnly ? '' : property.short ? `-${property.short}, ${long}` : long,
    description: position !== undefined && property.enum ? `${description}: ${property.enum.join(', ')}` : description,
    position,
    takesRest: property.takesRest ?? false,
    takesJson: property.takesJson ?? false,
  };
}

const known = new WeakMap<Syntax, readonly Parameter[]>();

export function parametersOf(command: Syntax): readonly Parameter[] {
  const parameters =
    known.get(command) ??
    Object.entries(z.toJSONSchema(command.args, { io: 'input' }).properties ?? {}).map(([name, property]) => {
      const position = command.positionals?.indexOf(name) ?? -1;
      return parameterOf(name, property as Property, position < 0 ? undefined : position);
    });
  known.set(command, parameters);
  return parameters;
}
