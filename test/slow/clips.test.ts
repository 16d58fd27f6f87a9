// The seconds before a failure, as a clip in the trace's page.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();

async function lastClip() {
  const { folder, entries } = await cli.ok('trace', 'show');
  return join(folder, entries.findLast(({ clip }) => clip).clip.file);
}

/** For each frame, whether the banner's place has bright letters in it. */
async function bannerIn(file: string): Promise<boolean[]> {
  const { pages } = await sharp(file, { animated: true }).metadata();
  const place = { left: 260, top: 96, width: 200, height: 24 };
  const frames = Array.from({ length: pages }, (_, page) =>
    sharp(file, { page }).extract(place).greyscale().raw().toBuffer(),
  );
  return (await Promise.all(frames)).map((levels) => levels.some((level) => level > 200));
}

test('a crash between two commands is filmed, and the page holds the clip', async () => {
  await cli.ok('trace', 'start', '--frames');
  const game = await Fixture.launch(cli, 'arcade.py');
  await game.order({ banner: 'Out of memory' });
  await cli.ok('watch', '--for', 1000);
  process.kill(game.look.pid, 'SIGSEGV');
  expect((await cli.refused('wait', '--text', 'Level 2')).code).toBe('APP_EXITED');
  expect((await bannerIn(await lastClip())).at(-1)).toBe(true);
  const { file } = await cli.ok('trace', 'export', 'crash.html');
  expect(readFileSync(file, 'utf8')).toContain('src="data:image/webp;base64,');
});

test('a secret that no look has seen is covered in every frame', async () => {
  await cli.ok('trace', 'start', '--frames');
  const game = await Fixture.launch(cli, 'arcade.py');
  expect((await cli.run(['clipboard-set', '--stdin'], 'marmalade tiger')).status).toBe(0);
  await game.order({ banner: 'marmalade tiger' });
  await cli.ok('wait', '--ms', 1000);
  await game.order({ banner: '' });
  await cli.refused('expect', '--text', 'Level 2', '--timeout', 0);
  const shown = await bannerIn(await lastClip());
  expect([shown.length > 2, shown.includes(true)]).toEqual([true, false]);
});
