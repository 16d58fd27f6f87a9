// GNOME's portal on a scaled monitor. Mutter takes positions in pixels, and the portal in front of it rejects those beyond
// the monitor's logical size, so at 200% it reaches only the top left quarter.
import { BusSilence } from '../../dbus/bus.ts';
import type { Monitor } from '../screen.ts';
import { openMutter } from './mutter.ts';
import { castOfMonitor, explain, type Remote } from './remote.ts';

/**
 * Sends input straight to mutter, for the monitors that the user has shared and for as long as the portal's session
 * lasts. Keys and buttons go the same way as moves, since events on two routes could overtake each other.
 */
export async function reachingScaledMonitors(
  portal: Remote,
  address: string | undefined,
  monitors: readonly Monitor[],
): Promise<Remote> {
  const shared = monitors.filter((monitor) => castOfMonitor(portal, monitor));
  if (shared.every(({ pixelRatio }) => pixelRatio <= 1)) return portal;
  const direct = await openMutter(address, shared);
  const whileShared =
    <Args extends unknown[]>(send: (...args: Args) => Promise<void>) =>
    async (...args: Args): Promise<void> => {
      if (portal.isOpen()) return send(...args);
      // Mutter lets go of the keys and buttons of a session that ends.
      direct.close();
      explain(new BusSilence('the sharing was stopped', false));
    };
  return {
    route: `${portal.route}, with ${direct.route} for a scaled monitor`,
    casts: direct.casts.map((cast) => ({ ...cast, moveTo: whileShared(cast.moveTo) })),
    moveBy: whileShared(direct.moveBy),
    turn: whileShared(direct.turn),
    press: whileShared(direct.press),
    isOpen: () => portal.isOpen() && direct.isOpen(),
    close() {
      direct.close();
      portal.close();
    },
  };
}
