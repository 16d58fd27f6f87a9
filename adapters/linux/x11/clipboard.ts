// The CLIPBOARD selection, as the ICCCM has it. X keeps no copy: text set here lasts as long as the session.
import type { Clipboard } from '../../../src/core/adapter.ts';
import { createQueue } from '../../../src/core/time.ts';
import { MAX_BYTES, OWNER_TIMEOUT_MS, ownerSilent, tooMuchText } from '../selection.ts';
import { type Connection, CW_EVENT_MASK, EVENT, MASK } from './connection.ts';
import { pack, words, X } from './requests.ts';

const INPUT_ONLY = 2;
const INBOX = 'TAPSIGHT_CLIPBOARD';
const TEXT_TARGETS = ['UTF8_STRING', 'text/plain;charset=utf-8', 'TEXT'];

export class X11Clipboard implements Clipboard {
  readonly #x: Connection;
  readonly #window: number;
  readonly #oneAtATime = createQueue();
  #created: Promise<unknown> | undefined;
  #text = Buffer.alloc(0);

  constructor(x: Connection) {
    this.#x = x;
    this.#window = x.newId();
    // The app that asked may be gone before the answer, which is its own affair.
    x.on(EVENT.selectionRequest, (event) => void this.#serve(event).catch(() => {}));
  }

  async write(text: string | undefined): Promise<void> {
    await this.#createWindow();
    this.#text = Buffer.from(text ?? '');
    await this.#x.call(X.setSelectionOwner, text === undefined ? 0 : this.#window, await this.#x.atom('CLIPBOARD'), 0);
  }

  read(): Promise<string | undefined> {
    return this.#oneAtATime(async () => {
      const x = this.#x;
      await this.#createWindow();
      const [selection = 0, utf8 = 0, inbox = 0, inPieces] = await Promise.all(
        ['CLIPBOARD', 'UTF8_STRING', INBOX, 'INCR'].map((name) => x.atom(name)),
      );
      const answered = x.nextEvent(EVENT.selectionNotify, () => true, OWNER_TIMEOUT_MS);
      await x.call(X.convertSelection, this.#window, selection, utf8, inbox, 0);
      const answer = await answered;
      if (!answer) throw ownerSilent();
      if (answer.readUInt32LE(20) === 0) return undefined;
      const { type, data } = await x.property(this.#window, INBOX);
      return (type === inPieces ? await this.#readPieces() : data).toString();
    });
  }

  /** Each deletion of the property asks the owner for the next piece, and an empty piece ends it. */
  async #readPieces(): Promise<Buffer> {
    const x = this.#x;
    const isNewValue = (event: Buffer): boolean => event.readUInt8(16) === 0;
    let text = Buffer.alloc(0);
    while (text.length <= MAX_BYTES) {
      const written = x.nextEvent(EVENT.propertyNotify, isNewValue, OWNER_TIMEOUT_MS);
      await x.property(this.#window, INBOX, true);
      if (!(await written)) throw ownerSilent();
      const { data } = await x.property(this.#window, INBOX);
      if (data.length === 0) return text;
      text = Buffer.concat([text, data]);
    }
    throw tooMuchText();
  }

  #createWindow(): Promise<unknown> {
    const x = this.#x;
    this.#created ??= x.call(
      X.createWindow,
      0,
      this.#window,
      x.root,
      0,
      0,
      1,
      1,
      0,
      INPUT_ONLY,
      0,
      CW_EVENT_MASK,
      MASK.propertyChange,
    );
    return this.#created;
  }

  async #serve(request: Buffer): Promise<void> {
    const x = this.#x;
    const [time = 0, , requestor = 0, selection = 0, target = 0, wanted] = [4, 8, 12, 16, 20, 24].map((at) =>
      request.readUInt32LE(at),
    );
    const [targets = 0, atom = 0, ...texts] = await Promise.all(
      ['TARGETS', 'ATOM', ...TEXT_TARGETS].map((name) => x.atom(name)),
    );
    let property = wanted || target;
    if (target === targets) {
      await x.call(X.changeProperty, requestor, property, atom, 32, texts.length + 1, words(targets, ...texts));
    } else if (texts.includes(target)) {
      const type = target === texts[1] ? target : await x.atom('UTF8_STRING');
      await x.call(X.changeProperty, requestor, property, type, 8, this.#text.length, this.#text);
    } else property = 0;
    const notice = pack('BxxxLLLLLLL', [EVENT.selectionNotify, time, requestor, selection, target, property]);
    await x.call(X.sendEvent, requestor, 0, notice);
  }
}
