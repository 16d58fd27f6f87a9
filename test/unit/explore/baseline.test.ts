import { expect, test } from 'vitest';
import type { AppMap, Finding } from '../../../src/explore/map/format.ts';
import { compareMaps } from '../../../src/explore/report/baseline.ts';
import { box } from '../support.ts';
import { button, control, leading, Tour, title } from './support.ts';

/** A menu that leads to one screen for each entry. An entry is its caption and its own buttons. */
function mapOf(menu: string, entries: string[][], findings: Partial<Finding>[] = []): AppMap {
  const tour = new Tour();
  const start = tour.see([title(menu), ...entries.map(([name = ''], row) => button(name, row))]);
  for (const [row, [name = '', ...captions]] of entries.entries()) {
    const { id } = tour.see([title(name), ...captions.map((caption, at) => button(caption, at))], { from: undefined });
    start.controls.push(control(name, row, leading(id)));
  }
  return { screens: tour.atlas.screens, start: 0, isComplete: true, findings } as AppMap;
}

const clipped = (screen: number, text: string, y: number) => ({
  kind: 'clipped-text' as const,
  screen,
  text,
  bounds: box(260, y, 280, 20),
});

const told = (old: AppMap, map: AppMap) =>
  compareMaps(old, map).differences.map(({ status, was, is, added }) =>
    [status, (is ?? was)?.name, ...added].join(' '),
  );

test('screens are gone, new or changed, and one that a short run missed is not gone', () => {
  const old = mapOf('Village', [
    ['Inn', 'Sleep'],
    ['Forge', 'Hammer'],
    ['Mill', 'Grind'],
  ]);
  const map = mapOf('Village', [
    ['Inn', 'Sleep', 'Eat'],
    ['Forge', 'Hammer'],
    ['Docks', 'Sail'],
  ]);
  expect(told(old, old)).toEqual([]);
  expect(told(old, map)).toEqual(['changed Village Docks', 'changed Inn Eat', 'gone Mill', 'new Docks']);
  expect(told(old, { ...map, isComplete: false })).toContain('unreached Mill');
});

test('in another language, screens are paired by their ways, and only a fault in a new place is new', () => {
  const old = mapOf(
    'Village',
    [
      ['Inn', 'Sleep'],
      ['Forge', 'Hammer'],
    ],
    [clipped(1, 'Sleep unti', 180)],
  );
  const map = mapOf(
    '마을',
    [
      ['여관', '잠자기'],
      ['대장간', '망치질'],
    ],
    [clipped(1, '아침까지 잠', 180), clipped(2, '칼을 두드', 180)],
  );
  const { differences, known } = compareMaps(old, map);
  expect(differences.map(({ was, is }) => `${was?.name} ${is?.name}`)).toEqual([
    'Village 마을',
    'Inn 여관',
    'Forge 대장간',
  ]);
  expect([...known]).toEqual([map.findings[0]]);
});

test('another exception at the same control is a new finding', () => {
  const crash = (text: string) => [{ kind: 'crash' as const, screen: 1, text, bounds: box(260, 170, 280, 46) }];
  const [old, same, other] = ["KeyError: 'myrtle'", "KeyError: 'myrtle'", 'TypeError: no'].map((text) =>
    mapOf('Village', [['Inn', 'Sleep']], crash(text)),
  );
  expect([same, other].map((map) => compareMaps(old as AppMap, map as AppMap).known.size)).toEqual([1, 0]);
});
