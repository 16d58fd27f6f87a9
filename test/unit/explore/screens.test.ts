import { describe, expect, test } from 'vitest';
import { button, control, Tour, text, title } from './support.ts';

const menu = (heading: string, ...captions: string[]) => [
  title(heading),
  ...captions.map((caption, row) => button(caption, row)),
];
const OPTIONS = menu('Options', 'Music: on', 'Controls', 'Back');

describe('a screen is known again', () => {
  test.each([
    ['with another time and score', [...OPTIONS, text('Time 0:07', 4), text('Gold: 350', 560)]],
    ['with a toggled value', menu('Options', 'Music: off', 'Controls', 'Back')],
    ['with a toast', [...OPTIONS, text('Settings saved', 520)]],
    ['with a misread letter', menu('Options', 'Music: on', 'Contro1s', 'Back')],
    ['with a button that the detector has missed', menu('Options', 'Music: on', 'Controls')],
  ])('%s', (_, items) => {
    const tour = new Tour();
    const first = tour.see([...OPTIONS, text('Time 0:01', 4), text('Gold: 120', 560)]);
    expect(tour.see(items)).toBe(first);
  });

  test('when only the number in its title has changed under a press, and from then on', () => {
    const tour = new Tour();
    const farm = tour.see(menu('Day 1', 'Sleep', 'Barn'));
    expect(tour.see(menu('Day 2', 'Sleep', 'Barn'))).toBe(farm);
    tour.see(menu('Barn', 'Back'));
    expect(tour.see(menu('Day 9', 'Sleep', 'Barn'))).toBe(farm);
  });
});

describe('two screens are kept apart', () => {
  test.each([
    ['Northern gardens', 'Southern gardens'],
    ['Observatory A', 'Observatory B'],
    ['Chapter 1', 'Chapter 2'],
    ['오디오 설정', '비디오 설정'],
  ])('by the titles %s and %s alone', (first, second) => {
    const tour = new Tour();
    const names = [first, second].map((heading) => {
      tour.see(menu('Map', 'West', 'East'));
      return tour.see(menu(heading, 'Look around', 'Back')).name;
    });
    expect(names).toEqual([first, second]);
  });

  test('by a submenu that replaces the entries beside a panel that stays', () => {
    const tour = new Tour();
    const panel = [title('High scores'), ...['Ann', 'Ben', 'Cyril', 'Dora'].map((name, at) => button(name, at, 500))];
    const entries = (...words: string[]) => words.map((each, at) => text(each, 200 + 30 * at, 20));
    const main = tour.see([...panel, ...entries('New game', 'Graphics', 'Audio', 'Credits')]);
    const by = control('Audio', 0, { role: 'text', bounds: entries('', '', '')[2]?.bounds });
    expect(tour.see([...panel, ...entries('Sound', 'Volume', 'Stereo')], { by, isForward: true })).not.toBe(main);
  });

  test('by a title that is the caption which led there', () => {
    const tour = new Tour();
    tour.see([title('Bakery'), text('Temple', 200), button('Back', 5)]);
    expect(tour.see([title('Temple'), button('Back', 5)]).name).toBe('Temple');
  });

  test('by a dialog with one button', () => {
    const tour = new Tour();
    const base = tour.see(OPTIONS);
    const dialog = tour.see([...OPTIONS, button('Close', 5)]);
    expect([dialog === base, tour.see(OPTIONS) === base]).toEqual([false, true]);
  });

  test('by what a tab shows, which is then named after the tab', () => {
    const tour = new Tour();
    const tabs = [title('Settings'), button('Audio', 0, 10), button('Video', 0, 400)];
    tour.see([...tabs, button('Louder', 2), button('Softer', 3)]);
    const by = control('Video', 0, { bounds: tabs[2]?.bounds });
    expect(tour.see([...tabs, button('Brighter', 2), button('Darker', 3)], { by }).name).toBe('Video');
  });

  test('by many new lines, where all is bare text', () => {
    const tour = new Tour();
    const entries = ['Start', 'Load', 'Preferences', 'About'].map((entry, row) => text(entry, 200 + 40 * row, 10));
    const first = tour.see(entries);
    const more = ['Display', 'Window', 'Rollback', 'Unseen text', 'Transitions'].map((line, row) =>
      text(line, 100 + 40 * row, 400),
    );
    expect(tour.see([...entries, ...more])).not.toBe(first);
  });
});

test('pages that lead on without end take ten screens and one', () => {
  const tour = new Tour();
  for (const name of 'ash birch cedar dogwood elm fir gum hazel ivy juniper kapok larch maple nutmeg oak pine'.split(
    ' ',
  ))
    tour.see(menu(`The ${name} tree`, 'Next', 'Back'));
  expect(tour.atlas.screens).toHaveLength(11);
});
