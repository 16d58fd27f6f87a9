// The process that holds a copy of one session's secrets. They come on standard input, one line of JSON each.
import { createInterface } from 'node:readline';
import { addressOf } from './session/address.ts';
import { keeperOf } from './session/keeper.ts';
import { recordedPid } from './session/pid-file.ts';
import { MAX_SECRETS } from './session/secrets.ts';
import { listen } from './session/server.ts';

const WATCH_MS = 1000;
/** How long it waits for another resident process: a working day, after which the app has likely been closed. */
const LINGER_MS = 8 * 3_600_000;

const address = keeperOf(addressOf(process.argv[2], process.env));
const secrets = new Set<string>();

process.title = `tapsight keeper ${address.name}`;
/** An orderly exit would remove the socket, which may be a successor's by then. */
const end = (): unknown => process.kill(process.pid, 'SIGKILL');
setInterval(() => recordedPid(address.folder) === process.pid || end(), WATCH_MS);

createInterface({ input: process.stdin })
  .on('line', (line) => {
    const secret: string = JSON.parse(line);
    secrets.delete(secret);
    secrets.add(secret);
    for (const oldest of secrets) if (secrets.size > MAX_SECRETS) secrets.delete(oldest);
  })
  .on('close', () => setTimeout(end, LINGER_MS));

await listen(address, async () => ({
  type: 'answer',
  envelope: { version: 1, ok: true, command: 'secrets', data: [...secrets] },
  text: '',
}));
