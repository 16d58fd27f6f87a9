import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { command } from '../command.ts';

/** The agent skill is the guide's one source. */
export async function readGuide(): Promise<{ text: string }> {
  const skill = await readFile(new URL(import.meta.resolve('#skill')), 'utf8');
  return { text: skill.replace(/^---\r?\n.*?\n---\r?\n/s, '').trim() };
}

export const guide = command({
  name: 'guide',
  group: 'Tooling',
  summary: 'Print the short guide for agents: the loop, refs, when a retry is safe, games',
  example: 'guide',
  effect: 'reads',
  traced: false,
  args: z.strictObject({}),
  run: readGuide,
  alone: readGuide,
  render: ({ text }) => text,
});
