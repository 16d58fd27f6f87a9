// A real ONNX detector in YOLOv8's layout, small enough to write out here: it reports each 80 px square that is red.
// The numbers before each value are the field numbers of onnx.proto.
export const SIDE = 320;
export const SQUARE = 80;
const ACROSS = SIDE / SQUARE;
const COUNT = ACROSS ** 2;
const FLOAT = 1;
const INT64 = 7;
const INTS = 7;

const varint = (value: number): number[] => (value < 128 ? [value] : [(value % 128) + 128, ...varint(value >> 7)]);

function field(number: number, ...parts: (number | string | number[])[]): number[] {
  const [first] = parts;
  if (typeof first === 'number') return [...varint(number << 3), ...varint(first)];
  const bytes = parts.flatMap((part) => (typeof part === 'string' ? [...Buffer.from(part)] : part));
  return [...varint((number << 3) | 2), ...varint(bytes.length), ...bytes];
}

function constant(name: string, dims: number[], values: Float32Array | BigInt64Array): number[] {
  const type = field(2, values instanceof Float32Array ? FLOAT : INT64);
  return field(
    5,
    ...dims.map((dim) => field(1, dim)),
    type,
    field(8, name),
    field(9, [...new Uint8Array(values.buffer)]),
  );
}

const node = (type: string, inputs: string[], output: string, ...attributes: number[][]): number[] =>
  field(1, ...inputs.map((input) => field(1, input)), field(2, output), field(4, type), ...attributes);

const square = (name: string): number[] =>
  field(5, field(1, name), field(8, SQUARE), field(8, SQUARE), field(20, INTS));

const tensor = (number: number, name: string, dims: number[]): number[] =>
  field(
    number,
    field(1, name),
    field(2, field(1, field(1, FLOAT), field(2, ...dims.map((dim) => field(1, field(1, dim)))))),
  );

export function redDetector(): Uint8Array {
  const each = (value: (index: number) => number): number[] => Array.from({ length: COUNT }, (_, at) => value(at));
  const boxes = [
    ...each((index) => ((index % ACROSS) + 0.5) * SQUARE),
    ...each((index) => (Math.floor(index / ACROSS) + 0.5) * SQUARE),
    ...each(() => SQUARE),
    ...each(() => SQUARE),
  ];
  const graph = field(
    7,
    node('AveragePool', ['images'], 'means', square('kernel_shape'), square('strides')),
    node('Conv', ['means', 'redness'], 'grid'),
    node('Reshape', ['grid', 'row'], 'scores'),
    node('Concat', ['boxes', 'scores'], 'output0', field(5, field(1, 'axis'), field(3, 1), field(20, 2))),
    field(2, 'red'),
    constant('redness', [1, 3, 1, 1], Float32Array.of(1, -1, 0)),
    constant('row', [3], BigInt64Array.of(1n, 1n, BigInt(COUNT))),
    constant('boxes', [1, 4, COUNT], Float32Array.from(boxes)),
    tensor(11, 'images', [1, 3, SIDE, SIDE]),
    tensor(12, 'output0', [1, 5, COUNT]),
  );
  return Uint8Array.from([...field(1, 8), ...graph, ...field(8, field(2, 17))]);
}
