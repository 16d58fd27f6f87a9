// The one path that every command takes, whichever front end it came from.

import { inspect } from 'node:util';
import type { z } from 'zod';
import type { Adapter, Download, Incident } from '../core/adapter.ts';
import { TapsightError } from '../core/errors.ts';
import { Frames } from '../core/frames/frames.ts';
import { Lifetime } from '../core/lifetime.ts';
import { allowsName, denied, Ledger } from '../core/policy.ts';
import { supervise } from '../core/supervise.ts';
import { withFreshLook } from '../engine/look/fresh-look.ts';
import { blamingExit } from '../engine/resolve/app-end.ts';
import { choosingAgain } from '../engine/resolve/targets.ts';
import type { Answer } from '../session/client.ts';
import type { Client } from '../session/server.ts';
import { InputLocks } from '../session/shared-input.ts';
import type { Call, Envelope } from '../session/wire.ts';
import { checkCall } from '../syntax/check-call.ts';
import { findCommand } from '../syntax/syntax.ts';
import { CallTrail } from '../trace/call-trail.ts';
import type { Outcome } from '../trace/outcome.ts';
import { passwordArgumentOf } from '../trace/passwords.ts';
import { COMMANDS } from './catalog.ts';
import type { Command, Context, Nesting } from './command.ts';
import { outgoing } from './outgoing.ts';
import { failed, succeeded, withDownloads, withIncidents } from './render/answer.ts';

/** What a resident process keeps between commands. */
type Resident = Pick<Context, 'session' | 'trace'>;

export async function dispatch(resident: Resident, client: Client, call: Call, nesting: Nesting = {}): Promise<Answer> {
  const trail = new CallTrail(call, findCommand(COMMANDS, call.command), nesting.origin);
  nesting.onTrail?.(trail);
  const readInput = async (): Promise<Uint8Array> =>
    nesting.input === undefined ? client.readInput() : Buffer.from(nesting.input);
  const answered = await answer(resident, { ...client, cwd: nesting.cwd ?? client.cwd, readInput }, call, trail);
  await resident.trace.record(trail, answered.envelope as Envelope<Outcome>);
  return answered;
}

async function answer(resident: Resident, client: Client, call: Call, trail: CallTrail): Promise<Answer> {
  const { session } = resident;
  const ledger = new Ledger();
  const lifetime = new Lifetime();
  const used = new Set<Adapter>();
  // A crash may come long after its cause, so whichever command comes next tells of it.
  const incidents = (): Incident[] =>
    [...used]
      .flatMap((adapter) => adapter.takeIncidents?.() ?? [])
      .filter(({ app }) => allowsName(session.settings.policy, app))
      .map((incident) => outgoing(incident, session.secrets));
  // Nobody reads the answer of a flow's step, so the flow's own answer reports its downloads.
  const downloads = (): Download[] => (trail.origin ? [] : session.takeDownloads());
  const withNews = (plain: Answer): Answer => withIncidents(withDownloads(plain, downloads()), incidents());
  const context: Context = {
    ...resident,
    client,
    lifetime,
    ledger,
    keepsFrames: resident.trace.keepsFrames,
    isStep: trail.origin !== undefined,
    trail,
    commands: COMMANDS,
    async open(named) {
      const device = named ?? session.apps.device ?? 'desktop';
      const opened = await session.adapter(device, client.env);
      used.add(opened);
      const supervised = supervise(opened, session.settings.policy, ledger);
      const adapter = { ...supervised, capture: resident.trace.filmed(supervised.capture) };
      const frames = new Frames(adapter.capture, client.signal);
      return {
        adapter,
        frames,
        vision: session.platform.vision,
        tracker: session.tracker,
        lifetime,
        signal: client.signal,
      };
    },
    dispatch: (step, nesting) => dispatch(resident, client, step, nesting),
  };

  let name = call.command;
  try {
    const { command, args } = checkCall(COMMANDS, call);
    name = command.name;
    const data = await run(command, args, context);
    return withNews(succeeded(command, command.traced === false ? data : outgoing(data, session.secrets)));
  } catch (thrown) {
    const error = await withFreshLook(await blamingExit(context, TapsightError.from(thrown)), context);
    if (error.code === 'INTERNAL') console.error(session.secrets.withhold(inspect(error.cause ?? error)));
    const delivery = error.delivery === 'not_delivered' ? ledger.delivery : error.delivery;
    const { details, ...told } = error.toJSON();
    const failure = { ...session.secrets.withhold(told), delivery, details: outgoing(details, session.secrets) };
    return withNews(failed(name, TapsightError.of(failure)));
  }
}

/** Text that went to a password field is a secret from then on, as if it had come by --stdin. */
function keepPassword({ session, trail }: Context): void {
  if (passwordArgumentOf(trail) === 'value') session.keeper.keep(String(trail.call.args.value));
}

async function run(command: Command, args: z.output<Command['args']>, context: Context): Promise<unknown> {
  const { session, client } = context;
  await using lifetime = context.lifetime;
  lifetime.defer(() => keepPassword(context));
  const allowTimeout = (): void => lifetime.allow(typeof args.timeout === 'number' ? args.timeout : 0);
  if (command.effect !== 'acts') {
    allowTimeout();
    return await command.run(args, context);
  }
  if (session.settings.policy.readOnly) throw denied(`\`${command.name}\``, 'read-only');
  const turn = await session.turns.forAction(client);
  lifetime.defer(() => turn[Symbol.dispose]());
  const locks = new InputLocks(session.platform.loadLock, client.signal);
  lifetime.defer(() => locks[Symbol.asyncDispose]());
  const open: Context['open'] = async (device) => {
    const op = await context.open(device);
    await locks.take(op.adapter.sharedInput);
    return op;
  };
  session.transient = undefined;
  // The wait for its turn does not count against the timeout.
  allowTimeout();
  return await choosingAgain(args, context, () => command.run(args, { ...context, open }));
}
