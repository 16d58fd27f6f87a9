import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sieve } from '../../../adapters/android/log/sieve.ts';

const line = (pid: number, heading: string, message: string, tid = pid): string =>
  `03-14 09:26:53.589 ${String(pid).padStart(5)} ${String(tid).padStart(5)} ${heading}: ${message}`;

function following(): Sieve {
  const sieve = new Sieve();
  sieve.follow('com.game', 500);
  return sieve;
}

const CRASH = ['FATAL EXCEPTION: main', 'Process: com.game, PID: 500', 'java.lang.Error: boom', '\tat Game.run'];

test('a crash keeps its own lines, however those of others fall between them', () => {
  const noise = fc.constantFrom(
    line(501, 'E AndroidRuntime', 'FATAL EXCEPTION: main'),
    line(90, 'E ActivityManager', 'ANR in com.game2 (com.game2/.Main)'),
    line(90, 'I ActivityManager', 'Start proc 501:com.gamer/u0a9 for service {com.game/.Sync}'),
    line(500, 'I Unity   ', 'frame: 16 ms', 520),
    '--------- beginning of crash',
  );
  fc.assert(
    fc.property(fc.array(fc.array(noise), { minLength: 4, maxLength: 4 }), (gaps) => {
      const sieve = following();
      const log = CRASH.flatMap((message, at) => [...(gaps[at] ?? []), line(500, 'E AndroidRuntime', message)]);
      const kept = log.filter((each) => sieve.accept(each));
      expect(kept.filter((each) => / 501 +501 |game2/.test(each))).toEqual([]);
      const lines = CRASH.map((message) => `AndroidRuntime: ${message}`);
      expect(sieve.takeIncidents()).toEqual([{ kind: 'crash', app: 'com.game', lines }]);
      expect([sieve.takeIncidents(), sieve.exitOf(500)]).toEqual([[], 'a crash']);
    }),
    { seed: 6 },
  );
});

test("an app's later processes are followed, its own and its services'", () => {
  const sieve = following();
  sieve.accept(line(90, 'I ActivityManager', 'Start proc 600:com.game:ads/u0a9 for service {com.game/.Ads}'));
  expect(sieve.accept(line(600, 'D Ads     ', 'loaded'))).toBe(true);
  sieve.accept(line(90, 'I ActivityManager', 'Process com.game:ads (pid 600) has died: cch+5 SVC'));
  expect([sieve.exitOf(600), sieve.exitOf(500)]).toEqual(['the death of its process', undefined]);
  expect(sieve.accept(line(600, 'D Bank    ', 'a later process with the same pid'))).toBe(false);
});

test("a hang's report ends where its thread goes on to something else", () => {
  const sieve = following();
  const log = [
    line(90, 'E ActivityManager', 'ANR in com.game (com.game/.Main)', 95),
    line(90, 'E ActivityManager', 'Reason: Input dispatching timed out', 95),
    line(90, 'I WindowManager', 'something of another app', 95),
    line(90, 'E ActivityManager', 'a later fault', 95),
  ];
  expect(log.map((each) => sieve.accept(each))).toEqual([true, true, false, false]);
  expect(sieve.takeIncidents()).toMatchObject([{ kind: 'hang', lines: { length: 2 } }]);
});

test("one app's lines include the system's reports about it, and no other app's", () => {
  const sieve = following();
  sieve.follow('com.shop', 700);
  const own = [
    line(500, 'I Unity   ', 'level 2'),
    line(90, 'E ActivityManager', 'ANR in com.game (com.game/.Main)', 95),
    line(90, 'E ActivityManager', 'Reason: Input dispatching timed out', 95),
  ];
  const log = [line(700, 'I Shop    ', 'opening com.game'), ...own];
  expect([sieve.linesOf('com.game', log), sieve.linesOf('com.none', log)]).toEqual([own, undefined]);
});

test("a look at the system's own dialog does not bring in the system's log", () => {
  const sieve = following();
  sieve.follow('android', 90);
  expect(sieve.accept(line(90, 'D WifiService', 'scan'))).toBe(false);
});
