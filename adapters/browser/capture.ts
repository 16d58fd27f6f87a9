// A tab's viewport, in device pixels.
import type { Capture } from '../../src/core/adapter.ts';
import type { Size } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { ifRefused } from './connection.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';

/** A capture is refused while one document gives way to the next. */
const MAX_ATTEMPTS = 3;
/** When the front tab has drawn nothing for this long, a person has probably switched to another. */
const HIDDEN_MS = 2000;

/** A frame of one colour is reported as unreadable, which an old picture of the page would not be. */
const blank = ({ width, height }: Size): Picture => ({
  width,
  height,
  data: new Uint8Array(4 * width * height).fill(255),
});

async function decode(png: string, { width, height }: Size): Promise<Picture> {
  const { default: sharp } = await import('sharp');
  // The page's measures are what elements and input go by. At an odd zoom they are a pixel off the capture's.
  const data = await sharp(Buffer.from(png, 'base64'))
    .resize(width, height, { fit: 'fill' })
    .ensureAlpha()
    .raw()
    .toBuffer();
  return { width, height, data };
}

/** A tab in the background draws no frames, so it is shown for as long as the capture takes. */
async function shoot(tabs: Tabs, tab: Tab): Promise<string | undefined> {
  const showing = setTimeout(() => tabs.show(tab).catch(() => {}), tab === tabs.front ? HIDDEN_MS : 0);
  try {
    const shooting = tab.channel.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true });
    return (await tab.unlessDialog(shooting.catch(ifRefused)))?.data;
  } finally {
    clearTimeout(showing);
    if (tab !== tabs.front) await tabs.show(tabs.front);
  }
}

async function grab(tabs: Tabs, tab: Tab): Promise<Picture> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt += 1) {
    await tab.ready();
    if (tab.obstacle) break;
    const [{ size }, png] = await Promise.all([tab.measure(), shoot(tabs, tab)]);
    if (png) return decode(png, size);
  }
  return blank(tab.measures.size);
}

export const createCapture = (tabs: Tabs): Capture => ({
  grab: async (window) => grab(tabs, tabs.of(window)),
});
