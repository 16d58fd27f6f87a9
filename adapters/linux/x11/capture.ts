// A window's pixels, through shared memory where the server is local.
import { closeSync, ftruncateSync, openSync, readSync } from 'node:fs';
import type { Capture, Window } from '../../../src/core/adapter.ts';
import { TapsightError } from '../../../src/core/errors.ts';
import { area, intersect, type Rect, shareInside } from '../../../src/core/geometry.ts';
import { createQueue, sleep } from '../../../src/core/time.ts';
import type { Picture } from '../../../src/core/vision.ts';
import { fromBgrx } from '../../desktop/pictures.ts';
import type { Popup, Popups } from '../../desktop/popups.ts';
import { createMemoryFile } from '../libc.ts';
import { type Connection, ifGone, XError } from './connection.ts';
import { X } from './requests.ts';
import {
  ALPHA_DEPTH,
  geometryOf,
  hasType,
  haveSameClient,
  isPassing,
  type Layer,
  layers,
  topLevelOf,
} from './stack.ts';
import { surfaceOf } from './windows.ts';

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
const AUTOMATIC = 0;
/** After a redirect, the parts that were hidden are right only once the app has drawn them again. */
const REPAINT_MS = 200;

const MENU_TYPES = ['MENU', 'DROPDOWN_MENU', 'POPUP_MENU', 'COMBO'];

interface Segment {
  readonly id: number;
  readonly fd: number;
  readonly size: number;
}

interface Pixels {
  readonly place: Rect;
  /** 32 bits a pixel, blue lowest. */
  readonly data: Uint32Array;
  readonly hasAlpha: boolean;
}

const relativeTo = (rect: Rect, origin: Rect): Rect => ({ ...rect, x: rect.x - origin.x, y: rect.y - origin.y });

/** Lays a popup over the frame. Its translucent shadow is left out. */
function paint(frame: Pixels, { place, data, hasAlpha }: Pixels): void {
  for (let y = 0; y < place.height; y += 1) {
    const row = (place.y - frame.place.y + y) * frame.place.width + place.x - frame.place.x;
    for (let x = 0; x < place.width; x += 1) {
      const pixel = data[y * place.width + x] ?? 0;
      if (!hasAlpha || pixel >>> 24 > 200) frame.data[row + x] = pixel;
    }
  }
}

export class X11Capture implements Capture {
  readonly #x: Connection;
  readonly #oneAtATime = createQueue();
  /** One id serves every pixmap, as each is freed after its capture. */
  readonly #pixmap: number;
  #segment: Segment | undefined;
  /** A descriptor can only be passed over a local socket. */
  #canShare: boolean;

  constructor(x: Connection) {
    this.#x = x;
    this.#pixmap = x.newId();
    this.#canShare = x.has('MIT-SHM') && /^(unix)?:/.test(x.display);
  }

  async grab(window: Window): Promise<Picture> {
    // A window that is resized or unmapped between two requests fails the second.
    const attempt = (): Promise<Picture> => this.#oneAtATime(() => this.#grab(Number(window.id)));
    const picture = (await attempt().catch(ifGone)) ?? (await attempt().catch(ifGone));
    if (picture) return picture;
    throw new TapsightError('WINDOW_NOT_FOUND', `The window ${JSON.stringify(window.title)} has closed or is hidden.`, {
      hint: 'See what is open with `list-windows`.',
    });
  }

