/** One measured value, and whether it meets its goal where it has one. */
export interface Figure {
  readonly name: string;
  readonly value: string;
  readonly goal?: string;
  readonly met?: boolean;
}

const shown = (value: number, unit: string): string => `${Math.round(value * 10) / 10}${unit}`;

export const atLeast = (name: string, value: number, least: number, unit = ''): Figure => ({
  name,
  value: shown(value, unit),
  goal: `at least ${least}${unit}`,
  met: value >= least,
});

export const atMost = (name: string, value: number, most: number, unit = ''): Figure => ({
  name,
  value: shown(value, unit),
  goal: `at most ${most}${unit}`,
  met: value <= most,
});

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

export function table(figures: readonly Figure[]): string {
  const width = Math.max(...figures.map(({ name }) => name.length));
  const line = ({ name, value, goal, met }: Figure): string =>
    `${name.padEnd(width)}  ${value}${goal ? `  (${met ? 'met' : 'MISSED'}: ${goal})` : ''}`;
  return figures.map(line).join('\n');
}
