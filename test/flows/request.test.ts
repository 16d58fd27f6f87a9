import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countFor } from '../../src/flows/jobs/job.ts';
import { dueOf, parseInterval, parseStart, spellInterval } from '../../src/flows/run/schedule.ts';
import { SEEDED } from '../unit/support.ts';
import { refusalOf } from './support.ts';

test.each([
  ['Claim the reward 5 times', 5],
  ['보상을 5번 받아줘', 5],
  ['출석 체크 다섯 번만', 5],
  ['３회 반복', 3],
  ['Play level 12 twice.', 2],
  ['Tap it 1,000 times', 1000],
  ['Farm stage 3 x20', 20],
  ['Type "3 times" four times', 4],
  ['2번째 슬롯을 7번 눌러', 7],
  ['Post these at the right time', undefined],
  ['Set the size to 1280x720', undefined],
])('the count in %j is %s', (request, times) => expect(countFor(request, undefined).times).toBe(times));

test.each([
  'Attack 3 times, then heal 2 times',
  '공격 3번 하고 회복 두 번',
  '3번 버튼을 눌러',
  '하루에 2번씩',
  '스물다섯 번',
  'Do it 3-5 times',
  'at most 5 times',
  'twice a day',
  'twenty five times',
  'a few times',
  '2.5 times',
  '0 times',
])('%j is refused until the count is given beside it', (request) => {
  expect(refusalOf(() => countFor(request, undefined))).toContain('Say with --times');
  expect(countFor(request, 4)).toEqual({ times: 4, timesFrom: 'option' });
});

test('any plain count is read, and any two are refused', () => {
  const count = fc.tuple(fc.integer({ min: 1, max: 10_000 }), fc.constantFrom(' times', '번', '회'));
  const property = fc.property(count, count, ([times, unit], other) => {
    expect(countFor(`Go ${times}${unit}`, undefined).times).toBe(times);
    expect(refusalOf(() => countFor(`Go ${times}${unit} then ${other.join('')}`, undefined))).toContain(
      'several counts',
    );
  });
  fc.assert(property, SEEDED);
});

test('a start reads back as it was written, in any zone', () => {
  const day = fc.date({ min: new Date('2020-01-01'), max: new Date('2099-01-01'), noInvalidDate: true });
  const property = fc.property(day, fc.constantFrom('Z', '+09:00', '-03:30'), (date, zone) => {
    const text = date.toISOString().slice(0, 16).replace('T', ' ');
    const due = dueOf({ start: parseStart(text + zone), everyMs: 0 }, 1);
    expect(due).toEqual({ text, at: Date.parse(text.replace(' ', 'T') + zone) });
  });
  fc.assert(property, SEEDED);
  expect(Date.parse(parseStart('2031-03-01 9:05'))).toBe(new Date(2031, 2, 1, 9, 5).getTime());
});

test('times and intervals that could mean two things are refused', () => {
  for (const text of ['01/02/2031 09:00', '2031-02-30 09:00', 'tomorrow'])
    expect(refusalOf(() => parseStart(text))).toContain('is not a time');
  for (const text of ['5', '0s', '1.5h', '5ms'])
    expect(refusalOf(() => parseInterval(text))).toContain('is not an interval');
  expect(spellInterval(parseInterval('1h30m'))).toBe('90m');
});
