// Whether an input method would turn an app's Latin keys into other text, such as Hangul or kana.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import type { Env } from '../../src/core/adapter.ts';

const ANSWER_MS = 1000;
/** Each toolkit takes its input method from one of these. */
const CHOICES = ['GTK_IM_MODULE', 'QT_IM_MODULE', 'SDL_IM_MODULE', 'XMODIFIERS'];
/** What an input method's own tool needs to find the daemon that the app uses. */
const ADDRESSES = ['DISPLAY', 'WAYLAND_DISPLAY', 'HOME', 'XDG_CONFIG_HOME', 'IBUS_ADDRESS', 'DBUS_SESSION_BUS_ADDRESS'];

async function environmentOf(pid: number): Promise<Env> {
  const text = await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '');
  return Object.fromEntries(text.split('\0').map((entry) => entry.split(/=(.*)/s)));
}

/** Undefined if the tool is missing or finds no daemon. */
async function ask(app: Env, program: string, ...args: string[]): Promise<string | undefined> {
  const env = { PATH: process.env.PATH, ...Object.fromEntries(ADDRESSES.map((name) => [name, app[name]])) };
  const answer = await promisify(execFile)(program, args, { env, timeout: ANSWER_MS }).catch(() => undefined);
  return answer?.stdout.trim();
}

/** An input method whose state cannot be asked for counts as on. */
export async function usesInputMethod(pid: number): Promise<boolean> {
  const app = await environmentOf(pid);
  const chosen = CHOICES.map((name) => app[name] ?? '').join(' ');
  // Engines named `xkb:` are plain layouts.
  if (chosen.includes('ibus')) return !(await ask(app, 'ibus', 'engine'))?.startsWith('xkb:');
  // Fcitx answers 1 while it passes keys through.
  if (chosen.includes('fcitx')) return ((await ask(app, 'fcitx5-remote')) ?? (await ask(app, 'fcitx-remote'))) !== '1';
  return /\b(uim|scim|kime|nimf|nabi|gcin|hime)\b/i.test(chosen);
}
