// Lists, grids, cards, dialogs and HUDs, with random sizes, colours, fonts and words.
import { grow, type Rect } from '../../../src/core/geometry.ts';
import type { Dice } from '../dice.ts';
import { type Part, type Screen, SIZE, SYMBOLS } from './drawing.ts';
import { LANGUAGES, type Language } from './words.ts';

export interface Theme {
  readonly page: string;
  readonly panel: string;
  readonly card: string;
  readonly ink: string;
  readonly button: string;
  readonly hovered: string;
  readonly caption: string;
  readonly accent: string;
}

const THEMES: readonly Theme[] = [
  ['#c9d2dc', '#f0f0e8', '#ffffff', '#1e2230', '#2c6cc4', '#468ce4', '#ffffff', '#d04020'],
  ['#10131c', '#232838', '#343b52', '#f0f0f0', '#f2b033', '#fcd070', '#201400', '#50d0f0'],
  ['#30200c', '#6b4a26', '#4c3218', '#ffe9b0', '#2f8f4a', '#48b066', '#fff6c0', '#ffd040'],
  ['#06201c', '#0e3a34', '#18524a', '#d8fff0', '#a03050', '#c8486c', '#ffffff', '#ffa030'],
  ['#dcd4ea', '#ffffff', '#ece6f6', '#302848', '#6a40c0', '#8660dc', '#ffffff', '#20a060'],
].map(([page = '', panel = '', card = '', ink = '', button = '', hovered = '', caption = '', accent = '']) => ({
  ...{ page, panel, card, ink },
  ...{ button, hovered, caption, accent },
}));

export const box = (x: number, y: number, width: number, height: number): Rect => ({
  x: Math.round(x),
  y: Math.round(y),
  width: Math.round(width),
  height: Math.round(height),
});

/** Makes the parts of one screen in one style. */
export class Kit {
  readonly dice: Dice;
  readonly language: Language;
  readonly theme: Theme;
  readonly size: number;
  readonly hasScenery: boolean;
  /** Without a panel, text stands on the page or the scenery. */
  readonly hasPanel: boolean;
  readonly #border: string | undefined;
  readonly #opacity: number;

  constructor(dice: Dice) {
    this.dice = dice;
    this.language = dice.pick(LANGUAGES);
    this.theme = dice.pick(THEMES);
    this.size = dice.between(13, 18);
    this.hasScenery = dice.chance(0.7);
    this.hasPanel = dice.chance(0.75);
    this.#border = dice.chance(0.5) ? this.theme.ink : undefined;
    this.#opacity = dice.pick([1, 1, 0.85]);
  }

