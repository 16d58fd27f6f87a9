// The memory that the kernels work in. Each search has its own, since searches can run at the same time.
import type { Size } from '../../src/core/geometry.ts';
import { COLOUR_KERNELS } from './colour-kernels.ts';
import { GREY_KERNELS } from './grey-kernels.ts';
import { assemble, type Instance } from './wasm.ts';

const KERNELS = { ...COLOUR_KERNELS, ...GREY_KERNELS };
type Kernels = Instance<keyof typeof KERNELS>;

/** RGBA pixels in a workspace. */
export interface Level extends Size {
  readonly address: number;
}

const PAGE_BYTES = 65_536;
/** Memory grows by at least 4 MB, since each growth has a fixed cost. */
const LEAST_GROWTH_PAGES = 64;
/** A cache line. It is also left free after each allocation, since the last vector that is read may reach beyond it. */
const ALIGNMENT = 64;
/** New memory costs a page fault for each 4 KB, so one workspace is kept, if it is no larger than 1080p needs. */
const MOST_KEPT_BYTES = 40_000_000;

let instantiate: (() => Kernels) | undefined;
let spare: Kernels | undefined;

export class Workspace {
  readonly kernels: Kernels;
  /** Views of the whole memory. `allocate` may replace them. */
  bytes = new Uint8Array();
  ints = new Int32Array();
  floats = new Float32Array();
  #used = 0;

  constructor() {
    instantiate ??= assemble(KERNELS);
    this.kernels = spare ?? instantiate();
    spare = undefined;
  }

  /** The address of so many bytes, which may hold what an earlier search left. */
  allocate(length: number): number {
    const { memory } = this.kernels;
    const start = this.#used;
    this.#used += (Math.ceil(length / ALIGNMENT) + 1) * ALIGNMENT;
    if (this.#used <= this.bytes.length) return start;
    const lacking = this.#used - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.max(LEAST_GROWTH_PAGES, Math.ceil(lacking / PAGE_BYTES)));
    this.bytes = new Uint8Array(memory.buffer);
    this.ints = new Int32Array(memory.buffer);
    this.floats = new Float32Array(memory.buffer);
    return start;
  }

  copyOf(data: Uint8Array): number {
    const address = this.allocate(data.length);
    this.bytes.set(data, address);
    return address;
  }

  release(): void {
    if (this.kernels.memory.buffer.byteLength <= MOST_KEPT_BYTES) spare = this.kernels;
  }
}
