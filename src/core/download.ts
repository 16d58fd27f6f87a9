// The port for the downloads that a user asks for.
import { messageOf } from './errors.ts';

/** As `fetch`, by the route that the user's environment names. The signal carries the caller's deadline. */
export type Fetch = (
  url: string,
  options: { readonly signal: AbortSignal; readonly headers?: Record<string, string> },
) => Promise<Response>;

/** `fetch` itself only says "fetch failed", and a proxy's refusal lies two causes deep. */
export const whyFetchFailed = (error: unknown): string =>
  error instanceof Error && error.cause
    ? whyFetchFailed(error.cause)
    : messageOf(error).replace(/^Proxy response \((\d+)\).*/, 'the proxy that HTTPS_PROXY names answered $1');
