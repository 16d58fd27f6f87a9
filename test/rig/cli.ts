// The built command line, run as a user would, in a state folder of its own.
import { type ChildProcess, execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Failure } from '../../src/core/errors.ts';
import type { ItemData, LookData } from '../../src/core/look/published.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'dist', 'tapsight.cjs');

export type Word = string | number;

export interface Ran {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** A command's `data`. Tests say what they expect of it. */
// biome-ignore lint/suspicious/noExplicitAny: the shape is what is under test
export type Data = any;

export class Cli {
  readonly folder = mkdtempSync(join(tmpdir(), 'tapsight-test-'));
  readonly env: NodeJS.ProcessEnv;
  /** The program and its first arguments. */
  command = [process.execPath, BIN];

  constructor(env: NodeJS.ProcessEnv = {}) {
    // Nothing may reach the desktop or the phones of whoever runs the tests.
    const { PATH, LANG = 'C.UTF-8' } = process.env;
    const ADB_SERVER_SOCKET = `localfilesystem:${join(this.folder, 'no-adb')}`;
    this.env = { PATH, LANG, HOME: this.folder, TAPSIGHT_HOME: join(this.folder, 'state'), ADB_SERVER_SOCKET, ...env };
  }

  /** With a private desktop. */
  static async virtual(...options: Word[]): Promise<Cli> {
    const cli = new Cli();
    await cli.ok('session', 'start', '--virtual', ...options);
    return cli;
  }

  run(words: readonly Word[], input: string | Buffer = '', onStart?: (client: ChildProcess) => void): Promise<Ran> {
    return new Promise((resolve) => {
      const [program = '', ...args] = [...this.command, ...words.map(String)];
      const options = { env: this.env, cwd: this.folder, maxBuffer: 1 << 26 };
      const child = execFile(program, args, options, (_, stdout, stderr) =>
        resolve({ status: child.exitCode ?? -1, stdout, stderr }),
      );
      child.stdin?.on('error', () => {}).end(input);
      onStart?.(child);
    });
  }

  /** The text of a command that must succeed. */
  async text(...words: Word[]): Promise<string> {
    const { status, stdout, stderr } = await this.run(words);
    if (status !== 0) throw new Error(`tapsight ${words.join(' ')}\n${stderr}`);
    return stdout;
  }

  /** The data of a command that must succeed. */
  async ok(...words: Word[]): Promise<Data> {
    const envelope = JSON.parse((await this.run(['--json', ...words])).stdout);
    if (!envelope.ok) throw new Error(`tapsight ${words.join(' ')}\n${envelope.error.code}: ${envelope.error.message}`);
    return envelope.data;
  }

  /** The error of a command that must fail. */
  async refused(...words: Word[]): Promise<Failure & { details: Data }> {
    const { status, stdout } = await this.run(['--json', ...words]);
    const envelope = JSON.parse(stdout);
    if (envelope.ok || status === 0)
      throw new Error(`tapsight ${words.join(' ')} did not fail: ${stdout.slice(0, 400)}`);
    return envelope.error;
  }

  async close(): Promise<void> {
    await this.run(['session', 'stop']);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  [Symbol.asyncDispose] = (): Promise<void> => this.close();
}

/** The item of that name, and of that role if one is given. Case and spaces are OCR's to get wrong. */
export function itemIn({ items }: Pick<LookData, 'items'>, name: string, role?: string): ItemData {
  const bare = (text: string): string => text.toLowerCase().replace(/\s/g, '');
  const item = items.find((each) => bare(each.name) === bare(name) && (!role || each.role === role));
  if (item) return item;
  throw new Error(
    `No ${role ?? 'item'} "${name}" among ${items.map((each) => `${each.role} "${each.name}"`).join(', ')}`,
  );
}

export const refIn = (look: Pick<LookData, 'items'>, name: string, role?: string): string =>
  itemIn(look, name, role).ref;

export const namesOf = (items: readonly ItemData[]): string[] => items.map((item) => item.name).filter(Boolean);
