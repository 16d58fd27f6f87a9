import type { Traits } from '../../src/core/adapter.ts';

/** Linux and Windows. macOS changes a few of them. */
export const DESKTOP_TRAITS: Traits = {
  inputCanStray: true,
  popupsAreWindows: false,
  slowCapture: false,
  startsPrivately: 'launch',
  shortcutKey: 'Control',
  handles: 'live',
};
