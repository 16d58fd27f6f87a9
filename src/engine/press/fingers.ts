// One of several fingers in the pointer's place, so that a target is guarded and pressed as it is with the mouse.
import { MAX_FINGERS, need, type Pointer } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import type { ScreenPoint } from '../../core/geometry.ts';
import type { Operation } from '../../core/operation.ts';
import type { Holder, InWindow } from './holding.ts';

const notForFinger = (): Promise<never> =>
  Promise.reject(
    new TapsightError('NOT_SUPPORTED', 'A finger has no buttons and no wheel.', {
      hint: 'Leave out --finger, or lift the fingers with `release`.',
      details: { reason: 'touch' },
    }),
  );

const wrongState = (finger: number, wanted: 'up' | 'down'): TapsightError =>
  new TapsightError('NOT_ACTIONABLE', `Finger ${finger} is ${wanted === 'up' ? 'down already' : 'not down'}.`, {
    hint:
      wanted === 'up'
        ? 'Use another number, or move it with `mouse-move`.'
        : `Put it down with \`mouse-down TARGET --finger ${finger}\`.`,
    details: { reason: 'touch' },
  });

/** A finger that is down would only slide to its target, and one in the air would send nothing. */
export function requireFinger(
  { session }: Holder,
  { adapter }: Operation,
  finger: number | undefined,
  state: 'up' | 'down',
): void {
  if (finger !== undefined && session.held.isDown(adapter, { finger }) !== (state === 'down'))
    throw wrongState(finger, state);
}

/** With no `finger`, it is the stage itself. */
export function withFinger<Some extends InWindow>({ session }: Holder, stage: Some, finger: number | undefined): Some {
  if (finger === undefined) return stage;
  const { op, initial } = stage;
  need(op.adapter, 'touch');
  // A finger in the air sends nothing.
  const move = (to: ScreenPoint): Promise<void> => session.held.moveFinger(op.adapter, finger, to);
  const pointer: Pointer = {
    position: async () => undefined,
    move,
    async moveBy(across, down) {
      const at = session.held.placeOf(op.adapter, finger);
      if (!at) throw wrongState(finger, 'down');
      await move({ screenX: at.screenX + across, screenY: at.screenY + down });
    },
    button: notForFinger,
    wheel: notForFinger,
  };
  return {
    ...stage,
    finger,
    op: { ...op, adapter: { ...op.adapter, pointer } },
    initial: { ...initial, now: { ...initial.now, pointer: undefined } },
  };
}

/** While a finger is down, a tap or a drag takes the next one. */
export function spareFinger({ session }: Holder, { op }: InWindow): number | undefined {
  const fingers = Array.from({ length: MAX_FINGERS }, (_, at) => at + 1);
  const free = fingers.filter((finger) => !session.held.placeOf(op.adapter, finger));
  return free.length < fingers.length ? free.at(-1) : undefined;
}
