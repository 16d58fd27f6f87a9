// The environment variables that give a flow its passwords.
import type { Env } from '../core/adapter.ts';

export const SECRET_INPUT_PREFIX = 'TAPSIGHT_INPUT_';

/** Windows ignores the case of a variable's name. */
const isSecretInput = ([name]: [string, unknown]): boolean => name.toUpperCase().startsWith(SECRET_INPUT_PREFIX);

export function splitSecretInputs(all: Env): { env: Env; secretInputs: Env } {
  const variables = Object.entries(all);
  return {
    env: Object.fromEntries(variables.filter((variable) => !isSecretInput(variable))),
    secretInputs: Object.fromEntries(
      variables.filter(isSecretInput).map(([name, value]) => [name.toUpperCase(), value]),
    ),
  };
}
