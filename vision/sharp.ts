// sharp, loaded on first use: it costs 75 ms, and a look that reads only the tree never needs it.
import type { Sharp } from 'sharp';
import type { Picture } from '../src/core/vision.ts';

export async function loadSharp(): Promise<typeof import('sharp').default> {
  const { default: sharp } = await import('sharp');
  // No frame comes twice, so libvips's cache of operations would only hold memory.
  sharp.cache(false);
  return sharp;
}

export async function sharpOf({ data, width, height }: Picture): Promise<Sharp> {
  return (await loadSharp())(data, { raw: { width, height, channels: 4 } });
}
