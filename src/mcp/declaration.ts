// `tapsight mcp` is a front end and not a command of the session, so only its command line is declared.
import { z } from 'zod';
import { sessionOptions } from '../commands/tooling/session.ts';
import { flag } from '../syntax/arguments.ts';
import type { Syntax } from '../syntax/syntax.ts';

const CLIENTS = ['claude-code', 'claude-desktop', 'codex', 'cursor', 'gemini', 'vscode'] as const;
export type McpClient = (typeof CLIENTS)[number];

const mcpArgs = z.strictObject({
  printConfig: z
    .enum(CLIENTS)
    .optional()
    .meta({
      description: `Print a client's configuration for this server, and exit: ${CLIENTS.join(', ')}`,
      unit: 'CLIENT',
    }),
  allTools: flag('Offer every command with every option, and not only the usual ones'),
  ...sessionOptions,
});

export const MCP: Syntax = {
  name: 'mcp',
  group: 'Tooling',
  summary: 'Serve the commands as MCP tools over stdio. With a desktop or policy option, in a session of its own',
  example: 'mcp --virtual',
  args: mcpArgs,
};
