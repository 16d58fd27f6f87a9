// The looks that one step takes, in its window and with its options.
import { TapsightError } from '../../core/errors.ts';
import type { Item, Look, StoredLook } from '../../core/look/look.ts';
import { labelOf } from '../../core/look/look.ts';
import type { LookData } from '../../core/look/published.ts';
import { describeSelector, type Selector } from '../../core/select/selector.ts';
import { type Probe, probesFor } from '../../engine/check/conditions.ts';
import { lookOptions, observeScene, select } from '../../engine/look/looks.ts';
import { findWindow } from '../../engine/resolve/find-window.ts';
import type { Args, Host, Reply, StepCommands } from './host.ts';

/** Points are saved in captured pixels, so the caller's limits on image size must not scale the look. */
export const UNSCALED = { maxSize: 16_384, maxPixels: 2 ** 28 };

export interface Surface {
  readonly app?: string | undefined;
  readonly pid?: number | undefined;
  readonly windowId?: string | undefined;
  readonly device?: string | undefined;
}

/** Where a step goes: to the app or device that it names, and otherwise where the steps around it go. */
export function surfaceOf({ app, device }: Surface, around: Surface): Surface {
  return { ...(app === undefined ? around : { app }), device: device ?? around.device };
}

/** The items that a check has matched. */
export function matchesOf({ data, trail }: Reply): Item[] {
  const labels = new Set(data.look?.items.map(({ ref }) => ref.split(':')[1]));
  return trail.after?.items.filter((item) => labels.has(labelOf(item))) ?? [];
}

export const ambiguous = (count: number, selector: Selector, look: LookData | undefined): TapsightError =>
  new TapsightError('AMBIGUOUS_TARGET', `${count} items match ${describeSelector(selector)}.`, {
    hint: 'Narrow it with role, near or nth.',
    details: { reason: 'several', look },
  });

export interface Found {
  readonly look: StoredLook;
  readonly item: Item;
  readonly reply: Reply;
}

export class StepWindow {
  readonly host: Host;
  readonly commands: StepCommands;
  readonly surface: Surface;
  readonly #seeing: Args;

  constructor(host: Host, commands: StepCommands, surface: Surface, { mode, lang, words, detector }: Args) {
    this.host = host;
    this.commands = commands;
    this.surface = surface;
    this.#seeing = { mode, lang, words, detector };
  }

  /** Adds the choice of the window, and of how to look. A ref knows its own window. */
  argsWith(own: Args): Args {
    const isBound = own.ref !== undefined || own.from !== undefined;
    return { ...(!isBound && this.surface), ...this.#seeing, ...(own.region !== undefined && UNSCALED), ...own };
  }

  screenshot(): Promise<LookData> {
    return this.commands.screenshot(this.argsWith(UNSCALED));
  }

  waitFor(selector: Selector, timeout: number): Promise<Reply> {
    return this.commands.run('wait', this.argsWith({ ...selector, ...UNSCALED, timeout }));
  }

  /** Waits for the one item that is meant. */
  async find(selector: Selector, timeout: number): Promise<Found> {
    const reply = await this.waitFor(selector, timeout);
    const [look, found] = [reply.trail.after, matchesOf(reply)];
    if (look && found[0] && found.length === 1) return { look, item: found[0], reply };
    if (found.length > 0) throw ambiguous(found.length, selector, reply.data.look);
    throw new TapsightError('ELEMENT_NOT_FOUND', `${describeSelector(selector)} showed, and has gone again.`, {
      hint: 'Only `expect`, `wait` and `when` can use a text that has gone.',
    });
  }

  /** A look that stays out of the trace. `wanted` says what will be looked for in it. */
  async peek(wanted: Selector = {}): Promise<Look> {
    const [context, args] = [this.host.quietly(), this.argsWith({ ...wanted, ...UNSCALED })];
    return observeScene(await findWindow(context, args), lookOptions(context, args));
  }

  async matchesIn(look: Look, selector: Selector): Promise<Item[]> {
    return (await select(this.host.quietly(), look, selector)).found;
  }

  /** What `expect` would ask with these arguments, for a check that has a target. It stays out of the trace. */
  async probe(args: Args): Promise<Probe> {
    const [probe] = await probesFor(this.host.quietly(), this.argsWith(args));
    return probe as Probe;
  }
}
