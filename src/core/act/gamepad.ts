// The buttons and sticks of a gamepad with the standard layout.
import { badArgs } from '../errors.ts';

/** In the order of the W3C's standard mapping, under an Xbox pad's names. */
export const PAD_BUTTONS = [
  ...['A', 'B', 'X', 'Y', 'LB', 'RB', 'LT', 'RT', 'Back', 'Start', 'LS', 'RS'],
  ...['Up', 'Down', 'Left', 'Right', 'Guide'],
] as const;
export type PadButton = (typeof PAD_BUTTONS)[number];

/** By their names on other makers' pads. */
const ALIASES: Readonly<Record<string, PadButton>> = {
  ...{ cross: 'A', circle: 'B', square: 'X', triangle: 'Y', select: 'Back' },
  ...{ l1: 'LB', r1: 'RB', l2: 'LT', r2: 'RT', l3: 'LS', r3: 'RS' },
};

function buttonNamed(name: string): PadButton {
  const key = name.toLowerCase();
  const button =
    PAD_BUTTONS.find((each) => each.toLowerCase() === key) ?? (Object.hasOwn(ALIASES, key) && ALIASES[key]);
  if (button) return button;
  throw badArgs(`A gamepad has no button ${JSON.stringify(name)}.`, `Its buttons are ${PAD_BUTTONS.join(', ')}.`);
}

/** `Down Down LB+A` is three presses, the last of two buttons at once. */
export const parsePresses = (text: string): PadButton[][] =>
  text
    .trim()
    .split(/\s+/)
    .map((chord) => chord.split('+').map(buttonNamed));
