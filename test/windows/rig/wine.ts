// The built command line in Windows Node, on a Wine desktop of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VirtualDesktop } from '../../../adapters/linux/virtual-desktop.ts';
import { Cli, type Data, type Ran, type Word } from '../../rig/cli.ts';
import { NODE_EXE, PACKAGE, PREFIX, RIG, WINE, WINE_ENV, WINE_SERVER } from './set-up.ts';

const SCREEN = { width: 1600, height: 1000 };

/** Wine shows the whole file system as drive Z. */
export const windowsPath = (path: string): string => `Z:${path.replaceAll('/', '\\')}`;

const importing = (name: string): string =>
  `--import=file:///Z:${encodeURI(fileURLToPath(new URL(name, import.meta.url)))}`;

export const BIN = windowsPath(join(PACKAGE, 'dist', 'tapsight.cjs'));

export class WineCli extends Cli {
  readonly #prefix = mkdtempSync(join(RIG, 'prefix-'));
  #desktop: VirtualDesktop | undefined;
  #runs = 0;

  /** `scale` is 1.5 for 150%. */
  static async start(scale = 1): Promise<WineCli> {
    const cli = new WineCli();
    try {
      await cli.#boot(scale);
      return cli;
    } catch (error) {
      await cli.close();
      throw error;
    }
  }

  async #boot(scale: number): Promise<void> {
    // Links in place of 800 MB of copies. Only the registry is written to.
    execFileSync('cp', ['--archive', '--link', `${PREFIX}/.`, this.#prefix]);
    const settings = String.raw`
[Control Panel\\Desktop]
"LogPixels"=dword:${(96 * scale).toString(16).padStart(8, '0')}
`;
    for (const hive of ['system.reg', 'user.reg', 'userdef.reg']) {
      rmSync(join(this.#prefix, hive));
      writeFileSync(
        join(this.#prefix, hive),
        readFileSync(join(PREFIX, hive), 'utf8') + (hive === 'user.reg' ? settings : ''),
      );
    }
    const [source, amx] = [fileURLToPath(new URL('allow-amx.c', import.meta.url)), join(this.folder, 'allow-amx.so')];
    execFileSync('gcc', ['-shared', '-fPIC', '-nostdlib', '-o', amx, source]);
    this.#desktop = await VirtualDesktop.start(SCREEN, this.env);
    Object.assign(this.env, this.#desktop.env, WINE_ENV, {
      WINEPREFIX: this.#prefix,
      LD_PRELOAD: amx,
      TAPSIGHT_HOME: windowsPath(join(this.folder, '상태 state')),
      WINE_RIG_PACKAGE: BIN,
      WINE_RIG_ELEVATED: windowsPath(join(this.folder, 'elevated')),
      NODE_OPTIONS: importing('preload.mjs'),
    });
    await this.ok('session', 'start');
  }

  /** Runs a Windows program. Node under Wine cannot use a Unix pipe, so its streams are files. */
  async wine(command: readonly string[], input: string | Buffer = ''): Promise<Ran> {
    const stem = join(this.folder, `run-${++this.#runs}`);
    writeFileSync(`${stem}.in`, input);
    const stdio = [openSync(`${stem}.in`, 'r'), openSync(`${stem}.out`, 'w'), openSync(`${stem}.err`, 'w')];
    const child = spawn(WINE, command, { env: this.env, cwd: this.folder, stdio });
    for (const descriptor of stdio) closeSync(descriptor);
    const [status] = await once(child, 'exit');
    return {
      status: status ?? -1,
      stdout: readFileSync(`${stem}.out`, 'utf8'),
      stderr: readFileSync(`${stem}.err`, 'utf8'),
    };
  }

  override run(words: readonly Word[], input?: string | Buffer): Promise<Ran> {
    return this.wine([NODE_EXE, BIN, ...words.map(String)], input);
  }

  /** The app that `self-check` drives. It prints what it really receives. */
  launchSpecimen(): Promise<Data> {
    const app = join(PACKAGE, 'dist', 'adapters', 'windows', 'specimen', 'app.js');
    return this.launch(windowsPath(NODE_EXE), windowsPath(app));
  }

  /** The command line that runs one of the rig's own scripts. */
  script(name: string): string[] {
    return [windowsPath(NODE_EXE), windowsPath(fileURLToPath(new URL(name, import.meta.url)))];
  }

  /** `launch` would wait some seconds for a tree, which Wine never has. */
  launch(...command: string[]): Promise<Data> {
    return this.ok('launch', '--mode', 'vision', '--', ...command);
  }

  /** See the preload. */
  elevate(windowId: string): void {
    writeFileSync(join(this.folder, 'elevated'), windowId);
  }

  async closeAll(): Promise<void> {
    for (const { pid } of (await this.ok('list-apps')).apps) await this.ok('close-app', '--force', '--pid', pid);
  }

  async printed(pid: number): Promise<string[]> {
    return (await this.ok('logs', '--all', '--pid', pid)).lines;
  }

  /** Ending the prefix's server ends every process in it. */
  override async close(): Promise<void> {
    const env = { ...WINE_ENV, WINEPREFIX: this.#prefix };
    for (const order of ['--kill', '--wait']) await once(spawn(WINE_SERVER, [order], { env, stdio: 'ignore' }), 'exit');
    await this.#desktop?.stop();
    for (const folder of [this.#prefix, this.folder]) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
