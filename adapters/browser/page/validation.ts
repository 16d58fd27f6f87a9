// Submits that a form's validation has blocked. The browser says so in a bubble that is no part of the page.
// Pages also check their fields for other reasons, so an `invalid` event counts only as the answer to a submit.
import type { BlockedSubmit } from '../page-api.ts';
import { focusedElement, handleOf } from './dom.ts';
import { controlName } from './names.ts';
import { roleOf } from './roles.ts';

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const BUTTON = 'button, input:is([type=submit], [type=image], [type=button]), [role=button]';

/** A click on a button, or Enter in a field, with what the page did in the same task. */
interface Attempt {
  readonly at: number;
  /** The form that it submits by itself. A script may submit one from any button. */
  readonly form: HTMLFormElement | null;
  /** So that a form which is sent, emptied and checked again does not count. */
  readonly wereInvalid: ReadonlySet<Element>;
  readonly messages: Map<Field, string>;
  submit?: SubmitEvent;
}

let attempt: Attempt | undefined;
let blocked: { readonly at: number; readonly fields: BlockedSubmit } | undefined;

function noteInvalid({ target }: Event): void {
  const field = target as Field;
  if (attempt?.wereInvalid.has(field)) attempt.messages.set(field, field.validationMessage);
}

function noteSubmit(event: Event): void {
  if (attempt) attempt.submit = event as SubmitEvent;
}

function isBlocked({ form, messages, submit }: Attempt): boolean {
  // A form with `novalidate` checks itself in its submit handler. "Save draft" is meant to send what is incomplete.
  if (submit && (!submit.defaultPrevented || submit.submitter?.hasAttribute('formnovalidate'))) return false;
  // `reportValidity` moves the focus to the first invalid field, and `checkValidity` does not.
  return [...messages.keys()].some((field) => (form ? field.form === form : field === focusedElement()));
}

function endAttempt(): void {
  if (attempt && isBlocked(attempt)) {
    const fields = [...attempt.messages].map(([field, message]) => {
      const role = roleOf(field) ?? 'textbox';
      return { handle: handleOf(field), role, name: controlName(field, role) || field.name, message };
    });
    blocked = { at: attempt.at, fields };
  }
  attempt = undefined;
}

function beginAttempt(event: Event, form: HTMLFormElement | null): void {
  // Neither event leaves a shadow root. A listener that is there already is not added again.
  const roots = event.composedPath().filter((node) => node instanceof ShadowRoot || node instanceof Document);
  for (const root of roots) {
    root.addEventListener('invalid', noteInvalid, true);
    root.addEventListener('submit', noteSubmit, true);
  }
  const wereInvalid = new Set(roots.flatMap((root) => [...root.querySelectorAll(':invalid')]));
  const begun: Attempt = { at: performance.now(), form, wereInvalid, messages: new Map() };
  attempt = begun;
  setTimeout(() => attempt === begun && endAttempt());
}

function onClick(event: Event): void {
  const button = event.composedPath().find((node) => node instanceof Element && node.matches(BUTTON));
  if (!button) return;
  endAttempt();
  const { type, form, formNoValidate } = button as HTMLButtonElement;
  if (!formNoValidate && type !== 'reset') beginAttempt(event, /^(submit|image)$/.test(type) ? form : null);
}

/** Where the form has a submit button, Enter goes on to click it. */
function onKey(event: KeyboardEvent): void {
  endAttempt();
  const [field] = event.composedPath();
  if (event.key === 'Enter' && field instanceof HTMLInputElement && field.form) beginAttempt(event, field.form);
}

export function watchSubmits(): void {
  addEventListener('click', onClick, true);
  addEventListener('keydown', onKey, true);
}

export function takeBlockedSubmit(withinMs: number): BlockedSubmit {
  endAttempt();
  const last = blocked;
  blocked = undefined;
  return last && performance.now() - last.at <= withinMs ? last.fields : [];
}
