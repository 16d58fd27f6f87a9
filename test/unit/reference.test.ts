import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { reference } from '../../scripts/reference.ts';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { parseCommandLine } from '../../src/commands/command-line.ts';
import { ERROR_CODES } from '../../src/core/errors.ts';
import { checkCall } from '../../src/syntax/check-call.ts';
import { findCommand } from '../../src/syntax/syntax.ts';
import { VERSION } from '../../src/version.ts';
import { ROOT } from '../rig/cli.ts';

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');

test('the command reference is in step with the declarations', () =>
  expect(reference()).toMatchFileSnapshot('../../docs/commands.md'));

test('the contract explains every error code', () => {
  expect(ERROR_CODES.filter((code) => !read('docs/contract.md').includes(`\`${code}\``))).toEqual([]);
});

test('every link between the docs leads somewhere', () => {
  const pages = [
    'README.md',
    'CHANGELOG.md',
    ...readdirSync(join(ROOT, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, to, anchor]) => ({
      file: to ? join(dirname(page), to) : page,
      anchor,
    })),
  );
  const anchorsIn = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title = '']) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  expect(
    links.filter(({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsIn(file).includes(anchor))),
  ).toEqual([]);
});

test('every command line that the guide quotes is one that tapsight takes', () => {
  const words: Record<string, string> = {
    REF: '@k3f9x2:e1',
    FROM: '@k3f9x2:e1',
    TO: '@k3f9x2:e2',
    N: '2',
    'X,Y,W,H': '0,0,9,9',
  };
  const quoted = [...read('skills/tapsight/SKILL.md').matchAll(/`(?:tapsight )?([a-z-]+ [^`]+)`/g)]
    .map(([, line = '']) => split(line.replace(/[[\]]/g, '')).map((word) => words[word] ?? word))
    .filter(([name = '', ...rest]) => findCommand(COMMANDS, name) && rest.at(-1) !== '--log');
  expect(quoted.length).toBeGreaterThan(20);
  for (const argv of quoted) {
    const line = parseCommandLine(COMMANDS, argv);
    expect(line.kind, argv.join(' ')).toBe('call');
    if (line.kind === 'call') checkCall(COMMANDS, line.call);
  }
});

test("the version is the package's", () => expect(VERSION).toBe(JSON.parse(read('package.json')).version));
