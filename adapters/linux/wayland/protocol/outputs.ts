// The monitors, as the compositor lays them out. They are kept up to date by its events.
import type { Monitor } from '../screen.ts';
import type { Compositor } from './connection.ts';
import { EVENT, REQUEST } from './messages.ts';

const OUTPUT = 'wl_output';
const CURRENT_MODE = 1;

export interface Output extends Monitor {
  readonly object: number;
  /** Quarter turns against the clock, plus 4 if it is mirrored. */
  readonly transform: number;
}

/** Returns a function that lists them. */
export function watchOutputs(compositor: Compositor): () => Promise<Output[]> {
  const manager = compositor.bind('zxdg_output_manager_v1', 2);
  const outputs = new Map<number, () => Omit<Output, 'primary'>>();

  function watch(name: number): void {
    const object = compositor.bind(OUTPUT, 2, name);
    const logical = compositor.newId();
    compositor.send(manager, REQUEST.getXdgOutput, logical, object);
    const known = { object, name: `output-${name}`, x: 0, y: 0, width: 0, height: 0, transform: 0 };
    const mode = { width: 0, height: 0, scale: 1 };
    compositor.on(object, EVENT.outputGeometry, (...values) => Object.assign(known, { transform: values[7] }));
    compositor.on(object, EVENT.outputMode, (flags, width, height) => {
      if (flags & CURRENT_MODE) Object.assign(mode, { width, height });
    });
    compositor.on(object, EVENT.outputScale, (scale) => Object.assign(mode, { scale }));
    compositor.on(logical, EVENT.logicalPosition, (x, y) => Object.assign(known, { x, y }));
    compositor.on(logical, EVENT.logicalSize, (width, height) => Object.assign(known, { width, height }));
    compositor.on(logical, EVENT.outputName, (text) => Object.assign(known, { name: text }));
    outputs.set(name, () => {
      // Some compositors turn the mode with the monitor and some do not.
      const pixelRatio = Math.max(mode.width, mode.height) / Math.max(known.width, known.height);
      return { ...known, pixelRatio, appScale: pixelRatio === 1 ? mode.scale : pixelRatio };
    });
  }

  for (const [name, { kind }] of compositor.globals) if (kind === OUTPUT) watch(name);
  compositor.events.on('global', (name, { kind }) => kind === OUTPUT && watch(name));

  return async () => {
    await compositor.sync();
    return [...outputs]
      .flatMap(([name, describe]) => (compositor.globals.has(name) ? describe() : []))
      .filter(({ width }) => width > 0)
      .map((output, index) => ({ ...output, primary: index === 0 }));
  };
}
