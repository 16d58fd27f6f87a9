// For commands whose first word says what to do, and so which of their arguments apply.
import { extname } from 'node:path';
import { badArgs } from '../../core/errors.ts';
import { kebab } from '../../syntax/check-call.ts';

/** An option that would be ignored is refused, since whoever gave it expects it to matter. */
export function requireOwnOptions<Action extends string>(
  command: string,
  { action, ...given }: { readonly action: Action },
  options: Readonly<Record<Action, readonly string[]>>,
): void {
  const stray = Object.entries(given).find(([name, value]) => value !== undefined && !options[action].includes(name));
  if (!stray) return;
  const owners = (Object.keys(options) as Action[]).filter((other) => options[other].includes(stray[0]));
  throw badArgs(`\`${command} ${action}\` takes no --${kebab(stray[0])}.`, `It goes with ${owners.join(' or ')}.`);
}

/** A slip in the order of the arguments must not put a report in the place of a flow or its input data. */
export function requireSuffix(file: string, ...suffixes: [string, ...string[]]): string {
  if (suffixes.includes(extname(file).toLowerCase())) return file;
  throw badArgs(`${file} does not end in ${suffixes[0]}.`, `Give the file a name that ends in ${suffixes[0]}.`);
}
