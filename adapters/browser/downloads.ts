// Downloads: kept in the session's folder under safe names, and reported.
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { Download } from '../../src/core/adapter.ts';
import { poll } from '../../src/core/time.ts';
import { type Channel, ifRefused } from './connection.ts';
import type { ConsoleLog } from './console.ts';

/** File systems allow 255 bytes. The rest is for the extension and a number. */
const MAX_STEM_BYTES = 180;
const MAX_EXTENSION_BYTES = 32;
/** How long a session that is stopping waits for downloads. After that they are reported as failed. */
const FINISH_MS = 5000;

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A page chooses the name. The result is a plain, visible file name on every system, and is safe in a shell. */
export function safeName(suggested: string): string {
  const plain = suggested
    .normalize('NFC')
    .replace(/[^\p{L}\p{M}\p{N}._+,@=-]+/gu, '_')
    .replace(/^[._=-]+|[._]+$/g, '');
  const extension = Buffer.byteLength(extname(plain)) <= MAX_EXTENSION_BYTES ? extname(plain) : '';
  const whole = plain.slice(0, plain.length - extension.length);
  // It stops before a character that does not fit.
  const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(MAX_STEM_BYTES));
  const name = `${whole.slice(0, read)}${extension}`.replace(/\.+$/, '') || 'download';
  return WINDOWS_DEVICE.test(name) ? `download-${name}` : name;
}

function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    copyFileSync(from, to);
    rmSync(from);
  }
}

export class Downloads {
  readonly #browser: Channel;
  readonly #log: ConsoleLog;
  /** Undefined for a browser that cannot write to our folders. It saves where it always does. */
  readonly #folder: string | undefined;
  /** Where the browser writes them. A snap cannot write to `#folder`. */
  readonly #inbox: string | undefined;
  /** The final path of each download in progress, by its id. */
  readonly #running = new Map<string, string>();
  readonly #news = new Map<string, Download>();
  #started: Promise<unknown> | undefined;

  constructor(browser: Channel, log: ConsoleLog, folder: string | undefined, inbox = folder) {
    this.#browser = browser;
    this.#log = log;
    this.#folder = folder;
    this.#inbox = inbox;
    browser.on('Browser.downloadWillBegin', ({ guid, suggestedFilename }) => {
      const path = this.#freePath(safeName(suggestedFilename));
      this.#running.set(guid, path);
      this.#report(guid, { state: 'started', path });
    });
    browser.on('Browser.downloadProgress', (event) => event.state !== 'inProgress' && this.#end(event));
  }

  /** Takes over the downloads of one profile, or else of the browser's own. */
  async include(browserContextId?: string): Promise<void> {
    const downloadPath = this.#inbox;
    for (const folder of [this.#folder, downloadPath]) if (folder) mkdirSync(folder, { recursive: true, mode: 0o700 });
    // With `allowAndName` the browser names a file by its id, so it overwrites nothing.
    const place = downloadPath
      ? ({ behavior: 'allowAndName', downloadPath } as const)
      : { behavior: 'default' as const };
    const behaviour = { ...place, eventsEnabled: true, ...(browserContextId && { browserContextId }) };
    await this.#browser.send('Browser.setDownloadBehavior', behaviour).catch(ifRefused);
  }

  /** Takes over the browser's downloads, until the connection ends. */
  async start(): Promise<void> {
    this.#started ??= this.include();
    await this.#started.catch((error: unknown) => {
      this.#started = undefined;
      throw error;
    });
  }

  take(): Download[] {
    if (!this.#browser.isOpen) for (const guid of this.#running.keys()) this.#end({ guid, state: 'canceled' });
    const news = [...this.#news.values()];
    this.#news.clear();
    return news;
  }

  /** Gives those in progress a moment to end. */
  async finish(): Promise<void> {
    await poll(async () => this.#running.size === 0 || !this.#browser.isOpen, Boolean, { timeout: FINISH_MS });
  }

  #freePath(name: string): string {
    if (!this.#folder) return name;
    const extension = extname(name);
    const stem = join(this.#folder, name.slice(0, name.length - extension.length));
    // Windows and macOS ignore case in names.
    const reserved = new Set([...this.#running.values()].map((path) => path.toLowerCase()));
    for (let copy = 1; ; copy += 1) {
      const path = `${stem}${copy > 1 ? `-${copy}` : ''}${extension}`;
      if (!reserved.has(path.toLowerCase()) && !existsSync(path)) return path;
    }
  }

  #end({ guid, state, filePath }: Pick<Protocol.Browser.DownloadProgressEvent, 'guid' | 'state' | 'filePath'>): void {
    const path = this.#running.get(guid);
    if (path === undefined) return;
    this.#running.delete(guid);
    const outcome = state === 'completed' ? 'finished' : 'failed';
    const saved = this.#inbox && join(this.#inbox, safeName(guid));
    try {
      if (saved && outcome === 'finished') move(saved, path);
      else if (saved) rmSync(`${saved}.crdownload`, { force: true });
      this.#report(guid, { state: outcome, path: saved ? path : (filePath ?? path) });
    } catch {
      // A virus scanner may hold the file open. It then keeps the name that the browser gave it.
      const isKept = saved && outcome === 'finished' && existsSync(saved);
      this.#report(guid, isKept ? { state: 'finished', path: saved } : { state: 'failed', path });
    }
  }

  #report(guid: string, download: Download): void {
    this.#news.set(guid, download);
    this.#log.write(`download ${download.state}`, download.path);
  }
}
