// The command reference, from the declarations. `npx vitest run --project unit reference -u` writes it to docs/.
import { COMMANDS } from '../src/commands/catalog.ts';
import { aiming, guarding, reporting, seeing } from '../src/commands/options.ts';
import { ROLES, STATES } from '../src/core/vocabulary.ts';
import { MCP } from '../src/mcp/declaration.ts';
import { surface } from '../src/syntax/arguments.ts';
import { kebab } from '../src/syntax/check-call.ts';
import { type Parameter, parametersOf } from '../src/syntax/parameters.ts';
import { GROUPS, type Syntax } from '../src/syntax/syntax.ts';

const SHARED = { target: aiming, guard: guarding, report: reporting, window: surface, look: seeing };

const code = (text: string): string => `\`${text.replaceAll('|', '\\|')}\``;

function table(parameters: readonly Parameter[]): string[] {
  const rows = parameters.map(({ name, flags, position, description }) => {
    const spelling = position === undefined ? flags : kebab(name).toUpperCase();
    return `| ${code(spelling)} | ${description} |`;
  });
  return rows.length > 0 ? [['| Argument | Meaning |', '|---|---|', ...rows].join('\n')] : [];
}

function section(command: Syntax): string[] {
  const { shape } = command.args;
  const shared = Object.entries(SHARED).filter(([, options]) =>
    Object.entries(options).every(([name, schema]) => shape[name] === schema),
  );
  const own = parametersOf(command).filter(({ name }) => !shared.some(([, options]) => name in options));
  const links = shared.map(([name]) => `[${name}](#${name}-options)`);
  return [
    `### ${command.name}`,
    `${command.summary}.${command.alias ? ` Also called ${code(command.alias)}.` : ''}`,
    `    tapsight ${command.example}`,
    ...table(own),
    ...(links.length > 0 ? [`Shared options: ${links.join(', ')}.`] : []),
  ];
}

export function reference(): string {
  const all: Syntax[] = [...COMMANDS, MCP];
  const click = parametersOf(all.find(({ name }) => name === 'click') as Syntax);
  const blocks = [
    '# Commands',
    'Every command takes `--json` and `--session NAME`. MCP tools and library methods take the same options in ' +
      'camelCase. This page is generated from the declarations in `src/commands`.',
    ...GROUPS.flatMap((group) => [`## ${group}`, ...all.filter((each) => each.group === group).flatMap(section)]),
    '## Shared options',
    ...Object.entries(SHARED).flatMap(([name, options]) => [
      `### ${name} options`,
      ...table(click.filter((parameter) => parameter.name in options)),
    ]),
    '## Roles and states',
    `Roles: ${ROLES.map(code).join(', ')}.`,
    `States: ${STATES.map(code).join(', ')}.`,
  ];
  return `${blocks.join('\n\n')}\n`;
}
