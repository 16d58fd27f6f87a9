// A JavaScript dialog. It is the browser's and not the page's, so its elements are made up here.
import type { Protocol } from 'devtools-protocol';
import type { Element, ElementAction } from '../../src/core/adapter.ts';
import type { Rect } from '../../src/core/geometry.ts';
import type { Role, State } from '../../src/core/vocabulary.ts';
import { type Channel, ifRefused } from './connection.ts';

const LEAVE = { message: 'Leave the page? Changes may not be saved.', accept: 'Leave' };

let count = 0;

export class Dialog {
  readonly #channel: Channel;
  readonly #type: Protocol.Page.DialogType;
  readonly #message: string;
  readonly #handle = `dialog${++count}`;
  #text: string;

  constructor(channel: Channel, { type, message, defaultPrompt = '' }: Protocol.Page.JavascriptDialogOpeningEvent) {
    this.#channel = channel;
    this.#type = type;
    this.#message = type === 'beforeunload' ? LEAVE.message : message;
    this.#text = defaultPrompt;
  }

  get name(): string {
    return `the ${this.#type} dialog ${JSON.stringify(this.#message.slice(0, 60))}`;
  }

  owns(handle: string): boolean {
    return handle.startsWith(`${this.#handle}:`);
  }

  /** It has no place on the page, so every part is given the whole frame. */
  element(bounds: Rect): Element {
    const part = (id: string, role: Role, name: string, ...states: State[]): Element => {
      return { handle: `${this.#handle}:${id}`, role, nativeRole: this.#type, name, states, bounds, children: [] };
    };
    const children = [
      part('message', 'text', this.#message),
      ...(this.#type === 'prompt' ? [{ ...part('field', 'textbox', '', 'focused'), value: this.#text }] : []),
      part('accept', 'button', this.#type === 'beforeunload' ? LEAVE.accept : 'OK'),
      ...(this.#type === 'alert' ? [] : [part('dismiss', 'button', 'Cancel')]),
    ];
    return { ...part('box', 'dialog', this.#type, 'modal'), children };
  }

  async perform(handle: string, action: ElementAction): Promise<boolean> {
    const part = handle.slice(this.#handle.length + 1);
    if (part === 'field' && action.kind === 'replace') this.#text = action.text;
    else if (part === 'field' && action.kind === 'insert') this.#text += action.text;
    else if (action.kind === 'activate' && /accept|dismiss/.test(part)) await this.#answer(part === 'accept');
    else return false;
    return true;
  }

  async press(key: string): Promise<void> {
    if (key === 'Enter' || key === 'Escape') await this.#answer(key === 'Enter');
  }

  type(text: string): void {
    this.#text += text;
  }

  async #answer(accept: boolean): Promise<void> {
    await this.#channel.send('Page.handleJavaScriptDialog', { accept, promptText: this.#text }).catch(ifRefused);
  }
}
