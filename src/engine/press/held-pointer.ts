// On a touch screen, the finger that `mouse-down` holds stays where it is while another one taps.
import type { Holder, InWindow } from './holding.ts';

/** The stage with a pointer that does not move, if the device can play a gesture beside the held one. */
export function besideHeldPointer<Some extends InWindow>({ session }: Holder, stage: Some): Some {
  const { op } = stage;
  const { pointer, touch } = op.adapter;
  if (!pointer || !touch?.stroke || !session.held.isDown(op.adapter, { button: 'left' })) return stage;
  return { ...stage, op: { ...op, adapter: { ...op.adapter, pointer: { ...pointer, move: async () => {} } } } };
}
