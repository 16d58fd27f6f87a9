// Commands that arrange a window, each judged by listing it again.

import { z } from 'zod';
import { focusWindow, relist } from '../../core/act/focus.ts';
import { need, type Window, type WindowChange } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import { sameSize } from '../../core/geometry.ts';
import { withoutPopups } from '../../core/look/reframe.ts';
import { poll } from '../../core/time.ts';
import { type ActionData, act } from '../../engine/act/act.ts';
import { type Stage, stageWindow } from '../../engine/resolve/targets.ts';
import { type Command, type Context, command } from '../command.ts';
import { type Parsed, untargeted } from '../options.ts';
import { renderAction } from '../render/action.ts';
import { placeIn, publishWindow, type WindowData } from './lists.ts';

const CHANGE_MS = 2000;

export interface WindowActionData extends ActionData {
  readonly window: WindowData;
}

type Arrange = (stage: Stage) => Promise<Window>;

async function arrange(
  context: Context,
  args: Parsed<typeof untargeted>,
  verb: string,
  how: Arrange,
): Promise<WindowActionData> {
  const stage = await stageWindow(context, args);
  let { window } = stage.initial.now;
  const data = await act(context, args, stage, async () => {
    window = await how(stage);
    const summary = `${verb} ${JSON.stringify(window.title)}: ${placeIn(publishWindow(window).bounds)}`;
    return { via: 'system', summary, verified: true };
  });
  return { ...data, window: publishWindow(window) };
}

const request =
  (change: WindowChange, isDone: (now: Window, before: Window) => boolean): Arrange =>
  async ({ op, initial }) => {
    const before = withoutPopups(initial.now.window);
    await need(op.adapter, 'windowManager').request(before, change);
    const now = await poll(
      () => relist(op, before),
      (window) => isDone(window, before),
      { timeout: CHANGE_MS, signal: op.signal },
    );
    if (isDone(now, before)) return now;
    const window = publishWindow(now);
    throw new TapsightError(
      'WRITE_IGNORED',
      `The window did not ${change.kind} as asked: it is ${placeIn(window.bounds)}.`,
      {
        hint: 'The app or the window manager sets limits of its own, such as a smallest size.',
        details: { reason: 'unchanged', window },
      },
    );
  };

const windowArgs = z.strictObject(untargeted);

const windowCommand = <const Name extends string>(
  name: Name,
  summary: string,
  verb: string,
  how: Arrange,
): Command<Name, typeof windowArgs, WindowActionData> => ({
  name,
  group: 'Apps',
  summary,
  example: `${name} --app gedit`,
  effect: 'acts',
  args: windowArgs,
  run: (args, context) => arrange(context, args, verb, how),
  render: renderAction,
});

export const focusWindowCommand = windowCommand(
  'focus-window',
  'Raise a window and give it the focus',
  'focused',
  async ({ op, initial }) => {
    // A window can have the focus and still lie under another.
    await op.adapter.windows.activate(initial.now.window);
    return focusWindow(op, initial.now.window, 'must');
  },
);

export const minimize = windowCommand(
  'minimize',
  'Minimize a window',
  'minimized',
  request({ kind: 'minimize' }, (now) => now.minimized),
);

export const maximize = windowCommand(
  'maximize',
  'Maximize a window',
  'maximized',
  request({ kind: 'maximize' }, (now) => now.maximized && !now.minimized),
);

export const restore = windowCommand(
  'restore',
  'Bring back a minimized window, or return a maximized one to its size',
  'restored',
  request({ kind: 'restore' }, (now, before) => !now.minimized && (before.minimized || !now.maximized)),
);

const coordinate = (description: string) => z.int().min(-32_000).max(32_000).describe(description);
const length = (description: string) => z.int().min(1).max(16_384).describe(description);

export const moveWindow = command({
  name: 'move-window',
  group: 'Apps',
  summary: "Move a window, so that its frame's top left corner is at X and Y on the screen",
  example: 'move-window 100 80 --app gedit',
  effect: 'acts',
  args: windowArgs.extend({ x: coordinate('From the left'), y: coordinate('From the top') }),
  positionals: ['x', 'y'],
  run(args, context) {
    const isThere = ({ origin }: Window): boolean => origin.screenX === args.x && origin.screenY === args.y;
    return arrange(
      context,
      args,
      'moved',
      request({ kind: 'move', origin: { screenX: args.x, screenY: args.y } }, isThere),
    );
  },
  render: renderAction,
});

export const resizeWindow = command({
  name: 'resize-window',
  group: 'Apps',
  summary: "Resize a window's frame. Regions and points from earlier looks become stale",
  example: 'resize-window 1280 720 --app openttd',
  effect: 'acts',
  args: windowArgs.extend({ width: length('In pixels'), height: length('In pixels') }),
  positionals: ['width', 'height'],
  run(args, context) {
    const size = { width: args.width, height: args.height };
    return arrange(
      context,
      args,
      'resized',
      request({ kind: 'resize', size }, (now) => sameSize(now.size, size)),
    );
  },
  render: renderAction,
});
