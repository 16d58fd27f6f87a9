import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Compositor } from '../../adapters/linux/wayland/protocol/connection.ts';
import { scratch } from '../flows/support.ts';

test('a compositor that is computing is waited for, but not for ever', async () => {
  const folder = scratch();
  // This process is the compositor, and never answers.
  const server = createServer((socket) => socket.resume()).listen(join(folder, 'silent'));
  await once(server, 'listening');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => {
    vi.useRealTimers();
    server.close();
  });
  const onError = vi.fn();
  Compositor.open({ XDG_RUNTIME_DIR: folder, WAYLAND_DISPLAY: 'silent' }).catch(onError);
  const compute = async (seconds: number) => {
    for (let second = 0; second < seconds; second += 1) {
      for (const start = process.cpuUsage(); process.cpuUsage(start).user < 20_000; );
      await vi.advanceTimersByTimeAsync(1000);
    }
  };
  await compute(29);
  expect(onError).not.toHaveBeenCalled();
  await compute(2);
  expect(onError.mock.calls).toMatchObject([[{ message: 'The Wayland compositor has stopped answering.' }]]);
});
