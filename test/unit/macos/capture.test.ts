// Frames from a stand-in for `screencapture`, which takes points on any display and gives that display's own pixels.
import sharp from 'sharp';
import { beforeEach, expect, test, vi } from 'vitest';
import { createCapture } from '../../../adapters/macos/capture.ts';
import { createCamera } from '../../../adapters/macos/screencapture.ts';
import { type Survey, screenOf, windowsOf } from '../../../adapters/macos/stack.ts';
import type { Screen } from '../../../adapters/macos/system/quartz.ts';
import type { Rect } from '../../../src/core/geometry.ts';
import { scratchFolder } from '../../vision/support/scratch.ts';

const RETINA: Screen = { name: 'built in', primary: true, x: 0, y: 0, width: 1440, height: 900, scale: 2 };
const SIDE: Screen = { name: 'side', primary: false, x: -1920, y: -180, width: 1920, height: 1080, scale: 1 };
const screens = [RETINA, SIDE];
const GREYS = new Map([
  [RETINA, 200],
  [SIDE, 100],
]);

let complaint: string | undefined;
beforeEach(() => {
  complaint = undefined;
});

/** Columns of one pixel, in black and the display's grey. A capture at a lower scale would blend them. */
async function screencapture(args: string[]): Promise<string> {
  const region = args.find((arg) => arg.startsWith('-R'));
  if (complaint || !region) return complaint ?? 'could not create image from window';
  const [x = 0, y = 0, width = 0, height = 0] = region.slice(2).split(',').map(Number);
  const screen = screenOf({ x, y, width, height }, screens) ?? RETINA;
  const raw = { width: width * screen.scale, height: height * screen.scale, channels: 1 } as const;
  const pixels = Buffer.alloc(raw.width * raw.height, Uint8Array.of(0, GREYS.get(screen) ?? 0));
  await sharp(pixels, { raw })
    .toColourspace('srgb')
    .toFile(args.at(-1) ?? '');
  return '';
}

vi.mock('node:child_process', () => ({
  execFile: (_: string, args: string[], __: object, done: (error: null, stdout: string, stderr: string) => void) =>
    void screencapture(args).then((stderr) => done(null, '', stderr)),
}));

function grab(place: Rect, whyNotCaptured?: string) {
  const onScreen = [{ id: 1, pid: 10, app: 'Notes', title: 'Notes', place, level: 0 }];
  const survey: Survey = { screens, onScreen, offScreen: [], outlines: [], front: 10 };
  const capture = createCapture(createCamera(scratchFolder()), { use() {}, survey: async () => survey });
  return capture.grab({ ...(windowsOf(survey)[0] ?? expect.unreachable()), whyNotCaptured });
}

const place = { x: 100, y: 100, width: 60, height: 40 };

test.each(screens)('a window on the $name display has its pixels, at its scale', async (screen) => {
  const { width, data, missing } = await grab({ ...place, x: screen.x + 100, y: screen.y + 100 });
  expect([width, missing, data[0], data[4], data[8]]).toEqual([60 * screen.scale, undefined, 0, GREYS.get(screen), 0]);
});

test('a capture that fails gives the real cause', async () => {
  expect((await grab(place, 'no permission')).missing).toBe('no permission');
  expect((await grab({ ...place, x: 5000 })).missing).toContain('outside every display');
  complaint = 'could not create image from rect\n';
  expect((await grab(place)).missing).toMatch(/: could not create image from rect$/);
});
