// Picking an option in a drawn drop-down: open it, click the option, and read the box back.
import { Refusal } from '../../core/act/target.ts';
import { isToggle } from '../../core/appearance.ts';
import { TapsightError } from '../../core/errors.ts';
import { centre, gap, inOneColumn, intersect, onOneLine, union } from '../../core/geometry.ts';
import { describe, type Item, isRegion, type Look, type RegionItem } from '../../core/look/look.ts';
import { observe } from '../../core/look/observe.ts';
import { isSameCaption } from '../../core/select/caption.ts';
import { matches } from '../../core/select/selector.ts';
import { poll, sleep } from '../../core/time.ts';
import { has } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import type { GuardArgs } from '../options.ts';
import { checkFirst, clickAt, press } from '../press/press.ts';
import type { Aimed, Stage } from '../resolve/targets.ts';
import type { Sent } from './act.ts';
import { type AimedAtRegion, readBackLook } from './drawn-values.ts';
import { pressChord } from './keys.ts';
import { type Direction, SEARCH_SCROLLS, stagedOn, turnWheel } from './scrolling.ts';

/** How long a list gets to open, to move after a turn of the wheel, and to highlight a row. */
const WAIT_MS = { open: 1500, scroll: 500, highlight: 150 };
/** Toolkits move three to five rows for each, and a list shows more. */
const NOTCHES = 1;
/** A longer line is a tooltip's. */
const MOST_WORDS = 7;
/** In heights of a row: the rows of a list are nearer to each other, and to their box. */
const ROW_REACH = 2.5;

/** The classifier leaves many a drop-down unnamed, so any control that it does not name otherwise may be one. */
export const mayDropDown = ({ role, appearance }: Item): boolean =>
  role === 'control' && !isToggle(appearance?.role) && !['slider', 'scrollbar', 'tab'].includes(appearance?.role ?? '');

/** The box may draw its label before the value, and OCR may make a letter of the arrow after it. */
function shows({ name }: Item, option: string): boolean {
  const bare = name.replace(/ [vVy▼∨~^>]$/, '');
  return [name, bare, bare.replace(/^[^:]*: /, '')].some((text) => isSameCaption(text, option));
}

/** The rows that have opened at the box: new captions that follow each other from it. */
function rowsOf(box: RegionItem, before: Look, { items }: Look): RegionItem[] {
  const isOld = ({ name, bounds }: RegionItem): boolean =>
    before.items.some(
      (old) => isRegion(old) && old.name === name && onOneLine(old.bounds, bounds) && inOneColumn(old.bounds, bounds),
    );
  const fresh = items
    .filter(isRegion)
    .filter(
      (item) =>
        item.name !== '' &&
        item.name.split(' ').length <= MOST_WORDS &&
        !isOld(item) &&
        inOneColumn(item.bounds, box.bounds),
    );
  const distance = ({ bounds }: RegionItem): number => gap(bounds, box.bounds);
  let reached = box.bounds;
  const rows = fresh
    .sort((a, b) => distance(a) - distance(b))
    .filter(({ bounds }) => {
      if (gap(bounds, reached) > ROW_REACH * Math.max(bounds.height, box.bounds.height)) return false;
      reached = union(reached, bounds);
      return true;
    });
  return rows.sort((a, b) => a.bounds.y - b.bounds.y);
}

const namesOf = (rows: readonly Item[]): string => rows.map(({ name }) => name).join('\n');

interface OpenList {
  readonly look: Look;
  readonly rows: readonly RegionItem[];
}

/** Waits until the rows are other than `was`, and the same in two looks. */
function rowsAtRest({ op, initial: { now } }: Stage, box: RegionItem, was: string, timeout: number): Promise<OpenList> {
  let [previous, last] = [was, was];
  async function read(): Promise<OpenList> {
    const look = await observe(op, now.window, now.options);
    const rows = rowsOf(box, now, look);
    [previous, last] = [last, namesOf(rows)];
    return { look, rows };
  }
  return poll(read, () => last !== was && last === previous, { timeout, signal: op.signal });
}

const optionsIn = ({ rows }: OpenList, name: string): RegionItem[] =>
  rows
    .filter((row) => matches([row], { text: name }).length > 0)
    .filter((row, _, all) => all.length === 1 || isSameCaption(row.name, name));

/** Scrolls down and then up until the option shows. `offered` gathers every caption on the way. */
async function scrollToOption(
  context: EngineContext,
  aimed: AimedAtRegion,
  first: OpenList,
  name: string,
  offered: Set<string>,
): Promise<OpenList> {
  let list = first;
  for (const towards of ['down', 'up'] satisfies Direction[]) {
    for (let scrolls = 0; scrolls < SEARCH_SCROLLS; scrolls += 1) {
      for (const row of list.rows) offered.add(row.name);
      const over = list.rows[list.rows.length >> 1];
      if (!over || list.rows.length < 2 || optionsIn(list, name).length > 0) return list;
      const target = { kind: 'point', seen: list.look, point: centre(over.bounds) } as const;
      await turnWheel(context, { ...stagedOn<Aimed>(aimed, list.look), target }, { force: true }, towards, NOTCHES);
      const was = namesOf(list.rows);
      list = await rowsAtRest(aimed, aimed.target.item, was, WAIT_MS.scroll);
      if (namesOf(list.rows) === was) break;
    }
  }
  return list;
}

