import type { Target } from '../core/act/target.ts';
import type { Window } from '../core/adapter.ts';
import type { Look, StoredLook } from '../core/look/look.ts';
import { isSameWindow } from '../core/look/window-choice.ts';
import type { Picture } from '../core/vision.ts';

/** What one command saw and aimed at. The engine fills it in, and the trace and the flow recorder read it. */
export class Trail {
  /** What each ref stood for, by its text. */
  readonly refs = new Map<string, Target>();
  /** What selectors and captions were found to mean. */
  readonly picks: Target[] = [];
  /** The window that the command went to. */
  window: Window | undefined;
  /** The window just before the action. */
  before: Look | undefined;
  /** The last look that the command gave: its result, its change report or the fresh look of its refusal. */
  after: StoredLook | undefined;
  /** The picture that its `--image` named. */
  template: Picture | undefined;
  /** Its text came by `--stdin`, and so is a secret. */
  usedStdin = false;

  /** A selector that waits stages its window again and again. A drag into another window stages that one too. */
  staged(now: Look): void {
    const isDragsEnd =
      this.before && this.refs.size + this.picks.length > 1 && !isSameWindow(this.before.window, now.window);
    if (isDragsEnd) return;
    this.before = now;
    this.picks.length = 0;
  }

  picked(target: Target): Target {
    this.picks.push(target);
    return target;
  }
}
