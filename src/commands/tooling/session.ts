import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { badArgs } from '../../core/errors.ts';
import { denied, isAsStrict, type Policy } from '../../core/policy.ts';
import { counted, fields, lines } from '../../core/wording.ts';
import { type Address, addressOf } from '../../session/address.ts';
import { heldFileIn } from '../../session/held-input.ts';
import { dismissKeeper } from '../../session/keeper.ts';
import { forgetSettings, type Settings } from '../../session/settings.ts';
import { isListening } from '../../session/starter.ts';
import { count, flag, numbersOf, pair } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';

const SCREEN = '1920x1080';

export const sessionOptions = {
  virtual: flag('Run on a private headless desktop, which ends with the session'),
  size: pair('x', 'WxH', `The virtual desktop's screen (default ${SCREEN})`).optional(),
  readOnly: flag('Refuse every action'),
  pointer: z.boolean().default(true).describe('Never move or press the pointer'),
  allow: z
    .array(z.string().min(1).max(200))
    .max(100)
    .optional()
    .meta({ description: 'See and use only this app. Repeat it for more', unit: 'APP' }),
  idle: count(525_600, 'End after this many minutes with no command (default 30, or 120 if virtual)'),
};

const sessionArgs = z.strictObject({
  action: z
    .enum(['start', 'stop', 'status', 'list'])
    .default('status')
    .describe('What to do. The options go with start'),
  ...sessionOptions,
});

export interface SessionData {
  readonly name: string;
  readonly running: boolean;
  readonly pid?: number;
  readonly virtual?: Settings['virtual'];
  readonly policy?: Policy;
  /** What another program's environment needs to show up on the virtual desktop. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly looks?: number;
  readonly held?: readonly string[];
  /** With `list`: the names of all that are running. */
  readonly sessions?: readonly string[];
}

async function listSessions({ home }: Address): Promise<string[]> {
  const names = await readdir(join(home, 'sessions')).catch(() => []);
  const running = await Promise.all(names.map((name) => isListening(addressOf(name, { TAPSIGHT_HOME: home }))));
  return names.filter((_, index) => running[index]);
}

async function statusOf(context: Context): Promise<SessionData> {
  const { address, settings, looks, held } = context.session;
  const { virtual, policy } = settings;
  const variables = virtual && Object.entries((await context.open('desktop')).adapter.env);
  const env = variables && Object.fromEntries(variables.flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return {
    name: address.name,
    running: true,
    pid: process.pid,
    virtual,
    policy,
    env,
    looks: looks.size,
    held: held.names(),
  };
}

/** What is not given stays as it is, so that starting twice does no harm. */
async function start(args: z.output<typeof sessionArgs>, context: Context): Promise<SessionData> {
  const { session, client } = context;
  const earlier = session.settings;
  if (args.size && !args.virtual) throw badArgs('--size is for a virtual desktop.', 'Add --virtual.');
  const [width, height] = numbersOf(args.size ?? SCREEN);
  const policy = {
    readOnly: args.readOnly || earlier.policy.readOnly,
    pointer: args.pointer && earlier.policy.pointer,
    apps: args.allow?.flatMap((names) => names.split(',')).map((name) => name.trim()) ?? earlier.policy.apps,
  };
  if (!isAsStrict(policy, earlier.policy)) throw denied('more apps than it began with', 'app');
  const virtual = args.virtual && (args.size || !earlier.virtual) ? { width, height } : earlier.virtual;
  await session.configure({ version: 1, virtual, policy, idleMinutes: args.idle ?? earlier.idleMinutes }, client.env);
  // Notifications are only known from the moment that the desktop is opened.
  if (!virtual) await context.open('desktop').catch(() => {});
  return statusOf(context);
}

/** Drops what would outlast a crash. */
function forget(address: Address): void {
  forgetSettings(address.folder);
  dismissKeeper(address);
}

function renderPolicy({ readOnly, pointer, apps }: Policy): string {
  return fields(readOnly && 'read-only', !pointer && 'no pointer', apps.length > 0 && `only ${apps.join(', ')}`);
}

export const session = command({
  name: 'session',
  group: 'Tooling',
  summary:
    'Start, stop or inspect the background process of a session. It starts by itself unless you want a virtual desktop or a policy',
  example: 'session start --virtual',
  effect: 'manages',
  traced: false,
  args: sessionArgs,
  positionals: ['action'],
  async run(args, context): Promise<SessionData> {
    const { address } = context.session;
    if (args.action === 'start') return start(args, context);
    if (args.action === 'status') return statusOf(context);
    if (args.action === 'list') return { name: address.name, running: true, sessions: await listSessions(address) };
    forget(address);
    await context.session.close();
    return { name: address.name, running: false };
  },
  async alone({ action }, address) {
    // What a crashed process left held is let go by the next one to start.
    if (action === 'start' || (action === 'stop' && existsSync(heldFileIn(address.folder)))) return undefined;
    if (action === 'stop') forget(address);
    return { name: address.name, running: false, ...(action === 'list' && { sessions: await listSessions(address) }) };
  },
  render({ name, running, pid, virtual, policy, env, looks = 0, held = [], sessions }) {
    if (sessions) return lines(sessions) || 'no session is running';
    if (!running) return `session ${name} is stopped`;
    return lines(
      fields(
        `session ${name}`,
        `pid ${pid}`,
        policy && renderPolicy(policy),
        counted(looks, 'look'),
        held.length > 0 && `holding ${held.join(', ')}`,
      ),
      virtual &&
        `virtual desktop ${virtual.width}x${virtual.height}: DISPLAY=${env?.DISPLAY} DBUS_SESSION_BUS_ADDRESS=${env?.DBUS_SESSION_BUS_ADDRESS}`,
    );
  },
});
