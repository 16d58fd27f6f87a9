// The grammar of a flow for editors. Only `flow check` knows the files and inputs that a flow names.
import { z } from 'zod';
import type { Parameter } from '../../syntax/parameters.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { flowSchema, milliseconds, type StepKind, stepKinds, yesOrNo } from './grammar.ts';

const text = z.union([z.string(), z.number(), z.boolean()]).meta({ id: 'text' });
const filledIn = z.string().regex(/\$\{/);

const VALUES: Readonly<Record<Parameter['type'], z.ZodType>> = {
  string: text,
  boolean: z.union([z.boolean(), filledIn]).meta({ id: 'flag' }),
  number: z.union([z.number(), filledIn]).meta({ id: 'number' }),
  list: z.union([text, z.array(text)]).meta({ id: 'list' }),
};

const COMMON = {
  optional: yesOrNo.meta({ id: 'optional', description: 'Skip the step if its target does not show up' }).optional(),
  timeout: milliseconds.meta({ id: 'timeout', description: 'How long to wait for the target, in ms' }).optional(),
};

function stepSchema(name: string, { syntax, main, places, options }: StepKind): z.ZodType {
  const values = [...Object.entries(places), ...[...options].map(([key, { type }]) => [key, VALUES[type]] as const)];
  const isMain = ([key]: readonly [string, unknown]): boolean => key === main;
  return z.strictObject({
    [name]: (values.find(isMain)?.[1].nullable() ?? z.null()).describe(syntax.summary),
    ...Object.fromEntries(values.filter((value) => !isMain(value)).map(([key, schema]) => [key, schema.optional()])),
    ...(syntax.name !== 'flow' && COMMON),
  });
}

export function jsonSchemaOf(commands: readonly Syntax[]): object {
  const kinds = [...stepKinds(commands)];
  const bare = z.enum(kinds.filter(([, { main }]) => main === '').map(([name]) => name));
  const step = z.union([bare, ...kinds.map(([name, kind]) => stepSchema(name, kind))]).meta({ id: 'step' });
  return z.toJSONSchema(flowSchema(step).meta({ title: 'A tapsight flow' }), { io: 'input', target: 'draft-7' });
}
