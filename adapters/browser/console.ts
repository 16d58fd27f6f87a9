// The console of every tab, frame and worker, as lines in one file.
import { appendFileSync, renameSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { PAGE_FAILED } from '../../src/core/audit/error-lines.ts';
import { shownUrl } from './addresses.ts';
import type { Channel } from './connection.ts';

const MAX_ENTRY = 4000;
/** A page that logs on every frame would fill the disk. At this size the file is begun again. */
const MAX_FILE_BYTES = 16 << 20;

type Value = Protocol.Runtime.RemoteObject;

function show({ type, subtype, value, description, preview }: Value): string {
  if (type === 'string') return String(value);
  if (!preview || (subtype !== undefined && subtype !== 'array')) return description ?? String(value);
  const parts = preview.properties.map((property) => {
    const shown = property.type === 'string' ? JSON.stringify(property.value) : (property.value ?? property.type);
    return subtype === 'array' ? shown : `${property.name}: ${shown}`;
  });
  const list = [...parts, ...(preview.overflow ? ['…'] : [])].join(', ');
  return subtype === 'array' ? `[${list}]` : `{${list}}`;
}

/** As a console does: a first string's `%s` and the like take the values after it, and `%c` takes a style. */
export function formatArguments([first, ...rest]: readonly Value[]): string {
  if (!first) return '';
  const fill = (mark: string): string => {
    const value = rest.shift();
    return !value ? mark : mark === '%c' ? '' : show(value);
  };
  const head = first.type === 'string' ? show(first).replace(/%[sdifoOc]/g, fill) : show(first);
  return [head, ...rest.map(show)].join(' ');
}

export class ConsoleLog {
  readonly file: string;
  #bytes = 0;

  constructor(file: string) {
    this.file = file;
  }

  watch(channel: Channel, mainFrame: string): void {
    let pageRequest: string | undefined;
    channel.on('Network.requestWillBeSent', ({ requestId, type, frameId }) => {
      if (type === 'Document' && frameId === mainFrame) pageRequest = requestId;
    });
    channel.on('Runtime.consoleAPICalled', ({ type, args }) => this.write(type, formatArguments(args)));
    channel.on('Runtime.exceptionThrown', ({ exceptionDetails: { text, exception } }) =>
      this.write('error', exception ? `${text} ${show(exception)}` : text),
    );
    // The browser's own messages, such as a request that failed. A worker's arrive through its own channel.
    channel.on('Log.entryAdded', ({ entry: { source, level, text, url = '', networkRequestId } }) => {
      if (level === 'verbose' || source === 'worker') return;
      const isPage = source === 'network' && networkRequestId !== undefined && networkRequestId === pageRequest;
      this.write(level, `${text} ${url} ${isPage ? PAGE_FAILED : ''}`.trim());
    });
    channel.on('Inspector.targetCrashed', () => this.write('error', 'The page has crashed.'));
  }

  /** Adds one line. */
  write(level: string, text: string): void {
    const line = `${level}: ${text.slice(0, MAX_ENTRY).replace(/\bhttps?:\/\/[^\s'")]*[?#@][^\s'")]*/g, shownUrl)}\n`;
    this.#bytes += line.length;
    try {
      if (this.#bytes > MAX_FILE_BYTES) {
        this.#bytes = line.length;
        renameSync(this.file, `${this.file}.old`);
      }
      appendFileSync(this.file, line, { mode: 0o600 });
    } catch {
      // A full disk costs the log, and must not cost the session.
    }
  }
}
