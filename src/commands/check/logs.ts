import { z } from 'zod';
import { counted, inert, lines } from '../../core/wording.ts';
import { readLogs } from '../../engine/check/app-logs.ts';
import type { LogText } from '../../session/log-file.ts';
import { count, flag, path, surface } from '../../syntax/arguments.ts';
import { command } from '../command.ts';

const TAIL = 200;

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
