// What is done for a control: as a command now, and as a step of a flow later.
import { centre, gap, type Rect, whole } from '../../core/geometry.ts';
import { drawnListIn, gripsOf } from '../../core/layout/drawn-list.ts';
import { hasWords } from '../../core/layout/pieces.ts';
import { type Item, isElement, type StoredLook } from '../../core/look/look.ts';
import { refOf } from '../../core/look/published.ts';
import { mentions } from '../../core/select/mentions.ts';
import { escapePattern } from '../../core/select/pattern.ts';
import { matches } from '../../core/select/selector.ts';
import type { Picture } from '../../core/vision.ts';
import { isRow, type Role } from '../../core/vocabulary.ts';
import { type Place, selectorOf } from '../../flows/file/vocabulary.ts';
import { Inexpressible, Namer } from '../../flows/record/places.ts';
import type { Args } from '../../flows/run/host.ts';
import type { Session } from '../../session/session.ts';
import { goesBack } from '../controls/words.ts';
import type { Control, Screen, Step } from '../map/format.ts';

/** A long list is read a view at a time at first, and then left in two leaps for its end. */
const NOTCHES = [5, 5, 5, 5, 5, 40, 200];
export const MAX_VIEWS = NOTCHES.length;
const DRAG = { duration: 300, hold: 300 };
/** In pixels: how far from a button the fields of its form are. */
const FORM_REACH = 400;

/** `example.com` and the 555-01 numbers are set aside for examples, so nothing can reach a person. */
const VALUES: readonly (readonly [(label: string) => boolean, string])[] = [
  [mentions('e mail, 이메일, メール, 邮箱, почта'), 'test@example.com'],
  [mentions('url, web site, link, server, host'), 'example.com'],
  [mentions('phone, tel, mobile, 전화, 電話, 电话, телефон'), '2025550100'],
  [
    mentions('amount, quantity, qty, number, count, age, size, width, height, price, port, seed, 수량, 금액, 数量'),
    '1',
  ],
];

const valueFor = ({ caption, role }: Control): string =>
  role === 'spinbutton' ? '1' : (VALUES.find(([fits]) => fits(caption))?.[1] ?? 'test');

/** The fields that were filled, and that a button may need. */
export const fieldsFor = ({ controls }: Screen, { role, caption, bounds }: Control): Control[] =>
  role === 'button' && bounds && !goesBack(caption)
    ? controls.filter(
        (field) => field.kind === 'fill' && field.step && field.bounds && gap(field.bounds, bounds) < FORM_REACH,
      )
    : [];

export interface Action {
  readonly command: string;
  readonly args: Args;
  /** Missing where no flow can say it. */
  readonly step: Step | undefined;
  /** The pictures that the step names. */
  readonly crops?: ReadonlyMap<string, Picture>;
}

/** "Basket (2)" is "Basket (0)" after a fresh start. */
function withAnyCount(place: Place, { items }: StoredLook): Place {
  if (typeof place === 'object' && ('at' in place || 'anchor' in place)) return place;
  const { text, ...rest } = selectorOf(place);
  if (!text || !/\d/.test(text) || !hasWords(text)) return place;
  const regex = `^${escapePattern(text).replace(/\d+/g, '\\d+')}$`;
  return matches(items, { ...rest, regex }).length === 1 ? { ...rest, regex } : place;
}

export const placeByRegion = (role: Role, { x, y, width, height }: Rect): Place => ({
  role,
  region: [Math.max(0, x), Math.max(0, y), width, height].join(','),
});

function placeOf(namer: Namer, look: StoredLook, aim: Item | undefined): Place | undefined {
  try {
    if (!aim) return namer.place({ kind: 'point', seen: look, point: centre(whole(look.window.size)) }, look);
    const selector = namer.selector(look, aim);
    return withAnyCount(Object.keys(selector).join() === 'text' ? (selector.text ?? '') : selector, look);
  } catch (error) {
    if (!(error instanceof Inexpressible)) throw error;
    return aim?.bounds && placeByRegion(aim.role, aim.bounds);
  }
}

/** From `view` to the next one down, or back up to the one before. */
export function scrolling(
  look: StoredLook,
  kind: Control['kind'],
  view: number,
  direction: 'up' | 'down',
): Action | undefined {
  if (kind === 'scroll') {
    const amount = NOTCHES[direction === 'down' ? view : view - 1] ?? 1;
    return { command: 'scroll', args: { direction, amount }, step: { scroll: null, direction, amount } };
  }
  const list = drawnListIn(look.items);
  const grips = list && gripsOf(list, look.items, look.window.size);
  if (!grips) return undefined;
  const ends = direction === 'down' ? [grips.bottom, grips.top] : [grips.top, grips.bottom];
  const [from, to] = ends.map(({ x, y }) => `@${look.id}:${x},${y}`);
  // A flow finds a row with `scroll-to`, which drags by itself.
  return { command: 'drag', args: { from, to, force: true, ...DRAG }, step: undefined };
}

export function actionFor({ platform, secrets }: Session, look: StoredLook, control: Control, item?: Item): Action {
  const namer = new Namer(platform.vision, secrets);
  const aimed = (command: string, ref: string, more: Args): Action => {
    const place = placeOf(namer, look, item);
    return {
      command,
      args: { ref, ...more },
      step: place ? { [command]: place, ...more } : undefined,
      crops: namer.crops,
    };
  };
  if (item) {
    const ref = refOf(look, item);
    if (control.kind === 'fill') return aimed('set-value', ref, { value: valueFor(control) });
    // A row's own action only selects it, where a click may also open it.
    return aimed('click', ref, isElement(item) && isRow(item) && item.visible ? { via: 'pointer' } : {});
  }
  if (control.kind === 'key')
    return { command: 'press', args: { keys: control.caption }, step: { press: control.caption } };
  if (control.kind === 'back') return { command: 'back', args: {}, step: { back: null } };
  if (control.kind === 'close') return { command: 'close-window', args: {}, step: { 'close-window': null } };
  const { x, y } = centre(whole(look.window.size));
  return aimed('click', `@${look.id}:${x},${y}`, { force: true });
}
