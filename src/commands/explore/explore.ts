import { resolve } from 'node:path';
import { z } from 'zod';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { namesWindow } from '../../core/look/window-choice.ts';
import { counted, fields, inert, lines } from '../../core/wording.ts';
import type { Target } from '../../explore/map/format.ts';
import type { ExploreData } from '../../explore/report/result.ts';
import { count, flag, path, surface } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { requireSuffix } from '../repeat/actions.ts';
import { loadFlows } from '../repeat/running.ts';
import { hostFor, looking, lookingOf } from './host.ts';

const DEFAULT_ACTIONS = 300;
const MAX_ACTIONS = 100_000;
const MAX_MINUTES = 24 * 60;
const DEFAULT_OUT = 'tapsight-explore';

const captions = (description: string) =>
  z
    .array(z.string().min(1).max(1000))
    .max(200)
    .optional()
    .meta({ description: `${description}. Repeat it for more`, unit: 'TEXT' });

const exploreArgs = z.strictObject({
  target: z.string().min(1).max(4096).optional().describe("A program, a URL or an HTML file, or a phone app's package"),
  args: z.array(z.string().max(100_000)).max(1000).default([]).describe("The program's arguments. No shell reads them"),
  out: path(
    `The folder for the map, the report and the flows. A second run with the same folder continues (default ${DEFAULT_OUT})`,
  ).meta({ unit: 'FOLDER' }),
  maxActions: count(
    MAX_ACTIONS,
    `Stop after this many, starts and replays included (default ${DEFAULT_ACTIONS}, unless --minutes is given)`,
  ),
  minutes: z.number().positive().max(MAX_MINUTES).optional().describe('Stop after this long'),
  seed: z.int().min(0).default(1).describe('Seed for the order in which controls are tried'),
  start: path('A flow to play after each start, to sign in or pass a tutorial').meta({ unit: 'FLOW' }),
  press: captions('Press controls with these words, even if they look harmful'),
  avoid: captions('Never press a control with these words'),
  realData: flag("Let the app have the user's own data. --app and a phone need this"),
  baseline: path('An earlier run to compare with. Only new findings then fail').meta({ unit: 'FOLDER' }),
  junit: path('Write the findings as JUnit XML').meta({ unit: 'FILE' }),
  frames: flag('Keep frames in the trace, and a clip of the seconds before each finding'),
  ...surface,
  ...looking,
});

type Args = z.output<typeof exploreArgs>;

const PAGE = /^(?:https?|file):|^(?:localhost|[\d.]+|\[[\da-f:]+\]):\d+(?:[/?#]|$)|\.html?$/i;

const needsRealData = (why: string): TapsightError =>
  badArgs(`${why}, so it would be explored with the user's real data.`, 'If that is safe to change, give --real-data.');

async function targetOf(args: Args, context: Context): Promise<Target | undefined> {
  const { target: named, realData = false } = args;
  const { cwd } = context.client;
  if (named !== undefined && namesWindow(args))
    throw badArgs('Both a program and --app were given.', 'Give one or the other.');
  if (named === undefined && !namesWindow(args)) return undefined;
  if (named?.startsWith('-'))
    throw badArgs(
      `explore has no option ${named}.`,
      'See `tapsight explore --help`. Put a program and its own options after --.',
    );
  const isPage = named !== undefined && PAGE.test(named);
  if (isPage && args.args.length > 0)
    throw badArgs(`A page takes no arguments, but got ${args.args[0]}.`, 'See `tapsight explore --help`.');
  if (isPage && /^[^/]*\/\/[^/]*@/.test(named))
    throw badArgs('The address holds a password, which the flows would keep.', 'Sign in with --start FLOW.');
  const wanted = args.device ?? (isPage ? 'browser' : named === undefined ? undefined : 'desktop');
  const { device, traits } = (await context.open(wanted)).adapter;
  if (!realData && named === undefined) throw needsRealData('That app is running already');
  if (!realData && traits.startsPrivately !== (isPage ? 'open' : 'launch'))
    throw needsRealData(`On the device "${device}" that cannot have a private start`);
  const start = args.start && resolve(cwd, args.start);
  if (start && named === undefined)
    throw badArgs('--start needs a program or a URL.', 'Give a program or a URL, or run the flow first.');
  const flows = await loadFlows();
  if (start) flows.loadFlow(start, context.commands);
  if (!isPage && named !== undefined && flows.launchFault({ program: named, args: args.args }))
    throw badArgs(
      'A flow cannot start that command, so no finding could be replayed.',
      'Put it in a script, and explore the script.',
    );
  const what = isPage ? { url: named } : named === undefined ? { app: args.app } : { program: named };
  return { device, ...what, args: args.args, cwd, realData, start, seeing: lookingOf(context, args) };
}

function summaryOf({ screens, controls, heldBack, baseline, complete, report }: ExploreData): string {
  const { gone = [], new: added = [], changed = [], knownFindings = [] } = baseline ?? {};
  return fields(
    `${counted(screens.length, 'screen')}, ${controls.tried} of ${counted(controls.found, 'control')} tried, ${heldBack.length} held back`,
    baseline &&
      `${gone.length} gone, ${added.length} new, ${changed.length} changed, ${counted(knownFindings.length, 'known finding')}`,
    !complete && 'more to try',
    report,
  );
}

export const explore = command({
  name: 'explore',
  group: 'Explore',
  summary: 'Visit every screen of an app by itself, map it, and report its faults',
  example: 'explore --max-actions 200 --out run1 -- ./mygame --windowed',
  effect: 'manages',
  traced: false,
  args: exploreArgs,
  positionals: ['target', 'args'],
  async run(args, context): Promise<ExploreData> {
    const { cwd } = context.client;
    const { minutes = MAX_MINUTES, seed, press, avoid, app, pid, windowId } = args;
    const order = {
      ...{ minutes, seed, press, avoid, window: { pid, windowId, ...(app && { app }) } },
      maxActions: args.maxActions ?? (args.minutes ? MAX_ACTIONS : DEFAULT_ACTIONS),
      out: resolve(cwd, args.out ?? DEFAULT_OUT),
      baseline: args.baseline && resolve(cwd, args.baseline),
      junit: args.junit && resolve(cwd, requireSuffix(args.junit, '.xml')),
      target: await targetOf(args, context),
    };
    using _frames = args.frames ? context.trace.keepingFrames() : undefined;
    const data = await (await import('../../explore/explore.ts')).explore(hostFor(context, 'explore'), order);
    // The app has been closed, which is not why the command fails.
    context.trail.window = undefined;
    if (data.findings.length === 0) return data;
    throw new TapsightError('EXPECTATION_FAILED', `${counted(data.findings.length, 'finding')} in ${summaryOf(data)}`, {
      hint: 'The report has a picture of each. To reproduce one, give its flow to `flow run`.',
      delivery: 'delivered_verified',
      details: { reason: 'faults', ...data },
    });
  },
  render: (data) => lines(inert(summaryOf(data)), 'no findings'),
});
