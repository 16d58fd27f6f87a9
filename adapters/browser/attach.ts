// Connecting to the debugging port of a browser that the user started.
import { lookup } from 'node:dns/promises';
import { EventEmitter } from 'node:events';
import { whyFetchFailed } from '../../src/core/download.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { within } from '../../src/core/time.ts';
import { shownUrl } from './addresses.ts';
import type { Transport } from './transport.ts';

const CONNECT_MS = 10_000;
/** How long one command waits for the user to allow the connection. Chrome's dialog stays up after it. */
const CONSENT_MS = 20_000;

/** The switch in chrome://inspect serves only this WebSocket, with no id in its path, and asks the user each time. */
const APPROVAL_PATH = '/devtools/browser';

interface Socket {
  readonly url: URL;
  readonly needsApproval: boolean;
}

/** Chrome refuses a request whose Host is a name other than localhost, such as host.docker.internal. */
async function byAddress(endpoint: URL): Promise<URL> {
  const late = (): Error => new Error('its name could not be resolved');
  const found = await within(CONNECT_MS, lookup(endpoint.hostname, { all: true }), late);
  // A debugging port is rarely open on IPv6 as well.
  const [first] = found.toSorted((a, b) => a.family - b.family);
  return Object.assign(new URL(endpoint), { hostname: first?.family === 6 ? `[${first.address}]` : first?.address });
}

/** Asks an HTTP endpoint for its WebSocket. */
async function discover(endpoint: URL, mayResolve = true): Promise<Socket> {
  const response = await fetch(new URL('/json/version', endpoint), { signal: AbortSignal.timeout(CONNECT_MS) });
  const body = await response.text();
  const at = (path: string): URL => new URL(new URL(path, endpoint).href.replace(/^http/, 'ws'));
  // The name is tried first, since a proxy in front of the browser may route by it.
  if (mayResolve && body.startsWith('Host header')) return discover(await byAddress(endpoint), false);
  if (response.status === 404 && !body) return { url: at(APPROVAL_PATH), needsApproval: true };
  const { webSocketDebuggerUrl } = (await new Response(body).json().catch(() => ({}))) as Record<string, unknown>;
  if (typeof webSocketDebuggerUrl !== 'string') throw new Error('the server there is not a debugging port');
  // Behind a forwarded port, the browser names an address that is only right on its own machine.
  return { url: at(new URL(webSocketDebuggerUrl).pathname), needsApproval: false };
}

async function socketOf(endpoint: URL): Promise<Socket> {
  if (endpoint.protocol.startsWith('http')) return discover(endpoint);
  // A WebSocket address is used as it is given. Chrome's own may still need its host resolved, or the user's approval.
  const isChromes = endpoint.protocol === 'ws:' && endpoint.pathname.startsWith(APPROVAL_PATH);
  const found = isChromes ? await discover(new URL(`http://${endpoint.host}`)).catch(() => undefined) : undefined;
  const url = Object.assign(new URL(endpoint), { hostname: (found?.url ?? endpoint).hostname });
  return { url, needsApproval: found?.needsApproval ?? false };
}

async function connect({ href }: URL): Promise<Transport> {
  const { default: CDP } = await import('chrome-remote-interface');
  const client = await CDP({ target: href, local: true });
  const events: Transport['events'] = new EventEmitter();
  client.on('event', (event) => events.emit('event', event));
  client.on('disconnect', () => events.emit('end'));
  return { events, send: client.send.bind(client) as Transport['send'], close: () => client.close() };
}

const notAllowed = (message: string, reason: string): TapsightError =>
  new TapsightError('PERM_DENIED', message, {
    hint: 'Ask the user to click Allow in the browser\'s "Allow remote debugging?" dialog, then try again.',
    details: { reason },
  });

/** By address: the attempts whose dialog is up. The next command waits for the same one, and raises no second dialog. */
const asking = new Map<string, Promise<Transport>>();

async function connectWithApproval(url: URL, waitMs: number): Promise<Transport> {
  const attempt = asking.get(url.href) ?? connect(url);
  asking.delete(url.href);
  const pending = (): TapsightError => {
    asking.set(url.href, attempt);
    const forget = (): boolean => asking.get(url.href) === attempt && asking.delete(url.href);
    attempt.then(({ events }) => events.once('end', forget), forget);
    return notAllowed('The browser is waiting for the user to allow remote debugging.', 'consent-pending');
  };
  return within(waitMs, attempt, pending).catch((error: unknown) => {
    if (!messageOf(error).endsWith('response: 403')) throw error;
    throw notAllowed('The user did not allow remote debugging.', 'consent-refused');
  });
}

export async function attach(endpoint: URL, consentMs = CONSENT_MS): Promise<Transport> {
  try {
    const { url, needsApproval } = await socketOf(endpoint);
    if (needsApproval) return await connectWithApproval(url, consentMs);
    return await within(CONNECT_MS, connect(url), () => new Error('it does not answer'));
  } catch (error) {
    if (error instanceof TapsightError) throw error;
    const why = whyFetchFailed(error);
    throw new TapsightError('DEVICE_NOT_FOUND', `No browser can be reached at ${shownUrl(endpoint.origin)}: ${why}.`, {
      hint:
        'Turn on chrome://inspect/#remote-debugging, or start the browser with --remote-debugging-port=PORT and its own ' +
        '--user-data-dir. Or use --device browser, which starts one.',
    });
  }
}
