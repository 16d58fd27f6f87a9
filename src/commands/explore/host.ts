// The commands, as the explorer uses them.
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { z } from 'zod';
import type { ActionData } from '../../engine/act/act.ts';
import type { SeeingArgs } from '../../engine/options.ts';
import type { Host } from '../../explore/run/host.ts';
import { path } from '../../syntax/arguments.ts';
import { findCommand } from '../../syntax/syntax.ts';
import { call } from '../call.ts';
import type { Command, Context } from '../command.ts';
import { seeing } from '../options.ts';

export const mapOption = path('The folder of an `explore`. From now on, looks name their screens').meta({
  unit: 'FOLDER',
});

/** Points are kept in captured pixels, so the size of the caller's image is no option here. */
export const looking = { mode: seeing.mode, lang: seeing.lang, words: seeing.words, detector: seeing.detector };

/** With whole paths, since they are stored. */
export function lookingOf(
  { client: { cwd } }: Context,
  { mode, lang, words, detector }: SeeingArgs,
): Record<string, string> {
  const given = { mode, lang, words: words && resolve(cwd, words), detector: detector && resolve(cwd, detector) };
  return Object.fromEntries(Object.entries(given).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

export function hostFor(context: Context, round: string): Host {
  const origin = { run: randomUUID().slice(0, 8), round, step: round };
  return {
    ...context,
    send(name, args, cwd) {
      const command = findCommand(context.commands, name) as Command<string, z.ZodObject, Partial<ActionData>>;
      return call(context, command, args, { origin, cwd });
    },
  };
}

/** Loaded on first use, since it would slow the start of every other command. */
export const loadWalks = () => import('../../explore/goto.ts');

export async function useMap({ session, client }: Context, folder: string): Promise<void> {
  (await loadWalks()).useMap(session, resolve(client.cwd, folder));
}
