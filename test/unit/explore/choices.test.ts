import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bare } from '../../../src/explore/controls/controls.ts';
import { isDead } from '../../../src/explore/controls/dead.ts';
import { Rules } from '../../../src/explore/controls/harm.ts';
import { Priorities } from '../../../src/explore/controls/priority.ts';
import type { Control, Screen } from '../../../src/explore/map/format.ts';
import { asSeen, routesFrom } from '../../../src/explore/map/routes.ts';
import { isCrash } from '../../../src/explore/run/crash.ts';
import { signsOf } from '../../../src/explore/screens/signs.ts';
import { SEEDED } from '../support.ts';
import { control, drawn, leading, screenOf, text } from './support.ts';

const prioritiesOf = (screens: Screen[], isAttached = false) =>
  new Priorities(screens, { rules: new Rules(), start: 0, isAttached, hasRealData: isAttached, mostPresses: 12 });

test('each route is a chain of known ways, and no way would shorten it', () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 4 }), { minLength: 8, maxLength: 8 });
  const property = fc.property(graphs, (graph) => {
    const screens = graph.map((ends, id) => screenOf(id, ...ends.map((to, row) => control(`${to}`, row, leading(to)))));
    const routes = routesFrom(screens, 0, asSeen);
    for (const [id, { cost, hops }] of routes) {
      expect([0, ...hops.map(({ to }) => to)]).toEqual([...hops.map(({ screen }) => screen.id), id]);
      for (const to of graph[id] ?? []) expect(routes.get(to)?.cost).toBeLessThanOrEqual(cost + 1);
    }
  });
  fc.assert(property, SEEDED);
});

test('a way through a control that is held back is no way', () => {
  const screens = [screenOf(0, control('Buy', 0, { ...leading(1), harm: 'buys or pays' })), screenOf(1)];
  expect(routesFrom(screens, 0, prioritiesOf(screens).leads).has(1)).toBe(false);
});

test('a screen is left last, and Quit comes after that', () => {
  const screen = screenOf(
    1,
    control('Quit', 0),
    control('Back', 1),
    control('Music', 2, { role: 'checkbox' }),
    control('Forge', 3),
  );
  const priorities = prioritiesOf([screenOf(0), screen]);
  const order = screen.controls.toSorted(
    (a, b) => (priorities.costOf(screen, a) ?? 99) - (priorities.costOf(screen, b) ?? 99),
  );
  expect(order.map(({ caption }) => caption)).toEqual(['Forge', 'Music', 'Back', 'Quit']);
  expect(prioritiesOf([screen], true).held(screen, screen.controls[0] as Control)).toBe('ends the app');
});

test('of a hundred numbered rows, nine are ever tried, and the last is one', () => {
  const rows = Array.from({ length: 100 }, (_, row) => control(`Row ${row}`, row, { group: 'same button row#' }));
  const screen = screenOf(0, ...rows);
  const next = () => rows.find((row) => prioritiesOf([screen]).costOf(screen, row) !== undefined);
  for (let row = next(); row; row = next()) Object.assign(row, leading(0));
  expect(rows.filter(({ tries }) => tries > 0)).toHaveLength(9);
  expect(rows.at(-1)?.tries).toBe(1);
});

test.each<[string, Partial<Control>, boolean]>([
  ['a button like those that work', {}, true],
  ['one that was silent only once', { silences: 1 }, false],
  ['a grey one', { colour: 0x808080 }, false],
  ['a text', { role: 'text' }, false],
  ['one behind a dialog', { isInherited: true }, false],
  ['Apply', { caption: 'Apply' }, false],
  ['the tab of its own screen', { key: 'audio' }, false],
])('%s is dead: %j, %s', (_, more, expected) => {
  const silent = control('Polish', 0, { ...leading(0), tries: 2, silences: 2, ...more });
  const screens = [screenOf(0, silent, control('Video', 1, leading(1))), screenOf(1, control('Audio', 0, leading(0)))];
  expect(isDead(screens, screens[0] as Screen, silent, prioritiesOf(screens).twinsOf(silent))).toBe(expected);
});

test('no button is dead in a game where only keys have led anywhere', () => {
  const silent = control('Polish', 0, { ...leading(0), tries: 2, silences: 2 });
  const verdictWith = (way: ReturnType<typeof control>) => {
    const screens = [screenOf(0, silent, control('Score', 2, leading(0)), way), screenOf(1)];
    return isDead(screens, screens[0] as Screen, silent, []);
  };
  const ways = [control('Video', 1, leading(1)), { ...bare('key', 'Enter'), ...leading(1) }];
  expect(ways.map(verdictWith)).toEqual([true, false]);
});

test('Enter and a tap anywhere are not used where the screen speaks of something harmful', () => {
  const costsUnder = (line: string) => {
    const screen = {
      ...screenOf(1, bare('key', 'Enter'), bare('tap', 'Tap anywhere')),
      signs: signsOf(drawn(text(line, 200))),
    };
    return screen.controls.map((gesture) => prioritiesOf([screenOf(0), screen]).costOf(screen, gesture) !== undefined);
  };
  expect(costsUnder('Press Enter to begin')).toEqual([true, true]);
  expect(costsUnder('Press Enter to delete your save')).toEqual([false, false]);
});

test.each([
  ['Quit', 'status 0', false, false],
  ['Quit', 'status 1', false, false],
  ['Quit', 'signal SIGSEGV', false, true],
  ['Quit', 'status 1', true, true],
  ['Back', 'status 0', false, false],
  ['Escape', 'status 1', false, false],
  ['Escape', 'status 1', true, true],
  ['Brew', 'status 1', false, true],
  ['Brew', 'status 0', true, true],
  ['Brew', 'status 0', false, false],
  ['Brew', undefined, false, true],
  ['', undefined, false, false],
])('after "%s", an end with %s and an error line (%s) is a crash: %s', (caption, exit, hasLoggedError, expected) => {
  expect(isCrash({ exit, hasLoggedError }, screenOf(0), control(caption, 0))).toBe(expected);
});
