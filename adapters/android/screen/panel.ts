// Which physical screen shows the main display. A foldable has two, and `screencap` takes the first unless it is told.
import type { Phone } from '../adb/phone.ts';
import { sh } from '../adb/script.ts';

/** Android 10, from which `screencap -d` takes these ids. */
const MIN_SDK = 29;

export interface Panels {
  readonly count: number;
  /** SurfaceFlinger's id. It has 64 bits, so it stays text. */
  readonly main: string | undefined;
}

/** From `dumpsys display`. */
export function parsePanels(dump: string): Panels {
  const viewports = (dump.match(/DisplayViewport\{[^}]*/g) ?? []).filter((each) => /\bdisplayId=0\b/.test(each));
  const viewport = viewports.find((each) => each.includes('isActive=true')) ?? viewports[0];
  return {
    count: new Set(dump.match(/(?<=uniqueId=['"]local:)\d+/g)).size,
    main: viewport?.match(/(?<=uniqueId='local:)\d+/)?.[0],
  };
}

/** The function gives the id for `screencap -d`, if one is needed. A foldable is asked each time, since it may have been folded. */
export function createPanelFinder(phone: Phone): () => Promise<string | undefined> {
  let hasOnlyOne = phone.sdk < MIN_SDK;
  return async () => {
    if (hasOnlyOne) return undefined;
    const script = sh`dumpsys display | grep -e mViewports= -e 'DisplayDeviceInfo{'`;
    const { count, main } = parsePanels((await phone.run('dumpsys display', script)).stdout.toString());
    hasOnlyOne = count === 1;
    return count > 1 ? main : undefined;
  };
}
