// What Win32 knows of a tree and xa11y does not.
import { handleOf } from '../xa11y/node.ts';
import type { Dialect } from '../xa11y/tree.ts';
import { isElevated } from './access.ts';
import { isPopupOf, layers, pidOf } from './stack.ts';
import { ES_PASSWORD, GWL_STYLE } from './win32/constants.ts';
import { GetWindowLongW, IsHungAppWindow } from './win32/functions.ts';

/**
 * The window classes of Windows Forms and Qt. They run a control's handler inside UI Automation's Invoke, and while a
 * modal dialog keeps that call open, other calls to the app may time out. WPF, WinUI and Chromium queue the handler.
 */
const RUNS_HANDLER_IN_CALL = /^(WindowsForms\d+\.|Qt\d+QWindow)/;

export const dialect: Dialect = {
  blocksOnDialogs: ({ appNames }) => appNames.some((name) => RUNS_HANDLER_IN_CALL.test(name)),
  siteOf(window) {
    const handle = Number(window.id);
    // UI Automation would show an elevated app as an empty window, and take long to give up on a frozen one.
    if (isElevated(handle)) throw new Error(`${window.app} runs as administrator`);
    if (IsHungAppWindow(handle)) throw new Error(`${window.app} is not responding`);
    const stack = layers();
    const depth = stack.findIndex((layer) => layer.handle === handle);
    const popups = stack.filter((layer, at) => at < depth && isPopupOf(handle, layer));
    const others = stack.filter((layer) => layer.kind === 'window' && layer.handle !== handle);
    return {
      // A Store app's tree starts at its host's window.
      pid: pidOf(handle),
      handle,
      popups: popups.map((layer) => layer.handle),
      others: others.map((layer) => layer.handle),
    };
  },
  isPassword(node) {
    const handle = handleOf(node);
    // The same bit means something else to other classes.
    const isEdit = handle !== undefined && /edit/i.test(String(node.raw.class_name));
    return isEdit && (GetWindowLongW(handle, GWL_STYLE) & ES_PASSWORD) !== 0;
  },
};
