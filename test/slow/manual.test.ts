// The examples in the README and in the agents' guide, run as they are written.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { escapePattern } from '../../src/core/select/pattern.ts';
import { ROOT } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';

const cli = useDesktop();
const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');

/** An ellipsis stands for any text. Look ids and item numbers differ from run to run. */
const patternOf = (line: string): RegExp =>
  new RegExp(
    escapePattern(line.trim())
      .replace(/ *… */g, '.*')
      .replace(/ +/g, ' +')
      .replace(/^look \+\w+/, 'look \\w+')
      .replace(/\b([er])\d+\b/g, '$1\\d+'),
  );

/** Gives each ref of the page the id and the number that its item has in this run. */
class Transcript {
  readonly #looks = new Map<string, { written: string; real: string }>();

  async run(command: string, written: string): Promise<string> {
    const line = command.replace(/@(\w+):([er]\d+)/g, (_, id: string, label: string) => {
      const look = this.#looks.get(id) ?? expect.unreachable(`no look ${id} comes before "${command}"`);
      const [, item = ''] = new RegExp(`${label} (\\w+ ".*?")`).exec(look.written) ?? [];
      return `@${/^look (\w+)/m.exec(look.real)?.[1]}:${new RegExp(`([er]\\d+) ${item}`).exec(look.real)?.[1]}`;
    });
    const { status, stdout, stderr } = await cli.run(split(line));
    const real = stdout + stderr;
    expect(status, real).toBe(written.startsWith('error') ? 1 : 0);
    const [, id] = /^\s*look (\w+)/m.exec(written) ?? [];
    if (id) this.#looks.set(id, { written, real });
    return real;
  }
}

test("the README's examples print what it shows", { timeout: 240_000 }, async () => {
  cpSync(join(ROOT, 'examples'), join(cli.folder, 'examples'), { recursive: true });
  const blocks = [...read('README.md').matchAll(/```console\n(.*?)```/gs)].map(([, block = '']) => block);
  expect(blocks).toHaveLength(3);
  const transcript = new Transcript();
  for (const example of blocks.join('').split('$ tapsight ').slice(1)) {
    const [command = '', ...lines] = example.trim().split('\n');
    const real = await transcript.run(command, lines.join('\n'));
    for (const line of lines) expect(real).toMatch(patternOf(line));
  }
});

test("the guide's examples do what it says", async () => {
  const app = new Fixture(cli.folder);
  const program = [PYTHON, fixturePath('form.py'), app.folder, 'guide'].map((word) => `'${word}'`).join(' ');
  const examples = read('skills/tapsight/SKILL.md').matchAll(
    /^ {4}tapsight (.*?)(?: +#.*)?\n((?: {4}(?!tapsight).*\n)*)/gm,
  );
  const transcript = new Transcript();
  for (const [, command = '', written = ''] of examples)
    await transcript.run(command.replace('PROGRAM ARG…', program), written);
  expect(await app.received('click', 'enter')).toMatchObject([{ on: 'Attack' }, { on: 'Export' }, { kind: 'enter' }]);
  expect(app.events('text').at(-1).text).toBe('a.txt');
});
