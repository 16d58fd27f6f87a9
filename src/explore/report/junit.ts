// A run for CI: one failed test for each finding, and one that passes for each other screen.
import xmlbuilder from 'xmlbuilder';
import { lines } from '../../core/wording.ts';
import type { ExploreData, FindingData } from './result.ts';

const nameOf = ({ kind, screen, control, text }: FindingData): string => `${screen}: ${kind} ${control ?? text}`;

export function junitOf({ screens, findings, baseline, ms }: ExploreData, app: string): string {
  const known = baseline?.knownFindings ?? [];
  const clean = screens.filter(({ name }) => ![...findings, ...known].some(({ screen }) => screen === name));
  const tests = findings.length + known.length + clean.length;
  const totals = { name: `explore ${app}`, tests, failures: findings.length, errors: 0, time: (ms / 1000).toFixed(3) };
  const root = xmlbuilder.create('testsuites', { encoding: 'UTF-8', invalidCharReplacement: '\ufffd' }).att(totals);
  const suite = root.ele('testsuite', { ...totals, skipped: known.length });
  const test = (name: string): xmlbuilder.XMLElement => suite.ele('testcase', { name, classname: app });
  for (const finding of findings) {
    const failed = test(nameOf(finding));
    const detail = lines(
      `tapsight flow run ${finding.flow}`,
      finding.log.map((line) => `| ${line}`),
    );
    failed.ele('failure', { type: finding.kind, message: finding.text }).txt(detail);
    failed.ele('system-out').txt(`[[ATTACHMENT|${finding.image}]]`);
  }
  for (const finding of known) test(nameOf(finding)).ele('skipped', { message: 'also in the baseline' });
  for (const { name } of clean) test(name);
  return `${root.end({ pretty: true })}\n`;
}
