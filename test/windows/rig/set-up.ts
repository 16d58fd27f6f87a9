// Builds the Wine rig in .cache/wine, or finds it there. `npm run rig:windows` does only that, and installs nothing.
// Node needs a newer Wine than Debian 12 has, so that is unpacked from Debian 13 and run with its own C library.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { isRunning } from '../../../adapters/desktop/programs.ts';
import { unpackFromTrixie } from '../../../scripts/trixie.js';
import { poll } from '../../../src/core/time.ts';
import { ROOT } from '../../rig/cli.ts';

const PACKAGES = [
  ...['wine64', 'libwine', 'fonts-wine', 'libz-mingw-w64', 'libc6', 'libunwind8'],
  ...['patchelf', 'libstdc++6', 'mingw-w64-common'],
];
const NODE = 'nodejs=20';
const STEP_MS = 300_000;

export const RIG = join(ROOT, '.cache', 'wine');
const SYSTEM = join(RIG, 'wine', 'usr');
export const WINE = join(SYSTEM, 'lib', 'wine', 'wine64');
export const WINE_SERVER = join(SYSTEM, 'lib', 'wine', 'wineserver64');
export const HEADERS = join(SYSTEM, 'share', 'mingw-w64', 'include');
export const PREFIX = join(RIG, 'wine', 'prefix');
export const NODE_EXE = join(RIG, 'node', 'env', 'node.exe');
/** The package as it is installed on Windows. */
export const PACKAGE = join(RIG, 'package');

/** Wine would otherwise offer to download .NET and a browser, and write menus for the Linux desktop. */
export const WINE_ENV = { WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=', LANG: 'C.UTF-8' };

async function run(cwd: string, [program = '', ...args]: readonly string[], env = process.env): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env, timeout: STEP_MS, maxBuffer: 1 << 26 })).stdout;
}

/** Builds a folder afresh unless it was last built from the same `recipe`. */
async function cached(
  name: string,
  recipe: readonly unknown[],
  build: (folder: string) => Promise<unknown>,
): Promise<void> {
  const folder = join(RIG, name);
  const stamp = join(folder, 'recipe');
  // The folder's own path is written into Wine's programs.
  const digest = createHash('sha256')
    .update([folder, ...recipe].join())
    .digest('hex');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === digest) return;
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  await build(folder);
  fs.writeFileSync(stamp, digest);
}

async function buildWine(folder: string): Promise<void> {
  // Its dependencies are mostly for sound and video, and the system has those for X and fonts.
  unpackFromTrixie(folder, PACKAGES, { withDependencies: false });

  const libraries = join(SYSTEM, 'lib', 'x86_64-linux-gnu');
  const loader = join(libraries, 'ld-linux-x86-64.so.2');
  const patchelf = [loader, '--library-path', libraries, join(SYSTEM, 'bin', 'patchelf')];
  await run(folder, [
    ...patchelf,
    '--set-interpreter',
    loader,
    '--force-rpath',
    '--set-rpath',
    libraries,
    WINE,
    WINE_SERVER,
  ]);
  // Debian's wrapper and its server's data path hold only for a Wine that is installed in /usr.
  fs.rmSync(join(WINE, '..', 'wineserver'));
  fs.symlinkSync(WINE_SERVER, join(WINE, '..', 'wineserver'));
  fs.symlinkSync('.', join(SYSTEM, 'share', 'wine', 'wine'));
  // The package's install script does this: Wine loads a DLL as its own by a mark after the DOS header.
  const zlib = fs.readFileSync(join(SYSTEM, 'x86_64-w64-mingw32', 'lib', 'zlib1.dll'));
  zlib.write('Wine builtin DLL'.padEnd(32, '\0'), 64);
  fs.writeFileSync(join(libraries, 'wine', 'x86_64-windows', 'zlib1.dll'), zlib);

  const env = { ...WINE_ENV, HOME: folder, WINEPREFIX: PREFIX };
  await run(folder, [WINE, 'wineboot', '--init'], env);
  await run(folder, [WINE_SERVER, '--wait'], env);
}

const buildNode = (folder: string): Promise<unknown> =>
  run(folder, [
    'micromamba',
    'create',
    '-qy',
    '-p',
    join(folder, 'env'),
    '--platform',
    'win-64',
    '-c',
    'conda-forge',
    NODE,
  ]);

function buildPackage(folder: string): Promise<unknown> {
  for (const file of ['package.json', 'package-lock.json']) fs.copyFileSync(join(ROOT, file), join(folder, file));
  return run(folder, ['npm', 'ci', '--omit=dev', '--os=win32', '--cpu=x64', '--ignore-scripts', '--no-audit']);
}

/** Waits for a set-up that was started in the background. */
async function withLock(work: () => Promise<unknown>): Promise<void> {
  const lock = join(RIG, 'lock');
  fs.mkdirSync(RIG, { recursive: true });
  async function take(): Promise<boolean> {
    try {
      fs.symlinkSync(String(process.pid), lock);
      return true;
    } catch {
      const holder = await fs.promises.readlink(lock).catch(() => undefined);
      if (holder && !isRunning(Number(holder))) fs.rmSync(lock, { force: true });
      return false;
    }
  }
  if (!(await poll(take, Boolean, { timeout: 2 * STEP_MS, interval: 200 }))) throw new Error(`${lock} is still held.`);
  await work().finally(() => fs.rmSync(lock));
}

function provideRig(): Promise<void> {
  const lockFile = fs.readFileSync(join(ROOT, 'package-lock.json'));
  const script = fs.readFileSync(fileURLToPath(import.meta.url));
  return withLock(() =>
    Promise.all([
      cached('node', [NODE], buildNode),
      cached('package', [lockFile], buildPackage),
      cached('wine', [script], buildWine),
    ]),
  );
}

/** Vitest's global set-up: the rig, with the product as it was last built. */
export async function setup(): Promise<void> {
  await provideRig();
  const { files } = JSON.parse(fs.readFileSync(join(ROOT, 'package.json'), 'utf8')) as { files: string[] };
  for (const name of new Set(['package.json', ...files.map((pattern) => pattern.replace(/\/.*/, ''))])) {
    fs.rmSync(join(PACKAGE, name), { recursive: true, force: true });
    fs.cpSync(join(ROOT, name), join(PACKAGE, name), { recursive: true, filter: (path) => !path.endsWith('train') });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await provideRig();
