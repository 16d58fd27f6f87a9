// @ts-check
// Debian 13's packages on an older Debian, through an apt of our own that leaves the system's lists and lock alone.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

/** @param {string} cwd @param {string} program @param {string[]} args */
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', timeout: 600_000 });

/** The mirror that apt already uses for Debian itself, unless DEBIAN_MIRROR names one. */
function mirror() {
  const release = /^VERSION_CODENAME=(.*)/m.exec(readFileSync('/etc/os-release', 'utf8'))?.[1];
  const query = ['--no-release-info', '--format', '$(REPO_URI)', `Release: ${release}`, 'Component: main'];
  const found = process.env.DEBIAN_MIRROR || run('/', 'apt-get', 'indextargets', ...query).split('\n')[0];
  if (found) return found;
  throw new Error('apt knows no Debian mirror. Set DEBIAN_MIRROR.');
}

/**
 * Unpacks packages into `root`, and installs nothing. Their dependencies go down to the C library.
 * @param {string} root @param {string[]} packages @param {{ withDependencies: boolean }} how
 */
export function unpackFromTrixie(root, packages, { withDependencies }) {
  const work = join(root, 'apt');
  const archives = join(work, 'archives');
  for (const folder of ['lists/partial', 'archives/partial', 'none'])
    mkdirSync(join(work, folder), { recursive: true });
  writeFileSync(join(work, 'sources.list'), `deb [signed-by=${KEYRING}] ${mirror()} trixie main\n`);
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
  const fetch = withDependencies ? ['install', '--download-only', '--no-install-recommends'] : ['download'];
  run(archives, 'apt-get', ...options, '-qq', 'update', '--error-on=any');
  run(archives, 'apt-get', ...options, '-qq', ...fetch, ...packages);
  for (const name of readdirSync(archives).filter((each) => each.endsWith('.deb'))) {
    run(archives, 'dpkg-deb', '--extract', name, root);
  }
  rmSync(work, { recursive: true });
}
