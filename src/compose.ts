// The one place where the outer folders are wired to the ports. Each adapter is loaded only when it is asked for.
import { join } from 'node:path';
import { comparer } from '../vision/compare/comparer.ts';
import { fieldPixels } from '../vision/fields.ts';
import { imageFiles } from '../vision/image-files.ts';
import { createModelStore } from '../vision/model-store.ts';
import { createReader } from '../vision/reader.ts';
import type { Driver } from './core/driver.ts';
import type { Platform } from './session/session.ts';

const DESKTOPS: Partial<Record<NodeJS.Platform, () => Promise<Driver>>> = {
  linux: async () => (await import('../adapters/linux/adapter.ts')).linuxDesktop,
  win32: async () => (await import('../adapters/windows/adapter.ts')).windowsDesktop,
  darwin: async () => (await import('../adapters/macos/adapter.ts')).macDesktop,
};

export { imageFiles };

export function compose(home: string): Platform {
  const modelsFolder = join(home, 'models');
  const desktop = DESKTOPS[process.platform];
  return {
    vision: { ...createReader({ modelsFolder }), ...imageFiles, ...comparer, ...fieldPixels },
    models: createModelStore({ modelsFolder }),
    loadLock: async () => (await import('../adapters/desktop/file-lock.ts')).tryLock,
    drivers: {
      ...(desktop && { desktop }),
      browser: async () => (await import('../adapters/browser/driver.ts')).browser,
      android: async () => (await import('../adapters/android/adapter.ts')).android,
    },
  };
}
