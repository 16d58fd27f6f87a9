// Three tasks as an agent would do them, counted in commands and in bytes that it must read.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as joinWords, split } from 'shlex';
import { Cli } from '../../test/rig/cli.ts';
import type { Row } from '../measure.ts';

interface Task {
  readonly launch: string;
  readonly steps: readonly string[];
  prepare?(home: string): void;
  /** Judged by what the app wrote, not by tapsight's answers. */
  isDone(home: string): boolean;
}

const holds = (file: string, pattern: RegExp): boolean => pattern.test(readFileSync(file, 'utf8'));

const TASKS: Record<string, Task> = {
  'OpenTTD: change a setting and start a map': {
    launch: 'openttd -v sdl -s null -m null -r 1280x720 -c openttd.cfg',
    steps: ['tap --text "New Game"', 'tap --text Flat', 'tap --text Mountainous', 'tap --text Generate'],
    prepare: (home) => writeFileSync(join(home, 'openttd.cfg'), ''),
    isDone: (home) => holds(join(home, 'openttd.cfg'), /^terrain_type = 3$/m),
  },
  'Neverball: change an option': {
    launch: 'neverball',
    steps: ['tap --text Options', 'tap --text Configure', 'tap --text Off --near V-Sync'],
    prepare(home) {
      mkdirSync(join(home, '.neverball'));
      writeFileSync(join(home, '.neverball', 'neverballrc'), 'width 800\nheight 600\nfullscreen 0\nplayer Player\n');
    },
    isDone: (home) => holds(join(home, '.neverball', 'neverballrc'), /^vsync\s+0$/m),
  },
  'Mousepad: write and save a file': {
    launch: 'mousepad',
    steps: ['fill --role textbox "첫 줄"', 'press Ctrl+S', 'fill --role textbox --text Name note.txt --enter'],
    isDone: (home) => holds(join(home, 'note.txt'), /^첫 줄/),
  },
};

/** A selector must wait for its screen where no report has. */
const patient = (step: string): string[] => [
  ...split(step),
  ...(step.startsWith('press') ? [] : ['--timeout', '20000']),
];

const WAYS: Record<string, (steps: readonly string[]) => string[][]> = {
  'looking again': (steps) =>
    steps.flatMap((step) => [
      [...patient(step), '--no-report'],
      ['wait', '--stable'],
    ]),
  'change reports': (steps) => steps.map(patient),
  'one batch': (steps) => [['batch', ...steps.flatMap((step) => ['--steps', joinWords(patient(step))])]],
};

async function perform(task: Task, commands: readonly string[][]): Promise<string> {
  await using cli = await Cli.virtual();
  task.prepare?.(cli.folder);
  let bytes = 0;
  for (const words of [['launch', '--', ...split(task.launch)], ...commands]) {
    bytes += Buffer.byteLength(await cli.text(...words));
  }
  // The games write their settings as they quit, and OpenTTD asks first if a map is running.
  if ((await cli.run(['close-app', '--timeout', 3000])).status !== 0) await cli.text('tap', '--text', 'Yes');
  if (!task.isDone(cli.folder)) throw new Error(`${task.launch} did not do what was asked.`);
  return `${commands.length + 1} commands, ${bytes} bytes`;
}

export async function benchTasks(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, task] of Object.entries(TASKS)) {
    const row: Row = { task: name };
    for (const [way, commandsOf] of Object.entries(WAYS)) row[way] = await perform(task, commandsOf(task.steps));
    rows.push(row);
  }
  return rows;
}
