// The commands, as a run of a flow uses them.
import { z } from 'zod';
import { type Delivery, TapsightError } from '../../core/errors.ts';
import { appExited, CLEAN_EXIT, exitOf } from '../../engine/resolve/app-end.ts';
import { Trail } from '../../engine/trail.ts';
import type { Host, Reply, StepCommands } from '../../flows/run/host.ts';
import type { Session } from '../../session/session.ts';
import { findCommand } from '../../syntax/syntax.ts';
import type { Origin } from '../../trace/entry.ts';
import type { Outcome } from '../../trace/outcome.ts';
import { release } from '../act/raw-input.ts';
import { closeApp } from '../apps/launch.ts';
import { listWindows } from '../apps/lists.ts';
import { call } from '../call.ts';
import type { Command, Context } from '../command.ts';
import { screenshot } from '../look/snapshot.ts';

const withLook = z.object({ look: z.object({ id: z.string() }) });

function hasCrashed(session: Session): boolean {
  const { window } = session.apps;
  return window !== undefined && (exitOf(session, window) ?? CLEAN_EXIT) !== CLEAN_EXIT;
}

function stepCommands(context: Context, origin: Origin, cwd: string | undefined): StepCommands {
  const { session, commands, ledger } = context;
  let delivery: Delivery = 'not_delivered';
  function note({ delivery: reached = 'not_delivered' }: Outcome): void {
    if (reached === 'not_delivered') return;
    delivery = reached;
    ledger.delivery = 'delivered_unverified';
  }
  return {
    get delivery() {
      return delivery;
    },
    screenshot: (args) => call(context, screenshot, args, { origin, cwd }),
    async run(name, args, input) {
      const command = findCommand(commands, name) as Command<string, z.ZodObject, Reply['data']>;
      const mayHaveEnded = hasCrashed(session) || name === closeApp.name;
      let trail = new Trail();
      const onTrail = (own: Trail): void => {
        trail = own;
      };
      const data = await call(context, command, args, { origin, cwd, input, onTrail }).catch((error: unknown) => {
        note({ delivery: TapsightError.from(error).delivery });
        throw error;
      });
      note(data);
      // An action that crashes its app has been delivered, and so succeeds. Nobody reads a step's change report.
      const { window } = session.apps;
      if (window && !mayHaveEnded && hasCrashed(session)) throw (await appExited(session, window)).with({ delivery });
      return { data, trail };
    },
  };
}

/** `cwd` is what the steps' relative paths start from, if that is not the client's folder. */
export function hostFor(context: Context, cwd?: string): Host {
  const { session, trace, client, commands } = context;
  return {
    session,
    trace,
    client,
    cwd: cwd ?? client.cwd,
    quietly: () => ({
      ...context,
      client: { ...client, cwd: cwd ?? client.cwd },
      trail: new Trail(),
      isStep: true,
      keepsFrames: false,
    }),
    forStep: (origin) => stepCommands(context, origin, cwd),
    sendsInput: (name) => (findCommand(commands, name)?.effect ?? 'reads') !== 'reads',
    hasWindow: (args) =>
      call(context, listWindows, args).then(
        ({ windows }) => windows.length > 0,
        () => false,
      ),
    async releaseKeys() {
      await context.dispatch({ command: release.name, args: {} });
    },
    async lookOf({ details }) {
      const id = withLook.safeParse(details).data?.look.id;
      return id === undefined ? undefined : session.looks.get(id);
    },
  };
}
