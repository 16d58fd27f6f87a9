// When rounds are due. A time keeps the UTC offset that it was given in, so it reads the same on every machine.
import { badArgs } from '../../core/errors.ts';

const MINUTE = 60_000;
const UNITS: Readonly<Record<string, number>> = { d: 1440 * MINUTE, h: 60 * MINUTE, m: MINUTE, s: 1000 };
const MAX_INTERVAL = 366 * 1440 * MINUTE;
const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d?):(\d\d)(:\d\d)?(?:\.\d+)? ?(Z|[+-]\d\d:\d\d)?$/i;

export interface Schedule {
  /** As in `2031-03-01T09:00:00+09:00`. */
  readonly start: string;
  readonly everyMs: number;
}

const offsetIn = (time: string): number => Date.parse(`${time.slice(0, 19)}Z`) - Date.parse(time);
const wallClock = (at: number, offset: number): string => new Date(at + offset).toISOString().slice(0, 19);

export function localTime(at: Date): string {
  const offset = -at.getTimezoneOffset() * MINUTE;
  return `${wallClock(at.getTime(), offset)}${offset < 0 ? '-' : '+'}${wallClock(Math.abs(offset), 0).slice(11, 16)}`;
}

/** Only the year-first form, since 01/02 is January in one country and February in the next. */
export function parseStart(text: string): string {
  const [, day, hour = '', minute, second = ':00', zone] = TIME.exec(text.trim()) ?? [];
  const wall = `${day}T${hour.padStart(2, '0')}:${minute}${second}`;
  const at = new Date(wall + (zone?.toUpperCase() ?? ''));
  const time = Number.isNaN(at.getTime()) ? undefined : zone ? wall + zone.replace(/z/i, '+00:00') : localTime(at);
  // `Date` turns 30 February into March, and an hour that summer time skips into the next.
  if (time && wallClock(at.getTime(), offsetIn(time)) === wall) return time;
  throw badArgs(
    `${JSON.stringify(text)} is not a time.`,
    'Write it as "2031-03-01 09:00", or with an offset: "2031-03-01 09:00+09:00".',
  );
}

export function parseInterval(text: string): number {
  const parts = /^(\d+[dhms] ?)+$/i.test(text.trim()) ? [...text.toLowerCase().matchAll(/(\d+)(\w)/g)] : [];
  const ms = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS[unit] ?? 0), 0);
  if (ms > 0 && ms <= MAX_INTERVAL) return ms;
  throw badArgs(`${JSON.stringify(text)} is not an interval.`, 'Write it as 45s, 30m, 1h30m or 2d, up to a year.');
}

export function spellInterval(ms: number): string {
  const [unit = 's', length = 1000] = Object.entries(UNITS).find(([, size]) => ms % size === 0) ?? [];
  return `${ms / length}${unit}`;
}

/** `index` counts from 1. The text is as in `2031-03-01 09:00`, with seconds only where the schedule has them. */
export function dueOf({ start, everyMs }: Schedule, index: number): { at: number; text: string } {
  const at = Date.parse(start) + (index - 1) * everyMs;
  const hasSeconds = Date.parse(start) % MINUTE !== 0 || everyMs % MINUTE !== 0;
  return {
    at,
    text: wallClock(at, offsetIn(start))
      .replace('T', ' ')
      .slice(0, hasSeconds ? 19 : 16),
  };
}
