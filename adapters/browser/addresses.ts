// URLs: the one to attach to, the one to open, and the part of a page's that may be shown.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TapsightError } from '../../src/core/errors.ts';

const PAGE_SCHEMES = ['http:', 'https:', 'file:', 'about:', 'data:', 'chrome:'];
const HOST_AND_PORT = /^([\w.-]+|\[[\da-f:]+\]):\d+([/?#]|$)/i;

const parse = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

/** The debugging endpoint in `browser:9222`, `browser:host:9222` or `browser:URL`. Plain `browser` has none. */
export function endpointOf(device: string): URL | undefined {
  if (device === 'browser') return undefined;
  const given = device.slice('browser:'.length);
  const hosted = /^\d+$/.test(given) ? `127.0.0.1:${given}` : given;
  const url = parse(HOST_AND_PORT.test(hosted) ? `http://${hosted}` : hosted);
  if (url && /^(http|ws)s?:$/.test(url.protocol)) return url;
  throw new TapsightError('INVALID_ARGS', 'The text after "browser:" is not a debugging port or URL.', {
    hint: 'Use --device browser, browser:9222, browser:http://HOST:PORT or browser:ws://HOST:PORT/PATH.',
  });
}

/** `wanted` is a URL, a host with a port, or the absolute path of a file. */
export function pageUrl(wanted: string): string {
  if (isAbsolute(wanted)) {
    if (existsSync(wanted)) return pathToFileURL(wanted).href;
    throw new TapsightError('INVALID_FILE', `There is no file ${wanted}.`, {
      hint: 'Check the path. The address of a site starts with https:// or http://.',
    });
  }
  const url = parse(HOST_AND_PORT.test(wanted) ? `http://${wanted}` : wanted);
  if (url && PAGE_SCHEMES.includes(url.protocol)) return url.href;
  throw new TapsightError('INVALID_ARGS', 'That is not a URL or the path of a file.', {
    hint: `Give the path of a file, or a whole URL that starts with one of ${PAGE_SCHEMES.join(' ')}`,
  });
}

/** Without the user, the query and the fragment, where forms and sign-ins leave passwords and tokens. */
export function shownUrl(text: string): string {
  const url = parse(text);
  if (!url) return '';
  if (url.protocol === 'about:') return `about:${url.pathname}`;
  return url.host || url.protocol === 'file:' ? `${url.protocol}//${url.host}${url.pathname}` : url.protocol;
}