  close(): void {
    if (this.#segment) closeSync(this.#segment.fd);
    this.#segment = undefined;
  }

  /** The open popups of every app, bottom first. */
  popups: Popups = async () => {
    const x = this.#x;
    const open = (await layers(x)).filter(({ isPopup }) => isPopup);
    const screen = open.length > 0 ? await geometryOf(x, x.root) : undefined;
    const describe = async (layer: Layer): Promise<Popup[]> => {
      const place = screen && intersect(layer.place, screen);
      if (!place) return [];
      const [isMenu, passes] = await Promise.all([hasType(x, layer.id, ...MENU_TYPES), isPassing(x, layer.id)]);
      const belongsTo = ({ id }: Window): boolean => haveSameClient(x, layer.id, Number(id));
      const read = (): Promise<Picture | undefined> =>
        this.#oneAtATime(() => this.#readAlone(layer, place)).catch(ifGone);
      return passes ? [] : [{ place, isMenu, belongsTo, read }];
    };
    return (await Promise.all(open.map(describe))).flat();
  };

  async #readAlone(layer: Layer, place: Rect): Promise<Picture> {
    const pixels = { place, data: new Uint32Array(area(place)), hasAlpha: false };
    paint(pixels, await this.#read(layer.id, layer.place, place));
    return fromBgrx(new Int32Array(pixels.data.buffer), place);
  }

  async #grab(id: number): Promise<Picture> {
    const x = this.#x;
    const [screen, stack, managed, { drawable, outer, place, isFullScreen }] = await Promise.all([
      geometryOf(x, x.root),
      layers(x),
      topLevelOf(x, id),
      surfaceOf(x, id, layers(x)),
    ]);
    const top = isFullScreen ? drawable : managed;
    const above = stack
      .slice(stack.findIndex((layer) => layer.id === top) + 1)
      .filter((layer) => intersect(layer.place, place));
    const isExposed = above.length === 0 && shareInside(place, screen) === 1;
    const frame = isExposed ? await this.#read(drawable, outer, place) : await this.#readHidden(drawable, outer, place);
    for (const layer of above) {
      const popup = await this.#readOwnPopup(id, layer, intersect(place, screen)).catch(ifGone);
      if (popup) paint(frame, popup);
    }
    return fromBgrx(new Int32Array(frame.data.buffer), frame.place);
  }

  async #readOwnPopup(
    owner: number,
    { id, place, isPopup }: Layer,
    within: Rect | undefined,
  ): Promise<Pixels | undefined> {
    const shown = within && intersect(place, within);
    if (!shown || !isPopup || !haveSameClient(this.#x, id, owner) || (await hasType(this.#x, id, 'TOOLTIP')))
      return undefined;
    return this.#read(id, place, shown);
  }

  /** The server keeps no pixels for a covered or off-screen part, unless the window is redirected into a pixmap. */
  async #readHidden(id: number, outer: Rect, place: Rect): Promise<Pixels> {
    const x = this.#x;
    await x.call(X.compositeVersion, 0, 4);
    const pixmap = this.#pixmap;
    if (!(await x.call(X.nameWindowPixmap, id, pixmap).catch(ifGone))) {
      await x.call(X.redirectWindow, id, AUTOMATIC);
      await sleep(REPAINT_MS);
      await x.call(X.nameWindowPixmap, id, pixmap);
    }
    try {
      return await this.#read(pixmap, outer, place);
    } finally {
      await x.call(X.freePixmap, pixmap);
    }
  }

  /** `drawn` is where the drawable lies on the screen, and `place` the part of the screen to read from it. */
  async #read(drawable: number, drawn: Rect, place: Rect): Promise<Pixels> {
    const { x, y, width, height } = relativeTo(place, drawn);
    const data = new Uint32Array(area(place));
    const segment = await this.#segmentOf(data.byteLength);
    const reply = segment
      ? await this.#x.call(X.shmGetImage, drawable, x, y, width, height, ALL_PLANES, Z_PIXMAP, segment.id, 0)
      : await this.#x.call(X.getImage, Z_PIXMAP, drawable, x, y, width, height, ALL_PLANES);
    const depth = reply.readUInt8(1);
    if (depth !== 24 && depth !== ALPHA_DEPTH) {
      throw new TapsightError('NOT_SUPPORTED', `The window has ${depth} bits of colour, and capture needs 24.`, {
        hint: 'Run the X server at depth 24, as in `Xvfb -screen 0 1920x1080x24`.',
      });
    }
    if (segment) readSync(segment.fd, data, 0, data.byteLength, 0);
    else reply.copy(new Uint8Array(data.buffer), 0, 32);
    return { place, data, hasAlpha: depth === ALPHA_DEPTH };
  }

  async #segmentOf(size: number): Promise<Segment | undefined> {
    if (!this.#canShare || (this.#segment && this.#segment.size >= size)) return this.#segment;
    if (this.#segment) await this.#x.call(X.shmDetach, this.#segment.id);
    this.close();
    const segment = { id: this.#x.newId(), fd: createMemoryFile(), size };
    this.#segment = segment;
    ftruncateSync(segment.fd, size);
    try {
      await this.#x.callWithFd(openSync(`/proc/self/fd/${segment.fd}`, 'r+'), X.shmAttachFd, segment.id, 0);
    } catch (error) {
      if (!(error instanceof XError)) throw error;
      this.close();
      this.#canShare = false;
    }
    return this.#segment;
  }
}
