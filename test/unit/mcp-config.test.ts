import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { printConfig } from '../../src/mcp/config.ts';
import { withCurrentLogin } from '../../src/mcp/login-files.ts';
import { PYTHON } from '../rig/fixture.ts';
import { scratchFolder } from '../vision/support/scratch.ts';

const script = import.meta.filename;
const env = { WAYLAND_DISPLAY: 'wayland-0', XDG_RUNTIME_DIR: '/run/user/1000', 'ProgramFiles(x86)': 'C:\\"한"' };
const server = { command: process.execPath, args: [script, 'mcp', '--allow', 'My App'], env };

const fromToml = (input: string): unknown => {
  const code = 'import json, sys, tomllib; print(json.dumps(tomllib.load(sys.stdin.buffer)))';
  return JSON.parse(execFileSync(PYTHON, ['-c', code], { input, encoding: 'utf8' }));
};

test.each([
  ['claude-code', JSON.parse, { mcpServers: { tapsight: server } }],
  ['codex', fromToml, { mcp_servers: { tapsight: server } }],
  ['vscode', JSON.parse, { servers: { tapsight: { type: 'stdio', ...server } } }],
] as const)('%s gets its own format, with the options and without secrets', (client, parse, expected) => {
  const argv = ['mcp', '--print-config', client, '--allow', 'My App'];
  const { stdout } = printConfig(client, script, argv, { ...env, TAPSIGHT_INPUT_PIN: '1234', API_KEY: 'k' });
  expect(parse(stdout)).toEqual(expected);
});

test('a file of an earlier login is replaced by the present one, and any other is left alone', () => {
  const folder = scratchFolder();
  const now = { XAUTHORITY: join(folder, '.mutter-Xwaylandauth.NEW'), SWAYSOCK: join(folder, 'sway-ipc.1000.9.sock') };
  for (const file of Object.values(now)) writeFileSync(file, '');
  const saved = { XAUTHORITY: now.XAUTHORITY.replace(/NEW$/, 'OLD'), SWAYSOCK: join(folder, 'sway-ipc.1000.5.sock') };
  expect(withCurrentLogin(saved)).toEqual(now);
  const other = { XAUTHORITY: join(folder, '.Xauthority') };
  expect(withCurrentLogin(other)).toEqual(other);
});
