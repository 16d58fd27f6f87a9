// Shell commands for the device. adb hands its shell one string, and quotes nothing.
import { escapeArg } from '@yume-chan/adb';

/** Only `sh` makes one, so no outside text reaches the shell unquoted. */
export interface Script {
  readonly source: string;
}

type Part = string | number | Script | readonly string[];

function quoted(part: Part): string {
  if (typeof part === 'number') return String(part);
  if (typeof part === 'string') return escapeArg(part);
  return 'source' in part ? part.source : part.map(escapeArg).join(' ');
}

/** Each string that is put in becomes one word, whatever it holds. */
export const sh = (literals: TemplateStringsArray, ...parts: readonly Part[]): Script => ({
  source: String.raw({ raw: literals }, ...parts.map(quoted)),
});

export const inTurn = (scripts: readonly Script[]): Script => ({
  source: scripts.map(({ source }) => source).join('; '),
});

/** The one folder that the shell user may write to. */
export const tempFile = (name: string): Script => sh`"\${TMPDIR:-/data/local/tmp}"/${name}`;
