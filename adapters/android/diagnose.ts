// What `doctor` tries on a device. Nothing here sends input.
import type { Check, Tree } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { sameSize } from '../../src/core/geometry.ts';
import type { Phone } from './adb/phone.ts';
import type { FastPath, State } from './scrcpy/fast-path.ts';
import type { Screen } from './screen/screen.ts';

type Finding = Omit<Check, 'name'>;

async function timed(name: string, attempt: () => Promise<Finding>): Promise<Check> {
  const start = performance.now();
  try {
    const finding = await attempt();
    const time = finding.ok ? `, in ${Math.round(performance.now() - start)} ms` : '';
    return { name, ...finding, detail: `${finding.detail}${time}` };
  } catch (error) {
    const { message, hint } = TapsightError.from(error);
    return { name, ok: false, detail: message, fix: hint };
  }
}

function describe(state: State): Finding {
  if (state.kind === 'broken') return { ok: false, detail: state.why, fix: 'tapsight android install' };
  if (state.kind === 'absent') return { ok: true, detail: "off, so Android's built-in tools are used" };
  return { ok: true, detail: `scrcpy's server ${state.jar.version}, from ${state.jar.source}` };
}

export async function diagnose(
  phone: Phone,
  screen: Screen,
  tree: Tree | undefined,
  fastPath: FastPath,
): Promise<Check[]> {
  const [window] = await screen.list();
  const checks: Check[] = [
    { name: 'device', ok: true, detail: `${phone.serial} is ${phone.description}` },
    { name: 'fast path', ...describe(await fastPath.state()) },
  ];
  if (!window) return checks;

  const capture = await timed('capture', async () => {
    const shot = await screen.grab(window);
    const detail = `${shot.width}x${shot.height} at rotation ${shot.rotation}, of ${window.app}${shot.latencyMs === undefined ? '' : ', from the video'}`;
    if (window.whyNotCaptured)
      return { ok: false, detail: window.whyNotCaptured, fix: 'Show another screen, and try again' };
    if (sameSize(shot, window.size)) return { ok: true, detail };
    const touched = `${window.size.width}x${window.size.height}`;
    return { ok: false, detail: `${detail}, but touches go to ${touched}`, fix: 'adb shell wm size reset' };
  });
  const video: Check[] = fastPath.videoFault
    ? [
        {
          name: 'video',
          ok: false,
          detail: `${fastPath.videoFault}, so \`screencap\` is used`,
          fix: 'Close other screen recorders, and try again',
        },
      ]
    : [];
  if (!tree) return [...checks, capture, ...video];
  const reading = await timed('tree', async () => {
    const read = await tree.read(window);
    if (read.kind === 'unknown') return { ok: false, detail: read.why, fix: 'Show a still screen, and try again' };
    return { ok: true, detail: 'from uiautomator dump' };
  });
  return [...checks, capture, ...video, reading];
}
