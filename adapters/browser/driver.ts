// Listing and diagnosing need no protocol client, so the adapter is loaded only when a browser is opened.
import type { Driver } from '../../src/core/driver.ts';
import { findBrowser, INSTALL_HINT } from './chromium.ts';

const MISSING = 'no Chromium or Chrome was found';

export const browser: Driver = {
  open: async (request) => (await import('./adapter.ts')).openBrowser(request),
  async list({ clientEnv }) {
    const program = findBrowser(clientEnv);
    return [{ id: 'browser', ready: program !== undefined, detail: program ?? MISSING }];
  },
  async diagnose(env) {
    const program = findBrowser(env);
    return [
      program
        ? { name: 'browser', ok: true, detail: program }
        : { name: 'browser', ok: false, detail: MISSING, fix: INSTALL_HINT },
    ];
  },
};
