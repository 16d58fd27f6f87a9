// Timelines, courses and sprites, on given items and drawn frames.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parsePresses } from '../../src/core/act/gamepad.ts';
import { aimAtPoint } from '../../src/core/guard/aim.ts';
import { takesAnyPress } from '../../src/core/guard/anywhere.ts';
import { Course, distance } from '../../src/core/guard/course.ts';
import { Pursuit } from '../../src/core/guard/pursuit.ts';
import { Timeline } from '../../src/core/report/timeline.ts';
import { transientIn } from '../../src/core/report/transient.ts';
import { Secrets } from '../../src/session/secrets.ts';
import { comparer } from '../../vision/compare/comparer.ts';
import { draw, scenery, words } from '../vision/support/scenes.ts';
import { box, region } from './support.ts';

const line = (name: string, y = 200) => region(1, 'text', name, box(200, y, 11 * name.length, 20));

/** One look each 200 ms. The first is from before the action. */
function transientOver(...screens: ReturnType<typeof line>[][]) {
  const [first, ...rest] = screens.map((items, at) => ({ items, takenAt: 200 * at }));
  const timeline = new Timeline(comparer, first);
  for (const look of rest) timeline.add(look);
  timeline.finish();
  return transientIn(comparer, timeline, { now: first }, rest.at(-1)).map(({ item, isSuperseded }) =>
    isSuperseded ? `(${item.name})` : item.name,
  );
}

describe('text that came and went', () => {
  test('is one text, however it moves and even if one look misses it', () => {
    expect(transientOver([], [line('Saved')], [], [line('Saved', 160)], [], [])).toEqual(['Saved']);
  });

  test('is not what stays, a counter on its way or a line that is being typed', () => {
    expect(transientOver([], [line('Saved')], [line('Saved')])).toEqual([]);
    expect(transientOver([line('Gold 100')], [line('Gold 85')], [line('Gold 85')], [line('Gold 70')])).toEqual([]);
    expect(transientOver([], [line('Hello')], [line('Hello')], [line('Hello there')], [line('Hello there')])).toEqual(
      [],
    );
  });

  test('proves nothing once other words stand in its place', () => {
    expect(transientOver([], [line('Saved')], [line('Saved')], [line('Disk full')], [line('Disk full')])).toEqual([
      '(Saved)',
    ]);
  });
});

test('a course that is seen in steps, as a game draws it, tells where the target will be', () => {
  const speed = fc.integer({ min: -400, max: 400 });
  const property = fc.property(speed, speed, fc.constantFrom(20, 30, 60), (across, down, fps) => {
    const placeAt = (ms: number) => ({ x: Math.round((across * ms) / 1000), y: Math.round((down * ms) / 1000) });
    const drawnAt = (ms: number) => placeAt((1000 * Math.floor((ms * fps) / 1000)) / fps);
    const course = new Course(drawnAt(0), 0);
    for (let ms = 7; ms < 600; ms += 7) course.add(drawnAt(ms), ms);
    expect(distance(course.at(650), placeAt(650))).toBeLessThan(8);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

describe('a sprite', () => {
  const coin = (x: number, y: number, text = '3', fill = '#d33') =>
    `<circle cx="${x}" cy="${y}" r="24" fill="${fill}"/>${words(text, x - 7, y + 8, 22)}`;

  test('is found over other scenery and between pixels, and is told from its lookalikes', async () => {
    const sprite = comparer.spriteAt(await draw([scenery(0), coin(100, 100)]), { x: 90, y: 112 });
    const later = await draw([scenery(3), coin(400.5, 300.4), coin(200, 200, '8'), coin(500, 100, '3', '#83d')]);
    const exact = sprite.findIn(later).filter(({ isExact }) => isExact);
    expect(
      exact.map(({ bounds }) => distance(bounds, { x: sprite.bounds.x + 300, y: sprite.bounds.y + 200 }) < 3),
    ).toEqual([true]);
  });

  async function pursue(first: string[], frameAt: (ms: number) => string[]) {
    const picture = await draw([scenery(0), ...first]);
    const pursuit = new Pursuit(comparer.spriteAt(picture, box(76, 76, 48, 48)), { picture, takenAt: 0 });
    let course: Course | undefined;
    for (let ms = 500; ms <= 700; ms += 40) course = pursuit.add(await draw([scenery(0), ...frameAt(ms)]), ms);
    return course && Math.round(course.last.x / 10) * 10;
  }

  test('is told from its twin by its course, and not at all once that has been broken', async () => {
    const twins = [coin(100, 100), coin(200, 100)];
    expect(await pursue(twins, (ms) => [coin(100 + 0.3 * ms, 100), coin(200 + 0.3 * ms, 100)])).toBe(310);
    expect(await pursue(twins, (ms) => [coin(400 - 0.3 * ms, 100), coin(600 - 0.3 * ms, 100)])).toBeUndefined();
  });
});

test.each([
  ['Tap to continue', true],
  ['화면을 터치하세요', true],
  ['画面をタップしてスタート', true],
  ['Tap the red balloon', false],
  ['Continue', false],
])('whether "%s" takes a press anywhere: %s', async (prompt, takes) => {
  const look = { picture: await draw([scenery(0)]), items: [line(prompt)], pointer: undefined, takenAt: 0 };
  expect(takesAnyPress(look, aimAtPoint(comparer, look, { x: 50, y: 50 }))).toBe(takes);
});

test("a gamepad's buttons go by any maker's names, and no other word is one", () => {
  expect(parsePresses(' down  l1+Cross ')).toEqual([['Down'], ['LB', 'A']]);
  for (const text of ['Z', 'A+', 'constructor']) expect(() => parsePresses(text)).toThrow('has no button');
});

test('a line that an edge has cut through a secret is withheld', () => {
  const secrets = new Secrets();
  secrets.add('Zebra-Kiwi-4821');
  const lines = ['Joining Zebr', 'wi-4821 has joined', 'bra-Ki', 'Joining a room', 'Kiwis are ripe'];
  expect(lines.filter((text) => secrets.withholdCut(text) === text)).toEqual(['Joining a room', 'Kiwis are ripe']);
});
