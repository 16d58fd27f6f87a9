// `mcp --print-config`: a client's entry for this server. Clients start servers with almost no environment, and often
// with a PATH that has neither node nor tapsight, so the entry states all of that.
import { realpathSync } from 'node:fs';
import type { Env } from '../core/adapter.ts';
import type { Printed } from '../session/wire.ts';
import type { McpClient } from './declaration.ts';

interface Server {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Record<string, string>;
}

/** Only named variables are copied, since the others may hold secrets. */
const VARIABLES = [
  ...['PATH', 'HOME', 'LANG', 'XDG_STATE_HOME'],
  ...['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'SWAYSOCK', 'XDG_RUNTIME_DIR', 'XDG_SESSION_TYPE'],
  ...['XDG_CURRENT_DESKTOP', 'DBUS_SESSION_BUS_ADDRESS', 'AT_SPI_BUS_ADDRESS'],
  ...['USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'ProgramFiles', 'ProgramFiles(x86)', 'SystemRoot', 'PATHEXT', 'TEMP'],
  ...['ANDROID_SERIAL', 'SCRCPY_SERVER_PATH'],
  ...['ADB_SERVER_SOCKET', 'ANDROID_ADB_SERVER_ADDRESS', 'ANDROID_ADB_SERVER_PORT'],
  ...['HOME', 'SESSION', 'LANG', 'WORDS', 'DETECTOR', 'BROWSER', 'BROWSER_HEADED', 'BROWSER_ARGS'].map(
    (name) => `TAPSIGHT_${name}`,
  ),
];

const json = (key: string, entry: object): string => JSON.stringify({ [key]: { tapsight: entry } }, null, 2);
const plain = (server: Server): string => json('mcpServers', server);

/** A JSON string, or an array of them, is valid TOML. */
function toml({ command, args, env }: Server): string {
  const quoted = JSON.stringify;
  return [
    '[mcp_servers.tapsight]',
    `command = ${quoted(command)}`,
    `args = ${quoted(args)}`,
    '',
    '[mcp_servers.tapsight.env]',
    ...Object.entries(env).map(([name, value]) => `${quoted(name)} = ${quoted(value)}`),
  ].join('\n');
}

const FORMATS: Record<McpClient, { readonly file: string; format(server: Server): string }> = {
  'claude-code': { file: '.mcp.json in your project', format: plain },
  'claude-desktop': { file: 'claude_desktop_config.json (Settings > Developer > Edit Config)', format: plain },
  codex: { file: '~/.codex/config.toml', format: toml },
  cursor: { file: '.cursor/mcp.json', format: plain },
  gemini: { file: '.gemini/settings.json', format: plain },
  vscode: { file: '.vscode/mcp.json', format: (server) => json('servers', { type: 'stdio', ...server }) },
};

/** The server gets the rest of the command line, such as `--virtual`. */
const serverWords = (argv: readonly string[]): string[] =>
  argv.filter((word, at) => !/^--(json$|print-config(=|$))/.test(word) && argv[at - 1] !== '--print-config');

export function printConfig(client: McpClient, script: string, argv: readonly string[], env: Env): Printed {
  const { file, format } = FORMATS[client];
  const server = {
    command: process.execPath,
    args: [realpathSync(script), ...serverWords(argv)],
    env: Object.fromEntries(VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]]] : []))),
  };
  return { stdout: `${format(server)}\n`, stderr: `Add this to ${file}, then restart the client.\n`, status: 0 };
}
