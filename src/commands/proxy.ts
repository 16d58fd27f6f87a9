// Downloads go through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name. Node's own `fetch` ignores them.
import type { Env } from '../core/adapter.ts';
import type { Fetch } from '../core/download.ts';

/** A proxy cannot reach a mirror on this machine. */
const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** curl and npm take `host:port` with no scheme. */
const withScheme = (proxy: string): string => (!proxy || proxy.includes('://') ? proxy : `http://${proxy}`);

/** `env` is the client's. The resident process may have started before the variables were set. */
export function fetchFor(env: Env): Fetch {
  const variable = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();
  const direct = variable('NO_PROXY');
  const route = {
    httpProxy: withScheme(variable('HTTP_PROXY')),
    httpsProxy: withScheme(variable('HTTPS_PROXY')),
    noProxy: direct === '*' ? direct : `${LOOPBACK},${direct}`,
    // Many proxies tunnel only to port 443, so plain HTTP is forwarded.
    proxyTunnel: false,
  };
  return async (url, options) => {
    const { EnvHttpProxyAgent, fetch } = await import('undici');
    const dispatcher = new EnvHttpProxyAgent(route);
    try {
      return (await fetch(url, { ...options, dispatcher })) as Response;
    } finally {
      // This waits for the body to be read.
      dispatcher.close().catch(() => {});
    }
  };
}
