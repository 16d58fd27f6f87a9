// Vitest gives a test 5 s, and a locator waits as long. Its timeout would come first, and would not say what is missing.

/** Vitest's defaults, which are also what is found where the config sets none. */
const DEFAULTS = { testTimeout: 5000, hookTimeout: 10_000 };
/** Time to start a desktop and an app, wait for several targets, and clean up. */
const TIMEOUT_MS = 60_000;

/** What `vi.setConfig` changes. Vitest has no call that reads it, and the library must load without vitest. */
interface WorkerGlobals {
  readonly __vitest_worker__?: { readonly config?: Record<string, unknown> };
}

/** Raises vitest's default timeouts for the test file that is being loaded. Any other value was chosen, and stays. */
export function raiseDefaultTimeouts(): void {
  const config = (globalThis as WorkerGlobals).__vitest_worker__?.config;
  for (const [name, ms] of Object.entries(DEFAULTS)) if (config?.[name] === ms) config[name] = TIMEOUT_MS;
}
