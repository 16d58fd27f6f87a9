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
import { leaveWrittenField } from '../write/leaving.ts';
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

const isListed = oneOf('option', 'menuitem', 'menuitemradio');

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
  const old = new Map(before.items.map((item) => [item.number, item]));
  // A click would close a list that is open already. What was only scrolled away, or under the list, is no option.
  const isOpen = has(combo, 'expanded');
  function offeredIn({ items }: Look): Item[] {
    const inner = new Set(new Family(items).descendants(combo));
    return items.filter((item) => {
      if (!isListed(item) && !inner.has(item)) return !isOpen && !old.has(item.number);
      return isOpen ? item.bounds !== undefined : !old.get(item.number)?.visible;
    });
  }
  if (!isOpen) await clickAt(context, aimedAt(aimed, combo, before), {});
  const open = (await rereadUntil(aimed, (seen) => optionsAmong(offeredIn(seen), name).length > 0)) ?? before;
  const [option, second] = optionsAmong(offeredIn(open), name);
  if (option && !second) {
    // In a list that takes several, a click would let it go.
    if (option.role === 'option' && has(option, 'selected') && showsBeside(combo, option.name, before))
      await pressChord(context, aimed, ['Escape']);
    else if (option.inUnplacedPopup) await pickWithKeys(context, aimed, option, open);
    else await clickAt(context, aimedAt(aimed, option, open), {});
    return option.name;
  }
  if (offeredIn(open).length > 0) await pressChord(context, aimed, ['Escape']);
  throw noSuchOption(combo, name, offeredIn(open), before);
}

/** In a list with a search box, the box stays empty. The choice is a text that touches it, or is in one field with it. */
function showsBeside({ value, bounds: box, parent }: Item, name: string, { items }: Look): boolean {
  const isOfField = (item: Item): boolean =>
    item.role === 'text' &&
    !!item.bounds &&
    !!box &&
    onOneLine(item.bounds, box) &&
    (gap(item.bounds, box) <= box.height || (parent !== undefined && item.parent === parent));
  const isFrame = ({ number, role }: Item): boolean => number === parent && role === 'button';
  return !value && items.some((item) => (isOfField(item) || isFrame(item)) && isSameCaption(name, item.name));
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
  // A closed list may hold only its choice.
  if ((listed.length > 1 && !option) || second) throw noSuchOption(combo, name, listed, seen);
  if (option) requireUsable(option, seen);
  const text = option?.name ?? name;
  await leaveWrittenField(context, aimed, { kind: 'choose', text }, route);
  const mayAsk = !(await prefersPointer(context, aimed, combo, route));
  const isDirect = mayAsk && (await perform(aimed, combo, { kind: 'choose', text }, route));
  const picked = isDirect ? text : await openAndPick(context, aimed, combo, name);
  const isRight = (fresh: Look): boolean => {
    const box = sameObject(combo, fresh);
    const isChosen = (item: Item): boolean =>
      item.role === 'option' && has(item, 'selected') && isSameCaption(picked, item.name);
    return (
      !box ||
      holds(picked)(box) ||
      showsBeside(box, picked, fresh) ||
      (!box.value && new Family(fresh.items).descendants(box).some(isChosen))
    );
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
