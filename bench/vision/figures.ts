import type { Row } from '../measure.ts';

const against = (figure: string, value: number, unit: string, target: string, isMet: boolean): Row => ({
  figure,
  value: `${Math.round(value * 10) / 10}${unit}`,
  target: `${target}${unit}${isMet ? '' : ': MISSED'}`,
});

export const atLeast = (figure: string, value: number, least: number, unit = ''): Row =>
  against(figure, value, unit, `at least ${least}`, value >= least);

export const atMost = (figure: string, value: number, most: number, unit = ''): Row =>
  against(figure, value, unit, `at most ${most}`, value <= most);

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;
