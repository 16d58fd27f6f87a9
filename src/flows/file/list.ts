// Finding the flows in a folder, and saying what each needs.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { reading } from '../../session/stored.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { type Flow, loadFlow, MAX_FLOW_BYTES } from './load.ts';
import type { Input } from './scope.ts';
import { STEP_COMMANDS } from './vocabulary.ts';

/** Deep enough for `test/flows/shop/`, and it keeps a listing of a home folder short. */
const LISTED_DEPTH = 3;
const MAX_FOLDERS = 2000;

export interface FlowSummary {
  readonly file: string;
  readonly name?: string;
  readonly description?: string | undefined;
  readonly tags?: readonly string[];
  readonly app?: string | undefined;
  readonly device?: string | undefined;
  readonly steps?: number;
  readonly inputs?: readonly Omit<Input, 'place'>[];
  /** Why it cannot be run. */
  readonly fault?: string;
}

export const summaryOf = ({ file, name, description, tags, app, device, steps, inputs }: Flow): FlowSummary => ({
  ...{ file, name, description, tags, app, device },
  steps: steps.length,
  inputs: inputs.map(({ place: _place, ...input }) => input),
});

/** A project has other YAML too, and a flow that is broken should still be found. */
function looksLikeFlow(file: string): boolean {
  // Without its zero bytes, UTF-16 shows its keys too.
  const text = statSync(file).size <= MAX_FLOW_BYTES ? readFileSync(file, 'latin1').replaceAll('\0', '') : '';
  const has = (key: string): boolean => new RegExp(`(^[^\\w\\s#]*|^\\s*"|[{,]\\s*")${key}"?:`, 'im').test(text);
  const hasStep = (names: string): boolean => new RegExp(`(- |[[{,] ?)(${names}): `).test(text);
  const hasList = has('steps?') || has('start');
  return (
    (has('version') && hasList) ||
    (hasList && hasStep([...STEP_COMMANDS.keys()].join('|'))) ||
    hasStep('click|tap|expect|launch|set-value')
  );
}

/** `isCut` says that a folder was too deep, and `complete` that all others were read. */
export function findFlows(root: string, maxDepth: number): { files: string[]; complete: boolean; isCut: boolean } {
  const found = { files: [] as string[], complete: true, isCut: false };
  const folders = [{ path: root, depth: 0 }];
  for (const [index, { path, depth }] of folders.entries()) {
    if (index === MAX_FOLDERS) return { ...found, complete: false };
    try {
      for (const entry of reading(path, () => readdirSync(path, { withFileTypes: true }))) {
        const file = join(path, entry.name);
        if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
        if (entry.isDirectory() && depth < maxDepth) folders.push({ path: file, depth: depth + 1 });
        else if (entry.isDirectory()) found.isCut = true;
        else if (/\.ya?ml$/i.test(file) && looksLikeFlow(file)) found.files.push(file);
      }
    } catch (error) {
      if (path === root) throw error;
      found.complete = false;
    }
  }
  return found;
}

function describe(file: string, commands: readonly Syntax[]): FlowSummary {
  try {
    return summaryOf(loadFlow(file, commands));
  } catch (error) {
    return { file, fault: messageOf(error) };
  }
}

export function listFlows(root: string, commands: readonly Syntax[]): { flows: FlowSummary[]; complete: boolean } {
  const { files, complete } = findFlows(root, LISTED_DEPTH);
  return { flows: files.map((file) => describe(file, commands)), complete };
}
