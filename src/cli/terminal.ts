import type { Listeners } from '../session/exchange.ts';

/** The streams are touched only when a command needs them, since each costs milliseconds to set up. */
export const terminal: Listeners = {
  input: () => process.stdin,
  onProgress(text) {
    // The cursor goes back to the start, so that what is printed next replaces the line.
    if (process.stderr.isTTY) process.stderr.write(`\x1b[K${text}\r`);
  },
  onProgressEnd() {
    if (process.stderr.isTTY) process.stderr.write('\x1b[K');
  },
};
