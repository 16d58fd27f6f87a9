// Core Foundation and Objective-C, as far as the pasteboard, the window list and running apps need them.
import { bytesAt, declareIn, libraryAt } from '../../desktop/native.ts';

export type Ref = bigint | null;

export const pathOf = (name: string): string => `/System/Library/Frameworks/${name}.framework/${name}`;

const [cf, objc] = [declareIn(pathOf('CoreFoundation')), declareIn('/usr/lib/libobjc.A.dylib')];

export const CFRelease = cf<(object: Ref) => void>('void CFRelease(void *)');
export const CFDataGetBytePtr = cf<(data: Ref) => bigint>('void *CFDataGetBytePtr(void *)');
const CFDataGetLength = cf<(data: Ref) => number>('long CFDataGetLength(void *)');

const getClass = objc<(name: string) => Ref>('void *objc_getClass(const char *)');
const selector = objc<(name: string) => Ref>('void *sel_registerName(const char *)');
const pushPool = objc<() => Ref>('void *objc_autoreleasePoolPush(void)');
const popPool = objc<(pool: Ref) => void>('void objc_autoreleasePoolPop(void *)');

/** On Apple silicon, objc_msgSend must be called by each method's own prototype. */
function method<Args extends unknown[], Result>(name: string, result: string, ...types: string[]) {
  const prototype = `${result} objc_msgSend(${['void *', 'void *', ...types].join(', ')})`;
  const send = objc<(receiver: Ref, selector: Ref, ...args: Args) => Result>(prototype);
  return (receiver: Ref, ...args: Args): Result => send(receiver, selector(name), ...args);
}

const stringWith = method<[string], Ref>('stringWithUTF8String:', 'void *', 'const char *');
const textOf = method<[], string | null>('UTF8String', 'const char *');
const isValidJson = method<[Ref], boolean>('isValidJSONObject:', 'bool', 'void *');
const jsonOf = method<[Ref, 0, null], Ref>('dataWithJSONObject:options:error:', 'void *', 'void *', 'ulong', 'void *');
const generalPasteboard = method<[], Ref>('generalPasteboard', 'void *');
const clearContents = method<[], number>('clearContents', 'long');
const stringForType = method<[Ref], Ref>('stringForType:', 'void *', 'void *');
const setString = method<[Ref, Ref], boolean>('setString:forType:', 'bool', 'void *', 'void *');
const appWithPid = method<[number], Ref>('runningApplicationWithProcessIdentifier:', 'void *', 'int');
const activateWith = method<[number], boolean>('activateWithOptions:', 'bool', 'ulong');
const numberWith = method<[boolean], Ref>('numberWithBool:', 'void *', 'bool');
const dictionaryWith = method<[Ref, Ref], Ref>('dictionaryWithObject:forKey:', 'void *', 'void *', 'void *');

const PLAIN_TEXT = 'public.utf8-plain-text';
const IGNORING_OTHER_APPS = 2;

/** With no run loop to do it, what Cocoa hands out is freed here. */
function withClass<T>(name: string, use: (kind: Ref) => T): T {
  libraryAt(pathOf('AppKit'));
  const pool = pushPool();
  try {
    return use(getClass(name));
  } finally {
    popPool(pool);
  }
}

const nsString = (text: string): Ref => stringWith(getClass('NSString'), text);

/** Calls `use` with a dictionary in which `key` is true. */
export const withOption = <T>(key: string, use: (options: Ref) => T): T =>
  withClass('NSDictionary', (kind) => use(dictionaryWith(kind, numberWith(getClass('NSNumber'), true), nsString(key))));

/** Takes over a Core Foundation array or dictionary, and gives it as plain data. */
export const takePlain = (object: Ref): unknown =>
  withClass('NSJSONSerialization', (serialization) => {
    if (!object) throw new Error('this login has no desktop');
    try {
      const data = isValidJson(serialization, object) ? jsonOf(serialization, object, 0, null) : null;
      if (!data) throw new Error('the system gave something other than plain data');
      return JSON.parse(bytesAt(CFDataGetBytePtr(data), CFDataGetLength(data)).toString());
    } finally {
      CFRelease(object);
    }
  });

export const readClipboard = async (): Promise<string | undefined> =>
  withClass(
    'NSPasteboard',
    (kind) => textOf(stringForType(generalPasteboard(kind), nsString(PLAIN_TEXT))) ?? undefined,
  );

export const writeClipboard = async (text: string | undefined): Promise<void> =>
  withClass('NSPasteboard', (kind) => {
    const pasteboard = generalPasteboard(kind);
    clearContents(pasteboard);
    if (text === undefined || setString(pasteboard, nsString(text), nsString(PLAIN_TEXT))) return;
    throw new Error('it would not take the text');
  });

export const activateApp = (pid: number): boolean =>
  withClass('NSRunningApplication', (kind) => activateWith(appWithPid(kind, pid), IGNORING_OTHER_APPS));
