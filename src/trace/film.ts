// The last seconds of the session's app, kept while frames are on. A failure turns them into a clip.
import type { Window } from '../core/adapter.ts';
import { type Rect, type Size, sameSize } from '../core/geometry.ts';
import type { Look } from '../core/look/look.ts';
import { isSameApp, isSameWindow } from '../core/look/window-choice.ts';
import { covered } from '../core/pictures.ts';
import { allowsWindow } from '../core/policy.ts';
import type { ClipFrame, Picture } from '../core/vision.ts';
import { isContainer } from '../core/vocabulary.ts';
import type { Session } from '../session/session.ts';

const CLIP_MS = 5000;
/** 8 frames a second. */
const FRAME_MS = 125;
/** The clip rests on its last frame before it starts again. */
const END_MS = 1500;
/** An app is filmed for this long after the last command. */
const IDLE_MS = 120_000;

interface Still {
  readonly window: Window;
  readonly at: number;
  readonly packed: Promise<Uint8Array>;
}

interface Place {
  readonly window: Window;
  readonly bounds: Rect;
  readonly at: number;
}

export interface Clip extends Size {
  readonly ms: number;
}

export class Film {
  readonly #session: Session;
  #stills: Still[] = [];
  /** Where recent looks have shown a secret. */
  #secretPlaces: Place[] = [];
  #last: { readonly picture: Picture; readonly at: number } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #wantedAt = 0;
  #isFilming = false;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Takes a frame that a command has captured. Between commands, it captures its own where that is cheap. */
  add(window: Window, picture: Picture): void {
    this.#wantedAt = performance.now();
    this.#timer ??= setInterval(() => void this.#tick(), FRAME_MS / 2).unref();
    this.#keep(window, picture);
  }

  stop(): void {
    clearInterval(this.#timer);
    [this.#timer, this.#last, this.#stills] = [undefined, undefined, []];
  }

  /** While a secret is typed, a field shows parts of it that nothing can recognise. */
  forgetSince(time: number): void {
    this.#stills = this.#stills.filter(({ at }) => at < time);
    this.#last = undefined;
  }

  noteSecretsIn({ window, items, takenAt: at }: Look): void {
    const { secrets } = this.#session;
    const shown = items.filter((item) => !isContainer(item) && secrets.showIn(`${item.name} ${item.value ?? ''}`));
    const recent = this.#secretPlaces.filter((place) => place.at > at - IDLE_MS);
    this.#secretPlaces = [
      ...recent,
      ...shown.flatMap(({ visible: bounds }) => (bounds ? { window, bounds, at } : [])),
    ].slice(-100);
  }

  /** Writes an animated WebP. Undefined if nothing has moved. `fieldsIn` gives more places to cover. */
  async save(file: string, fieldsIn: (window: Window) => readonly Rect[]): Promise<Clip | undefined> {
    const { vision } = this.#session.platform;
    const [stills, end] = [this.#stills, this.#last?.at ?? 0];
    if (stills.length < 2) return undefined;
    const places = [...this.#secretPlaces, ...(await this.#secretsIn(stills))];
    async function* frames(): AsyncGenerator<ClipFrame> {
      for (const [index, { window, at, packed }] of stills.entries()) {
        const picture = await vision.unpack(await packed);
        // A line that slides shows its ends in frames where too little of it can be read, so its whole row is covered.
        const hidden = places
          .filter((place) => isSameWindow(place.window, window))
          .map(({ bounds }) => ({ ...bounds, x: 0, width: picture.width }));
        const ms = (stills[index + 1]?.at ?? at + END_MS) - Math.max(at, index === 0 ? end - CLIP_MS : 0);
        yield { picture: covered(picture, [...hidden, ...fieldsIn(window)]), ms: Math.max(20, Math.round(ms)) };
      }
    }
    const size = await vision.saveClip(frames(), file);
    return { ...size, ms: Math.round(Math.min(CLIP_MS, end - (stills[0]?.at ?? end))) };
  }

  /** No look was taken of most frames, so each is read. */
  async #secretsIn(stills: readonly Still[]): Promise<Place[]> {
    const { secrets, platform } = this.#session;
    const places: Place[] = [];
    for (const { window, at, packed } of secrets.isEmpty ? [] : stills) {
      const regions = await platform.vision.detect(await platform.vision.unpack(await packed), { window: 'clip' });
      for (const { text, bounds } of regions)
        if (secrets.showIn(text) || secrets.showCutIn(text)) places.push({ window, bounds, at });
    }
    return places;
  }

  #keep(window: Window, picture: Picture): void {
    const [at, last, newest] = [performance.now(), this.#last, this.#stills.at(-1)];
    if (newest && !isSameApp(newest.window, window)) this.#stills = [];
    else if (last && at - last.at < FRAME_MS) return;
    this.#last = { picture, at };
    const isSame =
      last &&
      this.#stills.length > 0 &&
      sameSize(last.picture, picture) &&
      Buffer.compare(last.picture.data, picture.data) === 0;
    if (!isSame) {
      const packed = this.#session.platform.vision.pack(picture);
      // It fails again where it is needed.
      packed.catch(() => {});
      this.#stills.push({ window, at, packed });
    }
    // The one that was showing at the start stays.
    this.#stills = this.#stills.slice(
      Math.max(
        0,
        this.#stills.findLastIndex((still) => still.at <= at - CLIP_MS),
      ),
    );
  }

  async #tick(): Promise<void> {
    const session = this.#session;
    const [seen, now] = [session.apps.window, performance.now()];
    if (now - this.#wantedAt > IDLE_MS) return this.stop();
    if (this.#isFilming || !seen || !session.devices.includes(seen.device) || now - (this.#last?.at ?? 0) < FRAME_MS)
      return;
    this.#isFilming = true;
    try {
      const { traits, windows, capture } = await session.adapter(seen.device);
      const window = traits.slowCapture ? undefined : (await windows.list()).find((each) => isSameWindow(each, seen));
      if (window && !window.minimized && allowsWindow(session.settings.policy, window))
        this.#keep(window, await capture.grab(window));
    } catch {
      // The next command finds out what has become of the window.
    } finally {
      this.#isFilming = false;
    }
  }
}
