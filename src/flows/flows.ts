// What the `flow`, `job`, `test` and `init` commands load on first use.
export { readItems } from './data/items.ts';
export { jsonSchemaOf } from './file/json-schema.ts';
export { listFlows, summaryOf } from './file/list.ts';
export { loadFlow } from './file/load.ts';
export { launchFault } from './file/step.ts';
export { planJob } from './jobs/binding.ts';
export { saveFlow } from './record/save.ts';
export { parseSet } from './run/inputs.ts';
export { checkRounds, planRun } from './run/plan.ts';
export { progressOf, uncertainIn } from './run/resume.ts';
export { runPlan } from './run/run.ts';
export { writeStarter } from './suite/starter.ts';
export { runSuite } from './suite/suite.ts';
