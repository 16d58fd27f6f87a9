// Holding a job's binding against the flow and the material as they are today.

import type { Env } from '../../core/adapter.ts';
import { badArgs } from '../../core/errors.ts';
import { invalidFile } from '../../session/stored.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { loadFlow } from '../file/load.ts';
import { isOnePlaceholder } from '../file/placeholders.ts';
import { type Plan, planRun, variableOf } from '../run/plan.ts';
import { bindingOf, type Job } from './job.ts';

/** `firstRun` starts the schedule of a job that has an interval and no start. With no `env`, secrets are not asked for. */
export function planJob(job: Job, commands: readonly Syntax[], firstRun: string, env?: Env): Plan {
  const { flow: file, set, app, cwd } = bindingOf(job);
  const { times, each, start, everyMs } = job.user;
  const flow = loadFlow(file, commands);
  const exposed = flow.inputs.find(
    ({ name, secret }) => secret && Object.hasOwn(set, name) && !isOnePlaceholder(set[name] ?? ''),
  );
  if (exposed)
    throw badArgs(
      `The secret "${exposed.name}" would be stored in the job.`,
      `Put it in ${variableOf(exposed.name)} when the job runs.`,
    );
  const aimless = flow.steps.find(({ kind, options }) => kind.options.has('app') && !options.app);
  if (aimless && !(app ?? flow.app)) {
    throw invalidFile(
      `${aimless.place}: the step names no app, and a job never takes whichever is in front.`,
      'Give the flow an `app`, or bind it with --app.',
    );
  }
  const schedule = start || everyMs ? { start: start ?? firstRun, everyMs: everyMs ?? 0 } : undefined;
  return planRun(flow, { times, each, set, schedule }, { cwd, env });
}
