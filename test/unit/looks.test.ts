import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { renderLook } from '../../src/commands/render/look.ts';
import type { Element } from '../../src/core/adapter.ts';
import { judgeAbsence } from '../../src/core/check/absence.ts';
import { watchStillness } from '../../src/core/check/stillness.ts';
import { findSilence } from '../../src/core/look/fallback.ts';
import { flatten } from '../../src/core/look/flatten.ts';
import type { Item, StoredLook } from '../../src/core/look/look.ts';
import { merge } from '../../src/core/look/merge.ts';
import { publishHeader, publishItems } from '../../src/core/look/published.ts';
import type { Vision } from '../../src/core/operation.ts';
import { LookStore, MAX_LOOKS } from '../../src/session/look-store.ts';
import { comparer } from '../../vision/compare/comparer.ts';
import { box, element, lookOf, region, SEEDED, windowOf } from './support.ts';

const FRAME = box(0, 0, 800, 600);
const rooted = (...children: Element[]) => [element('window', 'App', FRAME, ...children)];
const textOf = (look: StoredLook) => renderLook({ ...publishHeader(look), items: publishItems(look, look.items) });
const save = element('button', 'Save', box(0, 100, 80, 30));

test.each([
  ['no tree', { kind: 'absent' }, { cause: 'no-tree' }],
  [
    'a tree that is off',
    { kind: 'absent', switchOn: '--flag' },
    { cause: 'tree-off', reason: expect.stringContaining('--flag') },
  ],
  ['a tree that failed', { kind: 'unknown', why: 'frozen' }, { cause: 'tree-failed' }],
  [
    'a title bar alone',
    { kind: 'known', roots: rooted(element('button', 'Close', box(770, 4, 24, 24))) },
    { cause: 'chrome-only' },
  ],
  [
    'a canvas',
    { kind: 'known', roots: rooted(save, element('canvas', '', box(0, 140, 800, 400))) },
    { kind: 'leaves' },
  ],
  [
    'a colour swatch',
    { kind: 'known', roots: rooted(save, element('canvas', '', box(0, 140, 30, 30))) },
    { kind: 'none' },
  ],
] as const)('the fallback tells %s apart', (_, tree, silence) => {
  expect(findSilence(tree, FRAME, () => false)).toMatchObject(silence);
});

test('a region that repeats an element is dropped, and the others stand under their canvas', () => {
  const canvas = element('canvas', '', box(0, 140, 800, 400));
  const elements = flatten(rooted(element('generic', '', FRAME, canvas, save)), FRAME, new Set([canvas]));
  const found = (text: string, bounds: typeof FRAME) => ({ kind: 'control', text, bounds, score: 1 }) as const;
  const items = merge(elements, [found('Save', box(2, 102, 76, 26)), found('Play', box(100, 200, 80, 30))]);
  expect(textOf(lookOf(items)).split('\n').slice(1)).toEqual([
    'e1 canvas',
    '  r3 control "Play" 140,215',
    'e2 button "Save"',
  ]);
});

describe('text output', () => {
  test('folds only identical repeats', () => {
    const buttons = ['Go', 'Go', 'Go', '1', '2', '3'].map((name, index) =>
      element('button', name, box(50 * index, 100, 40, 30)),
    );
    const lines = textOf(lookOf(flatten(rooted(...buttons), FRAME, new Set()))).split('\n');
    expect(lines.slice(1)).toEqual(['e1-e3 button "Go"', 'e4 button "1"', 'e5 button "2"', 'e6 button "3"']);
  });

  test('has one line for an item and no escape, whatever the screen says', () => {
    const hostile = fc.string({
      unit: fc.constantFrom('\n', '\r', '\x1b', '\x9b', '\u2028', '\u202e', '"', 'e9 button', '한'),
    });
    fc.assert(
      fc.property(hostile, (text) => {
        const look = lookOf([{ ...region(1, 'text', text, FRAME), value: text }], {
          window: windowOf({ title: text }),
          notes: [text],
        });
        expect(textOf(look).split('\n')).toHaveLength(3);
        expect(textOf(look)).not.toMatch(/[^\P{Cc}\n]|[\u2028\u202e]/u);
      }),
      SEEDED,
    );
  });
});

describe('text that OCR does not find', () => {
  const picture = (level: number) => ({ width: 800, height: 600, data: new Uint8Array(4 * 800 * 600).fill(level) });
  const seen = (level: number, ...items: Item[]) => lookOf(items, { picture: picture(level), silent: [FRAME] });
  const saving = region(1, 'text', 'Saving', box(10, 10, 80, 20));
  const verdict = (now: StoredLook, earlier?: StoredLook) =>
    judgeAbsence(comparer as Vision, { text: 'Saving' }, now, earlier);

  test('is still there while its pixels are', () => expect(verdict(seen(255), seen(255, saving)).kind).toBe('present'));
  test('is gone once they have changed, over several looks', () =>
    expect(verdict(seen(0), seen(255, saving))).toEqual({ kind: 'absent', looks: 3 }));
  test('is unknown beside a doubtful near match', () =>
    expect(verdict(seen(0, { ...saving, name: 'Sovinq', states: ['doubtful'] })).kind).toBe('unknown'));
});

test.each([
  ['a reading that wavers on the same pixels', 0, 'steady'],
  ['a reading that changes with its pixels', 60, 'changing'],
])('in a window whose scenery never rests, %s', (_, step, outcome) => {
  using clock = vi.spyOn(performance, 'now');
  const watch = watchStillness(comparer as Vision);
  const verdicts = [0, 1, 2, 3].map((round) => {
    const data = new Uint8Array(4 * 800 * 600).fill(step * round).fill(60 * round, 4 * 800 * 300);
    const label = region(1, 'text', round % 2 ? 'Loading' : 'Leading', box(10, 10, 80, 20));
    clock.mockReturnValue(600 * round);
    return watch(lookOf([label], { picture: { width: 800, height: 600, data } }));
  });
  expect(verdicts.at(-1)).toBe(outcome);
});

test('the oldest look is evicted, and a picture that was compressed comes back whole', async () => {
  const store = new LookStore('/nonexistent');
  const picture = (level: number) => ({ width: 2000, height: 1000, data: new Uint8Array(8e6).fill(level) });
  const [first, second] = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (level) => store.add(lookOf([], { picture: picture(level) })).id,
  ) as [string, string];
  for (let more = 7; more < MAX_LOOKS; more += 1) store.add(lookOf([]));
  await expect(store.get(first)).rejects.toMatchObject({ code: 'SNAPSHOT_NOT_FOUND' });
  await expect.poll(async () => Buffer.isBuffer((await store.get(second)).picture?.data)).toBe(true);
  expect(Buffer.compare((await store.get(second)).picture?.data ?? Buffer.alloc(0), picture(1).data)).toBe(0);
});
