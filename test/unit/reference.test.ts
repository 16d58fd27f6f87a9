import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { reference } from '../../scripts/reference.ts';
import { ERROR_CODES } from '../../src/core/errors.ts';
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
    ...readdirSync(join(ROOT, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, to = '']) => join(dirname(page), to)),
  );
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});

test("the version is the package's", () => expect(VERSION).toBe(JSON.parse(read('package.json')).version));
