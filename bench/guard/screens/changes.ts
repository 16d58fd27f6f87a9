// What can happen to a screen between a look and a tap, and which targets that makes stale.
import { centre, grow, intersect, type Point, type Rect } from '../../../src/core/geometry.ts';
import { type Part, SIZE, SYMBOLS } from './drawing.ts';
import { box, type Kit } from './layouts.ts';

export interface Change {
  /** The old parts in their old order, and then any new ones. */
  readonly parts: readonly Part[];
  /** Something that takes every press has opened. */
  readonly isModal?: boolean;
  /** The mouse has moved here. */
  readonly pointer?: Point;
}

type Changer = (parts: readonly Part[], kit: Kit) => Change | undefined;

const GREYS = ['#787878', '#8c8c8c', '#a0a0a0', '#858a94'];

/** Edits about two in three of the parts that `fit`. The others show whether a neighbour's change is ignored. */
const editing =
  (fits: (part: Part) => unknown, edit: (part: Part, kit: Kit) => Partial<Part>): Changer =>
  (parts, kit) => {
    const fitting = kit.dice.shuffled(parts.filter(fits));
    const chosen = new Set(fitting.slice(0, Math.ceil(0.6 * fitting.length)));
    return chosen.size > 0
      ? { parts: parts.map((part) => (chosen.has(part) ? { ...part, ...edit(part, kit) } : part)) }
      : undefined;
  };

function otherDigit({ number = 0 }: Part, { dice }: Kit): Partial<Part> {
  const digits = [...String(number)];
  const at = dice.between(0, digits.length - 1);
  digits[at] = dice.pick([...'0123456789'].filter((digit) => digit !== digits[at] && (digit !== '0' || at > 0)));
  return { number: Number(digits.join('')) };
}

const otherSymbol = ({ symbol }: Part, { dice }: Kit): Partial<Part> => ({
  symbol: dice.pick(Object.keys(SYMBOLS).filter((other) => other !== symbol)),
});

/** Each row or card takes the contents of the next. */
const shift: Changer = (parts) => {
  const groups = new Set(parts.filter(({ kind }) => kind === 'name').map(({ group }) => group));
  if (groups.size < 2) return undefined;
  const moved = parts.map((part) => {
    const next = parts.find(({ kind, group }) => kind === part.kind && group === ((part.group ?? 0) + 1) % groups.size);
    return next && groups.has(part.group) && part.kind !== 'countdown'
      ? { ...next, bounds: part.bounds, group: part.group ?? 0 }
      : part;
  });
  return { parts: moved };
};

/** A place of this size that covers no part, close to `near` if that is given. */
function freePlace(
  parts: readonly Part[],
  { dice }: Kit,
  width: number,
  height: number,
  near?: Rect,
): Rect | undefined {
  const taken = parts.filter(({ kind }) => kind !== 'panel').map(({ bounds }) => grow(bounds, 4));
  const range = intersect(
    near ? grow(near, width + 10, height + 10) : box(0, 0, 9999, 9999),
    box(4, 4, SIZE.width - 8, SIZE.height - 8),
  );
  for (let attempt = 0; range && attempt < 200; attempt += 1) {
    const place = box(
      range.x + dice.between(0, range.width - width),
      range.y + dice.between(0, range.height - height),
      width,
      height,
    );
    if (!taken.some((other) => intersect(other, place))) return place;
  }
  return undefined;
}

function notice(kit: Kit, bounds: Rect, size: number): Part {
  const [plate, ink] = kit.dice.pick([
    ['#202020', '#ffffff'],
    ['#fff8c8', '#202020'],
  ] as const);
  return kit.text('decoration', kit.dice.pick(kit.language.notices), bounds, { plate, ink, size, halo: undefined });
}

