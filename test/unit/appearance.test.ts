import { describe, expect, test } from 'vitest';
import { renderItems } from '../../src/commands/render/look.ts';
import type { Appearance } from '../../src/core/appearance.ts';
import { judgeAbsence } from '../../src/core/check/absence.ts';
import { holdsState } from '../../src/core/check/state.ts';
import { type Rect, whole } from '../../src/core/geometry.ts';
import { withLabels } from '../../src/core/layout/region-labels.ts';
import { merge } from '../../src/core/look/merge.ts';
import { publishItems } from '../../src/core/look/published.ts';
import type { Vision } from '../../src/core/operation.ts';
import { differs } from '../../src/core/report/list-changes.ts';
import { explainMiss } from '../../src/core/select/miss.ts';
import { matches, type Selector } from '../../src/core/select/selector.ts';
import type { Region } from '../../src/core/vision.ts';
import { box, lookOf, region } from './support.ts';

const text = (words: string, x: number, y: number): Region => ({
  kind: 'text',
  text: words,
  bounds: box(x, y + 2, 60, 16),
  score: 1,
});
const control = (bounds: Rect, more: Partial<Region> = {}): Region => ({
  kind: 'control',
  text: '',
  bounds,
  score: 1,
  ...more,
});
const checkbox = (x: number, y: number): Region =>
  control(box(x, y, 20, 20), { role: 'checkbox', states: ['checked'] });
const labelsOf = (...regions: Region[]) =>
  withLabels(regions)
    .filter(({ kind }) => kind === 'control')
    .map(({ label }) => label);

describe('labels', () => {
  test('a checkbox takes the text on either side, and nothing from the next row', () => {
    const rows = [checkbox(0, 0), text('Music', 30, 0), text('Sound:', 0, 30), checkbox(300, 30), checkbox(0, 60)];
    expect(labelsOf(...rows)).toEqual(['Music', 'Sound', undefined]);
  });

  test('a checkbox between two columns never takes the label of the next one', () => {
    const row = [text('Music', 0, 0), checkbox(200, 0), text('Sound', 240, 0), checkbox(440, 0)];
    expect(labelsOf(...row)[0]).not.toBe('Sound');
  });

  test.each([
    ['that has a box of unknown role', [control(box(100, 0, 20, 20))]],
    ['where its own was read together with it', [text('Sticky', 200, 0)]],
  ])('a checkbox does not take the label before it %s', (_, more) => {
    const row = [checkbox(200, 0), text('Read', 128, 0), ...more];
    expect(labelsOf(...row)[0]).not.toBe('Read');
  });

  test('a checkbox does not take a long doubtful line, which may be a row of labels', () => {
    const line = { ...text('MondayFTuesdayJFriday Saturday', 28, 0), doubtful: true as const };
    expect(labelsOf(checkbox(0, 0), line)).toEqual([undefined]);
  });

  test("a slider's label is its name, not its value, and is not taken by the arrow before it", () => {
    const slider = control(box(200, 0, 200, 20), { role: 'slider' });
    expect(labelsOf(text('Volume', 0, 0), control(box(170, 0, 20, 20)), slider, text('70 dB', 405, 0))).toEqual([
      undefined,
      'Volume',
    ]);
  });

  test('a field takes the text above it, and an icon only a caption that touches it', () => {
    const field = control(box(0, 24, 200, 24), { role: 'textbox', text: 'Ada' });
    const icons = [
      control(box(310, 100, 40, 40)),
      text('Shop', 300, 142),
      control(box(310, 200, 40, 40)),
      text('Gold', 300, 290),
    ];
    expect(labelsOf(text('Name', 0, 0), field, ...icons)).toEqual(['Name', 'Shop', undefined]);
  });
});

