// Starting and ending apps.
import { basename, resolve } from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../core/act/target.ts';
import { type LaunchedApp, type LaunchRequest, need, type Window } from '../../core/adapter.ts';
import { badArgs, type Delivery, hasCode, TapsightError } from '../../core/errors.ts';
import type { LookData } from '../../core/look/published.ts';
import { frontOf, isSameApp, isSameProcess, isSameWindow } from '../../core/look/window-choice.ts';
import type { Operation } from '../../core/operation.ts';
import { allowsName, denied } from '../../core/policy.ts';
import { poll } from '../../core/time.ts';
import { fields, inert, lines } from '../../core/wording.ts';
import { awaitFirstLook } from '../../engine/look/first-look.ts';
import { lookOptions, observeScene, present, record } from '../../engine/look/looks.ts';
import type { WindowArgs } from '../../engine/options.ts';
import { findWindow } from '../../engine/resolve/find-window.ts';
import type { Launch } from '../../session/current-app.ts';
import { device, duration, flag, path, surface } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { type Parsed, seeing } from '../options.ts';
import { renderLook } from '../render/look.ts';

const LAUNCH_MS = 30_000;
const CLOSE_MS = 5000;
/** An app that has no window left is given this long to end its process. */
const EXIT_MS = 2000;

const starting = {
  wait: z.boolean().default(true).describe('Return at once, without waiting for a window'),
  timeout: duration(`Wait this long for a window (default ${LAUNCH_MS})`),
  logFile: path('A file that the app logs to, for `logs` and `expect --log`'),
  private: flag("Start with an empty home folder or browser profile, and none of the user's data"),
  ...device,
  ...seeing,
};

export interface LaunchData extends Partial<LookData> {
  readonly pid: number;
  readonly delivery: Delivery;
}

const notPrivate = (how: string, device: string): TapsightError =>
  new TapsightError('NOT_SUPPORTED', `On the device "${device}", \`${how}\` does not support --private.`, {
    hint: '--private works with `launch` on a desktop, and with `open --device browser`.',
    details: { reason: 'not-private' },
  });

async function start(
  context: Context,
  args: Parsed<typeof starting>,
  [how, program]: readonly ['launch' | 'open', string],
  run: (op: Operation, files: Pick<LaunchRequest, 'logFile' | 'home'>) => Promise<LaunchedApp>,
): Promise<LaunchData> {
  const { session, client } = context;
  const op = await context.open(args.device).catch((error: unknown) => {
    if (args.device !== undefined) session.apps.set(args.device, { kind: 'failed' });
    throw error;
  });
  const { device } = op.adapter;
  // Until this succeeds, a command that names no app must not reach the one before.
  session.apps.set(device, { kind: 'failed' });
  if (args.private && op.adapter.traits.startsPrivately !== how) throw notPrivate(how, device);
  const home = args.private ? session.newHome() : undefined;
  const windowsBefore = await op.adapter.windows.list();
  const own = args.logFile === undefined ? [] : [resolve(client.cwd, args.logFile)];
  const logFiles: Launch['logFiles'] = [session.newLogFile(), ...own];
  for (const file of logFiles) session.logs.watch(file);
  session.logs.mark();
  const launch: Launch = {
    app: await run(op, { logFile: logFiles[0], home }),
    home,
    device,
    program,
    windowsBefore,
    logFiles,
  };
  session.addLaunch(launch);
  session.apps.set(device, { kind: 'starting', launch });
  const { pid } = launch.app;
  if (!args.wait) return { pid, delivery: 'delivered_unverified' };
  const seen = await awaitFirstLook(context, op, {
    launch,
    options: lookOptions(context, args),
    timeout: args.timeout ?? LAUNCH_MS,
  });
  launch.window = seen.window;
  return { ...(await present(context, record(context, seen))), pid, delivery: 'delivered_verified' };
}

const renderLaunch = (data: LaunchData): string =>
  lines(
    // A page is opened in a browser that may well have been running.
    data.window?.url === undefined && fields(`started ${inert(data.app ?? 'the app')}`, `pid ${data.pid}`),
    data.items && renderLook(data as LookData),
  );

export const launch = command({
  name: 'launch',
  group: 'Apps',
  summary: 'Start a program, wait for its window, and take a first look',
  example: 'launch -- openttd -r 1280x720',
  effect: 'acts',
  args: z.strictObject({
    program: z.string().min(1).max(4096).describe("A name on PATH, a path, or a phone app's package"),
    args: z
      .array(z.string().max(100_000))
      .max(1000)
      .default([])
      .describe("The program's arguments. No shell reads them"),
    ...starting,
  }),
  positionals: ['program', 'args'],
  run(args, context) {
    const { program } = args;
    const { cwd, env } = context.client;
    if (!allowsName(context.session.settings.policy, basename(program)))
      throw denied(`the app ${JSON.stringify(program)}`, 'app');
    // A browser starts no programs, so after a page the desktop is meant.
    const device = args.device ?? (context.session.apps.device?.startsWith('browser') ? 'desktop' : undefined);
    return start(context, { ...args, device }, ['launch', program], (op, files) =>
      need(op.adapter, 'apps').launch({ program, args: args.args, cwd, env, ...files }),
    );
  },
  render: renderLaunch,
});

