// @ts-check
// Unpacks Debian 13's adb and adbd into .cache/adb, with the libraries that they need, and builds the rig's two C files.
// Debian 12 has no adbd. Nothing is installed, so no service is set up: adbd runs only as test/android/rig confines it.
import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { unpackFromTrixie } from './trixie.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const CACHE = join(ROOT, '.cache', 'adb');

/** @param {string} program @param {string[]} args */
const run = (program, ...args) =>
  execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], timeout: 600_000 });

function unpack() {
  console.log("Fetching Debian 13's adb and adbd");
  const root = join(CACHE, 'root');
  rmSync(root, { recursive: true, force: true });
  unpackFromTrixie(root, ['adb', 'adbd'], { withDependencies: true });
  renameSync(join(root, 'usr', 'lib'), join(CACHE, 'lib'));
  rmSync(root, { recursive: true });
}

if (!existsSync(join(CACHE, 'lib'))) unpack();
const sources = join(ROOT, 'test', 'android', 'rig');
run('gcc', '-Wall', '-O1', '-shared', '-fPIC', '-o', join(CACHE, 'confine.so'), join(sources, 'confine.c'));
run('gcc', '-Wall', '-O1', '-o', join(CACHE, 'tool'), join(sources, 'tool.c'));
