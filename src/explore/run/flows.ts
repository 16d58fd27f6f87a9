// The flow of a finding: a fresh start, a way to the fault, and a check that fails while it is there.
import { existsSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { hasDigits, hasWords } from '../../core/layout/pieces.ts';
import { wholeWordsTest } from '../../core/select/caption.ts';
import { mapTexts } from '../../core/texts.ts';
import type { Role } from '../../core/vocabulary.ts';
import { MAX_FLOW_BYTES } from '../../flows/file/load.ts';
import { literally } from '../../flows/file/placeholders.ts';
import { isUnedited, stamped } from '../../flows/file/stamp.ts';
import { FLOW_VERSION, isPoint, type Place } from '../../flows/file/vocabulary.ts';
import { yamlOf } from '../../flows/record/save.ts';
import { writeWhole } from '../../session/files.ts';
import { readBytes } from '../../session/stored.ts';
import type { RunFolder } from '../map/folder.ts';
import { type AppMap, controlOf, type Finding, type Move, type Sign, type Step, screenIn } from '../map/format.ts';
import { asSeen, routesFrom } from '../map/routes.ts';
import { standTogether } from '../screens/likeness.ts';
import { fieldsFor, placeByRegion } from './steps.ts';

/** A highlight has faded in by then. */
const HIGHLIGHT_MS = 400;

/** The moves of the shortest known way, with the fields that its buttons may need. */
export function movesBetween(map: AppMap, from: number, to: number): Move[] | undefined {
  return routesFrom(map.screens, from, asSeen)
    .get(to)
    ?.hops.flatMap(({ screen, control }) =>
      [...fieldsFor(screen, control), ...Array.from({ length: control.outcome?.times ?? 1 }, () => control)].map(
        (each) => ({
          screen: screen.id,
          control: screen.controls.indexOf(each),
          step: each.step,
        }),
      ),
    );
}

/** Until a replay has said more: the shortest way for what shows on arrival, and else all that was done. */
export function wayOf(map: AppMap, { way, kind, screen, history }: Finding): Move[] {
  const followsInput = ['crash', 'freeze', 'log-error'].includes(kind);
  const since = history
    .slice(history.findLastIndex((move) => move.screen !== screen) + 1)
    .filter(({ isInPlace }) => isInPlace);
  const shortest = way || followsInput ? undefined : movesBetween(map, map.start, screen);
  return way ?? (shortest ? [...shortest, ...since] : history);
}

const hasFaultyText = ({ findings }: AppMap, screen: number, place: Pick<Sign, 'bounds'>): boolean =>
  findings.some((each) => each.screen === screen && !each.trigger && standTogether(each, place));

/** A faulty caption changes when it is fixed, so its control is named by its place. */
function lastingStep(map: AppMap, move: Move): Step | undefined {
  const { step, screen } = move;
  const control = controlOf(map, move);
  if (!step?.click || !control?.bounds || control.view > 0 || !hasFaultyText(map, screen, control)) return step;
  return {
    ...step,
    click: placeByRegion(
      control.role === 'text' || !control.isDrawn ? (control.role as Role) : 'control',
      control.bounds,
    ),
  };
}

function stepsOf(map: AppMap, move: Move): Step[] {
  const step = lastingStep(map, move);
  const target = (step?.click ?? step?.['set-value']) as Place | undefined;
  const isDown = target && !isPoint(target) && (controlOf(map, move)?.view ?? 0) > 0;
  return step ? [...(isDown ? [{ 'scroll-to': target }] : []), step] : [];
}

function startOf({ target }: AppMap, file: string): Step[] {
  const { program, args, url, realData, start, device } = target;
  const how = realData ? {} : { private: true };
  const isPhone = program !== undefined && !how.private && device.startsWith('android');
  return [
    ...(isPhone ? [{ 'close-app': program.split('/')[0], force: true, optional: true }] : []),
    ...(program ? [{ launch: program, ...(args.length > 0 && { args }), ...how }] : []),
    ...(url ? [{ open: url, ...how }] : []),
    ...(start ? [{ flow: relative(dirname(file), start).replaceAll(sep, '/') }] : []),
  ];
}

/** A check that passed on the screen before, or on one that is still loading, would pass for the wrong reason. */
function arrivalOf(map: AppMap, { screen, bounds, trigger }: Finding, way: readonly Move[]): Step[] {
  const from = way.findLast((move) => move.screen !== screen);
  const before = from ? screenIn(map, from.screen).signs : [];
  const { signs, looks } = screenIn(map, screen);
  const tells = (sign: Sign): boolean =>
    sign.bounds !== undefined &&
    sign.seen >= looks &&
    !sign.isDoubtful &&
    hasWords(sign.text) &&
    !hasDigits(sign.text) &&
    !standTogether(sign, { bounds }) &&
    !hasFaultyText(map, screen, sign) &&
    !before.some(({ text }) => wholeWordsTest(sign.text)(text));
  const [sign] = ['title', 'control'].flatMap((kind) => signs.filter((each) => each.kind === kind && tells(each)));
  return sign && !trigger ? [{ wait: { contains: sign.text } }] : [];
}

export function writeFlow(folder: RunFolder, map: AppMap, finding: Finding): void {
  const file = folder.finding(finding, 'yaml');
  if (existsSync(file) && !isUnedited(readBytes(file, MAX_FLOW_BYTES).toString())) return;
  const { kind, text, trigger, ending } = finding;
  const { program, app, device, seeing } = map.target;
  const way = wayOf(map, finding);
  const last = trigger ? stepsOf(map, trigger) : [];
  if (kind === 'dead-control') {
    const click = last.pop();
    // A highlight that comes with the pointer would count as the click's effect.
    const mayHighlight = trigger && controlOf(map, trigger)?.isDrawn && !device.startsWith('android');
    last.push(...(mayHighlight ? [{ hover: click?.click, settle: HIGHLIGHT_MS }] : []), {
      ...click,
      'must-change': true,
    });
  }
  const scrolls = way.some((move) => move.step && 'scroll' in move.step);
  const walk = way.flatMap((move) => stepsOf(map, move));
  if (!trigger && walk.at(-1)?.click && way.at(-1)?.screen !== finding.screen)
    walk.push({ ...walk.pop(), 'must-change': true });
  // Once it is fixed, the control may well open a dialog.
  if (last.at(-1)?.click) last.push({ ...last.pop(), 'leaves-dialog': true });
  const looking = [...walk, ...(scrolls ? [] : arrivalOf(map, finding, way)), ...last, ...ending].map((step) => ({
    ...step,
    ...seeing,
  }));
  const steps = [...startOf(map, file), ...looking, ...(program ? [{ 'close-app': null, force: true }] : [])];
  const flow = {
    version: FLOW_VERSION,
    name: `${kind}: ${screenIn(map, finding.screen).name}`,
    description: text,
    device: device.split(':')[0],
    ...(app && { app }),
    steps: mapTexts(steps, literally),
  };
  writeWhole(file, stamped(yamlOf(flow), true));
}
