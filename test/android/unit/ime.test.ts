// `dumpsys input_method`, after InputMethodSubtype's source and the output of real phones.
import { expect, test } from 'vitest';
import { converts, parseIme } from '../../../adapters/android/input/ime.ts';

const SUBTYPES = `      mId=com.other/.Ime mSettingsActivityName=null
        mSubtypeId=7 mSubtypeLocale=ja_JP mSubtypeLanguageTag= mSubtypeMode=keyboard mSubtypeHashCode=7
      mId=com.board/.Ime mSettingsActivityName=null
        mSubtypeId=0 mSubtypeLocale=en_US mSubtypeLanguageTag=en-US mSubtypeMode=keyboard mSubtypeHashCode=-77
        mSubtypeId=7 mSubtypeLocale= mSubtypeLanguageTag=ko-KR mSubtypeMode=keyboard mSubtypeHashCode=7
`;
const GBOARD = 'Current Input Method:\n(en-US , en-US, qwerty)\n';
const imeOf = (subtype: number, dump: string) =>
  parseIme(`ime=com.board/.Ime\nsubtype=${subtype}\nlocale= ko-KR\n${dump}`);

test.each([
  ['the selected subtype of the selected app', 7, SUBTYPES, 'ko', true],
  ['an English keyboard on a Korean phone', -77, SUBTYPES, 'en', true],
  ["Gboard's own section, where no subtypes are listed", 7, GBOARD, 'en', true],
  ["the phone's language, as a guess", -1, SUBTYPES, 'ko', false],
])('the language is %s', (_, subtype, dump, language, isLanguageKnown) => {
  expect(imeOf(subtype, dump)).toMatchObject({ language, isLanguageKnown });
});

test.each([
  ['90001', true],
  ['80081', false],
  ['e1', false],
  ['2', false],
  ['0', false],
])('the last field in the history counts: input type 0x%s', (last, isInTextField) => {
  const history = ['1', '0', last].map(
    (type) => `    inputType=0x${type} imeOptions=0x3 fieldId=0x7f fieldName=null\n`,
  );
  expect(imeOf(7, history.join('')).isInTextField).toBe(isInTextField);
});

test('only text that the language changes counts', () => {
  const changing = (text: string): string[] =>
    ['en', 'de', 'ko', 'ru', 'vi', 'ja'].filter((each) => converts(each, text));
  expect(['abc', '1-2', '12'].map(changing)).toEqual([['ko', 'ru', 'vi', 'ja'], ['ja'], []]);
});
