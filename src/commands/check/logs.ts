import { basename, resolve } from 'node:path';
import { z } from 'zod';
import { TapsightError } from '../../core/errors.ts';
import { filterWindows, namesWindow } from '../../core/look/window-choice.ts';
import { allowsName, allowsWindow, denied } from '../../core/policy.ts';
import type { Launch } from '../../session/current-app.ts';
import type { LogText } from '../../session/log-file.ts';
import type { Session } from '../../session/session.ts';
import { type Context, command } from '../command.ts';
import { counted, inert, lines } from '../render/text.ts';
import type { SurfaceArgs } from '../support/looks.ts';
import { count, flag, path, surface } from '../support/options.ts';

const TAIL = 200;

type Source = SurfaceArgs & { readonly logFile?: string | undefined };

/** An app that has exited has no window left, and its log matters most, so launches are also known by program and pid. */
async function launchOf(context: Context, args: SurfaceArgs): Promise<Launch | undefined> {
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

async function filesOf(context: Context, args: Source): Promise<readonly string[]> {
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
  context: Context,
  args: Source,
  how: { all?: boolean; mayBeMissing?: boolean },
): Promise<LogText> {
  const files = await filesOf(context, args);
  const options = { ...how, mayBeMissing: how.mayBeMissing || args.logFile === undefined };
  const parts = await Promise.all(files.map((file) => context.session.logs.read(file, options)));
  return {
    lines: parts.flatMap((part) => part.lines),
    since: parts[0]?.since ?? 'start',
    complete: parts.every((part) => part.complete),
  };
}

export const logs = command({
  name: 'logs',
  group: 'Check',
  summary: "Show a launched app's output, a device's own log or a log file, from the last action on",
  example: 'logs --tail 20',
  effect: 'reads',
  args: z.strictObject({
    logFile: path("Read this file, and not the launched app's output"),
    all: flag('From the start, and not from the last action'),
    tail: count(100_000, `At most this many of the last lines (default ${TAIL})`),
    ...surface,
  }),
  positionals: ['logFile'],
  async run(args, context): Promise<LogText> {
    const log = await readLogs(context, args, { all: args.all ?? false });
    const last = log.lines.slice(-(args.tail ?? TAIL));
    return { ...log, lines: last, complete: log.complete && last.length === log.lines.length };
  },
  render: (log) =>
    lines(
      `${counted(log.lines.length, 'line')} since the ${log.since}${log.complete ? '' : '; earlier ones left out: use --tail N'}`,
      log.lines.map((line) => `| ${inert(line)}`),
    ),
});
