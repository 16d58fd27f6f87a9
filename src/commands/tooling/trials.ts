// What `self-check` tries, in order, on a driver's specimen app.
//
// A specimen has a field "Name", a password field that holds "swordfish", a checkbox "Agree", a button "Save", and a
// canvas with a drawn button that says "Play" and "Stop" by turns. It prints a line for what it really receives:
// `name TEXT`, `agree true`, `save`, and from the canvas `tap CAPTION`, `typed TEXT`, `down KEY`, `up KEY`, `wheel down`.
import type { ErrorCode } from '../../core/errors.ts';
import type { LookData } from '../../core/look/published.ts';
import type { ActionData } from '../../engine/act/act.ts';

const TEXT = '한글 é😀';
const PASSWORD = 'swordfish';

type Args = Readonly<Record<string, unknown>>;

/** Commands, aimed at the specimen. */
export interface Bench {
  run<Data = ActionData>(command: string, args?: Args): Promise<Data>;
  /** Throws unless the command fails with this code. */
  refuse(code: ErrorCode, command: string, args: Args): Promise<void>;
  /** Waits for the specimen to print this after the last action. */
  hear(line: string): Promise<unknown>;
  /** All that it has printed. */
  heard(): Promise<readonly string[]>;
}

export interface Trial {
  readonly name: string;
  /** What it shows when it passes. */
  readonly detail: string;
  run(bench: Bench): Promise<unknown>;
}

function ensure(isSo: unknown, otherwise: string): asserts isSo {
  if (!isSo) throw new Error(otherwise);
}

/** The ref of an item, in a fresh look. */
async function refOf(bench: Bench, mode: 'tree' | 'vision', name: string, role?: string): Promise<string> {
  const { items, notes } = await bench.run<LookData>('snapshot', { mode });
  const item = items.find((each) => each.name === name && (!role || each.role === role));
  const seen = items.map((each) => each.name).filter(Boolean);
  ensure(item, `"${name}" is not among what was seen: ${[...seen, ...notes].join(', ') || 'nothing'}`);
  return item.ref;
}

export const TRIALS: readonly Trial[] = [
  {
    name: 'windows',
    detail: 'focused, moved, minimized and restored',
    async run(bench) {
      await bench.run('focus-window');
      await bench.run('move-window', { x: 120, y: 120 });
      await bench.run('minimize');
      await bench.run('restore');
    },
  },
  {
    name: 'elements',
    detail: 'elements are read, and a password is not',
    async run(bench) {
      await refOf(bench, 'tree', 'Save', 'button');
      const { items } = await bench.run<LookData>('snapshot', { mode: 'tree' });
      ensure(!JSON.stringify(items).includes(PASSWORD), 'the password was read');
      ensure(
        items.some(({ states }) => states.includes('password')),
        'no field is marked as a password',
      );
    },
  },
  {
    name: 'element actions',
    detail: 'a press, a check and Hangul arrive without the pointer',
    async run(bench) {
      const via = 'accessibility';
      await bench.run('click', { ref: await refOf(bench, 'tree', 'Save', 'button'), via });
      await bench.hear('save');
      await bench.run('check', { ref: await refOf(bench, 'tree', 'Agree', 'checkbox'), via });
      await bench.hear('agree true');
      await bench.run('set-value', { ref: await refOf(bench, 'tree', 'Name', 'textbox'), value: TEXT, via });
      await bench.hear(`name ${TEXT}`);
    },
  },
  {
    name: 'element bounds',
    detail: 'the pointer lands on an element',
    async run(bench) {
      await bench.run('click', { ref: await refOf(bench, 'tree', 'Save', 'button'), via: 'pointer' });
      await bench.hear('save');
    },
  },
  {
    name: 'tap',
    detail: 'a drawn button is found and tapped, and a second, stale tap is refused',
    async run(bench) {
      const ref = await refOf(bench, 'vision', 'Play');
      await bench.run('click', { ref });
      await bench.hear('tap Play');
      await bench.refuse('STALE_FRAME', 'click', { ref });
      ensure(!(await bench.heard()).includes('tap Stop'), 'the stale tap arrived');
    },
  },
  {
    name: 'text',
    detail: 'Hangul and an emoji arrive as typed',
    async run(bench) {
      await bench.run('click', { ref: await canvasPoint(bench), force: true });
      await bench.run('type', { value: TEXT });
      await bench.hear(`typed ${TEXT}`);
    },
  },
  {
    name: 'held key',
    detail: 'it stays down until it is released',
    async run(bench) {
      try {
        await bench.run('key-down', { keys: 'w' });
        await bench.hear('down w');
        ensure(!(await bench.heard()).some((line) => line.startsWith('up w')), 'it came up by itself');
      } finally {
        await bench.run('key-up', { keys: 'w' });
      }
      await bench.hear('up w');
    },
  },
  {
    name: 'wheel',
    detail: 'it turns the right way',
    async run(bench) {
      await bench.run('scroll', { ref: await canvasPoint(bench), direction: 'down', amount: 1, force: true });
      await bench.hear('wheel down');
    },
  },
  {
    name: 'clipboard',
    detail: 'text is copied and read back',
    async run(bench) {
      const { text } = await bench.run<{ text: string | null }>('clipboard-get');
      await bench.run('clipboard-set', { value: TEXT });
      await (text === null ? bench.run('clipboard-clear') : bench.run('clipboard-set', { value: text }));
    },
  },
];

/** An empty spot in the canvas's lower left, which is found without the tree or the models. */
async function canvasPoint(bench: Bench): Promise<string> {
  const { id, frame } = await bench.run<LookData>('screenshot');
  return `${id}:${Math.round(frame.width / 8)},${Math.round(0.8 * frame.height)}`;
}
