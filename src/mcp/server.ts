import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { COMMANDS } from '../commands/catalog.ts';
import { failed } from '../commands/render/answer.ts';
import { submit } from '../commands/submit.ts';
import { readGuide } from '../commands/tooling/guide.ts';
import { TapsightError } from '../core/errors.ts';
import { denied } from '../core/policy.ts';
import type { Caller } from '../session/client.ts';
import type { Call } from '../session/wire.ts';
import { checkCall } from '../syntax/check-call.ts';
import { VERSION } from '../version.ts';
import { MCP } from './declaration.ts';
import { IMAGE_LIMITS, resultOf } from './results.ts';
import { toolsOf } from './tools.ts';

const PREFACE =
  'Each tool is the command of that name, and takes its options in camelCase. `batch` runs any other command.';

function createServer(caller: Caller, options: { allTools: boolean; ownsSession: boolean; guide: string }): McpServer {
  // An agent that could stop the session could lift its policy.
  const commands = COMMANDS.filter(({ name }) => !(options.ownsSession && name === 'session'));
  const instructions = `${PREFACE}\n\n${options.guide}`;
  const mcp = new McpServer({ name: 'tapsight', version: VERSION }, { instructions });
  // The SDK's own tool table would check the arguments itself, and its errors carry no hint.
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler('tools/list', () => ({ tools: toolsOf(commands, options.allTools) }));
  mcp.server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }, { mcpReq }) => {
    if (options.ownsSession && name === 'session') return resultOf(failed(name, denied('`session`', 'read-only')));
    return resultOf(await submit({ command: name, args }, { ...caller, signal: mcpReq.signal }));
  });
  return mcp;
}

/** Serves until the client closes standard input or the process is signalled. */
export async function serve(call: Call, session: string | undefined): Promise<void> {
  checkCall([MCP], call);
  const { allTools, ...start } = call.args;
  const ownsSession = Object.entries(start).some(([name, value]) => name !== 'pointer' || value === false);
  const caller: Caller = {
    session: session ?? (ownsSession ? `mcp-${process.pid}` : undefined),
    cwd: process.cwd(),
    env: { ...IMAGE_LIMITS, ...process.env },
  };
  if (ownsSession) {
    const { envelope } = await submit({ command: 'session', args: { ...start, action: 'start' } }, caller);
    if (!envelope.ok) throw TapsightError.of(envelope.error);
  }
  const { text: guide } = await readGuide();
  const server = serveStdio(() => createServer(caller, { allTools: allTools === true, ownsSession, guide }));
  await Promise.race([
    once(process.stdin, 'close'),
    once(process.stdin, 'end'),
    once(process, 'SIGTERM'),
    once(process, 'SIGINT'),
  ]);
  await server.close();
  if (ownsSession && session === undefined) await submit({ command: 'session', args: { action: 'stop' } }, caller);
}
