// The X11 requests that tapsight makes, each declared once, as the protocol specifications lay them out.

export interface Request {
  /** A core opcode, or an extension's name and its minor opcode. */
  readonly code: number | readonly [extension: string, minor: number];
  /**
   * The arguments in order: `d` the header's data byte, `B` 8 bits, `H` 16, `L` 32, `x` a byte of padding, and `*` a
   * string of bytes.
   */
  readonly layout: string;
  readonly hasReply: boolean;
}

const tell = (code: Request['code'], layout: string): Request => ({ code, layout, hasReply: false });
const ask = (code: Request['code'], layout: string): Request => ({ code, layout, hasReply: true });

export const X = {
  /** depth, id, parent, x, y, width, height, border, class, visual, mask, event mask */
  createWindow: tell(1, 'dLLHHHHHHLLL'),
  /** window, mask, value */
  changeWindowAttributes: tell(2, 'LLL'),
  getWindowAttributes: ask(3, 'L'),
  /** window, mask, values */
  configureWindow: tell(12, 'LHxx*'),
  getGeometry: ask(14, 'L'),
  queryTree: ask(15, 'L'),
  /** length, name */
  internAtom: ask(16, 'Hxx*'),
  /** window, property, type, format, count, data */
  changeProperty: tell(18, 'LLLBxxxL*'),
  /** delete, window, property, type, offset, length */
  getProperty: ask(20, 'dLLLLL'),
  /** owner, selection, time */
  setSelectionOwner: tell(22, 'LLL'),
  /** requestor, selection, target, property, time */
  convertSelection: tell(24, 'LLLLL'),
  /** destination, event mask, event */
  sendEvent: tell(25, 'LL*'),
  /** owner events, window, event mask, pointer mode, keyboard mode, confine to, cursor, time */
  grabPointer: ask(26, 'dLHBBLLL'),
  /** owner events, window, modifiers, keycode, pointer mode, keyboard mode */
  grabKey: tell(33, 'dLHBBBxxx'),
  /** keycode, window, modifiers */
  ungrabKey: tell(34, 'dLHxx'),
  grabServer: tell(36, ''),
  ungrabServer: tell(37, ''),
  queryPointer: ask(38, 'L'),
  /** from, to, x, y */
  translateCoordinates: ask(40, 'LLHH'),
  /** revert to, window, time */
  setInputFocus: tell(42, 'dLL'),
  getInputFocus: ask(43, ''),
  queryKeymap: ask(44, ''),
  freePixmap: tell(54, 'L'),
  /** format, drawable, x, y, width, height, planes */
  getImage: ask(73, 'dLHHHHL'),
  /** length, name */
  queryExtension: ask(98, 'Hxx*'),
  /** count, first keycode, keysyms per keycode, keysyms */
  changeKeyboardMapping: tell(100, 'dBBxx*'),
  /** first keycode, count */
  getKeyboardMapping: ask(101, 'BBxx'),
  /** family, length, address */
  addHost: tell(109, 'BxH*'),

  /** segment */
  shmDetach: tell(['MIT-SHM', 2], 'L'),
  /** drawable, x, y, width, height, planes, format, segment, offset */
  shmGetImage: ask(['MIT-SHM', 4], 'LHHHHLBxxxLL'),
  /** segment, read only */
  shmAttachFd: tell(['MIT-SHM', 6], 'LBxxx'),
  /** event type, detail, delay, root, x, y */
  fakeInput: tell(['XTEST', 2], 'BBxxLLxxxxxxxxHHxxxxxxxx'),
  fixesVersion: ask(['XFIXES', 0], 'LL'),
  getCursorImage: ask(['XFIXES', 4], ''),
  compositeVersion: ask(['Composite', 0], 'LL'),
  /** window, update mode */
  redirectWindow: tell(['Composite', 1], 'LBxxx'),
  /** window, pixmap */
  nameWindowPixmap: tell(['Composite', 6], 'LL'),
  /** count, client, mask */
  queryClientIds: ask(['X-Resource', 4], 'LLL'),
  /** window, active only */
  getMonitors: ask(['RANDR', 42], 'LBxxx'),
  getAtomName: ask(17, 'L'),
  xkbUse: ask(['XKEYBOARD', 0], 'HH'),
  /** device */
  xkbGetState: ask(['XKEYBOARD', 4], 'Hxx'),
  /** device, locks to affect, locks, whether to lock the group, group */
  xkbLock: tell(['XKEYBOARD', 5], 'HBBBBxxxxxx'),
} as const;

export type Argument = number | Buffer;

const WIDTHS: Readonly<Record<string, number>> = { B: 1, H: 2, L: 4 };

/** Fields in little-endian order. Negative numbers are written in two's complement. */
export function pack(layout: string, values: readonly Argument[]): Buffer {
  const rest = [...values];
  const fields = [...layout].map((letter) => {
    if (letter === 'x') return Buffer.alloc(1);
    const value = rest.shift() ?? 0;
    if (typeof value !== 'number') return value;
    const field = Buffer.alloc(4);
    field.writeUInt32LE(value >>> 0);
    return field.subarray(0, WIDTHS[letter]);
  });
  return Buffer.concat(fields);
}

export const words = (...values: readonly number[]): Buffer => pack('L'.repeat(values.length), values);

export const wordsOf = (bytes: Buffer): number[] =>
  Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32LE(4 * index));

/** A whole request, padded to words. libxcb fills in the length. */
export function encode({ code, layout }: Request, major: number, values: readonly Argument[]): Buffer {
  const hasData = layout.startsWith('d');
  const fields =
    typeof code === 'number'
      ? pack(hasData ? `BBxx${layout.slice(1)}` : `Bxxx${layout}`, [major, ...values])
      : pack(`BBxx${layout}`, [major, code[1], ...values]);
  const request = Buffer.alloc((fields.length + 3) & ~3);
  fields.copy(request);
  return request;
}
