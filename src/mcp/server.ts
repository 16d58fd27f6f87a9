import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { COMMANDS } from '../commands/catalog.ts';
import { failed } from '../commands/render/answer.ts';
import { submit } from '../commands/submit.ts';
import { badArgs, TapsightError } from '../core/errors.ts';
import { denied } from '../core/policy.ts';
import type { Answer, Caller } from '../session/client.ts';
import type { Call } from '../session/wire.ts';
import { VERSION } from '../version.ts';
import { Dialect } from './dialect.ts';
import { HELP, help } from './help.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { withCurrentLogin } from './login-files.ts';
import { IMAGE_LIMITS, resultOf } from './results.ts';
import { isOffered, toolsOf } from './tools.ts';

interface Options {
  readonly allTools: boolean;
  readonly ownsSession: boolean;
  readonly isVirtual: boolean;
}

/** An agent cannot set DISPLAY, and cannot change a session that the server owns. */
function withDisplayHint(answer: Answer, { ownsSession, isVirtual }: Options): Answer {
  const { envelope } = answer;
  if (envelope.ok || isVirtual || process.platform !== 'linux') return answer;
  const error = TapsightError.of(envelope.error);
  if (error.code !== 'DEVICE_NOT_FOUND' || error.details.reason !== 'display') return answer;
  const desktop = ownsSession
    ? 'Ask the user to add "--virtual" to the arguments of this MCP server.'
    : 'Start a private desktop with `session start --virtual`, then try again.';
  return failed(
    envelope.command,
    error.with({ hint: `${desktop} A web page needs none: use \`open URL --device browser\`.` }),
  );
}

function createServer(caller: Caller, options: Options): McpServer {
  // An agent that could stop the session could lift its policy.
  const commands = COMMANDS.filter(({ name }) => !(options.ownsSession && name === 'session'));
  const offer = { commands, all: options.allTools };
  const dialect = new Dialect({ commands: COMMANDS, isTool: (call) => isOffered(offer, call) });

  async function answer(call: Call, signal: AbortSignal): Promise<Answer> {
    if (options.ownsSession && call.command === 'session')
      return failed(call.command, denied('a change of session', 'read-only'));
    // Standard input is the protocol's, and an empty text would clear the field.
    if (call.args.stdin)
      return failed(call.command, badArgs('A tool has no standard input.', 'Give the text as `value`.'));
    return withDisplayHint(await submit(call, { ...caller, signal }), options);
  }

  const mcp = new McpServer({ name: 'tapsight', version: VERSION }, { instructions: INSTRUCTIONS });
  // The SDK's own tool table would check the arguments itself, and its errors carry no hint.
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler('tools/list', () => ({
    tools: [...toolsOf(offer, (text) => dialect.advice(text)), HELP],
  }));
  mcp.server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }, { mcpReq }) => {
    if (name === HELP.name) {
      return help(args, commands, dialect).then(
        (text) => ({ content: [{ type: 'text' as const, text }] }),
        (error: unknown) => resultOf(failed(name, TapsightError.from(error))),
      );
    }
    const call = { command: name, args };
    const { envelope, text } = await answer(call, mcpReq.signal);
    return resultOf({ envelope, text: dialect.answer(text, call) });
  });
  return mcp;
}

/** Serves until the client closes standard input or the process is signalled. */
export async function serve(call: Call, session: string | undefined): Promise<void> {
  const { allTools, ...start } = call.args;
  const ownsSession = Object.entries(start).some(([name, value]) => name !== 'pointer' || value === false);
  const caller: Caller = {
    session: session ?? (ownsSession ? `mcp-${process.pid}` : undefined),
    cwd: process.cwd(),
    env: { ...IMAGE_LIMITS, ...withCurrentLogin(process.env) },
  };
  if (ownsSession) {
    const { envelope } = await submit({ command: 'session', args: { ...start, action: 'start' } }, caller);
    if (!envelope.ok) throw TapsightError.of(envelope.error);
  }
  const server = serveStdio(() =>
    createServer(caller, { allTools: allTools === true, ownsSession, isVirtual: start.virtual === true }),
  );
  await Promise.race([
    once(process.stdin, 'close'),
    once(process.stdin, 'end'),
    once(process, 'SIGTERM'),
    once(process, 'SIGINT'),
  ]);
  await server.close();
  if (ownsSession && session === undefined) await submit({ command: 'session', args: { action: 'stop' } }, caller);
}
