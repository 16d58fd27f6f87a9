// Version 1 of a trace: a header, then one entry for each command, as lines of JSON. Later versions only add to it.
import { z } from 'zod';

export const TRACE = { format: 'tapsight-trace', version: 1 } as const;

const size = { width: z.number(), height: z.number() };
const point = z.object({ x: z.number(), y: z.number() });
const rect = point.extend(size);
const mapping = z.record(z.string(), z.unknown());
/** A picture in the trace's own folder. A trace may come from anyone, so it cannot name a file elsewhere. */
const pictureFile = z.string().regex(/^[\w-]+\.(png|jpg|webp)$/);

export const headerSchema = z.object({ session: z.string(), started: z.string(), tapsight: z.string() });

/** A target, in captured pixels. */
const aim = z.object({ what: z.string(), bounds: rect.optional(), point: point.optional() });

const frame = z.object({
  /** `seen` is the look that the caller chose from, and `before` is the window just before the action. */
  moment: z.enum(['seen', 'before', 'after']),
  file: pictureFile,
  ...size,
  marks: z.array(z.object({ number: z.number(), bounds: rect })),
});

const changes = z.object({
  outcome: z.string(),
  settled: z.boolean(),
  appeared: z.array(z.string()),
  changed: z.array(z.string()),
  disappeared: z.array(z.string()),
  transient: z.array(z.string()).optional(),
  /** How many more there were. */
  unlisted: z.number(),
  repainted: z.array(rect),
});

/** The command as a step of a flow. It is worked out at once, since looks do not last. */
const recipe = z.object({
  step: mapping,
  /** The step's text is secret, and must become an input by this name. */
  secret: z.string().optional(),
  /** Steps that would show that it worked, best first. */
  expectations: z.array(mapping),
  /** Further checks, which all go with it. */
  checks: z.array(mapping).optional(),
  /** Texts that it brought up in a tree. One of them may repeat what was typed. */
  echoes: z.array(z.object({ text: z.string(), role: z.string(), isInRow: z.boolean() })).optional(),
  /** Options that the step gets if none of its expectations can be used. */
  ifUnchecked: mapping.optional(),
  /** The crops that the steps name. */
  images: z.array(pictureFile),
  /** Why it may not replay. */
  caveats: z.array(z.string()),
  /** Missing in a trace of release 0.1.0, whose steps may name only the start of a caption. */
  wholeCaptions: z.boolean().optional(),
});

/** The step of a flow that made the call. */
const origin = z.object({ run: z.string(), round: z.string(), step: z.string() });

export const entrySchema = z.object({
  number: z.number(),
  at: z.string(),
  ms: z.number(),
  command: z.string(),
  args: mapping,
  origin: origin.optional(),
  window: z.object({ device: z.string(), app: z.string(), title: z.string() }).optional(),
  /** The look that its ref was bound to. */
  bound: z.string().optional(),
  /** The look that it gave. */
  look: z.string().optional(),
  aims: z.array(aim),
  summary: z.string().optional(),
  delivery: z.string().optional(),
  via: z.string().optional(),
  guard: z
    .object({
      verdict: z.enum(['passed', 'forced', 'refused']),
      check: z.string().optional(),
      gapMs: z.number().optional(),
    })
    .optional(),
  warnings: z.array(z.string()),
  changes: changes.optional(),
  error: z.object({ code: z.string(), message: z.string(), hint: z.string() }).optional(),
  frames: z.array(frame),
  /** The seconds before a failure. */
  clip: z.object({ file: pictureFile, ...size, ms: z.number() }).optional(),
  recipe: recipe.optional(),
  /** Why an action has no recipe. */
  inexpressible: z.string().optional(),
});

export type Header = z.infer<typeof headerSchema>;
export type Entry = z.infer<typeof entrySchema>;
export type Aim = z.infer<typeof aim>;
export type Frame = z.infer<typeof frame>;
export type Recipe = z.infer<typeof recipe>;
export type Origin = z.infer<typeof origin>;
