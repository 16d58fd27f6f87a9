// The session's record of its commands.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Capture } from '../core/adapter.ts';
import { messageOf } from '../core/errors.ts';
import { centre, type Rect } from '../core/geometry.ts';
import type { Look } from '../core/look/look.ts';
import { isSameWindow } from '../core/look/window-choice.ts';
import type { Vision } from '../core/operation.ts';
import { covered } from '../core/pictures.ts';
import { createQueue } from '../core/time.ts';
import type { Picture } from '../core/vision.ts';
import { isInteractive } from '../core/vocabulary.ts';
import type { Secrets } from '../session/secrets.ts';
import type { Session } from '../session/session.ts';
import type { Envelope } from '../session/wire.ts';
import { accountOf } from './account.ts';
import type { CallTrail } from './call-trail.ts';
import type { Entry, Frame } from './entry.ts';
import { type Clip, Film } from './film.ts';
import { TraceFolder, tracesIn } from './folder.ts';
import type { Outcome } from './outcome.ts';
import { passwordArgumentOf, withheldArgumentsOf } from './passwords.ts';

/** About 500 frames of a busy game at 720p. */
export const DEFAULT_FRAME_MB = 100;
/** More numbers than this hide the frame that they are drawn on. */
const MAX_MARKS = 150;
/** A line of text around a point, where a drawn field has no box of its own. */
const DRAWN_FIELD = { width: 600, height: 48 };
/** More than any sign-in has. */
const MAX_SECRET_FIELDS = 20;

/** The failures that what the app was doing may explain. A refusal of the guard has its two frames. */
const FILMED = [
  'EXPECTATION_FAILED',
  'TIMEOUT',
  'ELEMENT_NOT_FOUND',
  'NOT_ACTIONABLE',
  'ACTION_FAILED',
  'APP_EXITED',
  'APP_UNRESPONSIVE',
];

export interface Means {
  readonly vision: Vision;
  readonly secrets: Secrets;
  readonly secretArgument: string | undefined;
}

export type Recorded = Pick<Entry, 'recipe' | 'inexpressible'> & { readonly crops?: ReadonlyMap<string, Picture> };

/** Puts a command into the words of a flow's step. */
export type RecipeMaker = (trail: CallTrail, envelope: Envelope<Outcome>, means: Means) => Promise<Recorded>;

export class Trace {
  /** How many bytes of frames may be kept. With 0, none are. */
  frameBudget = 0;
  /** Why a command is missing from the trace, if one is. */
  fault: string | undefined;
  readonly #parent: string;
  readonly #session: string;
  readonly #vision: Vision;
  readonly #secrets: Secrets;
  readonly #recipeFor: RecipeMaker;
  readonly #inTurn = createQueue();
  /** Drawn fields that took a secret. OCR may misread what they show, so they are covered by their place. */
  #secretFields: { readonly window: Look['window']; readonly bounds: Rect }[] = [];
  #folder: TraceFolder | undefined;
  readonly #film: Film;

  constructor(session: Session, recipeFor: RecipeMaker) {
    const { address, platform, secrets } = session;
    this.#film = new Film(session);
    this.#recipeFor = recipeFor;
    this.#secrets = secrets;
    this.#parent = join(address.folder, 'traces');
    this.#session = address.name;
    this.#vision = platform.vision;
  }

  get keepsFrames(): boolean {
    return this.frameBudget > 0;
  }

  /** Turns frames on for a run. */
  keepingFrames(): Disposable {
    const budget = this.frameBudget;
    this.frameBudget ||= DEFAULT_FRAME_MB * 2 ** 20;
    return {
      [Symbol.dispose]: () => {
        this.frameBudget = budget;
      },
    };
  }

  /** The capture of a command, whose frames also go into clips while frames are on. */
  filmed(capture: Capture): Capture {
    if (!this.keepsFrames) return capture;
    return {
      grab: async (window) => {
        const shot = await capture.grab(window);
        if (this.keepsFrames) this.#film.add(window, shot);
        return shot;
      },
    };
  }

  /** Writes the last seconds of the app, with secrets covered. Undefined if frames are off, or nothing has moved. */
  async saveClip(file: string): Promise<Clip | undefined> {
    return this.keepsFrames ? this.#film.save(file, (window) => this.#secretFieldsIn(window)) : undefined;
  }

