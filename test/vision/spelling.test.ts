import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expecting, shippedLexicon } from '../../vision/read/lexicon.ts';
import { type Frame, spell } from '../../vision/read/spelling.ts';

const lexicon = await shippedLexicon();
const BLANK: Frame = { blank: 1, choices: [] };

/** One letter for each entry: a sure one, or the chances of several. */
function framesOf(...letters: (string | Record<string, number>)[]): Frame[] {
  return letters.flatMap((letter) => {
    const choices = Object.entries(typeof letter === 'string' ? { [letter]: 1 } : letter).map(
      ([written, probability]) => {
        const character = written.toLowerCase();
        return { character, probability, capital: character === written ? 0.001 : 0.999 };
      },
    );
    return [{ blank: 0, choices }, BLANK];
  });
}

describe('spelling', () => {
  it('writes what the pixels are sure of, word or not', () => {
    const word = fc.string({ unit: fc.constantFrom(...'aalbZQ019-.한글'), minLength: 1, maxLength: 8 });
    const exact = fc.property(fc.array(word, { minLength: 1, maxLength: 3 }), (words) => {
      expect(spell(framesOf(...words.join(' ')), lexicon)).toMatchObject({ text: words.join(' '), certainty: 1 });
    });
    fc.assert(exact, { seed: 4, numRuns: 200 });
  });

  it('takes a letter that is held over several frames once', () => {
    const frames = framesOf(...'All').flatMap((frame) => [frame, frame]);
    expect(spell(frames, lexicon).text).toBe('All');
  });

  it('gives the other readings that the pixels leave plausible, and no more', () => {
    const othersOf = (r: number) => spell(framesOf('C', { h: 1 - r, r }, ...'est'), lexicon).others;
    expect([othersOf(0.3), othersOf(0.01)]).toEqual([['Crest'], []]);
    expect(spell(framesOf(...'Act Ill'), lexicon).others).toEqual(['Act III']);
  });

  it.each([
    ['연결', '됨', ''],
    ['', '-', '84'],
    ['Rank V', 'I', ''],
  ])('does not let a word list drop a likely part of %s%s%s', (start, part, end) => {
    const likely: Frame = { blank: 0.25, choices: framesOf({ [part]: 0.75 })[0]?.choices ?? [] };
    expect(spell([...framesOf(...start), likely, BLANK, ...framesOf(...end)], lexicon).text).toBe(start + part + end);
  });

  it('lets a known word settle a doubtful letter, and reports the doubt', () => {
    const reading = spell(framesOf(...'Lan', { 9: 0.7, g: 0.3 }, ...'uage'), lexicon);
    expect(reading.text).toBe('Language');
    expect(reading.certainty).toBeCloseTo(0.6);
  });

  it('prefers a syllable that Korean uses', () => {
    expect(spell(framesOf({ 섷: 0.8, 설: 0.2 }, '정'), lexicon).text).toBe('설정');
  });

  it('keeps a decimal point that is more likely there than not', () => {
    const point = { blank: 0.45, choices: [{ character: '.', probability: 0.55, capital: 0 }] };
    expect(spell([...framesOf('4'), point, ...framesOf(...'00')], lexicon).text).toBe('4.00');
  });

  it('never prefers one digit to another', () => {
    const digit = fc.nat(9).map(String);
    const fair = fc.property(digit, digit, digit, (first, likelier, other) => {
      fc.pre(likelier !== other);
      expect(spell(framesOf(first, { [likelier]: 0.51, [other]: 0.49 }), lexicon).text).toBe(first + likelier);
    });
    fc.assert(fair, { seed: 5 });
  });

  it('lets the usual order of syllables settle a doubtful one, and leaves a legible name alone', () => {
    expect(spell(framesOf('다', { 온: 0.7, 운: 0.3 }, '로', '드'), lexicon).text).toBe('다운로드');
    expect(spell(framesOf('다', { 뷁: 0.9995, 운: 0.0005 }, '로', '드'), lexicon).text).toBe('다뷁로드');
  });

  it('holds a doubtful word to its earlier reading, but not a legible one or a number', () => {
    const read = (earlier: string, ...letters: Parameters<typeof framesOf>): string =>
      spell(framesOf(...letters), expecting(lexicon, earlier)).text;
    expect(read('', 'L', { o: 0.7, a: 0.3 }, ...'st')).toBe('Lost');
    expect(read('Last', 'L', { o: 0.7, a: 0.3 }, ...'st')).toBe('Last');
    expect(read('Last', 'L', { o: 0.99, a: 0.01 }, ...'st')).toBe('Lost');
    expect(read('47', '4', { 1: 0.55, 7: 0.45 })).toBe('41');
  });

  it('reads nothing from blank frames', () => {
    expect(spell([BLANK, BLANK], lexicon).text).toBe('');
  });
});
