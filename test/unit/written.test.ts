import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isVerified, judgeWrite, undoneOnLeaving } from '../../src/core/act/written.ts';
import { judgeReadings } from '../../src/core/fields/readings.ts';

test.each([
  ['', '', 'taken'],
  ['5', '5.00', 'reformatted'],
  ['1250', '$1,250.00', 'reformatted'],
  ['5', '5,00', 'reformatted'],
  ['01012345678', '010-1234-5678', 'reformatted'],
  ['1250', '1.250', 'unsure'],
  ['007', '7', 'unsure'],
  ['12.50', '1250', 'altered'],
  ['12.50', '1,250', 'altered'],
  ['1250', '12.50', 'altered'],
  ['5', '-5', 'altered'],
  ['-5', '+5', 'altered'],
  ['€15', '$15', 'altered'],
  ['12345678901234567891', '12345678901234567890', 'altered'],
  ['a@b.c', 'abc', 'altered'],
  ['hello world', 'helloworld', 'altered'],
  ['Bob', 'bob', 'altered'],
  ['new', 'old', 'unchanged'],
])('filling in %j and reading %j back is %s', (text, value, verdict) => {
  expect(judgeWrite({ text, replaces: true, before: 'old' }, value)).toBe(verdict);
});

test.each([
  ['Playerer', 'taken'],
  ['Plerayer', 'taken'],
  ['Player', 'unchanged'],
  ['Playere', 'altered'],
  ['Playererror', 'unsure'],
])('adding "er" to "Player" and reading %j back is %s', (value, verdict) => {
  expect(judgeWrite({ text: 'er', replaces: false, before: 'Player' }, value)).toBe(verdict);
});

test.each([
  ['Bob', ['Bob', 'Bobl'], 'taken'],
  ['Bob', ['MichaeBob', 'MichaeBob'], 'altered'],
  ['Bob', ['Bob', 'MichaeBob'], 'unsure'],
  ['12.50', ['1250', '1250'], 'altered'],
  ['abcdefghij', ['acfgij', 'acfgij'], 'altered'],
  ['form', ['from', 'from'], 'altered'],
  ['Bill 10', ['BiII1O', 'BiII1O'], 'unsure'],
  ['me@mail.org', ['meamailorg', 'meamailorg'], 'unsure'],
  ['secret', ['******'], 'unsure'],
])('filling in %j and seeing %j is %s', (text, texts, verdict) => {
  const write = { text, replaces: true, before: '' };
  const readings = (doubtful: boolean) => texts.map((each) => ({ text: each, doubtful }));
  expect(judgeReadings(write, readings(false))).toBe(verdict);
  expect(judgeReadings(write, readings(true))).toBe('unsure');
});

test('a value that lacks a character is never verified', () => {
  const texts = fc.stringMatching(/^[-$]?[a-z1-9][a-z1-9.@ ]{0,10}[a-z1-9]$/);
  fc.assert(
    fc.property(texts, fc.nat(), (text, place) => {
      const value = [...text].toSpliced(place % text.length, 1).join('');
      expect(isVerified(judgeWrite({ text, replaces: true, before: '' }, value))).toBe(false);
    }),
    { seed: 13, numRuns: 500 },
  );
});

test.each([
  ['50', '1', '10', true],
  ['1.239', '', '1.24', true],
  ['2020-05-05', '', '', true],
  ['13/45/26', '12/31/26', '12/31/26', true],
  ['5', '', '5.00', false],
  ['ada', '', 'Ada', false],
  ['1/2/26', '', '01/02/2026', false],
  ['2026-12-31', '12/31/26', '12/31/26', false],
])('a field that gets %j for %j, and holds %j once it is left, has undone that: %s', (text, before, held, isUndone) =>
  expect(undoneOnLeaving({ text, before, replaces: true }, held)).toBe(isUndone),
);
