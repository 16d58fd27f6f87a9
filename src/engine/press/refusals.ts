// The reasons for not pressing that need no comparison of pixels, and the errors that say so.
import { describeTarget, Refusal, type Target } from '../../core/act/target.ts';
import { need, type Window } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import { type Point, type ScreenPoint, sameSize, toScreen } from '../../core/geometry.ts';
import type { Item, Look } from '../../core/look/look.ts';
import type { Operation } from '../../core/operation.ts';

/** A button that pulses or bobs moves its middle by up to this many pixels between two tests, and is still hit. */
export const MAX_DRIFT = 3;

export function stale(
  target: Target,
  { check, why }: { check: string; why: string },
  fresh: Look,
  found?: Item,
): Refusal {
  const message = `The look is out of date for ${describeTarget(target)}: ${why}. Nothing was pressed.`;
  const hint =
    check === 'panel'
      ? 'Deal with what has appeared. If it does not block the target, use the ref from the fresh look.'
      : 'Choose again from the fresh look.';
  return new Refusal('STALE_FRAME', message, { hint, details: { check, reason: check }, fresh, found });
}

export const keepsMoving = (target: Target): TapsightError =>
  new TapsightError('NOT_ACTIONABLE', `${describeTarget(target)} keeps moving away. Nothing was pressed.`, {
    hint: 'Try again after `wait --stable`.',
    details: { reason: 'moving' },
  });

/** Refuses a target whose coordinates mean another place in `fresh` than they did in the window `was`. */
export function requireSameFrame(target: Target, was: Window, fresh: Look): void {
  const is = fresh.window;
  let why: string;
  if (was.rotation !== is.rotation) why = 'the screen has rotated';
  else if (!sameSize(was.size, is.size)) why = `the window is now ${is.size.width}x${is.size.height}`;
  else if (was.viewport !== is.viewport) why = 'the page has been scrolled, zoomed or replaced';
  else return;
  const [found, second] = fresh.items.filter(
    ({ name }) => target.kind === 'region' && name && name === target.item.name,
  );
  throw stale(target, { check: 'identity', why }, fresh, second ? undefined : found);
}

export async function requireUncovered(op: Operation, window: Window, point: Point): Promise<void> {
  const cover = await op.adapter.windows.coverAt(window, toScreen(window, point));
  if (cover === undefined) return;
  throw new TapsightError('TARGET_COVERED', `The target is covered by ${cover}. Nothing was pressed.`, {
    hint: `Uncover it with \`focus-window --window-id ${window.id}\` or \`move-window\`, then try again.`,
    details: { check: 'cover', reason: 'covered', cover },
  });
}

/** A window that hides its content from capture gives two black pictures, which agree whatever has happened. */
export function requireCaptured(...windows: readonly Window[]): void {
  const why = windows.find((window) => window.whyNotCaptured)?.whyNotCaptured;
  if (why === undefined) return;
  throw new TapsightError('PERM_DENIED', `The target cannot be checked: ${why}. Nothing was pressed.`, {
    hint: 'Use an element from `snapshot`, or press unchecked with --force.',
    details: { reason: 'concealed' },
  });
}

/** A game may confine or recentre the pointer, and a person may take the mouse. The press would then land elsewhere. */
export async function requirePointerAt(op: Operation, at: ScreenPoint): Promise<void> {
  const now = await need(op.adapter, 'pointer').position();
  if (!now || Math.hypot(now.screenX - at.screenX, now.screenY - at.screenY) <= MAX_DRIFT) return;
  throw new TapsightError('NOT_ACTIONABLE', 'The pointer did not stay on the target. Nothing was pressed.', {
    hint: 'If the game has grabbed the mouse, aim with `mouse-move --by` and press with `mouse-down`, or use --force.',
    details: { reason: 'pointer-held' },
  });
}
