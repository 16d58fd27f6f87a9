import { factsOf } from '../../core/look/facts.ts';
import type { ItemData, LookData, LookHeader } from '../../core/look/published.ts';
import { fields, inert, lines, quote } from '../../core/wording.ts';

/** Two lines are no longer than one that folds them. */
const MIN_FOLD = 3;
/** Said on every line of a long page, "offscreen" would take a quarter of the output. */
const MIN_OFFSCREEN_RUN = 30;

export const labelIn = (ref: string): string => ref.slice(ref.indexOf(':') + 1);

/** With `isKnown`, it leaves out what the look before has said of the window. */
export function renderHeader(look: LookHeader, items: readonly ItemData[], isKnown = false): string {
  const example = items[0]?.ref ?? (look.mode !== 'tree' && `@${look.id}:x,y`);
  const header = fields(
    `look ${look.id}`,
    !isKnown && inert(look.window.title || look.app).slice(0, 100),
    look.screen !== undefined && `screen ${quote(look.screen)}`,
    look.window.url && inert(look.window.url).slice(0, 100),
    !isKnown && (look.reason ? `${look.mode}: ${inert(look.reason)}` : look.mode),
    !isKnown && look.mode !== 'tree' && `${look.frame.width}x${look.frame.height}`,
    !look.complete && 'incomplete',
    example && `refs: ${example}`,
    look.image && `image: ${look.image}`,
  );
  return lines(
    header,
    look.notes.map((note) => `note: ${inert(note)}`),
  );
}

interface Line {
  readonly first: string;
  last: string;
  count: number;
  readonly parent: string | undefined;
  readonly indent: string;
  readonly facts: string;
}

const follows = (label: string, before: string): boolean => Number(label.slice(1)) === Number(before.slice(1)) + 1;

/** One line an item, indented under its parent. A run of identical neighbours is one line, as `e4-e9`. */
export function renderItems(items: readonly ItemData[], prefix = ''): string[] {
  const parents = new Set(items.map((item) => item.parent));
  const indents = new Map<string | undefined, string>();
  const runs: Line[] = [];
  for (const item of items) {
    const indent = indents.get(item.parent) ?? '';
    indents.set(item.ref, `${indent}  `);
    const [label, facts, run] = [labelIn(item.ref), factsOf(item), runs.at(-1)];
    const repeats = run?.facts === facts && run.parent === item.parent && !parents.has(item.ref);
    if (repeats && follows(label, run.last)) Object.assign(run, { last: label, count: run.count + 1 });
    else runs.push({ first: label, last: label, count: 1, parent: item.parent, indent, facts });
  }
  return runs.flatMap(({ first, last, count, indent, facts }) => {
    const labels = count >= MIN_FOLD ? [`${first}-${last}`] : [...new Set([first, last])];
    return labels.map((label) => `${prefix}${indent}${label} ${facts}`);
  });
}

/** A long run of off-screen lines says so once. */
function foldOffscreen(all: readonly string[]): string[] {
  const MARK = ' offscreen';
  const runs: string[][] = [];
  for (const line of all) {
    const run = runs.at(-1);
    if (run?.[0]?.endsWith(MARK) && line.endsWith(MARK)) run.push(line);
    else runs.push([line]);
  }
  return runs.flatMap((run) =>
    run.length < MIN_OFFSCREEN_RUN
      ? run
      : [`the next ${run.length} lines are offscreen:`, ...run.map((line) => line.slice(0, -MARK.length))],
  );
}

export const renderLook = (look: LookData): string =>
  lines(renderHeader(look, look.items), foldOffscreen(renderItems(look.items)));
