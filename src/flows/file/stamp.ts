// The comment at the top of a saved flow. Its checksum tells whether the flow has been edited.
import { createHash } from 'node:crypto';

const STAMP = /^# Saved by tapsight(?: with whole captions)? \((\w+)\).*\n/;

const checksumOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 10);

export const stamped = (body: string, hasWholeCaptions: boolean): string =>
  `# Saved by tapsight${hasWholeCaptions ? ' with whole captions' : ''} (${checksumOf(body)}). Once edited, it is never overwritten.\n${body}`;

export function isUnedited(flow: string): boolean {
  // Git changes line ends on Windows, which is no edit.
  const text = flow.replaceAll('\r\n', '\n');
  return STAMP.exec(text)?.[1] === checksumOf(text.replace(STAMP, ''));
}

/** Whether it was saved by release 0.1.0, or from a trace of that release. See `run/cut-captions.ts`. */
export const mayHaveCutCaptions = (flow: string): boolean => /^# Saved by tapsight \(/m.test(flow);
