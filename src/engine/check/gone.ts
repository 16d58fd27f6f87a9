// The probe for `--gone` with a selector. It passes only when even a loose match finds nothing.

import { type Absence, judgeAbsence } from '../../core/check/absence.ts';
import { describe, type Look } from '../../core/look/look.ts';
import { frontOf } from '../../core/look/window-choice.ts';
import { describeSelector, matches, membersOf, parentsOf } from '../../core/select/selector.ts';
import type { EngineContext } from '../context.ts';
import { createWatcher, lookOptions, select } from '../look/looks.ts';
import { requireRunning } from '../resolve/app-end.ts';
import { findWindow, type Scene } from '../resolve/find-window.ts';
import type { Conditions, Finding, Probe } from './conditions.ts';

export function goneProbe(context: EngineContext, args: Conditions): Probe {
  const { session } = context;
  const wanted = describeSelector(args);
  const observe = createWatcher();
  const hadMatch = ({ items }: Pick<Look, 'items'>): boolean =>
    args.image === undefined && matches(items, args, { strictness: 'loose' }).length > 0;

  async function search(scene: Scene): Promise<Finding | { seen: Look; absence: Absence & { kind: 'absent' } }> {
    const { seen, found, doubt, options } = await select(
      context,
      await observe(scene, lookOptions(context, args)),
      args,
      'loose',
    );
    if (doubt) return { verdict: 'unknown', says: doubt.why, seen };
    const { unsure } = membersOf(seen.items, parentsOf(seen.items, args, options), args, options);
    if (found[0] && found.every((item) => unsure.includes(item))) {
      return {
        verdict: 'unknown',
        says: `the layout does not show whether ${describe(found[0])} is ${wanted}`,
        seen,
        items: found,
      };
    }
    if (found[0]) return { verdict: 'unmet', says: `${describe(found[0])} is still there`, seen, items: found };
    // The search through earlier looks takes seconds on a large page, and a whole tree needs none.
    const isPartlyRead = seen.silent.length > 0 || seen.items.some(({ unread }) => unread);
    const earlier = isPartlyRead && !seen.unknown ? await session.looks.latest(scene.window, hadMatch) : undefined;
    const absence = judgeAbsence(scene.op.vision, args, seen, earlier);
    if (absence.kind === 'absent') return { seen, absence };
    const verdict = absence.kind === 'unknown' ? 'unknown' : 'unmet';
    return { verdict, says: `${wanted} may be there: ${absence.why}`, seen };
  }

  let looksWithout = 0;
  return async () => {
    const looksBefore = looksWithout;
    looksWithout = 0;
    const scene = await findWindow(context, args);
    const { op, window, windows, hides } = scene;
    if (hides && hadMatch({ items: session.looks.lastItems(hides) ?? [] })) {
      return { verdict: 'unknown', says: `${window.app} hides ${hides.app}, which showed ${wanted}` };
    }
    const front = await search(scene);
    if ('verdict' in front) return front;
    // An error dialog over "Saving…" does not make it go.
    const blocked = windows.filter((other) => other !== window && frontOf(other, windows) === window);
    let { looks } = front.absence;
    for (const behind of args.windowId === undefined ? blocked.filter(({ minimized }) => !minimized) : []) {
      const result = await search({ op, window: behind, windows });
      if ('verdict' in result) return { ...result, says: `${result.says}, behind the dialog` };
      looks = Math.max(looks, result.absence.looks);
    }
    looksWithout = looksBefore + 1;
    const isSure = looksWithout >= looks;
    // An app that dies while it is read leaves a part of its tree.
    if (isSure) await requireRunning(session, op, window);
    const { seen, absence } = front;
    const says = `${wanted} is gone`;
    return {
      verdict: isSure ? 'met' : 'unknown',
      says,
      seen,
      items: [],
      caveat: absence.caveat,
      isConfirming: !isSure,
    };
  };
}
