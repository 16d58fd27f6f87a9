// A program that opens its argument as a double click would. `start` would read a URL's "&" as a second command.
import { SW_SHOWNORMAL } from './win32/constants.ts';
import { CoInitialize, ShellExecuteW } from './win32/functions.ts';

/** ShellExecute's results up to this one are errors. */
const LAST_ERROR = 32;
const CAUSES: Readonly<Record<number, string>> = {
  2: 'there is no such file',
  3: 'there is no such folder',
  5: 'access is denied',
  31: 'no app is set to open this kind of file or link',
};

CoInitialize(null);
const result = ShellExecuteW(0, null, process.argv[2] ?? '', null, null, SW_SHOWNORMAL);
if (result <= LAST_ERROR) {
  console.error(`Windows could not open it: ${CAUSES[result] ?? `error ${result}`}.`);
  process.exitCode = 1;
}
