// On Windows, a new process gets every inheritable handle of its parent, and Node has no option against that. PowerShell
// passes its own output pipe on this way. A resident process that held it would keep the caller waiting for the output's end.

const HANDLE_FLAG_INHERIT = 1;
/** Handles are multiples of 4. An inherited one keeps the value that it had in the parent, so there are gaps. */
const STEP = 4;
/** The search ends when it has found as many handles as Windows counts, but within these bounds. Wine counts none. */
const [AT_LEAST, AT_MOST] = [0x1000, 0x100000];
const THIS_PROCESS = -1;

type Query = (handle: number, result: [number]) => number;

/** Returns a function that runs `spawn` while no handle of this process can be inherited. Node passes `stdio` all the same. */
export async function loadInheritanceGuard(): Promise<<T>(spawn: () => T) => T> {
  if (process.platform !== 'win32') return (spawn) => spawn();
  const kernel32 = (await import('koffi')).default.load('kernel32.dll');
  const getCount: Query = kernel32.func('int GetProcessHandleCount(intptr_t, _Out_ uint32_t *)');
  const getFlags: Query = kernel32.func('int GetHandleInformation(intptr_t, _Out_ uint32_t *)');
  const setFlags: (handle: number, mask: number, flags: number) => number = kernel32.func(
    'int SetHandleInformation(intptr_t, uint32_t, uint32_t)',
  );

  function listInheritable(): number[] {
    const [count, flags]: [[number], [number]] = [[0], [0]];
    getCount(THIS_PROCESS, count);
    const inheritable = [];
    for (let handle = STEP, found = 0; handle <= (found < count[0] ? AT_MOST : AT_LEAST); handle += STEP) {
      if (!getFlags(handle, flags)) continue;
      found += 1;
      if (flags[0] & HANDLE_FLAG_INHERIT) inheritable.push(handle);
    }
    return inheritable;
  }

  return (spawn) => {
    const handles = listInheritable();
    for (const handle of handles) setFlags(handle, HANDLE_FLAG_INHERIT, 0);
    try {
      return spawn();
    } finally {
      // With the library, this process is the user's own program.
      for (const handle of handles) setFlags(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
  };
}
