// @ts-check
// Installs what a task lacks on Debian or Ubuntu, and says so. It is plain JavaScript, since it runs before `npm ci`.
//   node scripts/provide.js demo|test|android|browser|wayland|windows|bench [PACKAGE…]
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** One file from each step of the build. */
const BUILT = ['dist/src/index.js', 'dist/tapsight.cjs', 'dist/page.js'];

const DESKTOP = ['xvfb', 'openbox', 'dbus', 'at-spi2-core', 'libxcb1', 'fonts-dejavu-core', 'adwaita-icon-theme'];
const DEMO = [...DESKTOP, 'gtk-3-examples', 'openttd', 'openttd-opengfx', 'python3-pygame'];
const FIXTURES = ['python3-gi', 'python3-gi-cairo', 'gir1.2-gtk-3.0', 'python3-pygame', 'python3-tk', 'fonts-nanum'];
const ANIMATED_GAMES = [
  'neverball',
  'supertux',
  'pingus',
  'chromium-bsu',
  'extremetuxracer',
  'kobodeluxe',
  'ri-li',
  'tuxmath',
];
const EXPLORED = ['renpy-thequestion', 'mrrescue', 'gnome-sudoku', 'python3-django'];
const GAME = ['xvfb', 'python3-pygame', 'fonts-dejavu-core', 'fonts-nanum'];
const TOOLKITS = ['gir1.2-gtk-4.0', 'python3-pyqt5', 'python3-tk', 'libreoffice-calc', 'libreoffice-gtk3'];
const COMPOSITORS = ['sway', 'xwayland', 'mutter', 'pipewire', 'wireplumber', 'xdg-desktop-portal-gnome'];
const INPUT_METHOD = ['ibus', 'ibus-hangul', 'ibus-gtk3'];
const CJK_FONTS = ['fonts-ipafont-gothic', 'fonts-wqy-zenhei'];
const TOOLS = ['x11-xkb-utils', 'xdotool', 'xclip', 'libnotify-bin', 'procps', 'git'];

/** @type {Record<string, string[]>} */
const PACKAGES = {
  demo: DEMO,
  test: [...DEMO, ...FIXTURES, ...TOOLKITS, ...INPUT_METHOD, ...CJK_FONTS, ...TOOLS, 'chromium'],
  android: [...GAME, 'python3-av', 'gcc', 'libc6-dev', 'iproute2', 'libxtst6', 'debian-archive-keyring'],
  browser: [...DESKTOP, ...FIXTURES, 'chromium'],
  wayland: [
    ...DEMO,
    ...FIXTURES,
    ...COMPOSITORS,
    'gir1.2-gtk-4.0',
    'python3-pyqt5',
    'python3-tk',
    'qtwayland5',
    'x11-xserver-utils',
  ],
  // Wine itself is unpacked by test/windows/rig/set-up.ts, and takes its X and font libraries from openbox's.
  windows: [...DESKTOP, 'gcc'],
  bench: [
    ...DEMO,
    ...FIXTURES,
    ...ANIMATED_GAMES,
    ...EXPLORED,
    ...CJK_FONTS,
    'fonts-ipafont-mincho',
    'python3-av',
    'mousepad',
    'chromium',
  ],
};

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string[]} command */
function run([program = '', ...args]) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(program, args, { cwd: ROOT, env, stdio: 'inherit', timeout: 900_000 }).status === 0;
}

/** @param {string} name */
function isInstalled(name) {
  const { stdout, error } = spawnSync('dpkg-query', ['--status', name], { encoding: 'utf8' });
  if (error) stop('This needs Debian or Ubuntu. docs/development.md says what to install elsewhere.');
  // On Ubuntu, Chromium goes by other names.
  const hasBrowser = () => ['chromium-browser', 'google-chrome'].some((other) => existsSync(`/usr/bin/${other}`));
  return stdout.includes('ok installed') || (name === 'chromium' && hasBrowser());
}

/** @param {string[]} packages */
function providePackages(packages) {
  const missing = packages.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const install = ['apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...missing];
  const isRoot = process.getuid?.() === 0;
  const byHand = `Run this, then try again:\n  sudo apt-get update && sudo ${install.join(' ')}`;
  if (!isRoot && spawnSync('sudo', ['-n', 'true']).status !== 0) stop(`System packages are missing. ${byHand}`);
  console.log(`Installing system packages: ${missing.join(' ')}`);
  const sudo = isRoot ? [] : ['sudo', '-n', 'env', 'DEBIAN_FRONTEND=noninteractive'];
  run([...sudo, 'apt-get', 'update', '-qq']);
  if (!run([...sudo, ...install])) stop(`They could not be installed. ${byHand}`);
}

/** @param {string} folder */
function provideModules(folder) {
  if (existsSync(`${ROOT}${folder}/node_modules/.package-lock.json`)) return;
  console.log(`Installing npm packages: npm ci --prefix ${folder}`);
  if (!run(['npm', 'ci', '--ignore-scripts', '--prefix', folder])) stop('npm ci failed.');
}

/** @param {string} path */
const changedAt = (path) => statSync(`${ROOT}${path}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A build ends the sessions that are open, and so would fail the tests that run beside this task. */
function isBuilt() {
  const sources = ['src', 'adapters', 'vision'].flatMap((folder) =>
    ['', ...readdirSync(`${ROOT}${folder}`, { recursive: true })].map((name) => `${folder}/${name}`),
  );
  const settings = ['package.json', 'package-lock.json', 'tsconfig.json', 'tsconfig.build.json'];
  return Math.max(...[...sources, ...settings].map(changedAt)) < Math.min(...BUILT.map(changedAt));
}

const [task = '', ...more] = process.argv.slice(2);
providePackages([...(PACKAGES[task] ?? stop(`Name one of: ${Object.keys(PACKAGES).join(', ')}`)), ...more]);
provideModules('.');
if (task === 'bench') provideModules('bench');
if (!isBuilt() && !run(['npm', 'run', '--silent', 'build'])) stop('The build failed.');
