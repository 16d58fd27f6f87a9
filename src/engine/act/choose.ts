// Picking an option by its name, in a combobox, a list or a row of tabs.

import { requireUsable } from '../../core/act/identity.ts';
import { Refusal } from '../../core/act/target.ts';
import { gap, onOneLine } from '../../core/geometry.ts';
import { sameObject } from '../../core/identity/fate.ts';
import { describe, type ElementItem, Family, type Item, isElement, type Look } from '../../core/look/look.ts';
import { isSameCaption } from '../../core/select/caption.ts';
import { matches, plainest } from '../../core/select/selector.ts';
import { has, oneOf } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import type { Route } from '../options.ts';
import { clickAt } from '../press/press.ts';
import type { Aimed } from '../resolve/targets.ts';
import type { Sent } from './act.ts';
import { perform, rereadUntil, writeIgnored } from './elements.ts';
import { pressChord } from './keys.ts';
import { prefersPointer } from './real-press.ts';
import { reach, SELECTED } from './states.ts';

const isPlainOption = oneOf(
  'option',
  'menuitem',
  'menuitemradio',
  'listitem',
  'treeitem',
  'tab',
  'cell',
  'radio',
  'text',
);
/** A page may make its options of plain boxes, which are listed as buttons. */
const isOption = (item: Item): boolean =>
  isPlainOption(item) || (item.role === 'button' && /^(div|li|span)$/.test(item.nativeRole));

function optionsAmong(items: readonly Item[], name: string): ElementItem[] {
  const found = plainest(
    matches(items.filter(isOption), { text: name }),
    { text: name },
    (item) => item.role !== 'text',
  );
  return found.filter(isElement);
}

function noSuchOption(holder: Item, name: string, offered: readonly Item[], fresh: Look): Refusal {
  const options = offered.filter((item) => isOption(item) && item.name).map((item) => JSON.stringify(item.name));
  const isAmbiguous = optionsAmong(offered, name).length > 1;
  return new Refusal(
    isAmbiguous ? 'AMBIGUOUS_TARGET' : 'ELEMENT_NOT_FOUND',
    `${describe(holder)} has ${isAmbiguous ? 'more than one' : 'no'} option ${JSON.stringify(name)}.`,
    {
      hint: `It offers ${[...new Set(options)].slice(0, 30).join(', ') || 'none that can be read'}.`,
      details: {},
      fresh,
      only: [],
    },
  );
}

const aimedAt = (aimed: Aimed, item: ElementItem, seen: Look): Aimed => ({
  ...aimed,
  target: { kind: 'element', item, seen },
  initial: { ...aimed.initial, now: seen },
});

/** For a list that the pointer cannot find. */
async function pickWithKeys(context: EngineContext, aimed: Aimed, option: ElementItem, { items }: Look): Promise<void> {
  const rows = items.filter((item) => item.parent === option.parent && item.role === option.role);
  const above = rows.slice(0, rows.indexOf(option)).filter((row) => !has(row, 'disabled'));
  for (const key of ['Home', ...above.map(() => 'ArrowDown'), 'Enter']) await pressChord(context, aimed, [key]);
}

/** As a person would: open the list, then click the option. Returns the option's own name. */
async function openAndPick(context: EngineContext, aimed: Aimed, combo: ElementItem, name: string): Promise<string> {
  const before = aimed.initial.now;
  const wasShown = new Set(before.items.filter((item) => item.visible).map((item) => item.number));
  const offeredIn = ({ items }: Look): Item[] => items.filter((item) => !wasShown.has(item.number));
  await clickAt(context, aimedAt(aimed, combo, before), {});
  const open = (await rereadUntil(aimed, (seen) => optionsAmong(offeredIn(seen), name).length > 0)) ?? before;
  const [option, second] = optionsAmong(offeredIn(open), name);
  if (option && !second) {
    if (option.inUnplacedPopup) await pickWithKeys(context, aimed, option, open);
    else await clickAt(context, aimedAt(aimed, option, open), {});
    return option.name;
  }
  if (offeredIn(open).length > 0) await pressChord(context, aimed, ['Escape']);
  throw noSuchOption(combo, name, offeredIn(open), before);
}

/** In a list with a search box, the box stays empty and the choice is a text that touches it. */
function showsBeside({ value, bounds: box, states }: Item, name: string, { items }: Look): boolean {
  const touches = ({ role, bounds }: Item): boolean =>
    role === 'text' && !!bounds && !!box && onOneLine(bounds, box) && gap(bounds, box) <= box.height;
  return (
    !value && !states.includes('expanded') && items.some((item) => touches(item) && isSameCaption(name, item.name))
  );
}

async function chooseInCombobox(
  context: EngineContext,
  aimed: Aimed,
  combo: ElementItem,
  name: string,
  route: Route,
): Promise<Sent> {
  const summary = `selected ${JSON.stringify(name)} in ${describe(combo)}`;
  const holds = (wanted: string) => (item: Item) => isSameCaption(wanted, item.value ?? '');
  if (holds(name)(combo))
    return { via: 'accessibility', summary: `already ${summary}`, needless: true, value: combo.value };
  const seen = aimed.initial.now;
  const listed = new Family(seen.items).descendants(combo).filter((item) => item.role === 'option');
  const [option, second] = optionsAmong(listed, name);
  if (listed.length > 0 && (!option || second)) throw noSuchOption(combo, name, listed, seen);
  if (option) requireUsable(option, seen);
  const text = option?.name ?? name;
  const mayAsk = !(await prefersPointer(context, aimed, combo, route));
  const isDirect = mayAsk && (await perform(aimed, combo, { kind: 'choose', text }, route));
  const picked = isDirect ? text : await openAndPick(context, aimed, combo, name);
  const isRight = (fresh: Look): boolean => {
    const box = sameObject(combo, fresh);
    return !box || holds(picked)(box) || showsBeside(box, picked, fresh);
  };
  const after = await rereadUntil(aimed, isRight);
  const now = after && sameObject(combo, after);
  if (after && now && !isRight(after)) {
    throw writeIgnored(`${describe(now)} holds ${JSON.stringify(now.value ?? '')}.`, {
      reason: 'unchanged',
      value: now.value,
    });
  }
  return {
    via: isDirect ? 'accessibility' : 'pointer',
    summary,
    value: now && (now.value || picked),
    verified: now !== undefined,
  };
}

export async function chooseOption(
  context: EngineContext,
  aimed: Aimed,
  holder: ElementItem,
  name: string,
  route: Route,
): Promise<Sent> {
  if (holder.role === 'combobox') return chooseInCombobox(context, aimed, holder, name, route);
  const seen = aimed.initial.now;
  const offered = new Family(seen.items).descendants(holder);
  const [option, second] = optionsAmong(offered, name);
  if (!option || second) throw noSuchOption(holder, name, offered, seen);
  return { ...(await reach(context, aimedAt(aimed, option, seen), option, SELECTED, route)), value: option.name };
}
