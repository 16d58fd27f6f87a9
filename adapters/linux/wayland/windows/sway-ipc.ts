// Sway's own socket, which tells where windows are and arranges them. See sway-ipc(7).
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { Env } from '../../../../src/core/adapter.ts';
import type { Rect } from '../../../../src/core/geometry.ts';
import { within } from '../../../../src/core/time.ts';
import { type Compositor, compositorLost } from '../protocol/connection.ts';

const MAGIC = 'i3-ipc';
/** The magic, the length and the type. */
const HEADER = MAGIC.length + 8;
const [RUN_COMMAND, GET_TREE] = [0, 4];
const DEADLINE_MS = 5000;

export interface SwayNode {
  readonly id: number;
  readonly name: string | null;
  /** With its border and without its title bar. */
  readonly rect: Rect;
  /** The app's own part, within `rect`. */
  readonly window_rect: Rect;
  readonly deco_rect: Rect;
  readonly focused: boolean;
  readonly fullscreen_mode?: number;
  readonly nodes: readonly SwayNode[];
  /** Bottom first. */
  readonly floating_nodes: readonly SwayNode[];
  /** Only a window has these. */
  readonly pid?: number;
  readonly visible?: boolean;
  readonly app_id?: string | null;
  /** Its number in Xwayland. */
  readonly window?: number | null;
}

export interface SwayIpc {
  tree(): Promise<SwayNode>;
  /** Sway's complaint, if it has one. */
  run(node: SwayNode, command: string): Promise<string | undefined>;
}

async function exchange(path: string, type: number, text: string): Promise<unknown> {
  const socket = connect(path);
  const body = Buffer.from(text);
  socket.write(Buffer.concat([Buffer.from(MAGIC), Buffer.from(new Uint32Array([body.length, type]).buffer), body]));

  async function reply(): Promise<unknown> {
    let bytes = Buffer.alloc(0);
    for await (const piece of socket) {
      bytes = Buffer.concat([bytes, piece]);
      const isWhole = bytes.length >= HEADER && bytes.length >= HEADER + bytes.readUInt32LE(MAGIC.length);
      if (isWhole) return JSON.parse(bytes.toString('utf8', HEADER));
    }
    throw new Error('no reply');
  }

  const answered = reply().catch(() => Promise.reject(compositorLost('has gone')));
  return within(DEADLINE_MS, answered, () => compositorLost('has stopped answering')).finally(() => socket.destroy());
}

/** Undefined for another compositor. SWAYSOCK comes second, since a nested sway's clients may have the outer one's. */
export function swayIpcOf({ process: { uid, pid } }: Compositor, env: Env): SwayIpc | undefined {
  const usual = join(env.XDG_RUNTIME_DIR ?? '', `sway-ipc.${uid}.${pid}.sock`);
  const path = [usual, env.SWAYSOCK].find((each) => each && existsSync(each));
  if (!path) return undefined;
  return {
    tree: async () => (await exchange(path, GET_TREE, '')) as SwayNode,
    async run({ id }, command) {
      const outcomes = (await exchange(path, RUN_COMMAND, `[con_id=${id}] ${command}`)) as { error?: string }[];
      return outcomes.find(({ error }) => error)?.error;
    },
  };
}
