// Version 1 of a map: the screens of an app, the controls that lead between them, and the faults that were found.
import { z } from 'zod';
import { FAULT_KINDS } from '../../core/audit/faults.ts';

export const MAP = { format: 'tapsight-map', version: 1 } as const;

const size = z.object({ width: z.number(), height: z.number() });
const rect = size.extend({ x: z.number(), y: z.number() });
const index = z.int().min(0);
/** A step of a flow. */
const step = z.record(z.string(), z.unknown());

/** What is explored. It has a `program` or a `url`, or else only an `app` that was running already. */
const target = z.object({
  device: z.string(),
  program: z.string().optional(),
  args: z.array(z.string()),
  url: z.string().optional(),
  app: z.string().optional(),
  /** The folder that it is started in. */
  cwd: z.string(),
  realData: z.boolean(),
  /** The path of the flow that follows each start. */
  start: z.string().optional(),
  /** The options for looking, such as `lang`. */
  seeing: z.record(z.string(), z.string()),
});

/** One thing that a screen is known by. */
const sign = z.object({
  kind: z.enum(['title', 'control', 'text', 'icon', 'shape']),
  key: z.string(),
  text: z.string(),
  bounds: rect.optional(),
  isDoubtful: z.boolean().optional(),
  /** Its bounds are those of a plate, and not of its letters. */
  isBoxed: z.boolean().optional(),
  /** In how many looks at the screen it was. */
  seen: index,
  /** It belongs to the screen that this one lies over. */
  isInherited: z.boolean().optional(),
  /** Its number changes while the screen stays the same. */
  counts: z.boolean().optional(),
});

const outcome = z.object({
  /** A screen, the end of the app, or another app or origin. */
  to: z.union([index, z.enum(['ended', 'outside'])]),
  /** How many presses in a row it took. */
  times: z.int().min(1).max(100),
  /** The caption of the control by which its screen had been entered, after the id of that one's screen. */
  entry: z.string().optional(),
  /** It led back to a screen on the way in. */
  returns: z.boolean().optional(),
});

/** Something to do on a screen. Only `press` and `fill` have an item. */
const control = z.object({
  kind: z.enum(['press', 'fill', 'scroll', 'drag', 'key', 'back', 'close', 'tap', 'wait']),
  key: z.string(),
  caption: z.string(),
  role: z.string(),
  icon: z.string().optional(),
  bounds: rect.optional(),
  /** It was found in the pixels. */
  isDrawn: z.boolean().optional(),
  /** The colour of its plate, if it is a drawn button. */
  colour: z.number().optional(),
  /** How many scrolls down it was found. */
  view: index,
  /** Shared by the members of a long list or a grid. */
  group: z.string().optional(),
  isInherited: z.boolean().optional(),
  /** It changes the language or the display mode, after which every screen looks new. */
  isDisruptive: z.boolean().optional(),
  /** What stands in its place keeps changing, as on a ticker. */
  isRestless: z.boolean().optional(),
  /** Why it is held back. */
  harm: z.string().optional(),
  step: step.optional(),
  tries: index,
  /** How many tries in a row had no effect at all. */
  silences: index,
  /** How often in a row it could not be found or pressed, or did not lead where it had before. */
  misses: index,
  outcome: outcome.optional(),
  /** How much its try added to the map: 1 for a new kind of screen, 0 for nothing. */
  gain: z.number().optional(),
});

const screen = z.object({
  id: index,
  name: z.string(),
  size,
  looks: index,
  signs: z.array(sign),
  controls: z.array(control),
  /** The first screen that had the same controls. */
  family: index,
  /** How many screens of its family lead up to it. */
  chain: index,
  /** The screen that it was split from. */
  copyOf: index.optional(),
  /** It changes by itself. */
  moves: z.boolean(),
  /** The controls of the screen that it lies over do not work. */
  isModal: z.boolean().optional(),
});

const move = z.object({ screen: index, control: index, step: step.optional(), isInPlace: z.boolean().optional() });

const finding = z.object({
  number: index,
  kind: z.enum(FAULT_KINDS),
  screen: index,
  text: z.string(),
  bounds: rect.optional(),
  size,
  /** From the app's log. */
  lines: z.array(z.string()),
  /** How many places showed it. */
  count: index,
  /** The moves from the start of the app up to it. */
  history: z.array(move),
  /** The move that sets it off, unless it shows on arrival. */
  trigger: move.optional(),
  /** The steps that check for it. */
  ending: z.array(step),
  /** The moves that its flow has, once a replay has settled that. */
  way: z.array(move).optional(),
  /** Whether its flow was seen to fail. Missing until that has been tried. */
  reproduced: z.boolean().optional(),
});

export const mapSchema = z
  .object({
    tapsight: z.string(),
    target,
    /** What the app's window goes by. */
    app: z.string(),
    /** The screen that a start leads to. */
    start: index,
    actions: index,
    ms: index,
    /** Nothing was left to try. */
    isComplete: z.boolean(),
    screens: z.array(screen),
    findings: z.array(finding),
  })
  .refine(({ screens, findings, start }) => {
    const named = [
      ...screens.flatMap(({ controls, family }) => [family, ...controls.map((each) => each.outcome?.to)]),
      ...findings.flatMap((each) => [each.screen, ...each.history.map((past) => past.screen)]),
    ];
    const exists = (id: unknown): boolean => typeof id !== 'number' || id < screens.length;
    return screens.every(({ id }, at) => id === at) && named.every(exists) && (start === 0 || exists(start));
  });

export type AppMap = z.infer<typeof mapSchema>;
export type Target = AppMap['target'];
export type Screen = z.infer<typeof screen>;
export type Sign = z.infer<typeof sign>;
export type Control = z.infer<typeof control>;
export type Outcome = z.infer<typeof outcome>;
export type Move = z.infer<typeof move>;
export type Finding = z.infer<typeof finding>;
export type Step = z.infer<typeof step>;

export function screenIn({ screens }: Pick<AppMap, 'screens'>, id: number): Screen {
  const found = screens[id];
  if (!found) throw new RangeError(`The map has no screen ${id}.`);
  return found;
}

export const controlOf = (map: Pick<AppMap, 'screens'>, { screen, control }: Move): Control | undefined =>
  map.screens[screen]?.controls[control];

/** The same for a screen and for those that were split from it. */
export const originalOf = ({ id, copyOf }: Screen): number => copyOf ?? id;

export const canRestart = ({ program, url }: Target): boolean => program !== undefined || url !== undefined;
