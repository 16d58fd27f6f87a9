// What has been found: merging repeats, and keeping each finding's picture and flow.
import { rmSync } from 'node:fs';
import { gistOf } from '../../core/audit/error-lines.ts';
import type { Fault } from '../../core/audit/faults.ts';
import { grow, intersect, whole } from '../../core/geometry.ts';
import type { Look } from '../../core/look/look.ts';
import { lettersOf, likeness } from '../../core/look/text-match.ts';
import type { RunFolder } from '../map/folder.ts';
import { type AppMap, controlOf, type Finding, originalOf, type Screen, type Step, screenIn } from '../map/format.ts';
import { standTogether } from '../screens/likeness.ts';
import { writeFlow } from './flows.ts';
import type { Host } from './host.ts';

/** With more, nobody reads on. */
export const MAX_FINDINGS = 200;
const MAX_TEXT = 300;
/** In pixels: how far around a faulty text its flow looks. */
const MARGIN = 6;

export type Found = Fault & Pick<Finding, 'history' | 'trigger'> & Partial<Pick<Finding, 'lines' | 'ending'>>;

/** Whether two findings have one cause. `onSameScreen` is told, since they may be of two maps. */
export function isSameFinding(a: Fault, b: Fault, onSameScreen: boolean): boolean {
  if (a.kind !== b.kind) return false;
  const isSamePlace = onSameScreen && (standTogether(a, b) || (!a.bounds && !b.bounds));
  if (a.kind === 'log-error') return gistOf(a.text) === gistOf(b.text);
  // A signal alone says nothing of the cause.
  if (a.kind === 'crash') return isSamePlace || (gistOf(a.text) === gistOf(b.text) && !a.text.startsWith('It ended'));
  if (!a.kind.endsWith('-text') && a.kind !== 'missing-glyph') return isSamePlace;
  const readsAlike = lettersOf(a.text).length >= 4 && likeness(gistOf(a.text), gistOf(b.text)) >= 0.9;
  return isSamePlace || readsAlike;
}

/** The check that fails while the fault is there. */
function endingOf({ kind, text, bounds }: Fault, screen: Screen): Step[] {
  if (kind === 'dead-control') return [];
  if (kind === 'dead-end') return [{ goto: null, leave: true }];
  if (kind === 'log-error') return [{ audit: kind, saying: longestFixedPart(text) }];
  const place = bounds && !['crash', 'freeze'].includes(kind) && intersect(grow(bounds, MARGIN), whole(screen.size));
  return [{ audit: kind, ...(place && { within: [place.x, place.y, place.width, place.height].join(',') }) }];
}

/** Times, ids and paths are others in the next run. */
const longestFixedPart = (line: string): string =>
  line
    .split(/\S*[\d/\\]\S*/)
    .reduce((longest, part) => (part.trim().length > longest.length ? part.trim() : longest), '') || line;

export class Findings {
  readonly #host: Host;
  readonly #folder: RunFolder;
  readonly #map: AppMap;

  constructor(host: Host, folder: RunFolder, map: AppMap) {
    this.#host = host;
    this.#folder = folder;
    this.#map = map;
  }

  has(fault: Fault, screen: Screen): Finding | undefined {
    const isOn = (old: Finding): boolean => originalOf(screenIn(this.#map, old.screen)) === originalOf(screen);
    return this.#map.findings.find((old) => isSameFinding(old, fault, isOn(old)));
  }

  /** Returns the finding if it is a new one. Without a `look`, the screen's own picture is marked. */
  async add(found: Found, screen: Screen, look: Look | undefined): Promise<Finding | undefined> {
    const { session, trace } = this.#host;
    const { findings } = this.#map;
    const known = this.has(found, screen);
    if (known && known.screen !== screen.id) known.count += 1;
    if (known || findings.length >= MAX_FINDINGS) return undefined;
    const { kind, bounds, history, trigger, lines = [] } = found;
    const text = session.secrets.withhold(found.text).slice(0, MAX_TEXT);
    const finding: Finding = {
      number: Math.max(0, ...findings.map(({ number }) => number)) + 1,
      ...{ kind, screen: screen.id, text, bounds, size: look?.window.size ?? screen.size, count: 1, history, trigger },
      lines: session.secrets.withhold(lines).map((line) => line.slice(0, MAX_TEXT)),
      ending: found.ending ?? endingOf({ kind, text, bounds }, screen),
    };
    const { vision } = session.platform;
    const picture =
      (look && trace.pictureOf(look)) ?? (await vision.load(this.#folder.picture(screen)).catch(() => undefined));
    const marks = bounds
      ? [{ number: finding.number, bounds: grow(bounds, 3 * MARGIN, MARGIN), kind: 'control' as const }]
      : [];
    if (picture) await vision.save(picture, this.#folder.finding(finding, 'jpg'), { size: finding.size, marks });
    // Without a look, it is no longer on the screen.
    if (look) await trace.saveClip(this.#folder.finding(finding, 'webp'));
    findings.push(finding);
    this.write(finding);
    return finding;
  }

  write(finding: Finding): void {
    writeFlow(this.#folder, this.#map, finding);
  }

  /** A replay has shown that it is no fault. */
  drop(finding: Finding): void {
    this.#map.findings = this.#map.findings.filter((other) => other !== finding);
    for (const suffix of ['yaml', 'jpg', 'webp'] as const)
      rmSync(this.#folder.finding(finding, suffix), { force: true });
    const control = finding.trigger && controlOf(this.#map, finding.trigger);
    if (control) control.silences = 0;
  }
}
