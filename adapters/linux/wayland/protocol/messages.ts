// The Wayland requests and events that tapsight uses, each declared once, as the protocols' XML files lay them out.

/** In a signature, `i` is a signed word, `u` any other word, `f` fixed-point, `s` a string and `h` a descriptor. */
export type Message = readonly [opcode: number, signature: string];
export type Argument = number | string;

export const REQUEST = {
  /** callback */
  sync: [0, 'u'],
  getRegistry: [1, 'u'],
  /** global, interface, version, id */
  bind: [0, 'usuu'],
  /** id, output */
  getXdgOutput: [1, 'uu'],
  getKeyboard: [1, 'u'],

  /** id, file, size */
  createPool: [0, 'uhi'],
  /** id, offset, width, height, stride, format */
  createBuffer: [0, 'uiiiiu'],
  destroyPool: [1, ''],
  destroyBuffer: [0, ''],
  /** id, with cursor, output */
  captureOutput: [0, 'uiu'],
  /** buffer */
  copyFrame: [0, 'u'],
  destroyFrame: [1, ''],

  /** seat, id */
  createPointer: [0, 'uu'],
  /** time, across, down */
  motion: [0, 'uff'],
  /** time, x, y, width, height */
  motionAbsolute: [1, 'uuuuu'],
  /** time, button, down */
  button: [2, 'uuu'],
  endPointerFrame: [4, ''],
  /** time, axis, distance, notches */
  axisDiscrete: [7, 'uufi'],

  /** seat, id */
  createKeyboard: [0, 'uu'],
  /** format, file, size */
  setKeymap: [0, 'uhu'],
  /** time, key, down */
  key: [1, 'uuu'],
  /** held, latched, locked, group */
  modifiers: [2, 'uuuu'],

  createDataSource: [0, 'u'],
  /** id, seat */
  getDataDevice: [1, 'uu'],
  /** source */
  setSelection: [0, 'u'],
  offerType: [0, 's'],
  /** type, pipe */
  receiveOffer: [0, 'sh'],
  /** Of a source or an offer. */
  destroyData: [1, ''],
} as const satisfies Record<string, Message>;

export const EVENT = {
  /** object, code, text */
  error: [0, 'uus'],
  deleteId: [1, 'u'],
  done: [0, 'u'],
  /** global, interface, version */
  global: [0, 'usu'],
  globalRemoved: [1, 'u'],
  seatCapabilities: [0, 'u'],
  /** format, file, size */
  keymap: [0, 'uhu'],

  /** x, y, millimetres across and down, subpixels, make, model, transform */
  outputGeometry: [0, 'iiiiissi'],
  /** flags, width, height, refresh */
  outputMode: [1, 'uiii'],
  outputScale: [3, 'i'],
  logicalPosition: [0, 'ii'],
  logicalSize: [1, 'ii'],
  outputName: [3, 's'],

  /** format, width, height, stride */
  frameLayout: [0, 'uuuu'],
  frameFlags: [1, 'u'],
  frameReady: [2, 'uuu'],
  frameFailed: [3, ''],

  newOffer: [0, 'u'],
  selection: [1, 'u'],
  offeredType: [0, 's'],
  /** type, pipe */
  sendData: [0, 'sh'],
  sourceCancelled: [1, ''],
} as const satisfies Record<string, Message>;

type Value<Kind> = Kind extends 's' ? string : number;

/** The arguments that a signature stands for. */
export type Values<Signature> = Signature extends `${infer Kind}${infer Rest}` ? [Value<Kind>, ...Values<Rest>] : [];

/** The object, the opcode and the length. */
export const HEADER = 8;
const FIXED_ONE = 256;

const word = (value: number): Buffer => Buffer.from(new Int32Array([value]).buffer);
const padded = (length: number): number => (length + 3) & ~3;

export function encode(
  object: number,
  [opcode, signature]: Message,
  values: readonly Argument[],
): { bytes: Buffer; fds: number[] } {
  const fds: number[] = [];
  const parts = values.flatMap((value, index) => {
    if (typeof value === 'string') {
      const text = Buffer.from(`${value}\0`);
      return [word(text.length), Buffer.concat([text], padded(text.length))];
    }
    if (signature[index] !== 'h') return word(signature[index] === 'f' ? Math.round(value * FIXED_ONE) : value);
    fds.push(value);
    return [];
  });
  const body = Buffer.concat(parts);
  return { bytes: Buffer.concat([word(object), word(((HEADER + body.length) << 16) | opcode), body]), fds };
}

/** Takes the message's descriptors from the front of `fds`. */
export function decode(signature: string, body: Buffer, fds: number[]): Argument[] {
  let at = 0;
  return [...signature].map((kind) => {
    if (kind === 'h') return fds.shift() ?? -1;
    const value = body.readInt32LE(at);
    at += 4;
    if (kind !== 's') return kind === 'u' ? value >>> 0 : kind === 'f' ? value / FIXED_ONE : value;
    const text = body.toString('utf8', at, at + value - 1);
    at += padded(value);
    return text;
  });
}