function modal(parts: readonly Part[], kit: Kit, dims: boolean): Change | undefined {
  const { dice, language, theme } = kit;
  const place = freePlace(dims ? [] : parts, kit, dice.between(220, 260), dice.between(86, 110));
  if (!place) return undefined;
  const captions = dice.shuffled(language.answers).slice(0, dice.between(1, 2));
  const left = place.x + (place.width - captions.length * 100 + 10) / 2;
  const added: Part[] = [
    ...(dims
      ? [
          {
            kind: 'decoration',
            bounds: grow(box(0, 0, SIZE.width, SIZE.height), 20),
            plate: '#000',
            opacity: 0.45,
          } as const,
        ]
      : []),
    { kind: 'decoration', bounds: place, plate: theme.panel, border: dice.pick([theme.ink, theme.accent]) },
    kit.text('decoration', dice.pick(language.notices), box(place.x, place.y + 10, place.width, 24), {
      halo: undefined,
    }),
    ...captions.map((text, index) =>
      kit.button(text, box(left + 100 * index, place.y + place.height - 42, 90, 32), { kind: 'decoration' }),
    ),
  ];
  return { parts: [...parts, ...added], isModal: true };
}

const isTarget = ({ kind }: Part): boolean => kind === 'target';

export const CHANGES: Readonly<Record<string, Changer>> = {
  'rows shift': shift,
  'another name': editing(
    ({ kind }) => kind === 'name',
    ({ text }, { dice, language }) => ({ text: dice.pick(language.items.filter((other) => other !== text)) }),
  ),
  'one digit of the context': editing(({ kind }) => kind === 'price', otherDigit),
  'one digit of the target': editing((part) => isTarget(part) && part.text?.includes('#'), otherDigit),
  'another picture': editing(({ kind }) => kind === 'picture', otherSymbol),
  'another symbol': editing((part) => isTarget(part) && part.symbol, otherSymbol),
  'grey plate': editing(
    (part) => isTarget(part) && part.plate,
    (_, { dice }) => ({ plate: dice.pick(GREYS) }),
  ),
  'grey caption or icon': editing(isTarget, (_, { dice }) => ({ ink: dice.pick(GREYS) })),
  'grey icon under the pointer': (parts, kit) => {
    const icon = kit.dice.shuffled(parts).find((part) => isTarget(part) && part.symbol);
    const greyed = parts.map((part) => (part === icon ? { ...part, ink: kit.dice.pick(GREYS) } : part));
    return icon && { parts: greyed, pointer: centre(icon.bounds) };
  },
  'modal that dims nothing': (parts, kit) => modal(parts, kit, false),
  'modal that dims': (parts, kit) => modal(parts, kit, true),
  toast: (parts, kit) => {
    const place = freePlace(parts, kit, 220, 36);
    return place && { parts: [...parts, notice(kit, place, kit.size)] };
  },
  tooltip: (parts, kit) => {
    const place = freePlace(parts, kit, 140, 22, kit.dice.pick(parts.filter(isTarget)).bounds);
    return place && { parts: [...parts, notice(kit, place, 12)] };
  },
  hover: (parts, kit) => {
    const target = kit.dice.pick(parts.filter(isTarget));
    const hovered = parts.map((part) => (part === target && part.plate ? { ...part, plate: kit.theme.hovered } : part));
    return { parts: hovered, pointer: centre(target.bounds) };
  },
};

/** Every change comes with these: countdowns run down, and the counter in the corner goes up. */
export const afterSeconds = (parts: readonly Part[], seconds: number): Part[] =>
  parts.map((part) => {
    const step = { countdown: -1, counter: 7 }[part.kind as string];
    return step ? { ...part, number: (part.number ?? 0) + step * seconds } : part;
  });

const MEANINGFUL = new Set(['name', 'price', 'picture']);

/** The ground truth: whether a press on the target at `index` would do something else than it did. */
export function isStale(before: readonly Part[], change: Change, index: number): boolean {
  const meaningOf = (parts: readonly Part[]): string => {
    const own = parts.filter(
      (part, at) => at === index || (part.group === parts[index]?.group && MEANINGFUL.has(part.kind)),
    );
    const isGrey = (colour: string | undefined): boolean => GREYS.includes(colour ?? '');
    return JSON.stringify(
      own.map(({ text, number, symbol, knob, plate, ink }) => [
        text?.replace('#', String(number)),
        symbol,
        knob,
        isGrey(plate),
        isGrey(ink),
      ]),
    );
  };
  return change.isModal === true || meaningOf(before) !== meaningOf(change.parts);
}
