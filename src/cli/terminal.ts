import type { Listeners } from '../session/exchange.ts';

let lastWords: string | undefined;

function sayLastWords(): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${lastWords}\n`, () =>
    // Ending by the signal itself also stops the shell script that ran the command.
    process.kill(process.pid, 'SIGINT'),
  );
}

/** The streams are touched only when a command needs them, since each costs milliseconds to set up. */
export const terminal: Listeners = {
  input: () => process.stdin,
  onProgress(text) {
    // The cursor goes back to the start, so that what is printed next replaces the line.
    if (process.stderr.isTTY) process.stderr.write(`\x1b[K${text}\r`);
  },
  onInterrupt(text) {
    if (lastWords === undefined) process.once('SIGINT', sayLastWords);
    lastWords = text;
  },
  onProgressEnd() {
    if (process.stderr.isTTY) process.stderr.write('\x1b[K');
  },
};