export const open = command({
  name: 'open',
  group: 'Apps',
  summary: 'Open a URL or a file in the app that the device has for it, and take a first look',
  example: 'open https://example.com',
  effect: 'acts',
  args: z.strictObject({
    url: z.string().min(1).max(100_000).describe('A URL, or the path of a file'),
    newWindow: flag('In a browser, keep the current tab and open another'),
    ...starting,
  }),
  positionals: ['url'],
  run(args, context) {
    const { cwd, env } = context.client;
    if (context.session.settings.policy.apps.length > 0) throw denied('`open`, which may start any app', 'app');
    const url = /^[a-z][a-z\d+.-]+:/i.test(args.url) ? args.url : resolve(cwd, args.url);
    if (url.includes('\0')) throw badArgs('The URL holds a NUL character.', 'Check it.');
    return start(context, args, ['open', url], (op, files) =>
      need(op.adapter, 'apps').open(url, { cwd, env, ...files, newWindow: args.newWindow }),
    );
  },
  render: renderLaunch,
});

export interface CloseData {
  readonly delivery: Delivery;
  readonly app: string;
  readonly pid?: number | undefined;
  /** False for an app that lives on with no window. */
  readonly exited: boolean;
}

/** A phone's app has no window while another is in front. Throws `missing` unless it runs there. */
async function closeInBackground(context: Context, args: WindowArgs, missing: unknown): Promise<CloseData> {
  if (!hasCode(missing, 'APP_NOT_FOUND', 'APP_EXITED')) throw missing;
  const { apps } = (await context.open(args.device)).adapter;
  const { name, pid } =
    (await apps?.installed?.())?.find((app) => app.name.toLowerCase() === args.app?.toLowerCase()) ?? {};
  if (!apps || name === undefined || pid === undefined) throw missing;
  if (!allowsName(context.session.settings.policy, name)) throw denied(`the app ${JSON.stringify(name)}`, 'app');
  await apps.kill(pid);
  const exited = !(await apps.isRunning(pid));
  return { delivery: exited ? 'delivered_verified' : 'delivered_unverified', app: name, pid, exited };
}

export const closeApp = command({
  name: 'close-app',
  group: 'Apps',
  summary: 'Ask an app to close its windows. If it asks something first, the error shows its question',
  example: 'close-app --app openttd --force',
  effect: 'acts',
  args: z.strictObject({
    force: flag('Kill it. Unsaved work is lost'),
    timeout: duration(`Wait this long for it to go (default ${CLOSE_MS})`),
    ...surface,
  }),
  positionals: ['app'],
  async run(args, context): Promise<CloseData> {
    const found = await findWindow(context, args).catch((error: unknown) => closeInBackground(context, args, error));
    if ('delivery' in found) return found;
    const { op, windows: before } = found;
    const window = found.hides ?? found.window;
    const { adapter, signal } = op;
    const { pid, app } = window;
    // The other tabs of an attached browser are the user's work.
    const isOwn = (other: Window): boolean =>
      (adapter.traits.startedBy === 'user' ? isSameApp : isSameProcess)(other, window);
    context.session.logs.mark();
    if (args.force && pid !== undefined) await need(adapter, 'apps').kill(pid);
    else {
      for (const own of before.filter(isOwn).filter((other) => other.owner === undefined || other === window)) {
        await need(adapter, 'windowManager').request(own, { kind: 'close' });
      }
    }
    const asks = (other: Window): boolean =>
      isOwn(other) && other.modal && !before.some((old) => isSameWindow(old, other));
    const patience = { timeout: args.timeout ?? CLOSE_MS, signal };
    const windows = await poll(adapter.windows.list, (now) => !now.some(isOwn) || now.some(asks), patience);
    const left = windows.find(isOwn);
    if (left) {
      const fresh = await observeScene({ op, window: frontOf(left, windows), windows }, lookOptions(context, {}));
      throw new Refusal('ACTION_FAILED', `${app} is still open.`, {
        hint: 'Answer what it asks, or kill it with --force.',
        details: { reason: 'still-running' },
        fresh,
      });
    }
    const isRunning = async (): Promise<boolean> => pid !== undefined && ((await adapter.apps?.isRunning(pid)) ?? true);
    const exited = !(await poll(isRunning, (running) => !running, { timeout: EXIT_MS, signal }));
    return { delivery: 'delivered_verified', app, pid, exited };
  },
  render: ({ app, pid, exited }) => `closed ${inert(app)}${exited ? '' : `; process ${pid} goes on with no window`}`,
});
