// Which flows of a folder are tests.
import { realpathSync, statSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { badArgs, type Failure, TapsightError } from '../../core/errors.ts';
import { invalidFile, reading } from '../../session/stored.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { findFlows } from '../file/list.ts';
import { type Flow, loadFlow } from '../file/load.ts';
import { shardFilter } from '../run/plan.ts';

const MAX_DEPTH = 12;

export interface Test {
  readonly file: string;
  /** Its path from the folder, with forward slashes. */
  readonly path: string;
  /** A flow that cannot be read is a test that fails. */
  readonly flow: Flow | Failure;
}

export interface Choice {
  readonly tag?: readonly string[] | undefined;
  readonly skipTag?: readonly string[] | undefined;
  readonly shard?: string | undefined;
}

export const isFlow = (flow: Test['flow']): flow is Flow => 'steps' in flow;

export const startsItsApp = ({ start, steps }: Flow): boolean =>
  start.length > 0 || steps.slice(0, 2).some(({ kind }) => ['launch', 'open'].includes(kind.syntax.name));

function testsIn(root: string, commands: readonly Syntax[]): Test[] {
  const isFolder = reading(root, () => statSync(root)).isDirectory();
  const { files, complete, isCut } = isFolder
    ? findFlows(root, MAX_DEPTH)
    : { files: [root], complete: true, isCut: false };
  if (!complete || isCut)
    throw invalidFile(
      `Not every folder under ${root} could be searched, so a test could be missed.`,
      'Name the folder that holds the flows.',
    );
  const testOf = (file: string): Test => {
    const path = isFolder ? relative(root, file).replaceAll(sep, '/') : basename(file);
    try {
      return { file, path, flow: loadFlow(file, commands) };
    } catch (error) {
      return { file, path, flow: TapsightError.from(error).toJSON() };
    }
  };
  // By code point, so that every machine of a sharded run finds the same order.
  const all = files.map(testOf).sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  const included = new Set(all.flatMap(({ flow }) => (isFlow(flow) ? flow.includes : [])));
  const isPart = ({ file, flow }: Test): boolean =>
    isFlow(flow) && !startsItsApp(flow) && included.has(realpathSync(file));
  return all.filter((test) => !isPart(test));
}

const tagsOf = (words: readonly string[] = []): string[] =>
  words
    .flatMap((word) => word.split(/[\s,]+/))
    .filter(Boolean)
    .map((tag) => tag.normalize('NFC').toLowerCase());

/** `all` are those that the tags choose, and `own` the shard's part of them. */
export function chooseTests(root: string, commands: readonly Syntax[], choice: Choice): { all: Test[]; own: Test[] } {
  const found = testsIn(root, commands);
  if (found.length === 0)
    throw invalidFile(`There is no flow in ${root}.`, 'Name their folder, or write one with `tapsight init`.');
  const [wanted, unwanted] = [tagsOf(choice.tag), tagsOf(choice.skipTag)];
  const known = [...new Set(found.flatMap(({ flow }) => (isFlow(flow) ? tagsOf(flow.tags) : [])))];
  const hint = `The flows have ${known.length > 0 ? `the tags ${known.join(', ')}` : 'no tags'}.`;
  const stray = wanted.find((tag) => !known.includes(tag));
  if (stray !== undefined && found.every(({ flow }) => isFlow(flow)))
    throw badArgs(`No flow has the tag "${stray}".`, hint);
  const has = (flow: Flow, tags: readonly string[]): boolean => tagsOf(flow.tags).some((tag) => tags.includes(tag));
  const all = found.filter(
    ({ flow }) => !isFlow(flow) || ((wanted.length === 0 || has(flow, wanted)) && !has(flow, unwanted)),
  );
  if (all.length === 0) throw badArgs('The tags leave no flow to run.', hint);
  return { all, own: all.filter(shardFilter(choice.shard)) };
}
