// A lock on a file that the system itself holds, so that it ends with its process, however that ends.
import { closeSync, constants, openSync } from 'node:fs';

const OPEN = constants.O_RDWR | constants.O_CREAT;
const MODE = 0o600;
/** Flags that lock a file as it is opened: libuv's UV_FS_O_EXLOCK, and the O_EXLOCK of macOS. Node has no names for them. */
const LOCKING: Partial<Record<NodeJS.Platform, number>> = { win32: 0x10000000, darwin: 0x20 | constants.O_NONBLOCK };
const [LOCK_EX, LOCK_NB, LOCK_UN] = [2, 4, 8];

type TryLock = (file: string) => Disposable | undefined;

function openLocked(file: string, flag: number): Disposable | undefined {
  try {
    const descriptor = openSync(file, OPEN | flag, MODE);
    return { [Symbol.dispose]: () => closeSync(descriptor) };
  } catch (error) {
    if (['EAGAIN', 'EBUSY'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

async function loadFlock(): Promise<TryLock> {
  const { default: koffi } = await import('koffi');
  const flock: (descriptor: number, operation: number) => number = koffi.load(null).func('int flock(int, int)');
  return (file) => {
    const descriptor = openSync(file, OPEN, MODE);
    if (flock(descriptor, LOCK_EX | LOCK_NB) !== 0) return void closeSync(descriptor);
    return {
      [Symbol.dispose]() {
        // A child process that is just starting still shares the descriptor, so closing it may not be enough.
        flock(descriptor, LOCK_UN);
        closeSync(descriptor);
      },
    };
  };
}

const flag = LOCKING[process.platform];

/** Undefined if the file is locked already, also by this process. */
export const tryLock: TryLock = flag === undefined ? await loadFlock() : (file) => openLocked(file, flag);
