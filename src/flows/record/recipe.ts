// A command that has just run, as a step of a flow.

import { hasDigits, hasWords } from '../../core/layout/pieces.ts';
import { type Item, isElement, type Look, labelOf, scaleOf } from '../../core/look/look.ts';
import { isSelector, matches, type Selector } from '../../core/select/selector.ts';
import { isInteractive } from '../../core/vocabulary.ts';
import type { Secrets } from '../../session/secrets.ts';
import type { Envelope } from '../../session/wire.ts';
import { numbersOf } from '../../syntax/arguments.ts';
import { kebab } from '../../syntax/check-call.ts';
import type { CallTrail } from '../../trace/call-trail.ts';
import type { Recipe } from '../../trace/entry.ts';
import type { Outcome } from '../../trace/outcome.ts';
import type { Means, Recorded } from '../../trace/trace.ts';
import { NOT_OPTIONS, type Place, SELECTOR_KEYS, STEP_COMMANDS } from '../file/vocabulary.ts';
import { Inexpressible, isLandmark, Namer, shortest, wordsFor } from './places.ts';

/** `flow save` passes over those that only repeat what was typed. */
const MAX_EXPECTATIONS = 3;
/** What these bring into view depends on the size of the window, or is not meant to last. */
const UNCHECKED = `scroll scroll-to drag pinch hover mouse-down mouse-up mouse-move key-down key-up gamepad
  focus-window move-window resize-window minimize maximize restore`.split(/\s+/);
/** The flow says these once, for all its steps. */
const SURFACE = ['app', 'device'];

/** A selector that the caller wrote says best what was meant, unless it rests on a file that the flow does not have. */
function targetOf({ call: { args }, targets: [target], before }: CallTrail, namer: Namer): Place | null {
  const given: Selector = Object.fromEntries(
    SELECTOR_KEYS.flatMap((key) => (args[key] === undefined ? [] : [[key, args[key]]])),
  );
  const { x, y, width, height } = before?.area ?? {};
  // A flow counts in captured pixels, whatever size the caller's image had.
  const inFrame = given.region && before?.area ? { ...given, region: [x, y, width, height].join(',') } : given;
  if (isSelector(given) && given.image === undefined) return shortest(inFrame);
  if (target) return namer.place(target, before);
  if (isSelector(given)) throw new Inexpressible(`it rests on the image ${given.image}`);
  return null;
}

function dragOf({ call: { args }, targets, before }: CallTrail, namer: Namer): Recipe['step'] {
  const [start, ...rest] = targets;
  if (!start) throw new Inexpressible('its start is not known');
  const from = namer.place(start, before);
  const [end] = rest;
  const isAnchored = typeof from === 'object' && 'anchor' in from;
  // An end with an anchor of its own could move another way than the start, and turn a joystick round.
  if (isAnchored && start.kind === 'point' && end?.kind === 'point' && rest.length === 1) {
    return { drag: from, by: `${end.point.x - start.point.x},${end.point.y - start.point.y}` };
  }
  const path = rest.map((target) => namer.place(target, before, start.kind === 'point' ? from : undefined));
  const by =
    typeof args.by === 'string' && numbersOf(args.by).map((length) => Math.round(length / scaleOf(start.seen)));
  const to = by ? undefined : path.pop();
  return { drag: from, ...(by ? { by: by.join(',') } : { to }), ...(path.length > 0 && { path }) };
}

/** A ref remembers how its look was taken, and a selector has to be told. */
function seeingOf({ before }: CallTrail): Recipe['step'] {
  const { mode = 'auto', lang, words, detector } = before?.options ?? {};
  return {
    ...(mode !== 'auto' && { mode }),
    ...(lang && { lang }),
    ...(words && { words }),
    ...(detector && { detector }),
  };
}

const shows = ({ items }: Look, text: string): boolean => matches(items, { text }, { strictness: 'loose' }).length > 0;

