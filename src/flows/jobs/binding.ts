// Holding a job's binding against the flow and the input data as they are today.

import type { Env } from '../../core/adapter.ts';
import { badArgs } from '../../core/errors.ts';
import { invalidFile } from '../../session/stored.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { loadFlow } from '../file/load.ts';
import { isOnePlaceholder } from '../file/placeholders.ts';
import type { Step } from '../file/step.ts';
import { variableOf } from '../run/inputs.ts';
import { type Plan, planRun } from '../run/plan.ts';

import { bindingOf, type Job } from './job.ts';

/** A `when` or a `repeat` passes its app on, and needs none if it looks at nothing. */
function stepWithNoApp(steps: readonly Step[]): Step | undefined {
  for (const step of steps.filter(({ kind, options }) => kind.options.has('app') && !options.app)) {
    const looks = step.kind.bodies.length === 0 || (Object.keys(step.places).length > 0 && !('equals' in step.options));
    const found = looks ? step : stepWithNoApp([...step.body, ...step.otherwise]);
    if (found) return found;
  }
  return undefined;
}

/** `firstRun` starts the schedule of a job that has an interval and no start. With no `env`, secrets are not asked for. */
export async function planJob(job: Job, commands: readonly Syntax[], firstRun: string, env?: Env): Promise<Plan> {
  const { flow: file, set, app, cwd } = bindingOf(job);
  const { times, each, sheet, encoding, rows, start, everyMs } = job.user;
  const flow = loadFlow(file, commands);
  const exposed = flow.inputs.find(
    ({ name, secret }) => secret && Object.hasOwn(set, name) && !isOnePlaceholder(set[name] ?? ''),
  );
  if (exposed)
    throw badArgs(
      `The secret "${exposed.name}" would be stored in the job.`,
      `Put it in ${variableOf(exposed.name)} when the job runs.`,
    );
  const aimless = stepWithNoApp(flow.steps);
  if (aimless && !(app ?? flow.app)) {
    throw invalidFile(
      `${aimless.place}: the step names no app, and a job never takes whichever is in front.`,
      'Give the flow an `app`, or bind it with --app.',
    );
  }
  const schedule = start || everyMs ? { start: start ?? firstRun, everyMs: everyMs ?? 0 } : undefined;
  return planRun(flow, { times, each, sheet, encoding, rows, set, schedule }, { cwd, env });
}
