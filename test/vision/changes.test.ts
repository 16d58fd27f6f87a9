// The change report on drawn scenes. The regions are placed by the tests, so the detector has no say.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Rect, whole } from '../../src/core/geometry.ts';
import type { Item } from '../../src/core/look/look.ts';
import type { Vision } from '../../src/core/operation.ts';
import { findChanges, reactionOf } from '../../src/core/report/changes.ts';
import { comparer } from '../../vision/compare/comparer.ts';
import { box, lookOf, region } from '../unit/support.ts';
import { button, draw, iconButton, SCREEN, scenery, words } from './support/scenes.ts';

/** The frame of a 30 fps game in which each capture is taken. The action comes just after `before`. */
const FRAMES = { lastSeen: 0, earlier: 12, before: 14, previous: 36, after: 40, later: 42 };
const SEEDED = { seed: 7, numRuns: 25, endOnFailure: true };

type Scene = (frame: number, isAfter: boolean) => string[];

async function changesIn(scene: Scene, old: Item[], now: Item[], more = {}) {
  const at = (name: keyof typeof FRAMES) => draw(scene(FRAMES[name], FRAMES[name] > FRAMES.before));
  const look = async (items: Item[], name: 'before' | 'after') =>
    lookOf(items, { mode: 'vision', silent: [whole(SCREEN)], picture: await at(name) });
  const baseline = {
    windows: [],
    lastSeen: await at('lastSeen'),
    earlier: await at('earlier'),
    now: await look(old, 'before'),
  };
  const witnesses = { previous: await at('previous'), later: await at('later') };
  return findChanges(comparer as Vision, baseline, { ...(await look(now, 'after')), ...more }, witnesses);
}

const clouds = fc.record({
  x: fc.integer({ min: 150, max: 400 }),
  y: fc.integer({ min: 60, max: 110 }),
  size: fc.integer({ min: 16, max: 44 }),
  speed: fc.double({ min: 0.3, max: 3, noNaN: true }),
  heading: fc.constantFrom([1, 0], [-1, 0], [0, 1], [0.8, -0.4]),
  edges: fc.constantFrom('crispEdges', 'auto'),
});
type Cloud = typeof clouds extends fc.Arbitrary<infer Value> ? Value : never;

function placeOf({ x, y, size, speed, heading: [across, down] }: Cloud, frame: number): Rect {
  const [left, top] = [Math.round(x + across * speed * frame), Math.round(y + down * speed * frame)];
  return box(left - 2, top - 2, 3 * size + 4, 2 * size + 4);
}

function sky(cloud: Cloud, frame: number): string[] {
  const { x, y } = placeOf(cloud, frame);
  const { size, edges } = cloud;
  const lobe = (across: number, radius: number): string =>
    `<circle cx="${x + 2 + across * size}" cy="${y + 2 + size}" r="${radius * size}" fill="#eef4fa" shape-rendering="${edges}"/>`;
  return ['<rect width="640" height="400" fill="#7db4dc"/>', lobe(0.7, 0.7), lobe(1.5, 1), lobe(2.3, 0.7)];
}

describe('a cloud that passes for a control', { timeout: 60_000 }, () => {
  it.each([
    ['only after the action', undefined, 1],
    ['only before it', 1, undefined],
    ['both times', 1, 1],
    ['both times, under two numbers', 1, 2],
  ])('%s is no reaction', (_, was, is) =>
    fc.assert(
      fc.asyncProperty(clouds, fc.boolean(), async (cloud, isBehindText) => {
        const stray = (number: number | undefined, frame: number): Item[] =>
          number ? [region(number, 'control', '', placeOf(cloud, frame))] : [];
        const { x, y } = placeOf(cloud, was ? FRAMES.before : FRAMES.after);
        const label = isBehindText && was !== is ? [words('Time', x + cloud.size, y + 24, 18, 'fill="#123"')] : [];
        const scene: Scene = (frame) => [...sky(cloud, frame), ...label];
        expect(reactionOf(await changesIn(scene, stray(was, FRAMES.before), stray(is, FRAMES.after)))).toEqual([]);
      }),
      SEEDED,
    ),
  );
});

describe('in front of scenery that moves', { timeout: 60_000 }, () => {
  const star = ({ x, y, width }: Rect): string =>
    `<path transform="translate(${x} ${y}) scale(${width / 24})" d="M12 2L15 9L22 9.5L16.5 14L18.5 21.5L12 17.5L5.5 21.5L7.5 14L2 9.5L9 9Z" fill="#ffd020"/>`;
  const places = fc.record({ x: fc.integer({ min: 40, max: 540 }), y: fc.integer({ min: 220, max: 330 }) });

  it.each([
    ['an icon on a plate', (place: Rect) => iconButton(place, 'home')],
    ['a bare icon', star],
  ])('%s is seen to appear', (_, icon) =>
    fc.assert(
      fc.asyncProperty(places, fc.integer({ min: 24, max: 60 }), async ({ x, y }, side) => {
        const item = region(1, 'control', '', box(x, y, side, side));
        const scene: Scene = (frame, isAfter) => [scenery(frame / 20), isAfter ? icon(box(x, y, side, side)) : ''];
        expect((await changesIn(scene, [], [item])).appeared).toEqual([item]);
      }),
      SEEDED,
    ),
  );

  it('an icon on a cloud is seen to go, and to turn into another', () =>
    fc.assert(
      fc.asyncProperty(clouds, async (cloud) => {
        const place = { ...placeOf(cloud, FRAMES.before), width: 48, height: 48 };
        const item = region(1, 'control', '', place);
        const turning =
          (next: string): Scene =>
          (frame, isAfter) => [...sky(cloud, frame), isAfter ? next : iconButton(place, 'home')];
        expect((await changesIn(turning(''), [item], [])).disappeared).toEqual([item]);
        expect((await changesIn(turning(iconButton(place, 'bolt')), [item], [item])).changed).toHaveLength(1);
      }),
      SEEDED,
    ));

  it('a caption that was sliding goes with its screen, but is no reaction by itself', async () => {
    const [caption, ok] = [region(1, 'text', 'Paused', box(278, 99, 70, 19)), box(260, 20, 120, 40)];
    const leaving =
      (next: string): Scene =>
      (frame, isAfter) => [scenery(frame), isAfter ? next : words('Paused', 280 + 9 * (frame - FRAMES.before), 115)];
    const replaced = await changesIn(leaving(button(ok, 'OK')), [caption], [region(2, 'control', 'OK', ok)]);
    expect(replaced.disappeared).toEqual([caption]);
    expect(reactionOf(await changesIn(leaving(''), [caption], []))).toEqual([]);
  });
});

it('an icon that came late after the last look is seen to go from a still window', async () => {
  const item = region(1, 'control', '', box(200, 100, 48, 48));
  const scene: Scene = (frame, isAfter) => (frame > 0 && !isAfter ? [iconButton(box(200, 100, 48, 48), 'flag')] : []);
  expect((await changesIn(scene, [item], [])).disappeared).toEqual([item]);
});

it('a moving screen that goes blank has reacted', async () => {
  const scene: Scene = (frame, isAfter) => (isAfter ? ['<rect width="640" height="400"/>'] : [scenery(frame)]);
  const changes = await changesIn(scene, [], [], { unknown: 'the frame is one colour' });
  expect(changes.repainted).toEqual([whole(SCREEN)]);
});
