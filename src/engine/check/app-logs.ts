// Which log a command means: a launched app's output, a device's own log, or a file.

import { basename, resolve } from 'node:path';
import { TapsightError } from '../../core/errors.ts';
import { filterWindows, namesWindow } from '../../core/look/window-choice.ts';
import { allowsName, allowsWindow, denied } from '../../core/policy.ts';
import type { Launch } from '../../session/current-app.ts';
import type { LogText } from '../../session/log-file.ts';
import type { Session } from '../../session/session.ts';
import type { EngineContext } from '../context.ts';
import type { WindowArgs } from '../options.ts';

type Source = WindowArgs & { readonly logFile?: string | undefined };

/** An app that has exited has no window left, and its log matters most, so launches are also known by program and pid. */
async function launchOf(context: EngineContext, args: WindowArgs): Promise<Launch | undefined> {
  const { launches } = context.session;
  const last = context.session.apps.window;
  const owner = (pid: number | undefined): Launch | undefined =>
    pid === undefined ? undefined : launches.find(({ app }) => app.owns(pid));
  if (!namesWindow(args)) return last ? (owner(last.pid) ?? launches.find(({ app }) => app.exit())) : launches[0];
  const { adapter } = await context.open(args.device);
  const [window] = filterWindows([...(await adapter.windows.list()), ...(last ? [last] : [])], args);
  const isNamed = ({ program }: Launch): boolean => basename(program).toLowerCase() === args.app?.toLowerCase();
  return owner(window?.pid ?? args.pid) ?? launches.find(isNamed);
}

/** An allow-list names an app by its program or by its window. */
const allowsLaunch = ({ settings: { policy } }: Session, { program, window }: Launch): boolean =>
  allowsName(policy, basename(program)) || (window !== undefined && allowsWindow(policy, window));

async function filesOf(context: EngineContext, args: Source): Promise<readonly string[]> {
  if (args.logFile !== undefined) return [resolve(context.client.cwd, args.logFile)];
  const device = args.device ?? context.session.apps.device;
  const own =
    device && (context.session.logOf(device) ?? (args.device && (await context.open(device)).adapter.logFile));
  if (own) return [own];
  const launch = await launchOf(context, args);
  if (launch && !allowsLaunch(context.session, launch))
    throw denied(`the app ${JSON.stringify(launch.program)}`, 'app');
  if (launch) return launch.logFiles;
  throw new TapsightError('NOT_SUPPORTED', 'This session did not launch the app, so it does not have its output.', {
    hint: 'Start it with `launch`, or name its log with --log-file.',
    details: { reason: 'not-launched' },
  });
}

export async function readLogs(
  context: EngineContext,
  args: Source,
  how: { all?: boolean; mayBeMissing?: boolean },
): Promise<LogText> {
  const files = await filesOf(context, args);
  const options = { ...how, mayBeMissing: how.mayBeMissing || args.logFile === undefined };
  const parts = await Promise.all(files.map((file) => context.session.logs.read(file, options)));
  const lines = parts.flatMap((part) => part.lines);
  const device = namesWindow(args) ? context.session.writerOf(files[0]) : undefined;
  return {
    lines: device?.filterLog?.(lines, args) ?? lines,
    since: parts[0]?.since ?? 'start',
    complete: parts.every((part) => part.complete),
  };
}