  /** The folders of the session's traces, oldest first. They outlast the resident process. */
  list(): string[] {
    return tracesIn(this.#parent);
  }

  start(): TraceFolder {
    this.#folder = new TraceFolder(this.#parent, this.#session, this.#vision);
    this.fault = undefined;
    return this.#folder;
  }

  /** Never rejects: the command has happened, and a full disk must not make it look as if it had failed. */
  async record(trail: CallTrail, envelope: Envelope<Outcome>): Promise<void> {
    if (!trail.command || trail.command.traced === false) return;
    await this.#inTurn(() => this.#record(trail, envelope)).catch((error: unknown) => {
      this.fault = `\`${envelope.command}\` was not recorded: ${messageOf(error)}`;
    });
  }

  /** The picture, with whatever shows a secret covered. */
  pictureOf({ picture, items, window }: Look): Picture | undefined {
    return picture && covered(picture, [...this.#secrets.placesAmong(items), ...this.#secretFieldsIn(window)]);
  }

  #secretFieldsIn(window: Look['window']): Rect[] {
    return this.#secretFields.filter((field) => isSameWindow(field.window, window)).map(({ bounds }) => bounds);
  }

  async #record(trail: CallTrail, envelope: Envelope<Outcome>): Promise<void> {
    const secretArgument = passwordArgumentOf(trail);
    this.#noteSecretField(trail);
    const account = accountOf(trail, envelope, withheldArgumentsOf(trail, envelope));
    const folder = this.#folder && !this.#folder.isFull ? this.#folder : this.start();
    const { crops, ...step } = await this.#recipeFor(trail, envelope, {
      vision: this.#vision,
      secrets: this.#secrets,
      secretArgument,
    });
    for (const [name, crop] of crops ?? []) await folder.keepPicture(name, crop);
    const frames = this.keepsFrames ? await this.#keepFrames(folder, trail, account) : [];
    if (!this.keepsFrames) this.#film.stop();
    if (trail.usedStdin || secretArgument)
      this.#film.forgetSince(performance.now() - (Date.now() - trail.began.getTime()));
    if (this.keepsFrames && trail.after) this.#film.noteSecretsIn(trail.after);
    const clip = FILMED.includes(account.error?.code ?? '') ? await this.#keepClip(folder) : undefined;
    folder.append({ ...this.#secrets.withhold(account), ...step, frames, clip });
  }

  async #keepClip(folder: TraceFolder): Promise<Entry['clip']> {
    const file = `${randomUUID().slice(0, 12)}.webp`;
    const clip = await this.saveClip(join(folder.path, file));
    if (clip) folder.count(file, this.frameBudget);
    return clip && { ...clip, file };
  }

  #noteSecretField({ usedStdin, targets: [target] }: CallTrail): void {
    if (!usedStdin || !target || target.kind === 'element') return;
    const { x, y } = target.kind === 'point' ? target.point : centre(target.item.bounds);
    const bounds = { x: x - DRAWN_FIELD.width / 2, y: y - DRAWN_FIELD.height / 2, ...DRAWN_FIELD };
    this.#secretFields = [...this.#secretFields, { window: target.seen.window, bounds }].slice(-MAX_SECRET_FIELDS);
  }

  async #keepFrames(folder: TraceFolder, trail: CallTrail, { error, guard }: Omit<Entry, 'number'>): Promise<Frame[]> {
    const { before, after, targets } = trail;
    // A refusal is explained by what the caller saw, beside what was there instead.
    const moments: [Frame['moment'], Look | undefined][] = [
      guard?.verdict === 'refused'
        ? ['seen', targets[0]?.seen]
        : ['before', error && after && !targets[0] ? undefined : before],
      ['after', after ?? (guard?.verdict === 'refused' ? before : undefined)],
    ];
    const frames: Frame[] = [];
    for (const [moment, seen] of moments) {
      const picture = seen && this.pictureOf(seen);
      if (!picture) continue;
      const marks = seen.items
        .filter((item) => isInteractive(item) || item.handle === undefined)
        .flatMap(({ number, visible }) => (visible ? { number, bounds: visible } : []))
        .slice(0, MAX_MARKS);
      const file = await folder.keepFrame(picture, this.frameBudget);
      frames.push({ moment, file, width: picture.width, height: picture.height, marks });
    }
    return frames;
  }
}
