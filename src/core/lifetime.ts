/** One command's deadline, and what has to be undone when it ends, however it ends. */
export class Lifetime implements AsyncDisposable {
  readonly #cleanUps: (() => unknown)[] = [];
  #deadline = 0;

  /** Starts the time that the command may spend on waiting for its target. */
  allow(ms: number): void {
    this.#deadline = performance.now() + ms;
  }

  get timeLeft(): number {
    return Math.max(0, this.#deadline - performance.now());
  }

  /** The last one that is added runs first. */
  defer(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  /** Runs every clean-up, and then throws the first failure among them. */
  async [Symbol.asyncDispose](): Promise<void> {
    const failures: unknown[] = [];
    for (let next = this.#cleanUps.pop(); next; next = this.#cleanUps.pop()) {
      try {
        await next();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }
}
