// How a command is written, apart from what it does. Front ends and flows both read this.
import type { z } from 'zod';

/** The headings of the help. */
export const GROUPS = ['Look', 'Point', 'Edit', 'Raw input', 'Check', 'Explore', 'Apps', 'System', 'Tooling'] as const;

/** How a command is written. */
export interface Syntax<Name extends string = string, Args extends z.ZodObject = z.ZodObject> {
  readonly name: Name;
  readonly alias?: string;
  readonly group: (typeof GROUPS)[number];
  readonly summary: string;
  /** A command line, without the program's name. */
  readonly example: string;
  readonly args: Args;
  /** The arguments that a command line gives by position. */
  readonly positionals?: readonly string[];
}

export const findCommand = <Found extends Syntax>(commands: readonly Found[], name: string): Found | undefined =>
  commands.find((candidate) => candidate.name === name || candidate.alias === name);
