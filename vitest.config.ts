import { defineConfig } from 'vitest/config';

const project = (name: string, ...folders: string[]) => ({
  extends: true as const,
  test: { name, include: folders.map((folder) => `${folder}/**/*.test.ts`) },
});

export default defineConfig({
  test: {
    // Generous, because a loaded machine is slow. No test waits this long unless it is failing.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 15_000 } },
    // Each file has a desktop of its own, and a game that is starved of CPU misses input.
    maxWorkers: 2,
    env: { ORT_DISABLE_TELEMETRY: '1' },
    projects: [
      project('unit', 'test/unit', 'test/vision'),
      project('desktop', 'test/e2e'),
      project('slow', 'test/slow', 'test/faults', 'test/xa11y', 'examples'),
      project('flows', 'test/flows'),
      project('android', 'test/android'),
      project('browser', 'test/browser'),
      project('wayland', 'test/wayland'),
      {
        extends: true,
        test: { ...project('windows', 'test/windows').test, globalSetup: 'test/windows/rig/set-up.ts' },
      },
    ],
  },
});
