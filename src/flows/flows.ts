// What the `flow` and `job` commands load on first use.
export { jsonSchemaOf } from './file/json-schema.ts';
export { listFlows, summaryOf } from './file/list.ts';
export { loadFlow } from './file/load.ts';
export { launchFault } from './file/step.ts';
export { planJob } from './jobs/binding.ts';
export { saveFlow } from './record/save.ts';
export { readMaterial } from './run/material.ts';
export { checkRounds, parseSet, planRun } from './run/plan.ts';
export { progressOf } from './run/resume.ts';
export { runPlan } from './run/run.ts';
