// Android's settings of the current user, as parts of a script.
import { type Script, sh } from './script.ts';

type Table = 'system' | 'secure' | 'global';

/** Prints the value. A setting that was never written reads as "null", and means 0. */
export const getSetting = (table: Table, name: string): Script =>
  sh`settings --user current get ${table} ${name} 2>/dev/null | sed 's/^null$/0/'`;

/** Prints nothing, so it also works after adb has closed the script's output. */
export const putSetting = (table: Table, name: string, value: Script | number): Script =>
  sh`settings --user current put ${table} ${name} ${value} >/dev/null 2>&1`;
