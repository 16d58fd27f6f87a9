// Windows under sway, which knows each one's place without its shadow, whether it is native or Xwayland's.
import { windowClosed } from '../../../../src/core/act/focus.ts';
import type { Window, WindowChange } from '../../../../src/core/adapter.ts';
import { TapsightError } from '../../../../src/core/errors.ts';
import { contains, type Rect, type ScreenPoint } from '../../../../src/core/geometry.ts';
import { namesOfApp, processNames } from '../../processes.ts';
import type { Screen } from '../screen.ts';
import type { Xwayland } from '../xwayland.ts';
import type { AccessibleWindow, AccessibleWindows } from './accessible.ts';
import { type Desktop, framing, isNative, nativeId, type Surroundings } from './desktop.ts';
import type { SwayIpc, SwayNode } from './sway-ipc.ts';

const idOf = ({ id, window }: SwayNode): string => (window ? String(window) : nativeId(id));

/** Those under a node, bottom first. Tiles do not overlap, and what a full-screen window hides is not `visible`. */
const windowsIn = (node: SwayNode): SwayNode[] =>
  node.pid === undefined ? [...node.nodes, ...node.floating_nodes].flatMap(windowsIn) : [node];

const floatingIn = (node: SwayNode): SwayNode[] => [
  ...node.nodes.flatMap(floatingIn),
  ...node.floating_nodes.flatMap(windowsIn),
];

/** Topmost first. A floating window may reach over the tiles of the next monitor. */
const stackOf = (root: SwayNode): SwayNode[] => [
  ...new Set([...floatingIn(root).reverse(), ...windowsIn(root).reverse()]),
];

const frameOf = ({ rect, window_rect: own }: SwayNode): Rect => ({ ...own, x: rect.x + own.x, y: rect.y + own.y });

/** With its border and title bar. */
const outlineOf = ({ rect, deco_rect: title }: SwayNode): Rect => ({
  ...rect,
  y: rect.y - title.height,
  height: rect.height + title.height,
});

/** A message box has no title, and its tree makes one up. */
function isModal(title: string, told: readonly AccessibleWindow[]): boolean {
  const named = told.filter((window) => window.title === title);
  return (named.length > 0 ? named : told).some(({ modal }) => modal);
}

function commandFor(change: WindowChange, node: SwayNode, window: Window): string {
  const [frame, outline] = [frameOf(node), outlineOf(node)];
  switch (change.kind) {
    case 'move': {
      const { screenX, screenY } = change.origin;
      return `move absolute position ${screenX - frame.x + outline.x} ${screenY - frame.y + outline.y}`;
    }
    case 'resize': {
      const side = (name: 'width' | 'height'): number =>
        Math.round(change.size[name] / window.pixelRatio) + outline[name] - frame[name];
      return `resize set ${side('width')} px ${side('height')} px`;
    }
    case 'minimize':
      return 'move scratchpad';
    case 'maximize':
      return 'focus, fullscreen enable';
    case 'restore':
      return window.minimized ? 'focus' : 'fullscreen disable';
    case 'close':
      return 'kill';
  }
}

export class SwayDesktop implements Desktop {
  readonly source = "sway's socket";
  readonly #ipc: SwayIpc;
  readonly #screen: Screen;
  readonly #accessible: AccessibleWindows;
  readonly #xwayland: Xwayland | undefined;

  constructor(ipc: SwayIpc, screen: Screen, accessible: AccessibleWindows, xwayland: Xwayland | undefined) {
    this.#ipc = ipc;
    this.#screen = screen;
    this.#accessible = accessible;
    this.#xwayland = xwayland;
  }

  async list(): Promise<Window[]> {
    const [root, monitors, ofX] = await Promise.all([
      this.#ipc.tree(),
      this.#screen.monitors(),
      this.#xwayland?.list(),
    ]);
    const stack = stackOf(root);
    const describe = async (node: SwayNode): Promise<Window> => {
      const [id, title, pid = 0] = [idOf(node), node.name ?? '', node.pid];
      const twin = ofX?.find((window) => window.id === id);
      const names = twin?.appNames ?? [await this.#accessible.nameOf(pid), node.app_id, ...processNames(pid)];
      // Sway does not say which native windows are dialogs. Their trees do.
      const mayBeDialog = !twin && stack.some((other) => other !== node && other.pid === pid);
      const accessible = mayBeDialog ? await this.#accessible.windowsOf(pid) : [];
      return {
        device: 'desktop',
        id,
        pid: twin?.pid ?? (pid || undefined),
        ...namesOfApp(names),
        title,
        ...framing(frameOf(node), monitors),
        rotation: 0,
        focused: node.focused,
        minimized: !node.visible,
        maximized: Boolean(node.fullscreen_mode),
        modal: twin?.modal ?? isModal(title, accessible),
        owner: twin?.owner,
      };
    };
    return Promise.all(stack.map(describe));
  }

  async coverAt(window: Window, { screenX: x, screenY: y }: ScreenPoint): Promise<string | undefined> {
    const [above, monitors] = await Promise.all([this.#above(window), this.#screen.monitors()]);
    if (!monitors.some((monitor) => contains(monitor, { x, y }))) return 'the edge of the screen';
    const cover = above.find((node) => contains(outlineOf(node), { x, y }));
    return cover && `the window ${JSON.stringify(cover.name ?? '')}`;
  }

  async surroundingsOf(window: Window): Promise<Surroundings> {
    const own = this.#xwayland && !isNative(window) ? [this.#xwayland.sourceOf(window)] : [];
    return { covers: (await this.#above(window)).map(outlineOf), own };
  }

  async activate(window: Window): Promise<void> {
    await this.#ipc.run(await this.#nodeOf(window), 'focus');
  }

  async request(window: Window, change: WindowChange): Promise<void> {
    // A tile has no place or size of its own.
    if (change.kind === 'move' || change.kind === 'resize') {
      await this.#ipc.run(await this.#nodeOf(window), 'fullscreen disable, floating enable');
    }
    const node = await this.#nodeOf(window);
    const complaint = await this.#ipc.run(node, commandFor(change, node, window));
    if (!complaint) return;
    throw new TapsightError('ACTION_FAILED', `Sway would not ${change.kind} the window: ${complaint}`, {
      hint: 'See its state with `list-windows`.',
    });
  }

  close(): void {}

  async #nodeOf(window: Window): Promise<SwayNode> {
    const node = windowsIn(await this.#ipc.tree()).find((each) => idOf(each) === window.id);
    if (!node) throw windowClosed(window);
    return node;
  }

  async #above(window: Window): Promise<SwayNode[]> {
    const root = await this.#ipc.tree();
    const stack = stackOf(root);
    const index = stack.findIndex((node) => idOf(node) === window.id);
    if (!stack[index]?.visible) throw windowClosed(window);
    const floating = floatingIn(root);
    return stack.slice(0, index).filter((node) => node.visible && floating.includes(node));
  }
}
