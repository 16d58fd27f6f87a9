// Listing and managing windows. Requests are posted, so an app that is frozen stalls nothing.

import { windowClosed } from '../../src/core/act/focus.ts';
import type { Display, Window, WindowChange, WindowManager, Windows } from '../../src/core/adapter.ts';
import { area, type Rect, type ScreenPoint } from '../../src/core/geometry.ts';
import { poll } from '../../src/core/time.ts';
import { requireReachable } from './access.ts';
import { listMonitors } from './monitors.ts';
import { listProcesses } from './processes.ts';
import { mouseInput, sendInput } from './send-input.ts';
import {
  clientRectOf,
  isPopupOf,
  type Layer,
  layerOf,
  layers,
  outerRectOf,
  pidOf,
  titleOf,
  windowAt,
} from './stack.ts';
import * as C from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import type { Handle, Out } from './win32/types.ts';

/** A window that is minimized or maximized must be back to its own size before it can be given another. */
const RESTORE_MS = 1000;
/** Minimized windows are kept at -32,000. */
const PARKING_X = -30_000;
const QUIETLY = C.SWP_ASYNCWINDOWPOS | C.SWP_NOACTIVATE;
const SHOW = { minimize: C.SW_MINIMIZE, maximize: C.SW_MAXIMIZE, restore: C.SW_RESTORE };

/** What a window stops telling while it is minimized, or is slow to find out. */
interface Memory {
  readonly pid: number;
  readonly file: string;
  readonly frame: Rect;
}

/** A Store app draws inside a window of the one frame host that all of them share. */
function tenantOf({ handle, className }: Layer): number | undefined {
  if (className !== 'ApplicationFrameWindow') return undefined;
  const inner = win32.FindWindowExW(handle, 0, 'Windows.UI.Core.CoreWindow', null);
  return inner ? pidOf(inner) : undefined;
}

function whyConcealed(handle: Handle): string | undefined {
  const affinity: Out<number> = [0];
  const isSet = win32.GetWindowDisplayAffinity(handle, affinity) && affinity[0] !== 0;
  return isSet ? 'the app blocks screenshots of its window' : undefined;
}

export class Win32Windows implements Windows, WindowManager {
  /** By handle and process, since a handle can be given out again. */
  #memories = new Map<string, Memory>();

  async list(): Promise<Window[]> {
    const front = win32.GetForegroundWindow();
    const all = layers();
    // A popup that has taken the focus has it for the window that owns it.
    const focused = all.find(({ handle, kind }) => handle === front && kind === 'popup')?.owner ?? front;
    const memories = new Map<string, Memory>();
    let processes: ReturnType<typeof listProcesses> | undefined;
    const fileOf = (pid: number): string => {
      processes ??= listProcesses();
      return processes.find((each) => each.pid === pid)?.file ?? 'unknown';
    };
    const windows = all.flatMap((layer): Window[] => {
      const { handle, owner, className } = layer;
      const client = layer.kind === 'window' && clientRectOf(handle);
      if (!client) return [];
      const key = `${handle} ${layer.pid}`;
      const earlier = this.#memories.get(key);
      // A window that is being restored has lost its mark before it has left the place where minimized ones are kept.
      const isParked = earlier !== undefined && (area(client) === 0 || client.x <= PARKING_X);
      const minimized = isParked || win32.IsIconic(handle) !== 0;
      const frame = minimized ? (earlier?.frame ?? layer.place) : client;
      if (area(frame) === 0) return [];
      const pid = tenantOf(layer) ?? earlier?.pid ?? layer.pid;
      const file = earlier?.pid === pid ? earlier.file : fileOf(pid);
      memories.set(key, { pid, file, frame });
      const app = file.replace(/\.exe$/i, '');
      return [
        {
          device: 'desktop',
          id: String(handle),
          pid,
          app,
          appNames: [...new Set([app, file, className])],
          title: titleOf(handle),
          origin: { screenX: frame.x, screenY: frame.y },
          size: { width: frame.width, height: frame.height },
          pixelRatio: 1,
          rotation: 0,
          focused: handle === focused,
          minimized,
          maximized: win32.IsZoomed(handle) !== 0,
          modal: owner !== 0 && !win32.IsWindowEnabled(owner),
          // The class of MessageBox and of every dialog that is made from a template.
          isDialog: className === '#32770',
          pausesWithoutFocus: className === 'UnityWndClass',
          owner: owner ? String(owner) : undefined,
          whyNotCaptured: whyConcealed(handle),
        },
      ];
    });
    this.#memories = memories;
    return windows;
  }

  async coverAt(window: Window, { screenX, screenY }: ScreenPoint): Promise<string | undefined> {
    const [own, hit] = [Number(window.id), windowAt(screenX, screenY)];
    if (hit === own) return undefined;
    if (hit === 0) return 'the edge of the screen';
    const layer = layerOf(hit);
    // A tooltip goes away as the pointer comes.
    if (isPopupOf(own, layer) || layer.kind === 'tooltip') return undefined;
    const title = titleOf(hit);
    return title ? `the window ${JSON.stringify(title)}` : `a window of class ${layer.className}`;
  }

  async activate(window: Window): Promise<void> {
    const handle = Number(window.id);
    requireReachable(handle);
    if (win32.IsIconic(handle)) win32.ShowWindowAsync(handle, C.SW_RESTORE);
    if (!win32.SetForegroundWindow(handle)) {
      // While an elevated app is in front, the event below would be dropped too.
      requireReachable(win32.GetForegroundWindow());
      // Only the process that made the last input may hand out the focus. An empty mouse event counts as such.
      sendInput([mouseInput(0)]);
      win32.SetForegroundWindow(handle);
    }
    win32.SetWindowPos(handle, C.HWND_TOP, 0, 0, 0, 0, QUIETLY | C.SWP_NOMOVE | C.SWP_NOSIZE);
  }

  async request(window: Window, change: WindowChange): Promise<void> {
    const handle = Number(window.id);
    requireReachable(handle);
    if (change.kind === 'close') return void win32.PostMessageW(handle, C.WM_CLOSE, 0, 0);
    if (change.kind !== 'move' && change.kind !== 'resize')
      return void win32.ShowWindowAsync(handle, SHOW[change.kind]);

    for (const isAway of [win32.IsIconic, win32.IsZoomed]) {
      if (!isAway(handle)) continue;
      win32.ShowWindowAsync(handle, C.SW_RESTORE);
      await poll(
        async () => isAway(handle),
        (away) => !away,
        { timeout: RESTORE_MS },
      );
    }
    const [outer, client] = [outerRectOf(handle), clientRectOf(handle)];
    if (!client) throw windowClosed(window);
    const flags = QUIETLY | C.SWP_NOZORDER;
    if (change.kind === 'move') {
      const [x, y] = [change.origin.screenX + outer.x - client.x, change.origin.screenY + outer.y - client.y];
      win32.SetWindowPos(handle, 0, x, y, 0, 0, flags | C.SWP_NOSIZE);
    } else {
      const width = change.size.width + outer.width - client.width;
      const height = change.size.height + outer.height - client.height;
      win32.SetWindowPos(handle, 0, 0, 0, width, height, flags | C.SWP_NOMOVE);
    }
  }

  async displays(): Promise<Display[]> {
    return listMonitors();
  }
}
