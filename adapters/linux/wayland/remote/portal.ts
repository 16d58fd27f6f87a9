// The desktop portal's RemoteDesktop: the supported way into GNOME and KDE, which the user must allow in a dialog.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { Variant } from '@jellybrick/dbus-next';
import { TapsightError } from '../../../../src/core/errors.ts';
import { within } from '../../../../src/core/time.ts';
import { Bus, ifRefused } from '../../dbus/bus.ts';
import { type Cast, explain, type Remote } from './remote.ts';

const PORTAL = { destination: 'org.freedesktop.portal.Desktop', path: '/org/freedesktop/portal/desktop' };
const [REMOTE, CAST] = ['org.freedesktop.portal.RemoteDesktop', 'org.freedesktop.portal.ScreenCast'];
const KEYBOARD_AND_POINTER = 3;
const MONITORS = 1;
const UNTIL_REVOKED = 2;
/** The portal may have to be started first. */
const START_MS = 10_000;
/** How long one command waits for the user. The dialog stays up after it. */
const CONSENT_MS = 20_000;
/** Then the dialog is taken down, in case the portal has died under it. */
const DIALOG_MS = 300_000;

type Options = Record<string, Variant>;
type Results = Partial<Record<string, Variant>>;

export async function hasPortal(bus: Bus): Promise<boolean> {
  const devices = await bus.get<number>(PORTAL, `${REMOTE}.AvailableDeviceTypes`, START_MS).catch(ifRefused);
  return ((devices ?? 0) & KEYBOARD_AND_POINTER) === KEYBOARD_AND_POINTER;
}

const refused = (what: string, reason: string): TapsightError =>
  new TapsightError('PERM_DENIED', `The user ${what}.`, {
    hint: 'Ask the user to turn on "Allow remote interaction" and click Share in the Remote Desktop dialog.',
    details: { reason },
  });

let requests = 0;

/** A portal's method returns a request, whose answer is a signal. That may come first, so it is known by its token. */
async function ask(bus: Bus, method: string, signature: string, args: unknown[], options: Options): Promise<Results> {
  const token = `tapsight${++requests}`;
  const answered = new Promise<unknown[]>((resolve, reject) => {
    bus.onSignal(
      'org.freedesktop.portal.Request.Response',
      (path, body) => path.endsWith(`/${token}`) && resolve(body),
    );
    const all = { ...options, handle_token: new Variant('s', token) };
    bus.call(PORTAL, method, `${signature}a{sv}`, [...args, all], START_MS).catch(reject);
  });
  const [outcome, results] = await within(DIALOG_MS, answered, () => refused('did not answer', 'consent-refused'));
  if (outcome !== 0) throw refused('did not allow access to the screen', 'consent-refused');
  return results as Results;
}

async function start(bus: Bus, tokenFile: string): Promise<Remote> {
  const handle = { session_handle_token: new Variant('s', 'tapsight') };
  const session = String((await ask(bus, `${REMOTE}.CreateSession`, '', [], handle)).session_handle?.value);
  // A portal older than 1.18 takes no notice of the token, and asks once in each session.
  const token = await readFile(tokenFile, 'utf8').catch(() => '');
  await ask(bus, `${REMOTE}.SelectDevices`, 'o', [session], {
    types: new Variant('u', KEYBOARD_AND_POINTER),
    persist_mode: new Variant('u', UNTIL_REVOKED),
    ...(/^[\da-f-]{36}$/i.test(token) && { restore_token: new Variant('s', token) }),
  });
  const sources = { types: new Variant('u', MONITORS), multiple: new Variant('b', true) };
  await ask(bus, `${CAST}.SelectSources`, 'o', [session], sources);
  const granted = await ask(bus, `${REMOTE}.Start`, 'os', [session, ''], {});
  const streams = (granted.streams?.value ?? []) as [node: number, Results][];
  if (streams.length === 0 || (Number(granted.devices?.value) & KEYBOARD_AND_POINTER) !== KEYBOARD_AND_POINTER) {
    throw refused('did not allow all of the screen, the pointer and the keyboard', 'consent-refused');
  }
  // A token serves once. If the new one cannot be kept, the user is merely asked again.
  if (granted.restore_token)
    await writeFile(tokenFile, `${granted.restore_token.value}`, { mode: 0o600 }).catch(() => {});

  let isOpen = true;
  bus.onSignal('org.freedesktop.portal.Session.Closed', () => {
    isOpen = false;
    // Whoever has stopped the sharing is asked before it starts again.
    rm(tokenFile, { force: true }).catch(() => {});
  });
  const notify = async (what: string, signature: string, ...values: number[]): Promise<void> =>
    void (await bus
      .call(PORTAL, `${REMOTE}.Notify${what}`, `oa{sv}${signature}`, [session, {}, ...values])
      .catch(explain));
  const castOf = ([node, { position }]: (typeof streams)[number]): Cast => {
    const [x = 0, y = 0] = (position?.value ?? []) as number[];
    return {
      node,
      position: position && { x, y },
      moveTo: (to) => notify('PointerMotionAbsolute', 'udd', node, to.x, to.y),
    };
  };
  return {
    route: 'the desktop portal',
    casts: streams.map(castOf),
    moveBy: (across, down) => notify('PointerMotion', 'dd', across, down),
    turn: (axis, way) => notify('PointerAxisDiscrete', 'ui', axis, way),
    press: (what, code, down) => notify(what, 'iu', code, Number(down)),
    isOpen: () => isOpen && bus.isAlive(),
    close: () => bus.close(),
  };
}

/** The attempt whose dialog is up. The next command waits for the same one. */
let asking: Promise<Remote> | undefined;

/** `tokenFile` keeps the user's consent from one session to the next. */
export async function openPortal(address: string | undefined, tokenFile: string): Promise<Remote> {
  if (!asking) {
    const bus = new Bus(address);
    asking = start(bus, tokenFile);
    asking.catch(() => bus.close());
  }
  const attempt = asking;
  asking = undefined;
  return within(CONSENT_MS, attempt, () => {
    asking = attempt;
    return refused('has not answered the Remote Desktop dialog yet', 'consent-pending');
  });
}
