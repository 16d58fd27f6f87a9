// Finding the flows in a folder, and saying what each needs.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { reading } from '../../session/stored.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { type Flow, type Input, loadFlow, MAX_FLOW_BYTES } from './load.ts';

/** Deep enough for `test/flows/shop/`, and it keeps a listing of a home folder short. */
const MAX_DEPTH = 3;
const MAX_FOLDERS = 2000;

export interface FlowSummary {
  readonly file: string;
  readonly name?: string;
  readonly description?: string | undefined;
  readonly app?: string | undefined;
  readonly device?: string | undefined;
  readonly steps?: number;
  readonly inputs?: readonly Omit<Input, 'place'>[];
  /** Why it cannot be run. */
  readonly fault?: string;
}

export const summaryOf = ({ file, name, description, app, device, steps, inputs }: Flow): FlowSummary => ({
  ...{ file, name, description, app, device },
  steps: steps.length,
  inputs: inputs.map(({ place: _place, ...input }) => input),
});

/** A project has other YAML too, and a flow that is broken should still be listed. */
function looksLikeFlow(file: string): boolean {
  const text = statSync(file).size <= MAX_FLOW_BYTES ? readFileSync(file, 'utf8') : '';
  return /^\ufeff?version:/m.test(text) && /^\ufeff?steps:/m.test(text);
}

export function listFlows(root: string, commands: readonly Syntax[]): { flows: FlowSummary[]; complete: boolean } {
  const [flows, folders]: [FlowSummary[], { path: string; depth: number }[]] = [[], [{ path: root, depth: 0 }]];
  let complete = true;
  for (const [index, { path, depth }] of folders.entries()) {
    if (index === MAX_FOLDERS) return { flows, complete: false };
    try {
      for (const entry of reading(path, () => readdirSync(path, { withFileTypes: true }))) {
        const file = join(path, entry.name);
        if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
        if (entry.isDirectory() && depth < MAX_DEPTH) folders.push({ path: file, depth: depth + 1 });
        if (entry.isFile() && /\.ya?ml$/i.test(file) && looksLikeFlow(file)) flows.push(describe(file, commands));
      }
    } catch (error) {
      if (path === root) throw error;
      complete = false;
    }
  }
  return { flows, complete };
}

function describe(file: string, commands: readonly Syntax[]): FlowSummary {
  try {
    return summaryOf(loadFlow(file, commands));
  } catch (error) {
    return { file, fault: messageOf(error) };
  }
}
