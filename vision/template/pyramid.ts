// A picture at each halving, and how well a pattern fits a place in it. Levels are made when they are first needed.
import type { Point } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { halved } from '../pixels.ts';
import { brightSpots, type GreyTables, greyTablesOf } from './bright-spots.ts';
import type { Pattern } from './pattern.ts';
import { correlationAt, type Stencil } from './stencils.ts';
import { Workspace } from './workspace.ts';

export class Pyramid {
  readonly space = new Workspace();
  readonly #pictures: Picture[];
  readonly #addresses: number[] = [];
  readonly #tables: GreyTables[] = [];

  constructor(picture: Picture) {
    this.#pictures = [picture];
  }

  picture(level: number): Picture {
    this.#pictures[level] ??= halved(this.picture(level - 1));
    return this.#pictures[level];
  }

  /** How well the colours fit with their top left corner at `x`, `y`, from -1 to 1. */
  correlation(level: number, stencil: Stencil, x: number, y: number): number {
    const { data, width, height } = this.picture(level);
    if (x < 0 || y < 0 || x + stencil.width > width || y + stencil.height > height) return -1;
    this.#addresses[level] ??= this.space.copyOf(data);
    return correlationAt(this.space, stencil, this.#addresses[level] + 4 * (y * width + x), 4 * width);
  }

  brightSpots(level: number, pattern: Pattern, least: number): (Point & { score: number })[] {
    this.#tables[level] ??= greyTablesOf(this.space, this.picture(level));
    return brightSpots(this.space, this.#tables[level], pattern, least);
  }

  /** Nothing may be asked of it afterwards. */
  release(): void {
    this.space.release();
  }
}
