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

const KEYEVENTF_UNICODE = 4;
const GA_ROOT = 2;

/** Makes Wine's Notepad like that of Windows 11, by its editor's class and by garbling Unicode key events. */
function notepadOf11(user32) {
  const getClassName = padded(user32, 'int GetClassNameW(intptr_t, _Out_ void *, int)');
  const getAncestor = padded(user32, 'intptr_t GetAncestor(intptr_t, uint32_t)');
  const getFront = padded(user32, 'intptr_t GetForegroundWindow(void)');
  const classOf = (window) => {
    const buffer = Buffer.alloc(512);
    return buffer.toString('utf16le', 0, 2 * getClassName(window, buffer, 256));
  };
  const garbled = (input) =>
    input.u.ki?.dwFlags & KEYEVENTF_UNICODE ? { ...input, u: { ki: { ...input.u.ki, wScan: 0x64 } } } : input;
  return {
    GetClassNameW: (call) => (window, buffer, length) =>
      classOf(window) === 'Edit' && classOf(getAncestor(window, GA_ROOT)) === 'Notepad'
        ? buffer.write('RichEditD2DPT', 'utf16le') / 2
        : call(window, buffer, length),
    SendInput: (call) => (count, inputs, size) =>
      call(count, classOf(getFront()) === 'Notepad' ? inputs.map(garbled) : inputs, size),
  };
}

if (!process.argv[1]?.endsWith('tapsight.cjs')) {
  const installed = createRequire(WINE_RIG_PACKAGE)
    .resolve('koffi')
    .replace(/\.cjs$/, '.js');
  const { default: koffi } = await import(pathToFileURL(installed));
  const { load } = koffi;
  const setLastError = padded(load('kernel32.dll'), 'void SetLastError(uint32_t)');
  const wrappers = { ...notepadOf11(load('user32.dll')), PostMessageW: (call) => shielding(call, setLastError) };
  koffi.load = (name) => {
    const library = load(name);
    return {
      func(prototype) {
        const call = padded(library, prototype);
        return wrappers[/(\w+)\(/.exec(prototype)[1]]?.(call) ?? call;
      },
    };
  };
}
