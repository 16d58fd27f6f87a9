import { badArgs, TapsightError } from '../core/errors.ts';
import type { ItemData } from '../core/look/published.ts';
import { parentOf, type Selector, withoutNear } from '../core/select/selector.ts';
import { type Role, takesText } from '../core/vocabulary.ts';
import type { ArgsOf, CommandName, Commands, DataOf } from './commands.ts';
import { type Query, selectorOf, type Text } from './query.ts';

/** A command's options, but for those that say what to aim at. */
type Options<Name extends CommandName> = Omit<ArgsOf<Name>, 'ref' | keyof Selector>;

type Condition = 'gone' | 'count' | 'value' | 'hasText' | 'hasWords' | 'hasRegex' | 'number' | 'state' | 'timeout';

export interface Locators {
  locator(selector: Query): Locator;
  /** By a whole caption or value, or by a pattern that is found in one. */
  getByText(text: Text): Locator;
  getByRole(role: Role, options?: { readonly name?: Text }): Locator;
  /** The field or other control that has this label. */
  getByLabel(label: Text): Locator;
  /** By the meaning of a symbol, such as `settings`. */
  getByIcon(icon: Icon): Locator;
  /** By a test id, a resource id or an automation id. */
  getByTestId(id: Text): Locator;
  /** By a template image, at any scale. */
  getByImage(file: string, options?: { readonly threshold?: number }): Locator;
}

type Icon = NonNullable<ArgsOf<'click'>['icon']>;

/** An argument that is missing by mistake would leave a wider selector or a weaker check, which could pass. */
function required<T>(value: T): T {
  if (value === undefined) throw badArgs("A locator's argument is undefined.", 'Check where it comes from.');
  return value;
}

export function locatorsFrom(create: (selector: Selector) => Locator): Locators {
  const locator = (query: Query): Locator => create(selectorOf(query));
  return {
    locator,
    getByText: (text) => locator({ text: required(text) }),
    getByRole: (role, { name } = {}) => locator({ role: required(role), text: name }),
    getByLabel: (label) => locator({ label: required(label) }),
    getByIcon: (icon) => locator({ icon: required(icon) }),
    getByTestId: (id) => locator({ id: required(id) }),
    getByImage: (image, { threshold } = {}) => locator({ image: required(image), threshold }),
  };
}

/** The selector, with `parent` around its outermost parent. */
function inside(selector: Selector, parent: Selector): Selector {
  const own = parentOf(selector);
  return { ...selector, within: own ? inside(own, parent) : parent };
}

/** A selector that is matched afresh at each use. An action waits for exactly one match, and for it to be enabled. */
export class Locator implements Locators {
  readonly #commands: Commands;
  readonly #selector: Selector;
  readonly #timeout: number;

  constructor(commands: Commands, selector: Selector, timeout: number) {
    this.#commands = commands;
    this.#selector = selector;
    this.#timeout = timeout;
  }

  readonly #inner = locatorsFrom(
    (selector) => new Locator(this.#commands, inside(selector, this.#selector), this.#timeout),
  );

  // These look inside this locator's one match. A match by text alone stands for its row or card.
  locator = this.#inner.locator;
  getByText = this.#inner.getByText;
  getByRole = this.#inner.getByRole;
  getByLabel = this.#inner.getByLabel;
  getByIcon = this.#inner.getByIcon;
  getByTestId = this.#inner.getByTestId;
  getByImage = this.#inner.getByImage;

  /** The match that belongs to this label, row or heading. */
  near(text: Text): Locator {
    if (this.#selector.nth !== undefined)
      throw badArgs('`near` cannot follow `nth`, `first` or `last`.', 'Put `near` first.');
    return new Locator(
      this.#commands,
      { ...withoutNear(this.#selector), ...selectorOf({ near: required(text) }) },
      this.#timeout,
    );
  }

  /** Counts from 1, in reading order, as `--nth` does. */
  nth(nth: number): Locator {
    if (this.#selector.nth !== undefined) {
      if (Math.abs(nth) === 1) return this;
      throw badArgs(
        `The locator has one match at most, so none is number ${nth}.`,
        'Use `nth`, `first` or `last` once.',
      );
    }
    return new Locator(this.#commands, { ...this.#selector, nth: required(nth) }, this.#timeout);
  }

  first(): Locator {
    return this.nth(1);
  }

  /** It fails where a list has rows that were not read. */
  last(): Locator {
    return this.nth(-1);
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

  /** Gives it the focus, and presses a key or a chord. Only a field is ever clicked for that: a button would act. */
  async press(
    keys: string,
    options: Omit<ArgsOf<'press'>, 'keys'> & { readonly timeout?: number } = {},
  ): Promise<DataOf<'press'>> {
    const { timeout = this.#timeout, ...pressing } = options;
    const item = await this.#commands.get(this.#with({ timeout }));
    if (item.source === 'vision' && item.role !== 'textbox') {
      throw new TapsightError(
        'NOT_SUPPORTED',
        `Only a click can focus the drawn ${item.role}, and that may operate it.`,
        {
          hint: 'Call `click` if that is meant, and then `press` on the app.',
          details: { reason: 'no-focus' },
        },
      );
    }
    const via = takesText(item) ? undefined : 'accessibility';
    const { delivery } = await this.#commands.focus({ ref: item.ref, via, report: false });
    return this.#commands.press({ ...pressing, keys }).catch((error: TapsightError) => {
      throw error.delivery === 'not_delivered' ? error.with({ delivery }) : error;
    });
  }

  /** Clicks it, and answers the file chooser that opens. */
  upload(files: string | readonly string[], options?: Omit<Options<'upload'>, 'files'>): Promise<DataOf<'upload'>> {
    return this.#commands.upload(this.#with({ ...options, files: [files].flat() }));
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

  /** Waits until it is there, is gone, or meets the condition. Throws `EXPECTATION_FAILED`, also for an unknown. */
  async expect(condition?: Pick<ArgsOf<'expect'>, Condition>): Promise<DataOf<'expect'>> {
    const { timeout: _timeout, ...asked } = condition ?? {};
    const parts = Object.values(asked);
    if (parts.length > 0) required(parts.find((part) => part !== undefined));
    return this.#commands.expect(this.#with(condition ?? {}));
  }
}
