// Commands that read one item afresh.
import { z } from 'zod';
import { follow } from '../../core/check/follow.ts';
import { textIn } from '../../core/check/has-text.ts';
import { requireCurrent } from '../../core/check/readable.ts';
import { holdsState, QUESTIONS, subjectOf } from '../../core/check/state.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { factsOf } from '../../core/look/facts.ts';
import { describe, Family } from '../../core/look/look.ts';
import { type ItemData, publishItems } from '../../core/look/published.ts';
import { quote } from '../../core/wording.ts';
import { record } from '../../engine/look/looks.ts';
import { aim } from '../../engine/resolve/targets.ts';
import { surface } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { aiming, seeing } from '../options.ts';

const PROPERTIES = ['text', 'name', 'value', 'role', 'states', 'bounds'] as const;

const naming = { ...aiming, ...surface, ...seeing };

export interface GetData extends ItemData {
  /** The value if the item has one, else its name, and else the text inside it. */
  readonly text: string;
  readonly property?: (typeof PROPERTIES)[number] | undefined;
}

export const get = command({
  name: 'get',
  group: 'Look',
  summary: 'Read one item as it is now, with its text in full',
  example: 'get @k3f9x2:e7 value',
  effect: 'reads',
  args: z.strictObject({ ...naming, property: z.enum(PROPERTIES).optional().describe('Print only this') }),
  positionals: ['ref', 'property'],
  async run(args, context): Promise<GetData> {
    const { op, target, initial } = await aim(context, args);
    if (target.kind === 'point') throw badArgs('A point has nothing to read.', 'Give an element or a region.');
    const followed = follow(op.vision, target, initial.now);
    if (followed.kind !== 'present') throw followed.refusal;
    requireCurrent(followed.seen, followed.item);
    const [item] = publishItems(record(context, followed.seen), [followed.item]) as [ItemData];
    const text = item.value ?? (item.name || textIn(followed.item, new Family(followed.seen.items)));
    return { ...item, score: target.item.score, text, property: args.property };
  },
  render(item) {
    if (!item.property) return `${item.ref} ${factsOf(item, Infinity)}`;
    const value = item[item.property];
    return typeof value === 'string' ? quote(value, Infinity) : JSON.stringify(value ?? null);
  },
});

export const is = command({
  name: 'is',
  group: 'Look',
  summary: 'Say whether an item has a state now. What cannot be read is an error, never "false"',
  example: 'is @k3f9x2:e3 checked',
  effect: 'reads',
  args: z.strictObject({ ...naming, state: z.enum(QUESTIONS).describe('The state to ask about') }),
  positionals: ['ref', 'state'],
  async run(args, context): Promise<{ state: string; result: boolean; score?: number | undefined }> {
    const { state } = args;
    const { op, target, initial } = await aim(context, args);
    if (target.kind === 'point') throw badArgs('A point has no states.', 'Give an element or a region.');
    const followed = follow(op.vision, target, initial.now);
    if (followed.kind === 'gone' && state === 'visible') return { state, result: false };
    if (followed.kind !== 'present') throw followed.refusal;
    requireCurrent(followed.seen, followed.item);
    const item = subjectOf(followed.seen.items, followed.item, state);
    const result = holdsState(item, state);
    if (result !== undefined) return { state, result, score: target.item.score };
    throw new TapsightError('NOT_SUPPORTED', `Cannot tell from pixels whether ${describe(item)} is ${state}.`, {
      hint: 'Judge it from the image of a `screenshot`, or from the log.',
      details: { reason: 'unknown' },
    });
  },
  render: ({ result }) => String(result),
});
