// One virtual desktop for a test file, with other programs to witness what happens on it.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { Cli, type Word } from './cli.ts';

/** The session is started before the file's tests. Whatever a test leaves open is killed after it. */
export function useDesktop(...options: Word[]): Cli {
  const cli = new Cli();
  beforeAll(() => cli.ok('session', 'start', '--virtual', ...options));
  afterEach(async () => {
    for (const { pid } of (await cli.ok('list-apps')).apps) await cli.run(['close-app', '--force', '--pid', pid]);
  });
  afterAll(() => cli.close());
  return cli;
}

export async function envOf(cli: Cli): Promise<NodeJS.ProcessEnv> {
  return { ...cli.env, ...(await cli.ok('session', 'status')).env };
}

/** Runs a program on the session's desktop, and returns its output. */
export async function beside(cli: Cli, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { env: await envOf(cli), timeout: 30_000 })).stdout;
}

/** A second session on the same desktop, to which it is somebody else's: it outlives that session. */
export async function guestOf(cli: Cli): Promise<Cli> {
  const { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } = await envOf(cli);
  return new Cli({ DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS });
}

export const pointerOf = async (cli: Cli): Promise<string> =>
  (await beside(cli, 'xdotool', 'getmouselocation')).split(' screen')[0] ?? '';
