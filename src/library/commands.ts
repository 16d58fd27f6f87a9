// Every command as a typed method, derived from its declaration.
import type { z } from 'zod';
import { COMMANDS } from '../commands/catalog.ts';
import { submit } from '../commands/submit.ts';
import { TapsightError } from '../core/errors.ts';
import type { Caller } from '../session/client.ts';

type Declared = (typeof COMMANDS)[number];
export type CommandName = Declared['name'];
type Named<Name extends CommandName> = Extract<Declared, { name: Name }>;

export type ArgsOf<Name extends CommandName> = Omit<z.input<Named<Name>['args']>, 'stdin'>;
export type DataOf<Name extends CommandName> = Awaited<ReturnType<Named<Name>['run']>>;

export interface CallOptions {
  /** Cancels the command. */
  readonly signal?: AbortSignal | undefined;
}

type Camel<Name extends string> = Name extends `${infer Head}-${infer Rest}`
  ? `${Head}${Capitalize<Camel<Rest>>}`
  : Name;

/** The arguments may be left out where none is required. */
type Method<Name extends CommandName> =
  Partial<ArgsOf<Name>> extends ArgsOf<Name>
    ? (args?: ArgsOf<Name>, options?: CallOptions) => Promise<DataOf<Name>>
    : (args: ArgsOf<Name>, options?: CallOptions) => Promise<DataOf<Name>>;

/** `set-value` is `setValue`. A method resolves to the envelope's `data`, or throws its `error`. */
export type Commands = { readonly [Name in CommandName as Camel<Name>]: Method<Name> };

type Args = Readonly<Record<string, unknown>>;

/** `defaults` go to each command that takes them, unless it has a ref, which remembers its own window. */
export function commandsOf(caller: Caller, defaults: Args): Commands {
  const methods = COMMANDS.map(({ name, args: { shape } }) => {
    const own = Object.entries(defaults).filter(([key]) => key in shape);
    const method = async (args: Args = {}, { signal }: CallOptions = {}): Promise<unknown> => {
      const call = { command: name, args: { ...(args.ref === undefined && Object.fromEntries(own)), ...args } };
      const { envelope } = await submit(call, { ...caller, signal });
      if (envelope.ok) return envelope.data;
      throw TapsightError.of(envelope.error);
    };
    return [name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()), method];
  });
  return Object.fromEntries(methods);
}
