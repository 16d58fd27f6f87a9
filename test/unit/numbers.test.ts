import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numbersIn, parseComparison } from '../../src/core/check/number.ts';
import { judgeNumber, numberHolders } from '../../src/core/check/shown-number.ts';
import type { Item } from '../../src/core/look/look.ts';
import { matches, type Selector } from '../../src/core/select/selector.ts';
import { box, region, SEEDED } from './support.ts';

const verdictOn = (text: string, wanted: string, more: Partial<Item> = {}, regex?: string) =>
  judgeNumber({ ...region(1, 'text', text, box(0, 0, 90, 20)), ...more }, parseComparison(wanted), regex).verdict;

test.each([
  ['12,500', 12_500],
  ['Score: 1,234,567', 1_234_567],
  ['1.234.567', 1_234_567],
  ['1.234,5 €', 1234.5],
  ['12 500', 12_500],
  ["CHF 1'200.50", 1200.5],
  ['₹1,20,000', 120_000],
  ['１２，５００円', 12_500],
  ['−3.5', -3.5],
  ['-$40', -40],
  ['$-40', -40],
  ['0,125', 0.125],
  ['2,5', 2.5],
  ['.5', 0.5],
  ['Lv.5', 5],
  ['Slot-2', 2],
  ['000120', 120],
  ['x3', 3],
  ['75%', 75],
  ['1.1K', 1100],
  ['3만', 30_000],
  ['12 MB', 12],
  ['(3)', 3],
])('%s is %d', (text, value) => {
  expect([verdictOn(text, `=${value}`), verdictOn(text, `>${value}`), verdictOn(text, `<${value}`)]).toEqual([
    'met',
    'unmet',
    'unmet',
  ]);
});

test('a number with thousands and decimals reads back in any usual style', () => {
  const styles = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE', 'ko-KR');
  fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), styles, (cents, style) => {
      const text = (cents / 100).toLocaleString(style, { minimumFractionDigits: 2 });
      expect(numbersIn(`Total ${text} gold`).map(({ value }) => value)).toEqual([[cents / 100, cents / 100]]);
    }),
    SEEDED,
  );
});

test('a text that could be two numbers passes only if both do', () => {
  expect(['>12000', '<100', '>12', '>12.000', '>13000'].map((wanted) => verdictOn('12.500', wanted))).toEqual([
    'unknown',
    'unknown',
    'met',
    'met',
    'unmet',
  ]);
  expect(verdictOn('(1,200.00)', '>0')).toBe('unknown');
});

test.each(['3/10', '1:30', '1.2.3', '2026-12-01', '1O0', '12O', '12.5 k…', '1,2…'])('%s is not one number', (text) => {
  expect(verdictOn(text, '>0')).toBe('unknown');
});

test("a pattern's group picks one of several numbers, and never a part of one", () => {
  expect(verdictOn('HP 35/120', '=120', {}, '/(\\d+)')).toBe('met');
  expect(verdictOn('HP 35/120', '=3', {}, '\\d')).toBe('unmet');
});

test('a reading in doubt does not pass, unless the doubt makes no difference', () => {
  expect(verdictOn('180', '>150', { states: ['doubtful'] })).toBe('unknown');
  expect(['>150', '>100'].map((wanted) => verdictOn('180', wanted, { otherReadings: ['130'] }))).toEqual([
    'unknown',
    'met',
  ]);
});

test.each(['', '>', '>>3', '> 3 and < 5', '3 gold', '1:30'])('%j is no comparison', (given) => {
  expect(() => parseComparison(given)).toThrow('--number cannot be');
});

test("a label stands for its own row's number, and for no other", () => {
  const items = [
    region(1, 'text', 'Gold', box(10, 10, 50, 18)),
    region(2, 'text', '120', box(100, 10, 40, 18)),
    region(3, 'text', 'Gems', box(10, 40, 50, 18)),
    region(4, 'text', 'none', box(100, 40, 40, 18)),
    region(5, 'text', 'Player 2', box(10, 70, 70, 18)),
    region(6, 'text', '550', box(100, 70, 40, 18)),
  ];
  const holders = (selector: Selector) =>
    numberHolders(items, matches(items, selector), selector, {}).map(({ name }) => name);
  expect([{ near: 'Gold' }, { text: 'Gold' }, { near: 'Gems' }, { near: 'Player 2' }].map(holders)).toEqual([
    ['120'],
    ['120'],
    [],
    ['550'],
  ]);
});

test("a heading's number is the first one under it, also where a later one was taken for a control", () => {
  const items = [
    region(1, 'text', 'Level', box(0, 0, 50, 12)),
    region(2, 'text', 'Score', box(90, 0, 50, 12)),
    region(3, 'text', '10', box(16, 24, 16, 10)),
    region(4, 'text', '5000', box(95, 24, 40, 10)),
    region(5, 'control', '9', box(22, 38, 8, 10)),
  ];
  const holders = (near: string) =>
    numberHolders(items, matches(items, { near }), { near }, {}).map(({ name }) => name);
  expect(['Level', 'Score'].map(holders)).toEqual([['10'], ['5000']]);
});
