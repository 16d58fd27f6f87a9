// The programs that a run has started.
import { TapsightError } from '../../core/errors.ts';
import { isApp } from '../../core/look/window-choice.ts';
import { endLaunch } from '../../engine/resolve/app-end.ts';
import type { Launch } from '../../session/current-app.ts';
import type { Session } from '../../session/session.ts';
import type { PlannedStep } from './plan.ts';
import type { StepWindow, Surface } from './step-window.ts';

export class Launches {
  readonly #session: Session;
  /** For a test: nothing that ran before may carry over into it, and nothing is left running. */
  readonly #isFresh: boolean;
  readonly #started: { readonly launch: Launch; readonly isProgram: boolean }[] = [];

  constructor(session: Session, isFresh: boolean) {
    this.#session = session;
    this.#isFresh = isFresh;
  }

  /** Whether all that it has started has ended. */
  get haveEnded(): boolean {
    return this.#started.every(({ launch }) => launch.app.exit() !== undefined);
  }

  /** Plays a step, and keeps whatever it starts. */
  async around<T>(step: PlannedStep, window: StepWindow, play: (step: PlannedStep) => Promise<T>): Promise<T> {
    const ready = this.#isFresh ? await this.#afresh(step, window) : step;
    const [earlier] = this.#session.launches;
    const isProgram = step.kind.syntax.name === 'launch';
    const started = (): Launch | undefined =>
      this.#session.launches[0] === earlier ? undefined : this.#session.launches[0];
    const result = await play(ready).finally(() => {
      const launch = started();
      if (launch) this.#started.push({ launch, isProgram });
    });
    const launch = started();
    if (launch && this.#isFresh && isProgram) this.#requireOwnProcess(launch);
    return result;
  }

  /** A test keeps to the copy of an app that it has started, and away from one that was open already. */
  pinned(surface: Surface): Surface {
    const { app } = surface;
    if (!this.#isFresh || app === undefined) return surface;
    const { window, windowsBefore = [] } =
      this.#started.findLast(({ launch, isProgram }) => isProgram && launch.window && isApp(launch.window, app))
        ?.launch ?? {};
    const hasTwin = window?.device === 'desktop' && windowsBefore.some((other) => isApp(other, app));
    return hasTwin ? { ...surface, pid: window.pid } : surface;
  }

  /** A private start has no data that anybody could miss. Any other is ended only for a test. */
  async end(): Promise<void> {
    for (const { launch, isProgram } of this.#started)
      if (launch.home || (this.#isFresh && isProgram)) await endLaunch(this.#session, launch);
  }

  /** A phone would only bring a running app to the front, and a browser would keep its cookies. */
  async #afresh(step: PlannedStep, { surface: { device }, commands }: StepWindow): Promise<PlannedStep> {
    const { kind, args } = step;
    const isFirst = (program?: unknown): boolean =>
      !this.#started.some(({ launch }) =>
        program === undefined ? launch.device === device : launch.program === program,
      );
    if (kind.syntax.name === 'open' && device === 'browser' && isFirst())
      return { ...step, args: { private: true, ...args } };
    if (kind.syntax.name === 'launch' && device?.startsWith('android') && isFirst(args.program)) {
      const app = String(args.program).split('/')[0];
      await commands.run('close-app', { app, device, force: true }).catch((error: unknown) => {
        if (!['APP_NOT_FOUND', 'APP_EXITED'].includes(TapsightError.from(error).code)) throw error;
      });
    }
    return step;
  }

  #requireOwnProcess({ window, windowsBefore }: Launch): void {
    if (window?.device !== 'desktop' || !windowsBefore.some(({ pid }) => pid !== undefined && pid === window.pid))
      return;
    throw new TapsightError(
      'ACTION_FAILED',
      `${window.app} was running already, and the new start went to that process.`,
      {
        hint: 'Close it, or run the tests in a session with a virtual desktop.',
        details: { reason: 'not-fresh' },
      },
    );
  }
}
