import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Frames } from '../../src/core/frames/frames.ts';
import { sleep } from '../../src/core/time.ts';
import { windowOf } from './support.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
afterEach(() => void vi.useRealTimers());

/** A screen whose picture is as wide as the time that it shows. */
function clockScreen(lag: number, duration: number) {
  const grab = vi.fn(async () => {
    const shown = performance.now() - lag;
    await sleep(duration);
    return { width: shown, height: 1, data: new Uint8Array(), latencyMs: lag };
  });
  return { grab, frames: new Frames({ grab }, new AbortController().signal) };
}

async function finished<T>(work: Promise<T>): Promise<T> {
  await vi.runAllTimersAsync();
  return work;
}

test.each([
  ['a stream', 34, 2],
  ['a slow capture', 0, 400],
])('a frame of %s is dated by what it shows, not by when it arrived', async (_, lag, duration) => {
  const frame = await finished(clockScreen(lag, duration).frames.latest(windowOf()));
  expect(frame.takenAt).toBe(frame.width);
  expect(performance.now() - frame.takenAt).toBe(lag + duration);
});

test('the first frame after a time waits out the latency of a stream', async () => {
  const time = performance.now() + 70;
  expect((await finished(clockScreen(34, 2).frames.after(windowOf(), time))).width).toBe(time);
});

test('a capture with no latency is made once', async () => {
  const { frames, grab } = clockScreen(0, 400);
  await finished(frames.after(windowOf(), performance.now() + 70));
  expect(grab).toHaveBeenCalledOnce();
});
