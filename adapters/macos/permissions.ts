// The two permissions. macOS gives them to the app that tapsight was started from, and without them fails in silence.
import type { Check } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';

const PERMISSIONS = {
  Accessibility: { without: 'no tree, no input and no window management', pane: 'Accessibility' },
  'Screen Recording': { without: 'no pixels, no window titles, and from macOS 26 no tree', pane: 'ScreenCapture' },
};
type Permission = keyof typeof PERMISSIONS;

const howToGrant = (permission: Permission): string =>
  `Turn on your terminal or editor in System Settings > Privacy & Security > ${permission} ` +
  `(open "x-apple.systempreferences:com.apple.preference.security?Privacy_${PERMISSIONS[permission].pane}"), ` +
  'then run `tapsight session stop` and start that app again.';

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
