import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** A long file that starts last would leave the other worker idle. vitest itself goes by size. */
const LONG =
  /\/(package|explore|mutter|sway|guard|resident|desktop|openttd|manual|expenses|game|native|faults|large)\.test/;

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const long = sorted.filter(({ moduleId }) => LONG.test(moduleId));
    return [...new Set([...long, ...sorted])];
  }
}

const project = (name: string, ...folders: string[]) => ({
  extends: true as const,
  test: { name, include: folders.map((folder) => `${folder}/**/*.test.ts`) },
});

/** These replace modules, so each file needs its own copy of the source. */
const MOCKING = project('unit-mocked', 'test/unit/macos', 'test/unit/windows');

export default defineConfig({
  test: {
    // Generous, because a loaded machine is slow. No test waits this long unless it is failing.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 15_000 } },
    // Each file has a desktop of its own, and a game that is starved of CPU misses input.
    maxWorkers: 2,
    sequence: { sequencer: LongFirst },
    env: { ORT_DISABLE_TELEMETRY: '1' },
    projects: [
      {
        extends: true,
        // Loading the source anew for each file would take as long as the tests.
        test: { ...project('unit', 'test/unit', 'test/vision').test, exclude: MOCKING.test.include, isolate: false },
      },
      MOCKING,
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
