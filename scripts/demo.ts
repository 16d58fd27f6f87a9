// The main job on a virtual desktop, through the command line: a tree, a game, a stale tap refused, and an exploration.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SMALL_WORLD } from '../test/rig/small-world.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const OUTPUT = join(ROOT, 'demo-output');
const LINES_SHOWN = 12;

/** Prints a command and the start of its answer. With `keep`, its marked image is saved under that name. */
function tapsight(words: string[], { keep = '', status = 0 } = {}): string {
  console.log(`$ tapsight ${words.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
  const ran = spawnSync(process.execPath, [join(ROOT, 'dist', 'tapsight.cjs'), ...words], {
    env: { ...process.env, TAPSIGHT_SESSION: `demo-${process.pid}` },
    encoding: 'utf8',
  });
  const text = ran.stdout + ran.stderr;
  const lines = text.trimEnd().split('\n');
  const more = lines.length > LINES_SHOWN ? [`… ${lines.length - LINES_SHOWN} more lines`] : [];
  console.log([...lines.slice(0, LINES_SHOWN), ...more, ''].join('\n'));
  if (ran.status !== status) throw new Error(`It ended with status ${ran.status}, and not ${status}.`);
  const image = /image: (.+)$/m.exec(text)?.[1];
  if (keep && image) copyFileSync(image, join(OUTPUT, keep));
  return text;
}

function refIn(text: string, caption: string): string {
  const label = new RegExp(`([er]\\d+) \\w+ "${caption}"`).exec(text)?.[1];
  if (!label) throw new Error(`The look has no "${caption}".`);
  return `@${/^look (\w+)/m.exec(text)?.[1]}:${label}`;
}

rmSync(OUTPUT, { recursive: true, force: true });
mkdirSync(OUTPUT);
try {
  tapsight(['session', 'start', '--virtual']);

  console.log('# A GTK app is read and clicked through its accessibility tree.');
  const widgets = tapsight(['launch', 'gtk3-widget-factory']);
  tapsight(['click', refIn(widgets, 'togglebutton')]);
  tapsight(['screenshot', '--marks'], { keep: '1-gtk.png' });
  tapsight(['close-app']);

  console.log('# A game has no tree, so its controls are found in the pixels.');
  tapsight(['launch', '--', ...'openttd -v sdl -s null -m null -x -r 1280x720'.split(' ')]);
  tapsight(['wait', '--text', 'New Game', '--timeout', '30000']);
  const menu = tapsight(['snapshot'], { keep: '2-game.png' });
  tapsight(['tap', refIn(menu, 'New Game')]);

  console.log('# "Load Game" is now under the dialog. A tap from the old look is refused, and nothing is sent.');
  tapsight(['tap', refIn(menu, 'Load Game')], { keep: '3-refused.png', status: 1 });
  tapsight(['close-app', '--force']);

  console.log('# The explorer maps a small game by itself, and finds the faults that were planted in it.');
  const game = join(OUTPUT, 'game');
  mkdirSync(game);
  writeFileSync(join(game, 'world.json'), JSON.stringify(SMALL_WORLD));
  const program = ['/usr/bin/python3', join(ROOT, 'test', 'fixtures', 'world.py'), game];
  tapsight(['explore', '--max-actions', '16', '--out', join(OUTPUT, 'run'), '--', ...program], { status: 1 });
} finally {
  tapsight(['session', 'stop']);
}
console.log(`The marked images and the explorer's report are in ${OUTPUT}`);
