// Whose turn it is to send input in a session. An action has a turn, and so has a whole run of a flow or a batch.
import { TapsightError } from '../core/errors.ts';
import { cancelled } from '../core/time.ts';
import type { Client } from './server.ts';

/** A run may last for hours. An action that waited for all of it would meet another screen than its caller saw. */
export const RUN_WAIT_MS = 30_000;

type Asker = Pick<Client, 'signal' | 'progress'>;

interface Claim {
  /** One request's signal is shared by all the commands that the request runs, so it tells requests apart. */
  readonly request: AbortSignal;
  /** What the run is called. Undefined for one action. */
  readonly run: string | undefined;
  readonly begin: () => void;
}

export class Turns {
  /** The first has the turn, and the others wait in order. */
  readonly #claims: Claim[] = [];

  /** Whether another request's run has the session's input. */
  hasOtherRun({ signal }: Asker): boolean {
    const [holder] = this.#claims;
    return holder?.run !== undefined && holder.request !== signal;
  }

  /** Whether a turn would begin at once. */
  isFreeFor({ signal }: Asker): boolean {
    return (this.#claims[0]?.request ?? signal) === signal;
  }

  /** Waits for the actions before it, but only for a while for a run. */
  forAction(asker: Asker): Promise<Disposable> {
    return this.#take(asker, undefined);
  }

  /** Waits for as long as it takes. The run's own actions then go ahead at once. */
  forRun(asker: Asker, name: string): Promise<Disposable> {
    return this.#take(asker, name);
  }

  async #take({ signal, progress }: Asker, run: string | undefined): Promise<Disposable> {
    if (signal.aborted) throw cancelled();
    if (this.#claims[0]?.request === signal) return { [Symbol.dispose]() {} };
    const runAhead = (): string | undefined => this.#claims.find((other) => other.run !== undefined)?.run;
    const ahead = runAhead();
    let [begin, giveUp] = [(): void => {}, (_: TapsightError): void => {}];
    const turn = new Promise<void>((resolve, reject) => {
      [begin, giveUp] = [resolve, reject];
    });
    const claim = { request: signal, run, begin };
    if (this.#claims.push(claim) === 1) begin();
    if (ahead) progress(`waiting for ${ahead} to end`);

    const onAbort = (): void => giveUp(cancelled());
    const isBehindRun = (): boolean => this.#claims.slice(0, this.#claims.indexOf(claim)).some((other) => other.run);
    const onTimeout = (): void => void (ahead && isBehindRun() && giveUp(busy(ahead)));
    const timer = ahead && !run ? setTimeout(onTimeout, RUN_WAIT_MS) : undefined;
    signal.addEventListener('abort', onAbort);
    try {
      await turn;
      return { [Symbol.dispose]: () => this.#leave(claim) };
    } catch (error) {
      this.#leave(claim);
      throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', onAbort);
    }
  }

  #leave(claim: Claim): void {
    const at = this.#claims.indexOf(claim);
    if (at >= 0) this.#claims.splice(at, 1);
    if (at === 0) this.#claims[0]?.begin();
  }
}

const busy = (run: string): TapsightError =>
  new TapsightError('ACTION_FAILED', `This session's input is in use by ${run}. Nothing was sent.`, {
    hint: 'Wait for it to end, or interrupt its command. Looks still work.',
    details: { reason: 'busy' },
  });
