// Desktop notifications. Their protocol has no way to list them, so they are overheard as apps send them.
import { Message, MessageType } from '@jellybrick/dbus-next';
import type { Notification, Notifications } from '../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { Bus, DAEMON, ifRefused } from './dbus/bus.ts';

const NAME = 'org.freedesktop.Notifications';
const SERVER = { destination: NAME, path: '/org/freedesktop/Notifications' };
const MAX_KEPT = 200;
const DISMISSED_BY_USER = 2;
const CLOSED_BY_CALL = 3;

type NotifyBody = [app: string, replaces: number, icon: string, title: string, body: string, actions: string[]];

export class DesktopNotifications implements Notifications {
  readonly #bus: Bus;
  readonly #monitor: Bus | undefined;
  readonly #ready: Promise<unknown>;
  readonly #since = new Date().toISOString();
  readonly #seen = new Map<string, Notification>();
  #lastId = 0;

  /** A virtual desktop has no notification server, so with `serve` this object is the server. */
  constructor(address: string | undefined, serve: boolean) {
    this.#bus = new Bus(address);
    this.#monitor = serve ? undefined : new Bus(address);
    this.#ready = this.#monitor ? this.#overhear(this.#monitor) : this.#serve();
    this.#ready.catch(() => {});
  }

  async list(): ReturnType<Notifications['list']> {
    await this.#ready.catch((error: unknown) => {
      throw new TapsightError('NOT_SUPPORTED', `Notifications cannot be watched: ${messageOf(error)}`, {
        hint: 'They need a session bus. Check DBUS_SESSION_BUS_ADDRESS.',
      });
    });
    return { notifications: [...this.#seen.values()], since: this.#since };
  }

  async dismiss(id: string): Promise<void> {
    if (this.#monitor) await this.#bus.call(SERVER, `${NAME}.CloseNotification`, 'u', [Number(id)]).catch(ifRefused);
    else this.#closeOwn(Number(id), DISMISSED_BY_USER);
  }

  async invoke(id: string, action: string): Promise<void> {
    if (this.#monitor) {
      // Apps heed the signal only from the server, and the protocol has no call that makes the server send it.
      throw new TapsightError('NOT_SUPPORTED', "Only the desktop's notification server can trigger an action.", {
        hint: 'Click its button on screen, or test on `tapsight session start --virtual`.',
      });
    }
    this.#signal('ActionInvoked', 'us', [Number(id), action]);
    this.#closeOwn(Number(id), DISMISSED_BY_USER);
  }

  close(): void {
    this.#bus.close();
    this.#monitor?.close();
  }

  #remember(number: number, [app, , , title, body, pairs]: NotifyBody): void {
    const id = String(number);
    const actions = pairs.flatMap((action, index) => (index % 2 ? [] : { id: action, label: pairs[index + 1] ?? '' }));
    this.#seen.set(id, { id, app, title, body, actions, open: true });
    const [oldest] = this.#seen.keys();
    if (oldest && this.#seen.size > MAX_KEPT) this.#seen.delete(oldest);
  }

  #markClosed(number: unknown): void {
    const notification = this.#seen.get(String(number));
    if (notification) this.#seen.set(notification.id, { ...notification, open: false });
  }

  async #overhear(monitor: Bus): Promise<void> {
    const asked = new Map<string, NotifyBody>();
    // A monitor that sends anything is disconnected, so the library must not answer the calls that it overhears.
    monitor.raw.addMethodHandler(() => true);
    monitor.raw.on('message', (message: Message) => {
      if (message.member === 'Notify') asked.set(`${message.sender} ${message.serial}`, message.body as NotifyBody);
      if (message.member === 'NotificationClosed') this.#markClosed(message.body[0]);
      const key = `${message.destination} ${message.replySerial}`;
      const body = asked.get(key);
      if (body && asked.delete(key) && message.type === MessageType.METHOD_RETURN)
        this.#remember(message.body[0] as number, body);
    });
    const rules = [`interface='${NAME}'`, `type='method_return',sender='${NAME}'`, `type='error',sender='${NAME}'`];
    await monitor.call(DAEMON, 'org.freedesktop.DBus.Monitoring.BecomeMonitor', 'asu', [rules, 0]);
  }

  async #serve(): Promise<void> {
    const { raw } = this.#bus;
    raw.addMethodHandler((call: Message) => {
      const answer = call.interface === NAME ? this.#answer(call) : undefined;
      if (answer) raw.send(Message.newMethodReturn(call, ...answer));
      return answer !== undefined;
    });
    await this.#bus.call(DAEMON, 'org.freedesktop.DBus.RequestName', 'su', [NAME, 0]);
  }

  #answer({ member, body }: Message): [signature: string, body: unknown[]] | undefined {
    if (member === 'GetCapabilities') return ['as', [['actions', 'body']]];
    if (member === 'GetServerInformation') return ['ssss', ['tapsight', 'tapsight', '1', '1.2']];
    if (member === 'CloseNotification') {
      this.#closeOwn(body[0] as number, CLOSED_BY_CALL);
      return ['', []];
    }
    if (member !== 'Notify') return undefined;
    const id = (body[1] as number) || ++this.#lastId;
    this.#remember(id, body as NotifyBody);
    return ['u', [id]];
  }

  #closeOwn(id: number, reason: number): void {
    this.#markClosed(id);
    this.#signal('NotificationClosed', 'uu', [id, reason]);
  }

  #signal(member: string, signature: string, body: unknown[]): void {
    this.#bus.raw.send(Message.newSignal(SERVER.path, NAME, member, signature, body));
  }
}
