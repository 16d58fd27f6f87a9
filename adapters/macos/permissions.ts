// The two permissions. Without them, macOS drops input and hides pixels with no error.
import { basename } from 'node:path';
import type { Check } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { responsibleProgram } from './system/privacy.ts';

const PERMISSIONS = {
  Accessibility: { without: 'no tree, no input and no window management', pane: 'Accessibility' },
  'Screen Recording': { without: 'no pixels, no window titles, and from macOS 26 no tree', pane: 'ScreenCapture' },
};
type Permission = keyof typeof PERMISSIONS;

/** As System Settings lists it: an app by its name, and any other program by its file. */
function holder(): string {
  const program = responsibleProgram();
  if (!program) return `the app that started tapsight (under Claude Desktop, that is ${process.execPath})`;
  const path = /^(.+\.app)\/Contents\/MacOS\/[^/]+$/.exec(program)?.[1] ?? program;
  return `"${basename(path, '.app')}" (${path})`;
}

const howToGrant = (permission: Permission): string =>
  `Turn on ${holder()} in System Settings > Privacy & Security > ${permission} ` +
  `(open "x-apple.systempreferences:com.apple.preference.security?Privacy_${PERMISSIONS[permission].pane}"). ` +
  'If it is not listed, add it with +. Then run `tapsight session stop`, and restart your terminal or MCP client.';

export const lacks = (permission: Permission): string => `the ${permission} permission is missing: see \`doctor\``;

export const checkPermission = (name: Permission, ok: boolean): Check =>
  ok
    ? { name, ok, detail: 'the permission is granted' }
    : {
        name,
        ok,
        detail: `the permission is missing, which means ${PERMISSIONS[name].without}`,
        fix: howToGrant(name),
      };

export function requireAccessibility(isGranted: boolean): void {
  if (isGranted) return;
  throw new TapsightError('PERM_DENIED', 'The Accessibility permission is missing, so macOS would drop the input.', {
    hint: howToGrant('Accessibility'),
    details: { reason: 'accessibility' },
  });
}
