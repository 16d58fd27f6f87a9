// A command that has just run, as a step of a flow.

import { scaleOf } from '../../core/look/look.ts';
import { isSelector, SELECTOR_KEYS, type Selector } from '../../core/select/selector.ts';
import type { Envelope } from '../../session/wire.ts';
import { numbersOf } from '../../syntax/arguments.ts';
import { kebab } from '../../syntax/check-call.ts';
import type { CallTrail } from '../../trace/call-trail.ts';
import type { Recipe } from '../../trace/entry.ts';
import type { Outcome } from '../../trace/outcome.ts';
import type { Means, Recorded } from '../../trace/trace.ts';
import { NOT_OPTIONS, type Place, respelled, SESSION_ONLY, STEP_COMMANDS, spelled } from '../file/vocabulary.ts';
import { effectsOf } from './effects.ts';
import { Inexpressible, Namer, shortest } from './places.ts';
import { hasStrays } from './words.ts';

/** The flow says these once, for all its steps. */
const SURFACE = ['app', 'device'];

/** A selector that the caller wrote says best what was meant, unless it only repeats a misreading. */
function targetOf(
  { call: { args }, targets: [target], before, after, template }: CallTrail,
  namer: Namer,
): Place | null {
  const given: Selector = Object.fromEntries(
    SELECTOR_KEYS.flatMap((key) => (args[key] === undefined ? [] : [[key, args[key]]])),
  );
  const isMisread =
    target?.kind === 'region' && given.text !== undefined && given.text === target.item.name && hasStrays(target.item);
  if (!isSelector(given) || isMisread) return target ? namer.place(target, before) : null;
  const seen = before ?? after;
  if (given.region && seen?.area) namer.anchorRegion(seen, seen.area);
  if (given.image && !template) throw new Inexpressible(`it needs the image ${given.image}`);
  return shortest({
    ...given,
    // A flow counts in captured pixels, whatever size the caller's image had.
    ...(given.region && seen?.area && { region: spelled(seen.area) }),
    ...(given.image && template && { image: namer.keep(template) }),
  });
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
  if (by && start.kind !== 'point') namer.measureBy(start.item);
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
    !(main === 'target' ? NOT_OPTIONS : SESSION_ONLY).has(key) &&
    !SURFACE.includes(key) &&
    !(name === 'drag' && ['to', 'by', 'path'].includes(key));
  const options = Object.entries(args).filter(([key, value]) => value !== undefined && isOption(key));
  const spell = ([key, value]: [string, unknown]): [string, unknown] =>
    value === false && ['report', 'wait'].includes(key) ? [`no-${key}`, true] : [kebab(key), value];
  const { recorded } = namer;
  return { ...own, ...seeingOf(trail), ...Object.fromEntries(options.map(spell)), ...(recorded && { recorded }) };
}

/** Nothing, for a command that neither acted nor checked. */
export async function recipeFor(
  trail: CallTrail,
  envelope: Envelope<Outcome>,
  { vision, secrets, secretArgument }: Means,
): Promise<Recorded> {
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
    const [own, effects] = await namer.checked(
      () => [stepOf(trail, name, namer), effectsOf(trail, data.changes, secrets, namer)] as const,
    );
    const step = {
      ...respelled(own, 'nearRegex', 'near-regex'),
      ...(data.invalid && { invalid: true }),
      // It may have been chosen by its process, and the flow's own app must not be closed in its place.
      ...(name === 'close-app' && { [name]: data.app }),
      ...(isSecret && { [STEP_COMMANDS.get(name) === 'value' ? name : 'value']: null }),
    };
    if (JSON.stringify(secrets.withhold(step)) !== JSON.stringify(step)) throw new Inexpressible('it holds a secret');
    const secret = isSecret ? (secretArgument ? 'password' : 'secret') : undefined;
    const [expectations = [], checks] = [effects.expectations, effects.checks].map((list) =>
      list?.map((check) => ({ ...check, ...seeingOf(trail) })),
    );
    const { crops, caveats } = namer;
    return {
      crops,
      recipe: {
        step,
        secret,
        ...effects,
        expectations,
        checks,
        images: [...crops.keys()],
        caveats,
        wholeCaptions: true,
      },
    };
  } catch (error) {
    if (error instanceof Inexpressible) return { inexpressible: error.message };
    throw error;
  }
}