/** What the action brought about: words that were not there before, or else that its target has gone. */
function expectationsOf(trail: CallTrail, { changes }: Outcome, secrets: Secrets): Recipe['expectations'] {
  const { before, after, command, call, targets } = trail;
  const isWrite = 'value' in (command?.args.shape ?? {}) && !call.args.enter;
  if (!changes || !before || !after || isWrite || UNCHECKED.includes(command?.name ?? '')) return [];
  if (changes.outcome === 'exited' || after.window.app !== before.window.app) return [];
  const labels = new Set([...changes.appeared, ...changes.changed].map(({ ref }) => ref.split(':')[1]));
  // In a tree, new text is the app's answer. In pixels it may be scenery, which a control is not.
  const tells = (item: Item): number => Number(isElement(item) !== isInteractive(item));
  const news = after.items
    .filter((item) => labels.has(labelOf(item)) && isLandmark(item) && !secrets.showIn(item.name))
    .sort((a, b) => tells(b) - tells(a))
    .slice(0, 4 * MAX_EXPECTATIONS)
    .filter(({ name }) => !shows(before, name));
  if (news.length > 0)
    return news.slice(0, MAX_EXPECTATIONS).map((item) => ({ expect: shortest(wordsFor(after, item)) }));
  const [brief] = changes.transient.filter(({ name }) => hasWords(name) && !hasDigits(name) && !secrets.showIn(name));
  if (brief) return [{ expect: brief.name }];
  const item = targets[0]?.kind === 'point' ? undefined : targets[0]?.item;
  const isGone = item && isLandmark(item) && changes.complete && !shows(after, item.name);
  return isGone && !secrets.showIn(item.name) ? [{ expect: item.name, gone: true }] : [];
}

function stepOf(trail: CallTrail, name: string, namer: Namer): Recipe['step'] {
  const { args } = trail.call;
  const main = STEP_COMMANDS.get(name);
  if (main === undefined) throw new Inexpressible(`\`${name}\` cannot be a step`);
  if (name === 'open' && /^[^/]*\/\/[^/]*@/.test(String(args.url)))
    throw new Inexpressible('its address holds a password');
  const own =
    name === 'drag'
      ? dragOf(trail, namer)
      : { [name]: main === 'target' ? targetOf(trail, namer) : (args[main] ?? null) };
  const isOption = (key: string): boolean =>
    key !== main &&
    !NOT_OPTIONS.has(key) &&
    !SURFACE.includes(key) &&
    !(name === 'drag' && ['to', 'by', 'path'].includes(key));
  const options = Object.entries(args).filter(([key, value]) => value !== undefined && isOption(key));
  return { ...own, ...seeingOf(trail), ...Object.fromEntries(options.map(([key, value]) => [kebab(key), value])) };
}

/** Nothing, for a command that neither acted nor checked. */
export function recipeFor(
  trail: CallTrail,
  envelope: Envelope<Outcome>,
  { vision, secrets, secretArgument }: Means,
): Recorded {
  if (!envelope.ok)
    return envelope.error.delivery === 'not_delivered' ? {} : { inexpressible: 'it failed after input was sent' };
  const [name, data] = [envelope.command, envelope.data];
  if (
    name === 'screenshot' ||
    (name === 'audit' && trail.call.args.image) ||
    (!STEP_COMMANDS.has(name) && data.delivery === undefined)
  )
    return {};
  if (trail.origin) return { inexpressible: 'it is a step of another flow' };
  if (secretArgument === 'keys') return { inexpressible: 'it pressed keys in a password field' };
  const namer = new Namer(vision, secrets);
  try {
    const isSecret = secretArgument === 'value' || trail.call.args.stdin === true;
    const step = {
      ...stepOf(trail, name, namer),
      // It may have been chosen by its process, and the flow's own app must not be closed in its place.
      ...(name === 'close-app' && { [name]: data.app }),
      ...(isSecret && { [STEP_COMMANDS.get(name) === 'value' ? name : 'value']: null }),
    };
    if (JSON.stringify(secrets.withhold(step)) !== JSON.stringify(step)) throw new Inexpressible('it holds a secret');
    const secret = isSecret ? (secretArgument ? 'password' : 'secret') : undefined;
    const expectations = expectationsOf(trail, data, secrets).map((check) => ({ ...check, ...seeingOf(trail) }));
    const { crops, caveats } = namer;
    return { crops, recipe: { step, secret, expectations, images: [...crops.keys()], caveats, wholeCaptions: true } };
  } catch (error) {
    if (error instanceof Inexpressible) return { inexpressible: error.message };
    throw error;
  }
}
