// The clipboard and notifications.
import { z } from 'zod';
import { type Notification, type Notifications, need } from '../../core/adapter.ts';
import { type Delivery, TapsightError } from '../../core/errors.ts';
import { allowsName } from '../../core/policy.ts';
import { poll } from '../../core/time.ts';
import { counted, inert, lines, quote, words } from '../../core/wording.ts';
import { MAX_TEXT, payloadOf } from '../../engine/write/typing.ts';
import { device, flag } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import type { Parsed } from '../options.ts';

const READ_BACK_MS = 1000;

export interface SystemData {
  readonly delivery: Delivery;
  readonly summary: string;
}

const renderSummary = ({ summary }: SystemData): string => inert(summary);

async function writeClipboard(
  context: Context,
  args: Parsed<typeof device>,
  text: string | undefined,
): Promise<SystemData> {
  const { adapter, signal } = await context.open(args.device);
  const clipboard = need(adapter, 'clipboard');
  await clipboard.write(text);
  const isTaken = (now: string | undefined): boolean => (now ?? '') === (text ?? '');
  if (!isTaken(await poll(() => clipboard.read(), isTaken, { timeout: READ_BACK_MS, signal }))) {
    throw new TapsightError('WRITE_IGNORED', 'The clipboard holds something else.', {
      hint: 'A clipboard manager may have put it back.',
    });
  }
  const summary = text === undefined ? 'cleared the clipboard' : `copied ${counted([...text].length, 'character')}`;
  return { delivery: 'delivered_verified', summary };
}

export const clipboardGet = command({
  name: 'clipboard-get',
  group: 'System',
  summary: "Read the clipboard's text",
  example: 'clipboard-get',
  effect: 'reads',
  args: z.strictObject(device),
  run: async (args, context) => ({
    text: (await need((await context.open(args.device)).adapter, 'clipboard').read()) ?? null,
  }),
  render: ({ text }) => (text === null ? 'the clipboard holds no text' : quote(text, Infinity)),
});

export const clipboardSet = command({
  name: 'clipboard-set',
  group: 'System',
  summary: 'Put text on the clipboard',
  example: 'clipboard-set "Hello"',
  effect: 'acts',
  args: z.strictObject({
    value: z.string().max(MAX_TEXT).optional().describe('The text'),
    stdin: flag('Read the text from standard input'),
    ...device,
  }),
  positionals: ['value'],
  run: async (args, context) => writeClipboard(context, args, await payloadOf(context, args)),
  render: renderSummary,
});

export const clipboardClear = command({
  name: 'clipboard-clear',
  group: 'System',
  summary: 'Empty the clipboard',
  example: 'clipboard-clear',
  effect: 'acts',
  args: z.strictObject(device),
  run: (args, context) => writeClipboard(context, args, undefined),
  render: renderSummary,
});

/** The notifications that the session's policy lets it see. */
async function listed(context: Context, port: Notifications): ReturnType<Notifications['list']> {
  const { notifications, since } = await port.list();
  return { notifications: notifications.filter(({ app }) => allowsName(context.session.settings.policy, app)), since };
}

export const listNotifications = command({
  name: 'list-notifications',
  group: 'System',
  summary: 'List notifications. Where the desktop keeps no list, those seen since the session began',
  example: 'list-notifications',
  effect: 'reads',
  args: z.strictObject(device),
  async run(args, context) {
    const { notifications, since } = await listed(
      context,
      need((await context.open(args.device)).adapter, 'notifications'),
    );
    return { notifications, since, complete: since === undefined };
  },
  render: ({ notifications, since }) =>
    lines(
      `${counted(notifications.length, 'notification')}${since ? ` seen since the session began at ${since}; the desktop keeps no list of earlier ones` : ''}`,
      notifications.map(({ id, app, title, body, actions, open }) =>
        words(
          id,
          inert(app),
          quote(title),
          body && quote(body),
          ...actions.map(({ label }) => `[${quote(label)}]`),
          !open && 'closed',
        ),
      ),
    ),
});

const id = z.coerce.string<string | number>().min(1).max(200).describe('From list-notifications');

async function openNotification(
  context: Context,
  args: Parsed<typeof device> & { id: string },
): Promise<[Notifications, Notification]> {
  const port = need((await context.open(args.device)).adapter, 'notifications');
  const found = (await listed(context, port)).notifications.find((other) => other.id === args.id && other.open);
  if (found) return [port, found];
  throw new TapsightError('ELEMENT_NOT_FOUND', `No notification ${args.id} is open.`, {
    hint: 'See `list-notifications`.',
  });
}

export const dismissNotification = command({
  name: 'dismiss-notification',
  group: 'System',
  summary: 'Close a notification',
  example: 'dismiss-notification 3',
  effect: 'acts',
  args: z.strictObject({ id, ...device }),
  positionals: ['id'],
  async run(args, context): Promise<SystemData> {
    const [port, { title }] = await openNotification(context, args);
    await port.dismiss(args.id);
    const isOpen = async (): Promise<boolean> =>
      (await port.list()).notifications.some((other) => other.id === args.id && other.open);
    const stays = await poll(isOpen, (open) => !open, { timeout: READ_BACK_MS, signal: context.client.signal });
    if (!stays) return { delivery: 'delivered_verified', summary: `dismissed ${JSON.stringify(title)}` };
    throw new TapsightError('WRITE_IGNORED', `${JSON.stringify(title)} is still open.`, {
      hint: 'Its app may not let it be dismissed.',
    });
  },
  render: renderSummary,
});

export const notificationAction = command({
  name: 'notification-action',
  group: 'System',
  summary: "Press one of a notification's buttons",
  example: 'notification-action 3 Reply',
  effect: 'acts',
  args: z.strictObject({ id, action: z.string().min(1).max(1000).describe("The button's label or id"), ...device }),
  positionals: ['id', 'action'],
  async run(args, context): Promise<SystemData> {
    const [port, { title, actions }] = await openNotification(context, args);
    const action =
      actions.find((own) => own.id === args.action) ??
      actions.find(({ label }) => label.toLowerCase() === args.action.toLowerCase());
    if (!action) {
      throw new TapsightError(
        'ELEMENT_NOT_FOUND',
        `${JSON.stringify(title)} has no action ${JSON.stringify(args.action)}.`,
        {
          hint: `It offers ${actions.map(({ label }) => JSON.stringify(label)).join(', ') || 'none'}.`,
        },
      );
    }
    context.session.logs.mark();
    await port.invoke(args.id, action.id);
    return {
      delivery: 'delivered_unverified',
      summary: `pressed ${JSON.stringify(action.label)} on ${JSON.stringify(title)}`,
    };
  },
  render: renderSummary,
});
