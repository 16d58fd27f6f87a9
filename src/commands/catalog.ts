// Every command, in the order of the help and the reference.
import { click, doubleClick, hover, longPress, pinch, rightClick, tripleClick } from './act/click.ts';
import { drag } from './act/drag.ts';
import { check, collapse, expand, focus, select, toggle, uncheck } from './act/edit-state.ts';
import { clear, setValue, type } from './act/edit-text.ts';
import { gamepad } from './act/gamepad.ts';
import { keyDown, keyUp, mouseDown, mouseMove, mouseUp, press, release } from './act/raw-input.ts';
import { scroll, scrollTo } from './act/scroll.ts';
import { android } from './android/android.ts';
import { closeApp, launch, open } from './apps/launch.ts';
import { listApps, listDevices, listDisplays, listWindows } from './apps/lists.ts';
import {
  clipboardClear,
  clipboardGet,
  clipboardSet,
  dismissNotification,
  listNotifications,
  notificationAction,
} from './apps/system.ts';
import { focusWindowCommand, maximize, minimize, moveWindow, resizeWindow, restore } from './apps/windows.ts';
import { closeWindow } from './browser/close-window.ts';
import { back, forward, reload } from './browser/history.ts';
import { upload } from './browser/upload.ts';
import { audit } from './check/audit.ts';
import { expect, wait } from './check/expect.ts';
import { logs } from './check/logs.ts';
import { watch } from './check/watch.ts';
import { explore } from './explore/explore.ts';
import { goto } from './explore/goto.ts';
import { detect } from './look/detect.ts';
import { get, is } from './look/inspect.ts';
import { find, screenshot, snapshot } from './look/snapshot.ts';
import { flow } from './repeat/flow.ts';
import { job } from './repeat/job.ts';
import { init, test } from './repeat/test.ts';
import { trace } from './repeat/trace.ts';
import { batch } from './tooling/batch.ts';
import { doctor } from './tooling/doctor.ts';
import { guide } from './tooling/guide.ts';
import { models } from './tooling/models.ts';
import { selfCheck } from './tooling/self-check.ts';
import { session } from './tooling/session.ts';

export const COMMANDS = [
  ...([snapshot, screenshot, find, get, is, detect] as const),
  ...([click, doubleClick, tripleClick, rightClick, longPress, hover, drag, pinch, scroll, scrollTo] as const),
  ...([type, setValue, clear, focus, select, toggle, check, uncheck, expand, collapse, upload] as const),
  ...([press, keyDown, keyUp, mouseDown, mouseUp, mouseMove, gamepad, release] as const),
  ...([wait, expect, watch, audit, logs] as const),
  ...([explore, goto] as const),
  ...([
    launch,
    open,
    back,
    forward,
    reload,
    closeApp,
    closeWindow,
    listApps,
    listWindows,
    listDisplays,
    listDevices,
  ] as const),
  ...([focusWindowCommand, moveWindow, resizeWindow, minimize, maximize, restore] as const),
  ...([
    clipboardGet,
    clipboardSet,
    clipboardClear,
    listNotifications,
    dismissNotification,
    notificationAction,
  ] as const),
  ...([batch, session, trace, flow, test, init, job, models, android, doctor, selfCheck, guide] as const),
] as const;
