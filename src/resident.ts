// The resident process of one session: it holds the devices, the models and the looks, and ends when it is idle.
import { existsSync } from 'node:fs';
import { COMMANDS } from './commands/catalog.ts';
import { parseCommandLine } from './commands/command-line.ts';
import { dispatch } from './commands/dispatch.ts';
import { failed, printed } from './commands/render/answer.ts';
import { compose } from './compose.ts';
import { TapsightError } from './core/errors.ts';
import { addressOf } from './session/address.ts';
import { type Client, listen } from './session/server.ts';
import { Session } from './session/session.ts';
import type { Reply, Request } from './session/wire.ts';
import { VERSION } from './version.ts';

const WATCH_MS = 2000;
/** Time for the answer to `session stop` to leave, and for cancelled commands to let go. */
const LAST_WORDS_MS = 1000;

const address = addressOf(process.argv[2], process.env);
const session = new Session(address, compose(address.home), process.env);
let running = 0;
let lastUsed = Date.now();

const otherVersion = (version: string): TapsightError =>
  new TapsightError('SESSION_LOST', `The session runs tapsight ${VERSION}, and this client is ${version}.`, {
    hint: 'End it with `tapsight session stop`. The next command starts a new one.',
    details: { reason: 'version' },
  });

async function answer(request: Request, client: Client): Promise<Reply> {
  if ('call' in request) {
    const { call, version } = request;
    const isStop = call.command === 'session' && call.args.action === 'stop';
    const isUnderstood = version === VERSION || isStop;
    return {
      type: 'answer',
      ...(isUnderstood ? await dispatch(session, client, call) : failed(call.command, otherVersion(version))),
    };
  }
  const line = request.version === VERSION ? parseCommandLine(COMMANDS, request.argv) : undefined;
  if (line?.kind !== 'call' || addressOf(line.session, request.env).name !== address.name) return { type: 'declined' };
  return { type: 'printed', ...printed(await dispatch(session, client, line.call), line.json) };
}

process.title = `tapsight session ${address.name}`;
process.on('unhandledRejection', console.error);
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => void session.close());
process.on('uncaughtException', (error) => {
  console.error(error);
  void session.close();
});

await session.held.recover().catch(console.error);
const server = await listen(address, async (request, client) => {
  running += 1;
  try {
    return await answer(request, client);
  } finally {
    running -= 1;
    lastUsed = Date.now();
  }
});

session.events.on('closed', () => {
  server.close(() => process.exit());
  setTimeout(() => process.exit(), LAST_WORDS_MS);
});

setInterval(() => {
  // With its state folder deleted, nobody could reach this process to stop it.
  const isUnreachable = !existsSync(address.keyFile ?? address.socket);
  const isIdle = running === 0 && Date.now() - lastUsed > 60_000 * session.idleMinutes;
  if (isUnreachable || isIdle) void session.close();
}, WATCH_MS);
