import { resolve } from 'node:path';
import { z } from 'zod';
import { badArgs } from '../../core/errors.ts';
import { lines, quote } from '../../core/wording.ts';
import type { GotoData } from '../../explore/goto.ts';
import { flag, phrase, surface } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { renderLook } from '../render/look.ts';
import { hostFor, loadWalks, looking, lookingOf, mapOption } from './host.ts';

export const goto = command({
  name: 'goto',
  group: 'Explore',
  summary: 'Walk to a screen of a map by guarded steps. It starts the app if that has no window',
  example: 'goto "Audio settings" --map run1',
  effect: 'manages',
  args: z.strictObject({
    screen: phrase("The screen's name, or words that only its name has"),
    map: mapOption,
    leave: flag('In place of a screen: leave this one, by a way back or any harmless control. It needs no map'),
    ...surface,
    ...looking,
  }),
  positionals: ['screen'],
  async run(args, context): Promise<GotoData> {
    const { screen, map, device, app, pid, windowId } = args;
    if ((screen === undefined) !== (args.leave === true))
      throw badArgs('goto takes either a screen or --leave.', 'For example: tapsight goto "Audio settings" --map run1');
    const [{ goTo, leave }, host] = [await loadWalks(), hostFor(context, 'goto')];
    const window = { device, app, pid, windowId };
    if (screen === undefined) return leave(host, window, lookingOf(context, args));
    return goTo(
      host,
      screen,
      map === undefined ? context.session.map?.folder : resolve(context.client.cwd, map),
      window,
    );
  },
  render: (data) =>
    lines(
      data.pressed.length > 0 ? `pressed ${data.pressed.map((caption) => quote(caption)).join(', ')}` : 'already there',
      renderLook(data),
    ),
});
