// Picks from the whole device's log what concerns the apps under test, and notes their crashes and hangs.
import type { Incident } from '../../../src/core/adapter.ts';

/** The cause and the top of its stack. The log has the rest. */
const MAX_INCIDENT_LINES = 25;
/** An app in a crash loop makes one every second. */
const MAX_INCIDENTS = 5;
const MAX_PROCESSES = 1000;
/** These own the crash dialog and the lock screen. They are never under test, and their lines would drown all else. */
const SYSTEM = ['android', 'com.android.systemui'];

/** logcat's `threadtime` format. */
const LINE = /^\d\d-\d\d [\d:.]+ +(?<pid>\d+) +(?<tid>\d+) (?<level>[A-Z]) (?<tag>.*?) *: (?<message>.*)$/s;

interface Entry {
  readonly pid: number;
  readonly tag: string;
  readonly message: string;
  /** The lines of one report all come from one thread, under one tag. */
  readonly thread: string;
  readonly heading: string;
}

interface Process {
  readonly app: string;
  exit?: string;
  /** Its pid may be another process's by now. */
  isGone?: boolean;
}

function parse(line: string): Entry | undefined {
  const { pid, tid, level, tag = '', message = '' } = LINE.exec(line)?.groups ?? {};
  return pid ? { pid: Number(pid), tag, message, thread: `${pid} ${tid}`, heading: `${level} ${tag}` } : undefined;
}

export const isEntry = (line: string): boolean => LINE.test(line);

export class Sieve {
  readonly #apps = new Set<string>();
  readonly #processes = new Map<number, Process>();
  #incidents: (Incident & { readonly lines: string[] })[] = [];
  /** The report that is being logged now. */
  #report: (Pick<Entry, 'thread' | 'heading'> & { readonly lines: string[] }) | undefined;

  /** Later processes of the app are noticed in the log itself. */
  follow(app: string, pid?: number): void {
    if (SYSTEM.includes(app)) return;
    this.#apps.add(app);
    if (pid === undefined || this.#processes.get(pid)?.app === app) return;
    this.#processes.set(pid, { app });
    const [oldest = 0] = this.#processes.keys();
    if (this.#processes.size > MAX_PROCESSES) this.#processes.delete(oldest);
  }

  appOf = (pid: number): string | undefined => this.#processes.get(pid)?.app;
  exitOf = (pid: number): string | undefined => this.#processes.get(pid)?.exit;
  newestOf = (app: string): number | undefined => [...this.#processes].findLast(([, own]) => own.app === app)?.[0];

  /** The lines that concern one app. Undefined if that app is not followed. */
  linesOf(app: string, lines: readonly string[]): string[] | undefined {
    if (!this.#apps.has(app) && !SYSTEM.includes(app)) return undefined;
    const sieve = new Sieve();
    sieve.follow(app);
    for (const [pid, process] of this.#processes) if (process.app === app) sieve.follow(app, pid);
    return lines.filter((line) => sieve.accept(line));
  }

  takeIncidents(): Incident[] {
    const taken = this.#incidents.map((incident) => ({ ...incident, lines: [...incident.lines] }));
    this.#incidents = [];
    return taken;
  }

  /** Whether the line belongs in the log. */
  accept(line: string): boolean {
    const entry = parse(line);
    if (!entry) return false;
    if (this.#report?.thread === entry.thread && this.#report.heading !== entry.heading) this.#report = undefined;
    const isAbout = this.#isAboutApp(entry);
    const report = this.#report?.thread === entry.thread ? this.#report : undefined;
    if (report && report.lines.length < MAX_INCIDENT_LINES) report.lines.push(`${entry.tag}: ${entry.message}`);
    return isAbout || report !== undefined;
  }

  #isAboutApp(entry: Entry): boolean {
    const { pid, tag, message } = entry;
    if (tag === 'ActivityManager') return this.#fromActivityManager(entry);
    if (tag === 'DEBUG') return this.#fromCrashDumper(entry);
    const process = this.#processes.get(pid);
    if (process?.isGone) return false;
    const isFatal = tag === 'AndroidRuntime' ? /^FATAL EXCEPTION/ : tag === 'libc' ? /^Fatal signal/ : undefined;
    if (process && isFatal?.test(message)) {
      process.exit = 'a crash';
      this.#open('crash', process.app, entry);
    }
    return process !== undefined;
  }

  #fromActivityManager(entry: Entry): boolean {
    const { message } = entry;
    const [, started, name] = /^Start proc (\d+):([\w.]+)/.exec(message) ?? [];
    const earlier = this.#processes.get(Number(started));
    // The process may be known from `ps` before this line comes.
    if (earlier?.exit) earlier.isGone = earlier.app !== name;
    const app = message.match(/[\w.]+/g)?.find((word) => this.#apps.has(word));
    if (app === undefined) return false;
    if (name === app) this.follow(app, Number(started));
    const [, killed, died] = /^Killing (\d+):|^Process \S+ \(pid (\d+)\) has died/.exec(message) ?? [];
    const ended = this.#processes.get(Number(killed ?? died));
    if (ended) ended.exit ??= killed ? 'a forced stop' : 'the death of its process';
    if (ended && died) ended.isGone = true;
    if (/^ANR in ([\w.]+)/.exec(message)?.[1] === app) this.#open('hang', app, entry);
    return true;
  }

  /** The stack of a native crash is logged by another process, just after the signal. */
  #fromCrashDumper({ message, thread, heading }: Entry): boolean {
    const [, app = ''] = /^pid: \d+, .*>>> ([\w.]+)\S* <<</.exec(message) ?? [];
    if (!this.#apps.has(app)) return false;
    const lines = this.#incidents.findLast((incident) => incident.app === app)?.lines ?? [];
    this.#report = { thread, heading, lines };
    return true;
  }

  #open(kind: Incident['kind'], app: string, { thread, heading }: Entry): void {
    const lines: string[] = [];
    this.#incidents = [...this.#incidents, { kind, app, lines }].slice(-MAX_INCIDENTS);
    this.#report = { thread, heading, lines };
  }
}