const SCREEN = merge(
  [],
  withLabels([
    checkbox(0, 0),
    text('Music', 30, 0),
    text('Volume', 0, 40),
    control(box(100, 40, 200, 20), { role: 'slider', position: 0.7 }),
    text('Amount', 0, 80),
    control(box(100, 80, 200, 20), { role: 'textbox' }),
    control(box(0, 200, 40, 40), { role: 'button', icon: 'left' }),
    control(box(100, 200, 40, 40)),
  ]),
);

test('a line says what a region is', () =>
  expect(renderItems(publishItems(lookOf(SCREEN), SCREEN)).filter((line) => !line.includes(' text '))).toEqual([
    'r1 checkbox "Music" checked 10,10',
    'r4 slider "Volume" 70% 200,50',
    'r6 textbox "Amount" = "" 200,90',
    'r7 button icon:left 20,220',
    'r8 control 120,220',
  ]));

test.each<[Selector, number[]]>([
  [{ role: 'control' }, [1, 4, 6, 7, 8]],
  [{ role: 'button' }, [1, 4, 6, 7, 8]],
  [{ role: 'slider' }, [4]],
  [{ text: 'Music' }, [2]],
  [{ role: 'checkbox', text: 'Music' }, [1]],
  [{ role: 'checkbox', text: 'Volume' }, []],
  [{ icon: 'back' }, [7]],
  [{ icon: 'right' }, []],
])('%j selects %j', (selector, numbers) =>
  expect(matches(SCREEN, selector).map(({ number }) => number)).toEqual(numbers),
);

test('a missing icon is explained, and is not gone while a symbol has no name', () => {
  expect(explainMiss(SCREEN, { icon: 'settings' }).why).toBe(': the icons with a name are left');
  const absence = (items: typeof SCREEN) =>
    judgeAbsence(
      {} as Vision,
      { icon: 'settings' },
      lookOf(items, { silent: [whole({ width: 800, height: 600 })] }),
      undefined,
    ).kind;
  expect([absence(SCREEN), absence(SCREEN.slice(0, -1))]).toEqual(['unknown', 'absent']);
});

test('a text in a script that is not read is not gone from pixels, unless a recogniser was named', () => {
  const look = lookOf(SCREEN, { silent: [whole({ width: 800, height: 600 })] });
  const absence = (lang?: string) =>
    judgeAbsence({} as Vision, { text: 'กำลังโหลด' }, { ...look, options: { ...look.options, lang } }, undefined);
  expect(absence()).toEqual({ kind: 'unknown', why: expect.stringContaining('--lang thai') });
  expect(absence('thai').kind).toBe('absent');
});

const looking = (appearance: Appearance) => ({ ...region(1, 'control', '', box(0, 0, 20, 20)), appearance });

test('a greyed control is disabled and not enabled', () => {
  const greyed = looking({ states: ['disabled'] });
  expect((['disabled', 'enabled', 'selected'] as const).map((state) => holdsState(greyed, state))).toEqual([
    true,
    false,
    undefined,
  ]);
});

test('a state that a region does not list is unknown', () => {
  const [off, unsure] = [looking({ role: 'checkbox', states: ['unchecked'] }), looking({ role: 'checkbox' })];
  expect((['checked', 'unchecked', 'enabled'] as const).map((state) => holdsState(off, state))).toEqual([
    false,
    true,
    undefined,
  ]);
  expect([holdsState(unsure, 'checked'), holdsState(unsure, 'unchecked')]).toEqual([undefined, undefined]);
});

test.each<[Appearance, Appearance, boolean]>([
  [{ role: 'button', icon: 'home' }, {}, false],
  [{ role: 'checkbox', states: ['checked'] }, { role: 'radio' }, false],
  [{ states: ['checked'] }, { states: ['unchecked'] }, true],
  [{ position: 0.5 }, { position: 0.53 }, false],
  [{ position: 0.5 }, { position: 0.7 }, true],
])('from %j to %j is a change: %s', (was, now, isChange) => expect(differs(looking(now), looking(was))).toBe(isChange));
