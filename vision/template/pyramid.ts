// A picture at each halving, and how well a pattern fits a place in it. Levels are made when they are first needed.
import type { Point, Size } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { brightSpots, type GreyTables, greyTablesOf } from './bright-spots.ts';
import type { Pattern } from './pattern.ts';
import { correlationAt, type Stencil } from './stencils.ts';
import { type Level, Workspace } from './workspace.ts';

export class Pyramid {
  readonly space = new Workspace();
  readonly #levels: Level[];
  readonly #tables: GreyTables[] = [];

  constructor({ width, height, data }: Picture) {
    this.#levels = [{ width, height, address: this.space.copyOf(data) }];
  }

  #halved({ width: full, height: fullHeight, address: source }: Level): Level {
    const [width, height] = [full >> 1, fullHeight >> 1];
    const address = this.space.allocate(4 * width * height);
    for (let y = 0; y < height; y++) {
      this.space.kernels.halve(source + 8 * y * full, 4 * full, address + 4 * y * width, address + 4 * (y + 1) * width);
    }
    return { width, height, address };
  }

  #level(level: number): Level {
    this.#levels[level] ??= this.#halved(this.#level(level - 1));
    return this.#levels[level];
  }

  size(level: number): Size {
    const { width, height } = this.#level(level);
    return { width, height };
  }

  /** Its pixels are a view of the workspace, and last only until the next allocation. */
  picture(level: number): Picture {
    const { width, height, address } = this.#level(level);
    return { width, height, data: this.space.bytes.subarray(address, address + 4 * width * height) };
  }

  /** How well the colours fit with their top left corner at `x`, `y`, from -1 to 1. */
  correlation(level: number, stencil: Stencil, x: number, y: number): number {
    const { address, width, height } = this.#level(level);
    if (x < 0 || y < 0 || x + stencil.width > width || y + stencil.height > height) return -1;
    return correlationAt(this.space, stencil, address + 4 * (y * width + x), 4 * width);
  }

  brightSpots(level: number, pattern: Pattern, least: number): (Point & { score: number })[] {
    this.#tables[level] ??= greyTablesOf(this.space, this.#level(level));
    return brightSpots(this.space, this.#tables[level], pattern, least);
  }

  /** Nothing may be asked of it afterwards. */
  release(): void {
    this.space.release();
  }
}
