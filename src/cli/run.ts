// A command line that no resident process took: help, a mistake, the MCP server, or a session's first command.
import { COMMANDS } from '../commands/catalog.ts';
import { parseCommandLine } from '../commands/command-line.ts';
import { failed, printed } from '../commands/render/answer.ts';
import { submit } from '../commands/submit.ts';
import { TapsightError } from '../core/errors.ts';
import { printConfig } from '../mcp/config.ts';
import { MCP, type McpClient } from '../mcp/declaration.ts';
import type { Loss } from '../session/exchange.ts';
import type { Call, Printed } from '../session/wire.ts';
import { checkCall } from '../syntax/check-call.ts';
import { terminal } from './terminal.ts';

async function runMcp(call: Call, session: string | undefined, argv: readonly string[]): Promise<Printed> {
  checkCall([MCP], call);
  const client = call.args.printConfig as McpClient | undefined;
  if (client) return printConfig(client, process.argv[1] ?? '', argv, process.env);
  const { serve } = await import('../mcp/server.ts');
  await serve(call, session);
  return { stdout: '', stderr: '', status: 0 };
}

/** `loss` says that a resident process took the line and never answered, so that it must not be sent again. */
export async function runCommandLine(argv: readonly string[], loss?: Loss): Promise<Printed> {
  const line = parseCommandLine([...COMMANDS, MCP], argv);
  if (line.kind === 'help') return { stdout: line.text, stderr: '', status: 0 };
  if (line.kind === 'error') return printed(failed(line.command, line.error), line.json);
  if (line.call.command === MCP.name) {
    return runMcp(line.call, line.session, argv).catch((error: unknown) =>
      printed(failed(MCP.name, TapsightError.from(error)), false),
    );
  }
  const caller = { ...terminal, session: line.session, cwd: process.cwd(), env: process.env };
  return printed(await submit(line.call, caller, loss), line.json);
}
