// A command's outcome in both of its forms: the envelope, and compact text.
import type { Download, Incident } from '../../core/adapter.ts';
import type { Delivery, TapsightError } from '../../core/errors.ts';
import type { LookData } from '../../core/look/published.ts';
import { inert, lines } from '../../core/wording.ts';
import type { ChangesSince } from '../../engine/look/fresh-look.ts';
import type { Answer } from '../../session/client.ts';
import type { Printed } from '../../session/wire.ts';
import type { Command } from '../command.ts';
import { renderChangesSince } from './changes.ts';
import { type Listed, renderFindings } from './findings.ts';
import { renderLook } from './look.ts';

/** The parts of an error's details that its text shows too. */
interface Shown {
  readonly look?: LookData;
  readonly changes?: ChangesSince;
  /** The end of a log. */
  readonly lines?: readonly string[];
  /** What an audit or an exploration found. */
  readonly findings?: readonly Listed[];
  /** A line for each round or flow that failed. */
  readonly failures?: readonly string[];
  /** What a batch did before the step that failed. */
  readonly steps?: readonly { readonly ok: boolean; readonly text: string }[];
}

const CAUTIONS: Partial<Record<Delivery, string>> = {
  delivery_uncertain: 'input may have been sent: look before you retry',
  delivered_unverified: 'input was sent: look before you retry',
  delivered_verified: 'input was sent: look before you retry',
};

export const succeeded = (command: Command, data: unknown): Answer => ({
  envelope: { version: 1, ok: true, command: command.name, data },
  text: command.render(data),
});

export function failed(command: string, error: TapsightError): Answer {
  const shown: Shown = error.details;
  const text = lines(
    (Array.isArray(shown.steps) ? shown.steps : []).filter((step) => step.ok).map((step) => step.text),
    `error ${error.code}: ${inert(error.message)}`,
    renderFindings(shown.findings ?? []),
    (shown.failures ?? []).map(inert),
    !shown.findings && !shown.failures && CAUTIONS[error.delivery],
    `hint: ${inert(error.hint)}`,
    (shown.lines ?? []).map((line) => `| ${inert(line)}`),
    shown.look && (shown.changes ? renderChangesSince(shown.look, shown.changes) : renderLook(shown.look)),
  );
  return { envelope: { version: 1, ok: false, command, error: error.toJSON() }, text };
}

const INCIDENTS = { crash: 'crashed', hang: 'is not responding' } as const;

/** Adds fields to the data or to the error's details, and lines above the text. */
function extended({ envelope, text }: Answer, fields: object, told: readonly string[]): Answer {
  if (told.length === 0) return { envelope, text };
  return {
    envelope: envelope.ok
      ? { ...envelope, data: { ...(envelope.data as object), ...fields } }
      : { ...envelope, error: { ...envelope.error, details: { ...envelope.error.details, ...fields } } },
    text: lines(told, text),
  };
}

export const withIncidents = (answer: Answer, incidents: readonly Incident[]): Answer =>
  extended(
    answer,
    { incidents },
    incidents.flatMap(({ app, kind, lines }) => [
      `${inert(app)} ${INCIDENTS[kind]}:`,
      ...lines.map((line) => `| ${inert(line)}`),
    ]),
  );

export const withDownloads = (answer: Answer, downloads: readonly Download[]): Answer =>
  extended(
    answer,
    { downloads },
    downloads.map(({ state, path }) => `download ${state}: ${inert(path)}`),
  );

export function printed({ envelope, text }: Answer, json: boolean): Printed {
  const status = envelope.ok ? 0 : envelope.error.code === 'INVALID_ARGS' ? 2 : 1;
  if (json) return { stdout: `${inert(JSON.stringify(envelope))}\n`, stderr: '', status };
  return envelope.ok ? { stdout: `${text}\n`, stderr: '', status } : { stdout: '', stderr: `${text}\n`, status };
}
