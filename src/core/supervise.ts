// The wrapper between every command and an adapter. It enforces the session's policy and records what was sent.
import { type Adapter, type Capabilities, lengthOf, type Window } from './adapter.ts';
import { type Ledger, type Policy, requirePointer, requireWindow } from './policy.ts';

/** Every member has to be written out, optional ones too. A new port or method does not compile without a rule here. */
type Complete<T> = { readonly [Name in keyof Required<T>]: T[Name] };

type Wrappers = { readonly [Name in keyof Capabilities]: (port: Capabilities[Name]) => Complete<Capabilities[Name]> };

/** A pointer that only moves has delivered nothing yet. */
function wrappersFor(policy: Policy, ledger: Ledger): Wrappers {
  const own = (window: Window): Window => requireWindow(policy, window);
  const pointing = async <T>(send: () => Promise<T>): Promise<T> => {
    requirePointer(policy);
    return send();
  };
  const sendingTo = async <T>(window: Window, send: () => Promise<T>): Promise<T> => {
    own(window);
    return ledger.record(send);
  };
  return {
    tree: (tree) => ({
      read: async (window) => tree.read(own(window)),
      hitTest: tree.hitTest?.bind(tree),
      prefersRealInput: tree.prefersRealInput?.bind(tree),
      paste:
        tree.paste &&
        ((window, ...rest) => sendingTo(window, async () => (await tree.paste?.(window, ...rest)) === true)),
      takeBlockedSubmit: async (window, since) => (await tree.takeBlockedSubmit?.(own(window), since)) ?? [],
      perform: async (window, handle, action) =>
        action.kind === 'reveal'
          ? tree.perform(own(window), handle, action)
          : sendingTo(window, () => tree.perform(window, handle, action)),
    }),
    pointer: (pointer) => ({
      position: () => pointer.position(),
      isLocked: async () => (await pointer.isLocked?.()) === true,
      move: (to) => pointing(() => pointer.move(to)),
      moveBy: (across, down) => pointing(() => ledger.record(() => pointer.moveBy(across, down))),
      button: (button, down) => pointing(() => ledger.recordPress(() => pointer.button(button, down))),
      wheel: (across, down) => pointing(() => ledger.record(() => pointer.wheel(across, down))),
    }),
    touch(touch) {
      const stroke = touch.stroke?.bind(touch);
      return {
        pinch: (...args) => pointing(() => ledger.record(() => touch.pinch(...args))),
        finger: (...args) => pointing(() => ledger.recordPress(() => touch.finger(...args))),
        stroke: stroke && ((path) => pointing(() => ledger.recordPress(() => stroke(path), lengthOf(path)))),
      };
    },
    keyboard(keyboard) {
      const chord = keyboard.chord?.bind(keyboard);
      return {
        key: (key, down) => ledger.record(() => keyboard.key(key, down)),
        type: (text, options) => ledger.record(() => keyboard.type(text, options)),
        chord: chord && ((keys, ms) => ledger.record(() => chord(keys, ms))),
        releaseAll: keyboard.releaseAll?.bind(keyboard),
        requireTypable: async (...args) => keyboard.requireTypable?.(...args),
      };
    },
    gamepad: (gamepad) => ({
      button: (button, down) => ledger.record(() => gamepad.button(button, down)),
      stick: (side, tilt) => ledger.record(() => gamepad.stick(side, tilt)),
    }),
    history: (history) => ({
      go: (window, way) => sendingTo(window, () => history.go(window, way)),
      fence: async (window) => history.fence(own(window)),
    }),
    windowManager: (manager) => ({
      displays: () => manager.displays(),
      request: (window, change) => sendingTo(window, () => manager.request(window, change)),
    }),
    // The click that opens the chooser goes through the pointer, which records it.
    uploads: (uploads) => ({ answer: async (window, files, open) => uploads.answer(own(window), files, open) }),
    // A program's name or a pid does not say which app it is, so the commands check these against the policy.
    apps: (apps) => ({
      installed: apps.installed?.bind(apps),
      isRunning: (pid) => apps.isRunning(pid),
      launch: (request) => ledger.record(() => apps.launch(request)),
      open: (url, request) => ledger.record(() => apps.open(url, request)),
      kill: (pid) => ledger.record(() => apps.kill(pid)),
    }),
    clipboard: (clipboard) => ({
      read: () => clipboard.read(),
      write: (text) => ledger.record(() => clipboard.write(text)),
    }),
    notifications: (notifications) => ({
      list: () => notifications.list(),
      dismiss: (id) => ledger.record(() => notifications.dismiss(id)),
      invoke: (id, action) => ledger.record(() => notifications.invoke(id, action)),
    }),
    // It sends nothing to any app.
    companion: (companion) => ({
      install: (options) => companion.install(options),
      remove: () => companion.remove(),
    }),
  };
}

/** The adapter as one command may use it. */
export function supervise(adapter: Adapter, policy: Policy, ledger: Ledger): Adapter {
  const wrappers = wrappersFor(policy, ledger);
  const capabilities: Partial<Capabilities> = adapter;
  function wrapped<Name extends keyof Capabilities>(name: Name): Capabilities[Name] | undefined {
    const port: Capabilities[Name] | undefined = capabilities[name];
    return port && (wrappers[name](port) as Capabilities[Name]);
  }
  const ports = Object.fromEntries(
    (Object.keys(wrappers) as (keyof Capabilities)[]).map((name) => [name, wrapped(name)]),
  );
  const { device, traits, env, sharedInput, logFile } = adapter;
  const windows: Complete<Adapter['windows']> = {
    list: () => adapter.windows.list(),
    coverAt: (window, point) => adapter.windows.coverAt(window, point),
    activate: async (window) => adapter.windows.activate(requireWindow(policy, window)),
  };
  const capture: Complete<Adapter['capture']> = {
    grab: async (window) => adapter.capture.grab(requireWindow(policy, window)),
  };
  const rest: Complete<Omit<Adapter, keyof Capabilities>> = {
    ...{ device, traits, env, sharedInput, logFile, windows, capture },
    // These send no input of their own, and read nothing from a window.
    catchUp: adapter.catchUp?.bind(adapter),
    sendIfReceiving: adapter.sendIfReceiving?.bind(adapter),
    isStopped: adapter.isStopped?.bind(adapter),
    responds: adapter.responds?.bind(adapter),
    filterLog: adapter.filterLog?.bind(adapter),
    takeIncidents: adapter.takeIncidents?.bind(adapter),
    takeDownloads: adapter.takeDownloads?.bind(adapter),
    diagnose: () => adapter.diagnose(),
    isAlive: () => adapter.isAlive(),
    close: () => adapter.close(),
  };
  return { ...rest, ...ports } as Adapter;
}
