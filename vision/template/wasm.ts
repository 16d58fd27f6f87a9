// Just enough of WebAssembly's binary format to write a few loops with vector instructions, which JavaScript lacks.
// The loops are assembled when they are first used, so there is no compiler to install and no binary to ship.

/** Bytes, nested as the expressions are. */
export type Code = number | readonly Code[];

const bytesOf = (code: Code): number[] => (typeof code === 'number' ? [code] : code.flatMap(bytesOf));

/** LEB128. The second kind leaves a 0 where a sign would be. Neither is used for a negative number. */
const unsigned = (value: number): Code => (value < 128 ? value : [128 | (value & 127), unsigned(value >> 7)]);
const signed = (value: number): Code => (value < 64 ? value : [128 | (value & 127), signed(value >> 7)]);

const list = (items: readonly Code[]): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => list(bytesOf(code));
const named = (name: string): Code => list([...Buffer.from(name)]);

const [I32, F32, V128, NO_RESULT, END, VECTOR] = [0x7f, 0x7d, 0x7b, 0x40, 0x0b, 0xfd];

const scalar =
  (opcode: number) =>
  (...operands: Code[]): Code => [operands, opcode];
const vector =
  (opcode: number) =>
  (...operands: Code[]): Code => [operands, VECTOR, unsigned(opcode)];
const load =
  (...opcode: number[]) =>
  (address: Code, offset = 0): Code => [address, opcode, 0, unsigned(offset)];
const store =
  (...opcode: number[]) =>
  (address: Code, value: Code, offset = 0): Code => [address, value, opcode, 0, unsigned(offset)];

// Instructions have the names that the specification gives them.
export const i32 = {
  const: (value: number): Code => [0x41, signed(value)],
  load: load(0x28),
  store: store(0x36),
  ltU: scalar(0x49),
  add: scalar(0x6a),
  sub: scalar(0x6b),
};
export const v128 = {
  /** Four bytes, repeated. */
  const: (...bytes: number[]): Code => [VECTOR, 12, bytes, bytes, bytes, bytes],
  load: load(VECTOR, 0),
  load32Splat: load(VECTOR, 9),
  store: store(VECTOR, 11),
  and: vector(78),
  or: vector(80),
  xor: vector(81),
  anyTrue: vector(83),
};
export const i8x16 = {
  /** Picks four 32-bit lanes from the eight of two vectors. */
  shuffle: (first: Code, second: Code, lanes: readonly number[]): Code => [
    first,
    second,
    VECTOR,
    13,
    lanes.map((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)),
  ],
  narrowU: vector(102),
};
export const i16x8 = {
  narrowU: vector(134),
  extendLowS: vector(135),
  extendHighS: vector(136),
  extendLowU: vector(137),
  shl: vector(139),
  shrU: vector(141),
  add: vector(142),
};
export const i32x4 = {
  extaddPairwiseS: vector(126),
  firstLane: (operand: Code): Code => [operand, VECTOR, 27, 0],
  bitmask: vector(164),
  extendLowU: vector(169),
  shl: vector(171),
  shrS: vector(172),
  add: vector(174),
  sub: vector(177),
  dot: vector(186),
};
export const f32x4 = {
  splat: vector(19),
  gt: vector(68),
  ge: vector(70),
  sqrt: vector(227),
  add: vector(228),
  sub: vector(229),
  mul: vector(230),
  div: vector(231),
  convertS: vector(250),
};

export const VECTOR_BYTES = 16;
export const ZERO = v128.const(0, 0, 0, 0);

/** A parameter or a variable, which is also the code that reads it. */
export type Local = readonly [get: 0x20, index: number];

export const set = ([, index]: Local, value: Code): Code => [value, 0x21, index];
export const when = (condition: Code, ...body: Code[]): Code => [condition, 0x04, NO_RESULT, body, END];
export const advance = (pointer: Local, bytes: number): Code => set(pointer, i32.add(pointer, i32.const(bytes)));
export const addTo = (total: Local, value: Code): Code => set(total, i32x4.add(total, value));

/** Runs the body at least once, and moves `pointer` on by `step` after each run, until it reaches `end`. */
export function repeat(pointer: Local, step: number, end: Code, ...body: Code[]): Code {
  return [0x03, NO_RESULT, body, advance(pointer, step), i32.ltU(pointer, end), 0x0d, 0, END];
}

/** Parameters are declared first, in the order of the call. */
export type Declare = Readonly<Record<'intParameter' | 'floatParameter' | 'int' | 'vector', () => Local>>;

/** The body of a function. It ends with the 32-bit integer that the function returns. */
export type Kernel = (declare: Declare) => Code;

function functionOf(kernel: Kernel): { type: Code; code: Code } {
  const [parameters, variables]: [number[], number[]] = [[], []];
  const adding = (types: number[], type: number) => (): Local => {
    types.push(type);
    return [0x20, parameters.length + variables.length - 1];
  };
  const body = kernel({
    intParameter: adding(parameters, I32),
    floatParameter: adding(parameters, F32),
    int: adding(variables, I32),
    vector: adding(variables, V128),
  });
  return {
    type: [0x60, list(parameters), list([I32])],
    code: sized([list(variables.map((type) => [1, type])), body, END]),
  };
}

export interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): void;
}

export type Instance<Name extends string> = Readonly<
  Record<Name, (...values: number[]) => number> & { memory: Memory }
>;

/** Node has this global, but only the browser's type library declares it. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { types: 1, functions: 3, memories: 5, exports: 7, code: 10 };
const EXPORTED = { function: 0, memory: 2 };

/** Compiles the kernels. Each call of the result gives them with an empty memory of their own. */
export function assemble<Name extends string>(kernels: Readonly<Record<Name, Kernel>>): () => Instance<Name> {
  const functions = Object.values<Kernel>(kernels).map(functionOf);
  const exports = Object.keys(kernels).map((name, index) => [named(name), EXPORTED.function, index]);
  const sections = [
    [SECTION.types, sized(list(functions.map(({ type }) => type)))],
    [SECTION.functions, sized(list(functions.map((_, index) => index)))],
    [SECTION.memories, sized(list([[0, 0]]))],
    [SECTION.exports, sized(list([...exports, [named('memory'), EXPORTED.memory, 0]]))],
    [SECTION.code, sized(list(functions.map(({ code }) => code)))],
  ];
  const module = new WebAssembly.Module(Uint8Array.from(bytesOf([HEADER, sections])));
  return () => new WebAssembly.Instance(module).exports as Instance<Name>;
}
