// How plausible a word is, by which letter or syllable follows which. models/train/material/pairs.py makes the table.

/** Stands for the start of a word and for its end. */
const EDGE = ' ';
/** How many sightings the overall frequencies count for, beside those of one letter's own followers. */
const BACK_OFF = 30;
/** Games are full of made-up names, so no letter is taken to be rarer than this, in nats. */
const MOST_SURPRISE = 11;

/** Returns the surprise in nats at each letter of a word, and then at its end. */
export function pairSurprises(table: string): (word: string) => number[] {
  const pairs = new Map<string, number>();
  const [asFirst, asSecond] = [new Map<string, number>(), new Map<string, number>()];
  const add = (counts: Map<string, number>, key: string, count: number): unknown =>
    counts.set(key, (counts.get(key) ?? 0) + count);
  for (const [first = '', ...levels] of table.split(/\r?\n/).map((line) => line.split('|'))) {
    for (const [level, seconds] of levels.entries()) {
      for (const second of seconds) {
        const count = 2 ** (level + 1);
        add(pairs, first + second, count);
        add(asFirst, first, count);
        add(asSecond, second, count);
      }
    }
  }
  const all = [...asSecond.values()].reduce((sum, count) => sum + count, 0);

  return (word) =>
    [...word, EDGE].map((second, index) => {
      const first = word[index - 1] ?? EDGE;
      const usual = (asSecond.get(second) ?? 0) / all;
      const chance = ((pairs.get(first + second) ?? 0) + BACK_OFF * usual) / ((asFirst.get(first) ?? 0) + BACK_OFF);
      return Math.min(MOST_SURPRISE, -Math.log(chance));
    });
}
