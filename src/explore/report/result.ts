// What a run answers.
import type { FaultKind } from '../../core/audit/faults.ts';
import { FAULT_KINDS } from '../../core/audit/faults.ts';
import type { Priorities } from '../controls/priority.ts';
import type { RunFolder } from '../map/folder.ts';
import { type AppMap, controlOf, type Finding, screenIn } from '../map/format.ts';
import type { Comparison, Difference } from './baseline.ts';

export interface FindingData {
  readonly kind: FaultKind;
  readonly screen: string;
  readonly text: string;
  /** The caption of the control that sets it off. */
  readonly control?: string | undefined;
  readonly flow: string;
  readonly image: string;
  /** From the app's log. */
  readonly log: readonly string[];
  /** Whether its flow was seen to fail from a fresh start. Missing if no actions were left to try that. */
  readonly reproduced?: boolean | undefined;
}

export interface ExploreData {
  readonly screens: readonly { readonly name: string; readonly image: string }[];
  /** With a baseline, only the new ones. */
  readonly findings: readonly FindingData[];
  readonly controls: { readonly found: number; readonly tried: number };
  readonly heldBack: readonly { readonly screen: string; readonly control: string; readonly reason: string }[];
  /** Of all the runs that made this map. */
  readonly actions: number;
  readonly ms: number;
  /** Nothing was left to try. */
  readonly complete: boolean;
  readonly map: string;
  readonly report: string;
  readonly junit?: string | undefined;
  readonly baseline?: Record<Difference['status'], string[]> & { readonly knownFindings: readonly FindingData[] };
}

/** The gravest first. */
export const inOrder = (findings: readonly Finding[]): Finding[] =>
  findings.toSorted((a, b) => FAULT_KINDS.indexOf(a.kind) - FAULT_KINDS.indexOf(b.kind) || a.number - b.number);

export function resultOf(folder: RunFolder, map: AppMap, priorities: Priorities, comparison?: Comparison): ExploreData {
  const publish = (finding: Finding): FindingData => ({
    kind: finding.kind,
    screen: screenIn(map, finding.screen).name,
    text: finding.text,
    control: finding.trigger && controlOf(map, finding.trigger)?.caption,
    flow: folder.finding(finding, 'yaml'),
    image: folder.finding(finding, 'jpg'),
    log: finding.lines,
    reproduced: finding.reproduced,
  });
  // A bare text that did nothing was no control, and one behind a dialog counts on its own screen.
  const controls = map.screens.flatMap((screen) =>
    screen.controls
      .filter(
        ({ role, isInherited, tries, silences }) =>
          role && !isInherited && (role !== 'text' || (tries > 0 && silences === 0)),
      )
      .map((control) => ({ screen, control })),
  );
  const heldBack = controls.flatMap(({ screen, control }) => {
    const reason = priorities.held(screen, control);
    // In a dialog, a wordless region is mostly a part of its frame.
    return reason && (control.key !== '' || !reason.startsWith('confirms'))
      ? { screen: screen.name, control: control.caption || `icon:${control.icon ?? 'unknown'}`, reason }
      : [];
  });
  const named = (status: Difference['status']): string[] =>
    (comparison?.differences ?? []).flatMap((each) =>
      each.status === status ? ((each.is ?? each.was)?.name ?? []) : [],
    );
  const isKnown = (finding: Finding): boolean => comparison?.known.has(finding) === true;
  const findings = inOrder(map.findings);
  return {
    screens: map.screens.map((screen) => ({ name: screen.name, image: folder.picture(screen) })),
    findings: findings.filter((finding) => !isKnown(finding)).map(publish),
    controls: { found: controls.length, tried: controls.filter(({ control }) => control.tries > 0).length },
    heldBack,
    actions: map.actions,
    ms: map.ms,
    complete: map.isComplete,
    map: folder.map,
    report: folder.report,
    ...(comparison && {
      baseline: {
        ...{ gone: named('gone'), unreached: named('unreached'), new: named('new'), changed: named('changed') },
        knownFindings: findings.filter(isKnown).map(publish),
      },
    }),
  };
}
