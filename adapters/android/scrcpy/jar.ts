// Where scrcpy's server comes from: a copy that `android install` has kept, the user's own scrcpy, or its makers.
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { Env } from '../../../src/core/adapter.ts';
import { type Fetch, whyFetchFailed } from '../../../src/core/download.ts';
import { messageOf, TapsightError } from '../../../src/core/errors.ts';

/** As `install_release.sh` in scrcpy's repository gives them. */
export const RELEASE = {
  version: '3.3.4',
  url: 'https://github.com/Genymobile/scrcpy/releases/download/v3.3.4/scrcpy-server-v3.3.4',
  sha256: '8588238c9a5a00aa542906b6ec7e6d5541d9ffb9b5d0f6e1bc0e365e2303079e',
} as const;

const FILE_NAME = 'scrcpy-server';
/** The server has about 90 KB. */
const MAX_BYTES = 4 << 20;
const DOWNLOAD_TIMEOUT_MS = 60_000;
/** The first bytes of a zip archive, which a jar is. */
const ZIP = 'PK';

export interface Jar {
  /** A path or a URL, for messages. */
  readonly source: string;
  readonly bytes: Uint8Array;
  /** A guess, until a server has named its own. */
  version: string;
}

export const keptJarIn = (lastingFolder: string): string => join(lastingFolder, FILE_NAME);
/** Written by `android uninstall`. */
export const offSwitchIn = (lastingFolder: string): string => join(lastingFolder, 'scrcpy-off');

/** As scrcpy looks for it: by its variable, beside a portable program, or in `share` of the prefix that it is in. */
export function ownJar(env: Env): string | undefined {
  if (env.SCRCPY_SERVER_PATH) return env.SCRCPY_SERVER_PATH;
  return (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .flatMap((folder) => [join(folder, 'scrcpy'), join(folder, 'scrcpy.exe')])
    .filter((program) => existsSync(program))
    .map((program) => dirname(realpathSync(program)))
    .flatMap((folder) => [join(folder, FILE_NAME), join(folder, '..', 'share', 'scrcpy', FILE_NAME)])
    .find((path) => existsSync(path));
}

/** The one to use, if the fast path is on. Nothing is fetched. */
export function findJar(lastingFolder: string, env: Env): string | undefined {
  if (existsSync(offSwitchIn(lastingFolder))) return undefined;
  return existsSync(keptJarIn(lastingFolder)) ? keptJarIn(lastingFolder) : ownJar(env);
}

/** `path` is the file, or a folder that holds it. */
export async function readJar(path: string): Promise<Jar> {
  try {
    const source = (await stat(path)).isDirectory() ? join(path, FILE_NAME) : path;
    const facts = await stat(source);
    const bytes = facts.isFile() && facts.size <= MAX_BYTES ? await readFile(source) : undefined;
    if (bytes?.toString('latin1', 0, ZIP.length) !== ZIP)
      throw new Error(`it is not a jar file of at most ${MAX_BYTES >> 20} MB`);
    return { source, bytes, version: RELEASE.version };
  } catch (error) {
    throw new TapsightError('INVALID_FILE', `${path} is not scrcpy's server: ${messageOf(error)}`, {
      hint: `Give the path of the file ${FILE_NAME} from scrcpy 3.1 to 3.3.`,
    });
  }
}

export async function downloadJar(fetch: Fetch, signal: AbortSignal): Promise<Jar> {
  try {
    const response = await fetch(RELEASE.url, {
      signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS)]),
    });
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) break;
    }
    const bytes = Buffer.concat(chunks);
    if (createHash('sha256').update(bytes).digest('hex') !== RELEASE.sha256)
      throw new Error(`its checksum is not that of version ${RELEASE.version}`);
    return { source: RELEASE.url, bytes, version: RELEASE.version };
  } catch (error) {
    throw new TapsightError('ACTION_FAILED', `scrcpy's server could not be downloaded: ${whyFetchFailed(error)}`, {
      hint: `Download ${RELEASE.url} yourself, and pass it with --from.`,
      details: { reason: 'download' },
    });
  }
}
