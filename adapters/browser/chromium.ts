// Finding the system's Chromium or Chrome, and running it with a profile of its own.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { split } from 'shlex';
import type { Env } from '../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { within } from '../../src/core/time.ts';
import { escapeWindowsPaths } from '../../src/core/windows-paths.ts';
import { pipeTransport, type Transport } from './transport.ts';

/** A first start from a cold disk, on a loaded machine. */
const START_MS = 45_000;
/** Time to write cookies to a profile that the user keeps. */
const EXIT_MS = 3000;
const MAX_STDERR = 4000;

const ON_PATH = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'microsoft-edge'];
const ON_MACOS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome',
  'Chromium/Application/chrome',
  'Microsoft/Edge/Application/msedge',
];

export const INSTALL_HINT =
  'Install Chromium or Chrome (sudo apt-get install chromium), or set TAPSIGHT_BROWSER to its path';

/** No request but the page's own. */
export const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-domain-reliability',
  '--disable-breakpad',
  '--disable-sync',
  '--no-pings',
  // No flag turns off these two, so they get addresses that Chromium never connects to.
  '--gaia-url=http://localhost:0',
  '--component-updater=url-source=about:blank',
  '--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying',
];

const FLAGS = [
  // Any user of the machine could reach a port. The browser also exits when the pipe closes, as when a session is killed.
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--no-default-browser-check',
  ...QUIET_FLAGS,
  // The system's keyring would ask for its password in a window that nobody sees.
  '--password-store=basic',
  '--use-mock-keychain',
  // A game goes on running while its window is behind another.
  '--disable-backgrounding-occluded-windows',
  // Without a GPU, this is the only way to WebGL.
  '--enable-unsafe-swiftshader',
];

export function findBrowser(env: Env): string | undefined {
  const onPath = (name: string): string[] =>
    (env.PATH ?? env.Path ?? '')
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => join(folder, name));
  const chosen = env.TAPSIGHT_BROWSER;
  if (chosen) return (/[/\\]/.test(chosen) ? [chosen] : onPath(chosen)).find(existsSync);
  const folders = [env.ProgramFiles, env['ProgramFiles(x86)'], env.LOCALAPPDATA].filter(
    (folder) => folder !== undefined,
  );
  return [
    ...ON_PATH.flatMap(onPath),
    ...ON_MACOS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...ON_WINDOWS.flatMap((path) => folders.map((folder) => join(folder, `${path}.exe`))),
  ].find(existsSync);
}

export const isHeadless = (env: Env): boolean => !/^(1|true|yes)$/i.test(env.TAPSIGHT_BROWSER_HEADED ?? '');

function flagsFor(env: Env, profile: string): string[] {
  return [
    ...FLAGS,
    `--user-data-dir=${profile}`,
    ...(isHeadless(env) ? ['--headless', '--mute-audio'] : []),
    // Chromium does not start as root with its sandbox on, and a container's user is often root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...split(escapeWindowsPaths(env.TAPSIGHT_BROWSER_ARGS ?? '')),
  ];
}

export interface Chromium {
  readonly transport: Transport;
  /** How it ended, such as "signal SIGKILL"; undefined while it runs. */
  exit(): string | undefined;
  /** Asks it to exit, and kills it if it does not. */
  stop(): Promise<void>;
}

export async function startBrowser(env: Env, profile: string): Promise<Chromium> {
  const program = findBrowser(env);
  if (!program) {
    const what = env.TAPSIGHT_BROWSER
      ? `TAPSIGHT_BROWSER is ${env.TAPSIGHT_BROWSER}, which was not found`
      : 'No Chromium or Chrome was found';
    throw new TapsightError('DEVICE_NOT_FOUND', `${what}.`, {
      hint: `${INSTALL_HINT}.`,
      details: { reason: 'no-browser' },
    });
  }
  let stop = async (): Promise<void> => {};
  try {
    const child = spawn(program, flagsFor(env, profile), { env, stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] });
    let output = '';
    child.stderr?.on('data', (chunk) => {
      output = (output + chunk).slice(-MAX_STDERR);
    });
    const lastWords = (): Error =>
      new Error(`it exited with this output: ${output.trim().split('\n').slice(-3).join(' ')}`);
    const ended = new Promise<Error>((resolve) => child.once('exit', () => resolve(lastWords())).on('error', resolve));
    const transport = pipeTransport({ toBrowser: child.stdio[3] as Writable, fromBrowser: child.stdio[4] as Readable });
    stop = async () => {
      await transport.close();
      await within(EXIT_MS, ended, () => new Error('It still runs.')).catch(() => child.kill('SIGKILL'));
    };
    const answered = transport.send('Browser.getVersion', {}, undefined).then(
      () => undefined,
      () => ended,
    );
    const late = (): Error => new Error(`it did not answer in ${START_MS} ms`);
    const failure = await within(START_MS, Promise.race([answered, ended]), late);
    if (failure) throw failure;
    const exit = (): string | undefined =>
      child.signalCode
        ? `signal ${child.signalCode}`
        : child.exitCode === null
          ? undefined
          : `status ${child.exitCode}`;
    return { transport, exit, stop };
  } catch (error) {
    await stop();
    throw new TapsightError('DEVICE_NOT_FOUND', `${program} did not start: ${messageOf(error)}`, {
      hint: 'Check TAPSIGHT_BROWSER_ARGS. In a container, it may need --no-sandbox. Then run `session stop`.',
      details: { reason: 'no-start' },
    });
  }
}
