/** What one part of the benchmark counted. The truth always comes from the fixture's own log. */
export interface Tally {
  readonly trials: number;
  /** Commands that exited 0, or said `delivered_verified`, although the thing did not happen. */
  readonly falsePasses: number;
  /** Keys that reached a window or a field that they were not meant for. */
  readonly strayKeys: number;
  /** Trials in which the command had to succeed. */
  readonly shouldPass: number;
  /** Those of them in which it failed. */
  readonly falseFailures: number;
}

export interface TrialOptions {
  readonly trials: number;
  readonly seed: number;
  /** Prints each wrong result. */
  readonly verbose?: boolean;
}
