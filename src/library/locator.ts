import type { ItemData } from '../core/look/published.ts';
import type { Selector } from '../core/select/selector.ts';
import type { ArgsOf, CommandName, Commands, DataOf } from './commands.ts';

/** A command's options, but for those that say what to aim at. */
type Options<Name extends CommandName> = Omit<ArgsOf<Name>, 'ref' | keyof Selector>;

/** A selector that is matched afresh at each use. An action waits for exactly one match, and for it to be enabled. */
export class Locator {
  readonly #commands: Commands;
  readonly #selector: Selector;
  readonly #timeout: number;

  constructor(commands: Commands, selector: Selector, timeout: number) {
    this.#commands = commands;
    this.#selector = selector;
    this.#timeout = timeout;
  }

  /** The match that belongs to this label, row or heading. */
  near(text: string): Locator {
    return new Locator(this.#commands, { ...this.#selector, near: text }, this.#timeout);
  }

  /** Counts from 1, in reading order, as `--nth` does. */
  nth(nth: number): Locator {
    return new Locator(this.#commands, { ...this.#selector, nth }, this.#timeout);
  }

  #with<More>(more: More): Selector & { timeout: number } & More {
    return { ...this.#selector, timeout: this.#timeout, ...more };
  }

  click = (options?: Options<'click'>): Promise<DataOf<'click'>> => this.#commands.click(this.#with(options ?? {}));
  tap = this.click;
  doubleClick = (options?: Options<'double-click'>): Promise<DataOf<'double-click'>> =>
    this.#commands.doubleClick(this.#with(options ?? {}));
  rightClick = (options?: Options<'right-click'>): Promise<DataOf<'right-click'>> =>
    this.#commands.rightClick(this.#with(options ?? {}));
  longPress = (options?: Options<'long-press'>): Promise<DataOf<'long-press'>> =>
    this.#commands.longPress(this.#with(options ?? {}));
  hover = (options?: Options<'hover'>): Promise<DataOf<'hover'>> => this.#commands.hover(this.#with(options ?? {}));
  focus = (options?: Options<'focus'>): Promise<DataOf<'focus'>> => this.#commands.focus(this.#with(options ?? {}));
  check = (options?: Options<'check'>): Promise<DataOf<'check'>> => this.#commands.check(this.#with(options ?? {}));
  uncheck = (options?: Options<'uncheck'>): Promise<DataOf<'uncheck'>> =>
    this.#commands.uncheck(this.#with(options ?? {}));
  clear = (options?: Options<'clear'>): Promise<DataOf<'clear'>> => this.#commands.clear(this.#with(options ?? {}));
  scrollIntoView = (options?: Options<'scroll-to'>): Promise<DataOf<'scroll-to'>> =>
    this.#commands.scrollTo(this.#with(options ?? {}));

  fill(value: string, options?: Options<'set-value'>): Promise<DataOf<'set-value'>> {
    return this.#commands.setValue(this.#with({ ...options, value }));
  }

  type(value: string, options?: Options<'type'>): Promise<DataOf<'type'>> {
    return this.#commands.type(this.#with({ ...options, value }));
  }

  /** Picks an option of this combobox or list. With none, selects the item itself. */
  select(option?: string, options?: Options<'select'>): Promise<DataOf<'select'>> {
    return this.#commands.select(this.#with({ ...options, option }));
  }

  async dragTo(target: Locator, options?: Omit<ArgsOf<'drag'>, 'from' | 'to'>): Promise<DataOf<'drag'>> {
    return this.#commands.drag({ ...options, from: (await this.item()).ref, to: (await target.item()).ref });
  }

  /** The one match, as it is now. */
  item(): Promise<ItemData & { readonly text: string }> {
    return this.#commands.get(this.#with({}));
  }

  /** Every match, without waiting. */
  async all(): Promise<readonly ItemData[]> {
    return (await this.#commands.find({ ...this.#selector, whole: true, maxItems: 20_000 })).items;
  }

  /** Waits until it is there, is gone, or has a value or a state. Throws `EXPECTATION_FAILED`, also for an unknown. */
  expect(condition?: Pick<ArgsOf<'expect'>, 'gone' | 'value' | 'state' | 'timeout'>): Promise<DataOf<'expect'>> {
    return this.#commands.expect(this.#with(condition ?? {}));
  }
}
