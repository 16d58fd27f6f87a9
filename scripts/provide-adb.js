// @ts-check
// Unpacks Debian 13's adb and adbd into .cache/adb, with the libraries that they need, and builds the rig's two C files.
// Debian 12 has no adbd. Nothing is installed, so no service is set up: adbd runs only as test/android/rig confines it.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const CACHE = join(ROOT, '.cache', 'adb');
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

/** @param {string} program @param {string[]} args */
const run = (program, ...args) =>
  execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], timeout: 600_000 });

/** The mirror that apt already uses for Debian itself, unless DEBIAN_MIRROR names one. */
function mirror() {
  const known = () => run('apt-get', 'indextargets', '--format', '$(REPO_URI)', 'Label: Debian').split('\n')[0];
  const found = process.env.DEBIAN_MIRROR || known();
  if (found) return found;
  console.error('apt knows no Debian mirror. Run `apt-get update`, or set DEBIAN_MIRROR.');
  process.exit(1);
}

function unpack() {
  console.log("Fetching Debian 13's adb and adbd");
  const work = join(CACHE, 'apt');
  rmSync(work, { recursive: true, force: true });
  for (const folder of ['lists/partial', 'archives/partial', 'none'])
    mkdirSync(join(work, folder), { recursive: true });
  writeFileSync(join(work, 'sources.list'), `deb [signed-by=${KEYRING}] ${mirror()} trixie main\n`);
  // With no package known to be installed, apt fetches every library down to libc.
  writeFileSync(join(work, 'status'), '');
  const options = Object.entries({
    'Dir::Etc::SourceList': join(work, 'sources.list'),
    'Dir::Etc::SourceParts': join(work, 'none'),
    'Dir::State::Lists': join(work, 'lists'),
    'Dir::State::status': join(work, 'status'),
    'Dir::Cache': work,
    'Acquire::Languages': 'none',
    'Acquire::Retries': '3',
    'Debug::NoLocking': 'true',
  }).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
  run('apt-get', ...options, '-qq', 'update');
  run('apt-get', ...options, '-qq', 'install', '--download-only', '--no-install-recommends', 'adb', 'adbd');
  for (const name of readdirSync(join(work, 'archives')).filter((each) => each.endsWith('.deb'))) {
    run('dpkg-deb', '--extract', join(work, 'archives', name), join(work, 'root'));
  }
  renameSync(join(work, 'root', 'usr', 'lib'), join(CACHE, 'lib'));
  rmSync(work, { recursive: true });
}

if (!existsSync(join(CACHE, 'lib'))) unpack();
const sources = join(ROOT, 'test', 'android', 'rig');
run('gcc', '-Wall', '-O1', '-shared', '-fPIC', '-o', join(CACHE, 'confine.so'), join(sources, 'confine.c'));
run('gcc', '-Wall', '-O1', '-o', join(CACHE, 'tool'), join(sources, 'tool.c'));
