// The second recogniser writes one stand-in for every letter of a script that it only notices.
import { unreadScriptIn } from '../../src/core/look/unread-scripts.ts';
import { FOREIGN, type Reading, type Recogniser, WORDED } from './recogniser.ts';

/** One odd letter is more often an icon or a flourish. */
const LEAST_LETTERS = 2;
/** Of the line's letters. Many Greek ones are read as their Latin twins. */
const LEAST_SHARE = 0.25;

function withoutStandIns(reading: Reading): Reading {
  const letters = [...reading.text].filter((character) => WORDED.test(character) && !/\d/.test(character));
  const scripts = letters.flatMap((letter) => unreadScriptIn(letter) ?? []);
  const others = reading.others?.filter((other) => !unreadScriptIn(other)) ?? [];
  if (scripts.length === 0) return { ...reading, others };
  const countOf = (script: string): number => scripts.filter((each) => each === script).length;
  const script = scripts.reduce((most, each) => (countOf(each) > countOf(most) ? each : most));
  const isNamed = countOf(script) >= Math.max(LEAST_LETTERS, LEAST_SHARE * letters.length);
  const text = [...reading.text].map((character) => (unreadScriptIn(character) ? FOREIGN : character)).join('');
  return { ...reading, text, others, certainty: 0, ...(isNamed && { script }) };
}

export const noticingScripts = (recogniser: Recogniser): Recogniser => ({
  read: async (picture, line, earlier) => withoutStandIns(await recogniser.read(picture, line, earlier)),
});
