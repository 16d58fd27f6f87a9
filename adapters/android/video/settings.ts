// What the device's encoder is asked for.
import { AndroidAvcLevel, AndroidAvcProfile } from '@yume-chan/scrcpy';
import { area, type Size } from '../../../src/core/geometry.ts';
import type { ServerOptions } from '../scrcpy/server.ts';

/** The most that H.264's level 4 allows, and two and a half times scrcpy's default. USB 2 carries ten times as much. */
export const BIT_RATE = 20_000_000;
/** A frame of 1080x2400 in full motion takes about 20 ms to decode, so 60 would be too many. */
export const MAX_FPS = 30;
/** An encoder sharpens its first picture over the next frames, which would read as change. A still screen sends 11. */
export const WARM_UP_FRAMES = 10;
/** A key frame codes the whole screen afresh, so its noise shows as change in what stands still. The link loses none. */
const KEY_FRAME_INTERVAL_S = 3600;
/** MediaFormat.COLOR_STANDARD_BT709. */
const BT709 = 1;
/** Level 4 takes up to 8,192 blocks of 16x16 pixels. */
const MAX_LEVEL_4_PIXELS = 8192 * 16 * 16;

export function videoOptions(screen: Size): ServerOptions {
  const format = {
    profile: AndroidAvcProfile.Baseline,
    // Older encoders refuse a profile that comes with no level.
    level: area(screen) <= MAX_LEVEL_4_PIXELS ? AndroidAvcLevel.Level4 : AndroidAvcLevel.Level5,
    'i-frame-interval': KEY_FRAME_INTERVAL_S,
    'color-standard': BT709,
  };
  return {
    control: false,
    videoBitRate: BIT_RATE,
    maxFps: MAX_FPS,
    videoCodecOptions: Object.entries(format)
      .map((entry) => entry.join('='))
      .join(','),
  };
}
