// How many actions a run has left.

/** Shares of a run: for moving one story on, and for the replays of one finding. */
const SHARES = { story: 0.08, replays: 0.12 };
const LEAST = { story: 12, replays: 14 };
/** What a run of some minutes counts as, for those shares. */
const ACTIONS_A_MINUTE = 50;

export interface Limits {
  readonly maxActions: number;
  readonly minutes: number;
}

/** The run is over. */
export class Spent extends Error {}

export class Budget {
  used = 0;
  readonly #limits: Limits;
  readonly #began = performance.now();

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  get ms(): number {
    return Math.round(performance.now() - this.#began);
  }

  get left(): number {
    return this.ms < this.#limits.minutes * 60_000 ? this.#limits.maxActions - this.used : 0;
  }

  shareFor(use: keyof typeof SHARES): number {
    const { maxActions, minutes } = this.#limits;
    return Math.max(LEAST[use], Math.floor(SHARES[use] * Math.min(maxActions, minutes * ACTIONS_A_MINUTE)));
  }

  spend(actions: number): void {
    if (this.left < actions) throw new Spent();
    this.used += actions;
  }
}
