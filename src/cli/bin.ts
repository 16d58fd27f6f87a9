#!/usr/bin/env node
// The `tapsight` command. With a resident process running, it only passes the command line on and prints the answer,
// so it is bundled into one small CommonJS file, which Node starts fastest. All else is loaded on demand.
import { writeSync } from 'node:fs';
import { addressOf, isSessionName } from '../session/address.ts';
import { exchange } from '../session/exchange.ts';
import type { Printed } from '../session/wire.ts';
import { VERSION } from '../version.ts';
import { terminal } from './terminal.ts';

/** A guess, which the resident process checks when it has parsed the line. */
function sessionIn(argv: readonly string[]): string | undefined {
  const at = argv.findLastIndex((word) => word === '--session' || word.startsWith('--session='));
  return at < 0 ? undefined : argv[at]?.slice('--session='.length) || argv[at + 1];
}

/**
 * Straight to the descriptor, since setting up `process.stdout` takes as long as the rest of a command. False if a
 * stream had to take over, and is still writing.
 */
function write(descriptor: 1 | 2, text: string): boolean {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    // A Windows console needs the stream's conversion to UTF-16.
    if (process.platform !== 'win32' && text) written = writeSync(descriptor, bytes);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return true;
  }
  if (written === bytes.length) return true;
  (descriptor === 1 ? process.stdout : process.stderr).on('error', () => {}).write(bytes.subarray(written));
  return false;
}

async function main(argv: readonly string[]): Promise<Printed> {
  const { env } = process;
  const address = addressOf(sessionIn(argv), env);
  const outcome = isSessionName(address.name)
    ? await exchange(address, { version: VERSION, cwd: process.cwd(), env, argv }, terminal)
    : undefined;
  if (outcome?.type === 'printed') return outcome;
  const { runCommandLine } = await import('#cli');
  return runCommandLine(argv, outcome?.type === 'lost' ? outcome.how : undefined);
}

void main(process.argv.slice(2)).then(({ stdout, stderr, status }) => {
  const isWritten = [write(1, stdout), write(2, stderr)].every(Boolean);
  process.exitCode = status;
  // Winding down in good order would add a tenth to a short command.
  if (isWritten) process.exit();
});
