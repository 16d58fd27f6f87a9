// The resident process of one session: it holds the devices, the models and the looks, and ends when it is idle.
import { existsSync, statSync } from 'node:fs';
import { COMMANDS } from './commands/catalog.ts';
import { parseCommandLine } from './commands/command-line.ts';
import { dispatch } from './commands/dispatch.ts';
import { failed, printed } from './commands/render/answer.ts';
import { compose } from './compose.ts';
import { TapsightError } from './core/errors.ts';
import { recipeFor } from './flows/record/recipe.ts';
import { addressOf } from './session/address.ts';
import { recordedPid } from './session/pid-file.ts';
import { type Client, listen } from './session/server.ts';
import { Session } from './session/session.ts';
import { isStop, type Reply, type Request } from './session/wire.ts';
import { Trace } from './trace/trace.ts';
import { VERSION } from './version.ts';

const WATCH_MS = 2000;
/** Time for the answer to `session stop` to leave, and for cancelled commands to let go. */
const LAST_WORDS_MS = 1000;

const address = addressOf(process.argv[2], process.env);
const session = new Session(address, compose(address.home), process.env);
const resident = { session, trace: new Trace(session, recipeFor) };
let running = 0;
let lastUsed = Date.now();

/** An upgrade replaces the files, whether or not it changes the version. Modules that load later would be the new ones. */
const installedAt = (): number | undefined => statSync(new URL(import.meta.url), { throwIfNoEntry: false })?.mtimeMs;
const install = installedAt();

/** False once the state folder has been deleted, and perhaps made again for another process. */
const isReachable = (): boolean =>
  existsSync(address.keyFile ?? address.socket) && (recordedPid(address.folder) ?? process.pid) === process.pid;

const outdated = (version: string): TapsightError =>
  new TapsightError(
    'SESSION_LOST',
    version === VERSION
      ? 'tapsight has been installed or built again since this session began.'
      : `The session runs tapsight ${VERSION}, and this client is ${version}.`,
    {
      hint: 'End it with `tapsight session stop`, which closes its virtual desktop or browser. Then start again.',
      details: { reason: 'version' },
    },
  );

async function answer(request: Request, client: Client): Promise<Reply> {
  const isCurrent = request.version === VERSION && installedAt() === install;
  if ('call' in request) {
    const { call, version } = request;
    if (isCurrent || isStop(call)) return { type: 'answer', ...(await dispatch(resident, client, call)) };
    if (session.isCostlyToEnd || resident.trace.keepsFrames || running > 1)
      return { type: 'answer', ...failed(call.command, outdated(version)) };
    await session.close();
    return { type: 'declined' };
  }
  const line = isCurrent ? parseCommandLine(COMMANDS, request.argv) : undefined;
  if (line?.kind !== 'call' || addressOf(line.session, request.env).name !== address.name) return { type: 'declined' };
  return { type: 'printed', ...printed(await dispatch(resident, client, line.call), line.json) };
}

process.title = `tapsight session ${address.name}`;
process.on('unhandledRejection', console.error);
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => void session.close());
process.on('uncaughtException', (error) => {
  console.error(error);
  void session.close();
});

await session.held.recover().catch(console.error);
await session.keeper.recover().catch(console.error);
const server = await listen(address, async (request, client) => {
  running += 1;
  try {
    return await answer(request, client);
  } finally {
    running -= 1;
    lastUsed = Date.now();
  }
});

/** `process.exit` would wait for a native call that is stuck, as on a frozen display. */
const end = (): unknown => process.kill(process.pid, 'SIGKILL');

session.events.on('closed', () => {
  setTimeout(end, LAST_WORDS_MS);
  // The socket and the files by those names may be a successor's.
  if (!isReachable()) return;
  try {
    session.discardFiles();
  } finally {
    server.close(end);
  }
});

setInterval(() => {
  const isIdle = running === 0 && Date.now() - lastUsed > 60_000 * session.idleMinutes;
  if (isIdle || !isReachable()) void session.close();
}, WATCH_MS);
