/** Random choices that a seed repeats. */
export interface Dice {
  /** From 0 up to 1. */
  next(): number;
  chance(share: number): boolean;
  /** A whole number, both ends included. */
  between(least: number, most: number): number;
  pick<T>(from: readonly T[]): T;
  shuffled<T>(members: readonly T[]): T[];
}

/** The Park-Miller generator. Its first values are dropped, since they are small for every small seed. */
export function diceOf(seed: number): Dice {
  const MODULUS = 2_147_483_647;
  let state = (Math.abs(seed) % (MODULUS - 1)) + 1;
  const next = (): number => {
    state = (state * 48_271) % MODULUS;
    return state / MODULUS;
  };
  for (let dropped = 0; dropped < 3; dropped += 1) next();
  return {
    next,
    chance: (share) => next() < share,
    between: (least, most) => least + Math.floor(next() * (most - least + 1)),
    pick: <T>(from: readonly T[]) => from[Math.floor(next() * from.length)] as T,
    shuffled: (members) =>
      members
        .map((member) => ({ member, order: next() }))
        .sort((a, b) => a.order - b.order)
        .map(({ member }) => member),
  };
}
