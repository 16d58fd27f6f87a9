// Whether a game has locked the pointer: it has hidden the cursor, and holds a grab.
import { type Connection, CW_EVENT_MASK } from './connection.ts';
import { wordsOf, X } from './requests.ts';

const INPUT_ONLY = 2;
const ASYNCHRONOUS = 1;
const ALREADY_GRABBED = 1;
const ANY_BUTTON = 0x1f00;

export function watchLock(x: Connection): () => Promise<boolean> {
  let ready: Promise<number> | undefined;
  let wasLocked = false;

  async function prepare(): Promise<number> {
    const window = x.newId();
    await Promise.all([
      x.call(X.fixesVersion, 4, 0),
      x.call(X.createWindow, 0, window, x.root, 0, 0, 1, 1, 0, INPUT_ONLY, 0, CW_EVENT_MASK, 0),
    ]);
    return window;
  }

  return async () => {
    if (!x.has('XFIXES')) return false;
    ready ??= prepare();
    const window = await ready;
    // A grab on a window that is not shown always fails, so no app sees it. The reason tells whether another holds one.
    const [grab, pointer] = await Promise.all([
      x.call(X.grabPointer, 0, window, 0, ASYNCHRONOUS, ASYNCHRONOUS, 0, 0, 0),
      x.call(X.queryPointer, x.root),
    ]);
    // A button that is down grabs the pointer too.
    if (pointer.readUInt16LE(24) & ANY_BUTTON) return wasLocked;
    const cursor =
      grab.readUInt8(1) === ALREADY_GRABBED ? await x.call(X.getCursorImage).catch(() => undefined) : undefined;
    wasLocked = cursor !== undefined && wordsOf(cursor.subarray(32)).every((pixel) => pixel >>> 24 === 0);
    return wasLocked;
  };
}
