// Some display variables name a file that gets a new name at each login, so a client's saved configuration goes stale.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Env } from '../core/adapter.ts';

/** The part of the name that stays the same: for GNOME, KDE and sway. */
const PREFIXES = { XAUTHORITY: /^(\.mutter-Xwaylandauth\.|xauth_)/, SWAYSOCK: /^sway-ipc\./ };

/** The user's newest file of the same kind in the same folder. */
function replacementFor(path: string, kind: RegExp): string | undefined {
  const [prefix] = kind.exec(basename(path)) ?? [];
  if (!prefix || existsSync(path)) return undefined;
  try {
    return readdirSync(dirname(path))
      .filter((name) => name.startsWith(prefix))
      .map((name) => join(dirname(path), name))
      .map((file) => ({ file, facts: statSync(file) }))
      .filter(({ facts }) => facts.uid === process.getuid?.())
      .sort((a, b) => b.facts.mtimeMs - a.facts.mtimeMs)[0]?.file;
  } catch {
    return undefined;
  }
}

/** `env`, with the files of an earlier login replaced by those of this one. */
export function withCurrentLogin(env: Env): Env {
  const replaced = Object.entries(PREFIXES).flatMap(([name, kind]) => {
    const file = replacementFor(env[name] ?? '', kind);
    return file ? [[name, file]] : [];
  });
  return { ...env, ...Object.fromEntries(replaced) };
}
