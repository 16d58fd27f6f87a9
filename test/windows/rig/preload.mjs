// Loaded into every Node process under Wine, to make up for where Wine is not Windows.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const { WINE_RIG_PACKAGE, WINE_RIG_ELEVATED } = process.env;
const PADDING = Array(6).fill(0);
const ERROR_ACCESS_DENIED = 5;

/** Under Wine, koffi hangs in calls such as GetForegroundWindow unless it sets more of the stack aside for arguments. */
function padded(library, prototype) {
  const call = library.func(prototype.replace(/\)$/, `${', int'.repeat(PADDING.length)})`).replace('(void, ', '('));
  return (...args) => call(...args, ...PADDING);
}

/** Wine has no integrity levels. For the window that a test names, PostMessage fails as Microsoft documents it. */
function shielding(postMessage, setLastError) {
  return (window, ...rest) => {
    const isElevated = existsSync(WINE_RIG_ELEVATED) && readFileSync(WINE_RIG_ELEVATED, 'utf8') === String(window);
    if (!isElevated) return postMessage(window, ...rest);
    setLastError(ERROR_ACCESS_DENIED);
    return 0;
  };
}

if (!process.argv[1]?.endsWith('tapsight.cjs')) {
  const installed = createRequire(WINE_RIG_PACKAGE)
    .resolve('koffi')
    .replace(/\.cjs$/, '.js');
  const { default: koffi } = await import(pathToFileURL(installed));
  const { load } = koffi;
  const setLastError = padded(load('kernel32.dll'), 'void SetLastError(uint32_t)');
  koffi.load = (name) => {
    const library = load(name);
    return {
      func(prototype) {
        const call = padded(library, prototype);
        return prototype.includes(' PostMessageW(') ? shielding(call, setLastError) : call;
      },
    };
  };
}