/** Escape may go to the dialog behind the list and close that, so it is only for a list that covers its own box. */
async function closeList(context: EngineContext, aimed: AimedAtRegion, { look, rows }: OpenList): Promise<void> {
  const { bounds } = aimed.target.item;
  if (rows.some((row) => onOneLine(row.bounds, bounds))) return pressChord(context, aimed, ['Escape']);
  const target = { kind: 'point', seen: look, point: centre(bounds) } as const;
  await clickAt(context, { ...stagedOn<Aimed>(aimed, look), target }, { force: true });
}

function noOption(box: Item, name: string, matching: number, offered: ReadonlySet<string>, fresh: Look): Refusal {
  if (offered.size === 0) {
    return new Refusal('NOT_SUPPORTED', `${describe(box)} was clicked, and no list of options opened at it.`, {
      hint: 'Look at what the click did, and `click` the option if it is there.',
      details: {},
      fresh,
    });
  }
  const [code, count] =
    matching > 1 ? (['AMBIGUOUS_TARGET', 'more than one'] as const) : (['ELEMENT_NOT_FOUND', 'no'] as const);
  return new Refusal(code, `${describe(box)} has ${count} option ${JSON.stringify(name)}.`, {
    hint: `It offers ${[...offered]
      .slice(0, 30)
      .map((text) => JSON.stringify(text))
      .join(', ')}.`,
    details: {},
    fresh,
    only: [],
  });
}

/** A list's highlight follows the pointer and stays when it leaves, so the guard starts from the highlighted row. */
async function clickOption(
  context: EngineContext,
  aimed: Aimed,
  look: Look,
  option: RegionItem,
  how: GuardArgs,
): Promise<void> {
  const at = (seen: Look, item: RegionItem): Aimed => ({
    ...stagedOn(aimed, seen),
    target: { kind: 'region', seen, item },
  });
  await press(context, at(look, option), { force: true }, { kind: 'hover' });
  await sleep(WAIT_MS.highlight, aimed.op.signal);
  const hovered = await observe(aimed.op, look.window, look.options);
  const again = valueIn(option, hovered).find(({ name }) => isSameCaption(name, option.name));
  await clickAt(context, again ? at(hovered, again) : at(look, option), how);
}

const valueIn = ({ bounds }: RegionItem, { items }: Look): RegionItem[] =>
  items
    .filter(isRegion)
    .filter((item) => item.name !== '' && onOneLine(item.bounds, bounds) && intersect(item.bounds, bounds));

export async function chooseDrawnOption(
  context: EngineContext,
  aimed: AimedAtRegion,
  name: string,
  how: GuardArgs,
): Promise<Sent> {
  const box = aimed.target.item;
  const summary = `selected ${JSON.stringify(name)} in ${describe(box)}`;
  if (valueIn(box, aimed.initial.now).some((item) => shows(item, name) && !has(item, 'doubtful'))) {
    await checkFirst(context, aimed, how);
    return { via: 'pointer', summary: `already ${summary}`, needless: true, value: name };
  }
  const pointed = await clickAt(context, aimed, how);
  const offered = new Set<string>();
  const list = await scrollToOption(context, aimed, await rowsAtRest(aimed, box, '', WAIT_MS.open), name, offered);
  const [option, ...others] = optionsIn(list, name);
  if (!option || others.length > 0) {
    if (offered.size > 1) await closeList(context, aimed, list);
    throw noOption(box, name, others.length + 1, offered, await observe(aimed.op, list.look.window, list.look.options));
  }
  await clickOption(context, aimed, list.look, option, how);

  const picked = option.name;
  const isChosen = (look: Look): boolean =>
    rowsOf(box, aimed.initial.now, look).length < Math.max(2, list.rows.length) &&
    valueIn(box, look).some((item) => shows(item, picked));
  function judge(look: Look | undefined): Partial<Sent> {
    if (look && isChosen(look)) return { verified: true, value: picked, warnings: [] };
    const [shown] = look ? valueIn(box, look) : [];
    const isOther =
      shown && !has(shown, 'doubtful') && [box.name, ...offered].some((text) => text !== picked && shows(shown, text));
    if (!isOther) return { verified: false, warnings: ['its value could not be read back'] };
    throw new TapsightError(
      'WRITE_IGNORED',
      `${JSON.stringify(picked)} was clicked, and the box shows ${JSON.stringify(shown.name)}.`,
      {
        hint: 'The app refused or undid it. Look at the image before you try again.',
        details: { reason: 'unchanged', value: shown.name },
      },
    );
  }
  return { ...pointed, summary, ...judge(await readBackLook(aimed, box, isChosen)), confirm: judge };
}
