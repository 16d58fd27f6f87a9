// Compares a map with an older one: of another build, or of the same build in another language.
import { iou } from '../../core/geometry.ts';
import { isSameCaption } from '../../core/select/caption.ts';
import type { AppMap, Control, Finding, Screen, Sign } from '../map/format.ts';
import { isSameFinding } from '../run/findings.ts';
import { matchesOf, pairSigns } from '../screens/likeness.ts';

/** With fewer of its captions in common, the two maps are in different languages. */
const SAME_LANGUAGE = 0.3;

export interface Difference {
  /** `unreached`: the new run stopped before it could tell whether the screen is gone. */
  readonly status: 'gone' | 'unreached' | 'new' | 'changed';
  readonly was?: Screen | undefined;
  readonly is?: Screen | undefined;
  /** The texts that only one of the two has. */
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

export interface Comparison {
  readonly differences: readonly Difference[];
  /** The findings that the old run had too. */
  readonly known: ReadonlySet<Finding>;
}

/** Those that were there at least half the time. */
const lastingOf = ({ signs, looks }: Screen): Sign[] => signs.filter(({ seen }) => 2 * seen >= looks);

const keysOf = ({ screens }: AppMap): Set<string> =>
  new Set(
    screens.flatMap(({ controls }) =>
      controls.filter(({ role, icon, key }) => role && !icon && key).map(({ key }) => key),
    ),
  );

/** In another language, a control is known by its place, or by its rank where longer words have moved it. */
function counterpartOf(control: Control, was: Screen, is: Screen, isTranslated: boolean): Control | undefined {
  const named = is.controls.filter(({ key }) => key === control.key && key !== '');
  if (named.length === 1 || !(isTranslated || named.length > 1 || control.key === '')) return named[0];
  const peers = ({ controls }: Screen): Control[] =>
    controls.filter(({ role, view }) => role === control.role && view === control.view);
  if (peers(was).length === peers(is).length) return peers(is)[peers(was).indexOf(control)];
  const { bounds } = control;
  const overlap = (other: Control): number => (bounds && other.bounds ? iou(bounds, other.bounds) : 0);
  return is.controls.filter((other) => overlap(other) > 0.3).sort((a, b) => overlap(b) - overlap(a))[0];
}

/** Each old screen's new self: by what it shows, by its name, or by the way that leads to it. */
function pairScreens(old: AppMap, map: AppMap, isTranslated: boolean): Map<Screen, Screen> {
  const pairs = new Map<Screen, Screen>();
  const pair = (was: Screen | undefined, is: Screen | undefined): void => {
    if (was && is && !pairs.has(was) && ![...pairs.values()].includes(is)) pairs.set(was, is);
  };
  const isFree = (screen: Screen): boolean => ![...pairs.values()].includes(screen);
  if (!isTranslated) {
    for (const was of old.screens) pair(was, matchesOf(map.screens.filter(isFree), lastingOf(was))[0]?.screen);
    for (const was of old.screens)
      pair(
        was,
        map.screens.find((is) => isFree(is) && isSameCaption(is.name, was.name)),
      );
  }
  pair(old.screens[old.start], map.screens[map.start]);
  // The loop also takes the pairs that it adds.
  for (const [was, is] of pairs) {
    for (const control of was.controls) {
      const [from, to] = [control.outcome?.to, counterpartOf(control, was, is, isTranslated)?.outcome?.to];
      if (typeof from === 'number' && typeof to === 'number') pair(old.screens[from], map.screens[to]);
    }
  }
  return pairs;
}

function onlyIn(screen: Screen, other: Screen): string[] {
  const own = lastingOf(screen).filter(
    ({ text, bounds, isDoubtful, isInherited }) => text && bounds && !isDoubtful && !isInherited,
  );
  const pairs = pairSigns(other.signs, own);
  return own.filter((sign) => !pairs.has(sign)).map(({ text }) => text);
}

export function compareMaps(old: AppMap, map: AppMap): Comparison {
  const [before, now] = [keysOf(old), keysOf(map)];
  const isTranslated =
    [...now].filter((key) => before.has(key)).length < SAME_LANGUAGE * Math.min(before.size, now.size);
  const pairs = pairScreens(old, map, isTranslated);
  const nothing = { added: [], removed: [] };
  const differences = [
    ...old.screens.flatMap((was): Difference[] => {
      const is = pairs.get(was);
      if (!is) return [{ status: map.isComplete ? 'gone' : 'unreached', was, ...nothing }];
      const [added, removed] = [onlyIn(is, was), onlyIn(was, is)];
      return added.length + removed.length > 0 ? [{ status: 'changed', was, is, added, removed }] : [];
    }),
    ...map.screens.flatMap((is): Difference[] =>
      [...pairs.values()].includes(is) ? [] : [{ status: 'new', is, ...nothing }],
    ),
  ];
  const isKnown = (finding: Finding): boolean =>
    old.findings.some((other) => {
      const onSameScreen = pairs.get(old.screens[other.screen] as Screen)?.id === finding.screen;
      // In one place, another exception or another placeholder is another fault.
      const isOtherCause =
        ['crash', 'raw-text'].includes(finding.kind) &&
        !isTranslated &&
        !isSameFinding(other, finding, false) &&
        other.text !== finding.text;
      const hasMoved =
        onSameScreen && other.kind === finding.kind && other.kind === 'dead-control' && other.text === finding.text;
      return hasMoved || (isSameFinding(other, finding, onSameScreen) && !isOtherCause);
    });
  return { differences, known: new Set(map.findings.filter(isKnown)) };
}
