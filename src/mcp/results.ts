// An answer as a tool's result: its text, and the image that the text refers to.
import { readFile, rm } from 'node:fs/promises';
import { extname } from 'node:path';
import type { CallToolResult, ImageContent } from '@modelcontextprotocol/server';
import type { Answer } from '../session/client.ts';
import type { Envelope } from '../session/wire.ts';

/** Clients scale a larger image down, and its pixels would then not be those that a point refers to. */
export const IMAGE_LIMITS = { TAPSIGHT_MAX_SIZE: '1568', TAPSIGHT_MAX_PIXELS: '1150000' };
/** Some clients refuse a result of over a megabyte, and base64 adds a third. */
const MAX_IMAGE_BYTES = 700_000;

const MEDIA_TYPES: Readonly<Record<string, string>> = { '.png': 'image/png', '.webp': 'image/webp' };

/** Each command has its own data, so a field of one name may be anything: `steps` is a list only for a batch. */
const fieldOf = (data: unknown, name: string): unknown =>
  typeof data === 'object' && data !== null ? (data as Record<string, unknown>)[name] : undefined;

function imageIn(envelope: Envelope): string | undefined {
  // `detect` marks the caller's own file, at whatever size that has.
  if (envelope.command === 'detect') return undefined;
  const data = envelope.ok ? envelope.data : envelope.error.details;
  const own = [data, fieldOf(data, 'look'), fieldOf(data, 'changes')]
    .map((holder) => fieldOf(holder, 'image'))
    .find((image) => typeof image === 'string');
  const steps = envelope.command === 'batch' && fieldOf(data, 'steps');
  const last: Envelope | undefined = Array.isArray(steps) ? steps.at(-1) : undefined;
  return own ?? (last && imageIn(last));
}

/** A game's scenery makes a large PNG and a small WebP. */
async function asWebp(file: string): Promise<Buffer> {
  const { imageFiles } = await import('../compose.ts');
  const copy = `${file}.${process.pid}.webp`;
  try {
    await imageFiles.save(await imageFiles.load(file), copy);
    return await readFile(copy);
  } finally {
    await rm(copy, { force: true });
  }
}

async function inline(file: string): Promise<ImageContent> {
  const bytes = await readFile(file);
  if (bytes.length > MAX_IMAGE_BYTES) {
    return { type: 'image', mimeType: 'image/webp', data: (await asWebp(file)).toString('base64') };
  }
  return {
    type: 'image',
    mimeType: MEDIA_TYPES[extname(file).toLowerCase()] ?? 'image/jpeg',
    data: bytes.toString('base64'),
  };
}

export async function resultOf({ envelope, text }: Answer): Promise<CallToolResult> {
  const file = imageIn(envelope);
  // The action has happened, so an image that cannot be read must not turn its answer into an error.
  const image = file && (await inline(file).catch(() => undefined));
  return { content: [{ type: 'text', text }, ...(image ? [image] : [])], ...(!envelope.ok && { isError: true }) };
}
