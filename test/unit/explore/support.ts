import type { Item } from '../../../src/core/look/look.ts';
import { bare } from '../../../src/explore/controls/controls.ts';
import type { Control, Screen } from '../../../src/explore/map/format.ts';
import { type Arrival, Atlas } from '../../../src/explore/screens/atlas.ts';
import { signsOf } from '../../../src/explore/screens/signs.ts';
import { box, lookOf, region } from '../support.ts';

export const title = (text: string): Item => region(0, 'text', text, box(300, 40, 200, 36));
export const text = (words: string, y: number, x = 250): Item => region(0, 'text', words, box(x, y, 300, 16));

export const button = (caption: string, row: number, x = 260): Item => ({
  ...region(0, 'control', caption, box(x, 170 + 60 * row, 280, 46)),
  appearance: { role: 'button' },
});

export const drawn = (...items: Item[]) =>
  lookOf(
    items.map((item, number) => ({ ...item, number })),
    { mode: 'vision' },
  );

/** An atlas that is shown one look after another, as the explorer would show them. */
export class Tour {
  readonly atlas = new Atlas([]);
  here: Screen | undefined;

  see(items: Item[], arrival: Partial<Arrival> = {}): Screen {
    const look = drawn(...items);
    const [signs, how] = [signsOf(look), { from: this.here, likely: [], ...arrival }];
    const known = this.atlas.recognise(signs, how);
    if (known) this.atlas.absorb(known, signs);
    this.here = known ?? this.atlas.add(look, signs, how);
    return this.here;
  }
}

export const control = (caption: string, row: number, more: Partial<Control> = {}): Control => ({
  ...bare('press', caption),
  ...{
    key: caption.toLowerCase(),
    role: 'button',
    isDrawn: true,
    colour: 0x336699,
    bounds: box(260, 170 + 60 * row, 280, 46),
  },
  ...more,
});

export const leading = (to: number): Partial<Control> => ({ tries: 1, outcome: { to, times: 1 } });

export const screenOf = (id: number, ...controls: Control[]): Screen => ({
  ...{ id, name: `Screen ${id}`, size: { width: 800, height: 600 }, looks: 1, signs: [] },
  ...{ family: id, chain: 0, moves: false, controls },
});