  panel(bounds: Rect, plate = this.theme.panel): Part[] {
    return this.hasPanel ? [{ kind: 'panel', bounds, plate, border: this.#border, opacity: this.#opacity }] : [];
  }

  text(kind: Part['kind'], text: string, bounds: Rect, more: Partial<Part> = {}): Part {
    const halo = this.hasScenery && (!this.hasPanel || kind === 'counter') ? this.theme.panel : undefined;
    const number =
      kind === 'countdown'
        ? this.dice.between(25, 59)
        : this.dice.pick([this.dice.between(2, 9), this.dice.between(10, 99), this.dice.between(100, 999)]);
    return { kind, text, number, bounds, size: this.size, ink: this.theme.ink, halo, ...more };
  }

  button(text: string, bounds: Rect, more: Partial<Part> = {}): Part {
    const { button: plate, caption: ink } = this.theme;
    return this.text('target', text, bounds, { plate, ink, border: this.#border, halo: undefined, ...more });
  }

  picture(bounds: Rect, group: number): Part {
    return { kind: 'picture', bounds, group, symbol: this.dice.pick(Object.keys(SYMBOLS)), ink: this.theme.accent };
  }
}

function list(kit: Kit): Part[] {
  const { dice, language, theme, size } = kit;
  const [count, height] = [dice.pick([1, 3, 4, 5]), 2 * size];
  const [pitch, width] = [height + dice.between(10, 20), dice.between(420, 500)];
  const area = box(dice.between(20, 620 - width), dice.between(76, 96), width, count * pitch);
  const captions = dice.pick(['same', 'verbs', 'prices'] as const);
  const [verb, price, names] = [dice.pick(language.verbs), dice.pick(language.prices), dice.shuffled(language.items)];
  const [hasStripes, hasPictures, hasCountdown] = [
    dice.chance(0.4),
    dice.chance(0.4),
    captions === 'prices' && dice.chance(0.6),
  ];
  const rows = names.slice(0, count).flatMap((name, group) => {
    const y = area.y + group * pitch + (pitch - height) / 2;
    const cell = (from: number, length: number): Rect => box(area.x + from, y, length, height);
    const caption = { same: verb, verbs: dice.pick(language.verbs), prices: price }[captions];
    const middle = cell(width - 230, 100);
    return [
      ...(hasStripes ? kit.panel(box(area.x, y - 3, width, height + 6), theme.card) : []),
      ...(hasPictures ? [kit.picture(grow(cell(8, height), -3), group)] : []),
      kit.text('name', name, cell(hasPictures ? height + 16 : 12, 100), { group, align: 'start' }),
      ...(captions === 'prices' ? [] : [kit.text('price', price, middle, { group, align: 'end' })]),
      ...(hasCountdown
        ? [kit.text('countdown', language.countdowns[group % 2] ?? '', middle, { group, align: 'end', size: size - 2 })]
        : []),
      kit.button(caption, cell(width - 112, 104), { group }),
    ];
  });
  return [...kit.panel(grow(area, 8)), ...rows];
}

/** One card, a row of them, or a grid. */
function cards(kit: Kit, rows: number, columns: number): Part[] {
  const { dice, language, theme, size } = kit;
  const [verb, price, names] = [dice.pick(language.verbs), dice.pick(language.prices), dice.shuffled(language.items)];
  const [line, space] = [size + 8, dice.between(22, 34)];
  const order = [
    ...(rows === 1 && dice.chance(0.6) ? ['picture'] : []),
    ...dice.pick([
      ['name', 'price', 'target'],
      ['name', 'target', 'price'],
    ]),
  ];
  const heightOf = (kind: string): number => ({ picture: 52, target: 2 * size + 8 })[kind] ?? line;
  const [width, height] = [dice.between(124, 150), order.reduce((sum, kind) => sum + heightOf(kind), 14)];
  const left = dice.between(20, 620 - columns * (width + space) + space);
  const top = dice.between(72, 90);
  return names.slice(0, rows * columns).flatMap((name, group) => {
    const card = box(
      left + (group % columns) * (width + space),
      top + Math.floor(group / columns) * (height + space),
      width,
      height,
    );
    let y = card.y + 7;
    const parts = order.map((kind) => {
      const place = box(card.x + 10, y, width - 20, heightOf(kind));
      y += place.height;
      if (kind === 'picture') return kit.picture(box(card.x + width / 2 - 22, place.y + 4, 44, 44), group);
      if (kind === 'target') return kit.button(verb, grow(place, 0, -4), { group });
      return kind === 'name' ? kit.text('name', name, place, { group }) : kit.text('price', price, place, { group });
    });
    return [...kit.panel(card, theme.card), ...parts];
  });
}

function dialog(kit: Kit): Part[] {
  const { dice, language, size } = kit;
  const [width, line, height] = [dice.between(310, 400), size + dice.between(8, 14), 2 * size + 4];
  const align = dice.pick(['middle', 'start'] as const);
  const [left, top] = [dice.between(30, 610 - width), dice.between(80, 110)];
  const lines = dice.shuffled([
    ['price', dice.pick(language.costs)],
    ...(dice.chance(0.6) ? [['countdown', dice.pick(language.countdowns)]] : []),
  ] as [Part['kind'], string][]);
  if (dice.chance(0.7)) lines.unshift(['name', dice.pick(language.items)]);
  const below = lines.length > 1 && dice.chance(0.3) ? lines.pop() : undefined;
  const at = (y: number): Rect => box(left + 20, y, width - 40, line);
  const y = top + 12 + lines.length * line + dice.between(10, 36);
  const captions = [dice.pick(language.verbs), dice.pick(language.answers)].slice(0, dice.between(1, 2));
  const first =
    align === 'middle' ? left + (width - captions.length * 124 + 14) / 2 : left + width - captions.length * 124 - 6;
  return [
    ...kit.panel(box(left, top, width, y + height + 16 + (below ? line : 0) - top)),
    ...lines.map(([kind, text], index) => kit.text(kind, text, at(top + 12 + index * line), { group: 0, align })),
    ...captions.map((text, index) => kit.button(text, box(first + index * 124, y, 110, height), { group: 0 })),
    ...(below ? [kit.text(below[0], below[1], at(y + height + 6), { group: 0, align })] : []),
  ];
}

/** A bar of icons, and sliders or a menu of bare text. */
function hud(kit: Kit): Part[] {
  const { dice, language, theme, size } = kit;
  const [side, hasPlates] = [dice.between(24, 44), dice.chance(0.7)];
  const symbols = dice.shuffled(Object.keys(SYMBOLS)).slice(0, dice.between(3, 5));
  const icons = symbols.map((symbol, index): Part => {
    const bounds = box(30 + index * (side + 12), 420 - side, side, side);
    return kit.button('', bounds, {
      symbol,
      group: 10 + index,
      ...(!hasPlates && { plate: undefined, ink: theme.accent }),
    });
  });
  const bar = hasPlates
    ? []
    : [
        {
          kind: 'panel',
          plate: theme.panel,
          bounds: box(20, 410 - side, symbols.length * (side + 12) + 8, side + 20),
        } as const,
      ];
  const [left, top, pitch, isMenu] = [
    dice.between(40, 220),
    dice.between(84, 110),
    2 * size + dice.between(4, 14),
    dice.chance(0.5),
  ];
  const rows = dice
    .shuffled(language.labels)
    .slice(0, 3)
    .flatMap((label, group) => {
      const at = (from: number, width: number): Rect => box(left + from, top + group * pitch, width, size + 2);
      if (isMenu) return kit.text('target', `${label} #`, at(0, 150), { group, align: 'start' });
      return [
        kit.text('name', label, at(0, 100), { group, align: 'start' }),
        kit.button('', at(120, 160), { group, knob: dice.next() }),
        kit.text('price', '#', at(292, 40), { group, align: 'start' }),
      ];
    });
  return [...kit.panel(box(left - 16, top - 16, 370, 3 * pitch + 16)), ...rows, ...bar, ...icons];
}

const LAYOUTS: Record<string, (kit: Kit) => Part[]> = {
  list,
  grid: (kit) => cards(kit, 2, 3),
  cards: (kit) => cards(kit, 1, kit.dice.between(1, 3)),
  dialog,
  hud,
};

export function screenOf(kit: Kit): { layout: string; screen: Screen } {
  const { dice, language } = kit;
  const [layout, partsOf] = dice.pick(Object.entries(LAYOUTS));
  const align = dice.pick(['start', 'end'] as const);
  const counter = kit.text('counter', language.counter, box(14, 10, SIZE.width - 28, 24), { align });
  return {
    layout,
    screen: {
      parts: [...partsOf(kit), counter],
      font: dice.pick(language.fonts),
      isBold: dice.chance(0.4),
      radius: dice.pick([0, 5, 10]),
      scenery: kit.hasScenery ? dice.between(1, 1_000_000) : kit.theme.page,
      time: 0,
    },
  };
}
