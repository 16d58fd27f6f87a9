import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCsv } from '../../src/flows/run/material.ts';
import type { Order } from '../../src/flows/run/plan.ts';
import { SEEDED } from '../unit/support.ts';
import { $, type Files, flowOf, planIn, refusalOf, scratch } from './support.ts';

const FLOW = flowOf([`type:\nvalue: ${$('text')}`], 'inputs: [text]');

/** What each round would type, given this template. */
function typed(template: string, files: Files, order: Partial<Order>): string[] {
  const folder = scratch({ 'flow.yaml': FLOW, ...files });
  const { rounds } = planIn(folder, { set: { text: template }, ...order });
  return rounds.map(({ steps }) => String(steps[0]?.args.value).replaceAll(join(folder, 'm', '/'), ''));
}

describe('a folder', () => {
  const each = 'm';

  test('gives its files in natural order, without what file managers leave there', () => {
    const names = ['사진 10.png', '사진 2.png', 'b1.png', 'A2.png', 'A2.jpg', '.DS_Store', 'Thumbs.db'];
    const files = Object.fromEntries(names.map((name) => [`m/${name}`, '']));
    expect(typed(`${$('index')} ${$('file')}`, files, { each })).toEqual([
      '1 A2.jpg',
      '2 A2.png',
      '3 b1.png',
      '4 사진 2.png',
      '5 사진 10.png',
    ]);
  });

  test('takes title and body from the text file of a subfolder, or from the one beside a file', () => {
    const files = {
      'm/1/글.TXT': '\ufeff\r\n봄 소풍 \r\n\r\n첫 줄\r\n\r\n둘째 줄\r\n',
      'm/1/b.png': '',
      'm/1/a.png': '',
      'm/2.md': `# Costs ${$('index')}\nBody`,
      'm/2.png': '',
      'm/3.txt': 'Alone',
    };
    expect(typed(`${$('title')}|${$('body')}|${$('files')}`, files, { each })).toEqual([
      '봄 소풍|첫 줄\n\n둘째 줄|1/a.png\n1/b.png',
      `Costs ${$('index')}|Body|2.png`,
      'Alone||3.txt',
    ]);
  });

  test.each([
    [
      'file',
      { 'm/1.png': '', 'm/2/a.png': '', 'm/2/b.png': '' },
      /it has 2 files, and needs exactly one.*round 2 \(2\)/,
    ],
    ['title', { 'm/1.png': '' }, /it has 0 text files/],
    ['title', { 'm/1.txt': Buffer.from([0xc7, 0xd1]) }, /1\.txt is not UTF-8/],
    ['home', { 'm/1.png': '' }, /flow\.yaml:2: .*which is not known/],
    ['file', { 'm/.hidden': '' }, /has no items/],
  ])('that cannot give %s is refused as a whole', (name, files, message) => {
    expect(refusalOf(() => typed($(name), files, { each }))).toMatch(message);
  });
});

describe('a CSV file', () => {
  const clean = 'name,제목\nAda,"1,5; ok"\n007,"두\n줄"\n';
  const rowsOf = (content: string | Buffer) =>
    typed(`${$('name')}|${$('제목')}`, { 'm.csv': content }, { each: 'm.csv' });

  test.each([
    ['as written', clean],
    ['from Excel', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['with semicolons', 'name;제목\nAda;"1,5; ok"\n007;"두\n줄"'],
    ['as Unicode text', Buffer.from('\ufeffname\t제목\r\nAda\t1,5; ok\r\n007\t"두\n줄"\r\n', 'utf16le')],
    ['with empty rows and columns', '\nname,제목,\n,,\nAda,"1,5; ok",\n\n007,"두\n줄",\n,,\n'],
    [
      'with other capitals, spaces and decomposed Hangul',
      clean.replace('name,제목', ` NAME ,${'제목'.normalize('NFD')}`),
    ],
  ])('gives the same rounds %s', (_, content) => expect(rowsOf(content)).toEqual(['Ada|1,5; ok', '007|두\n줄']));

  test.each([
    [`${clean}\nBo,a,b\n`, 'm.csv:6: the row has 3 cells'],
    ['name,제목\nAda,"open\n', 'm.csv:2: Quoted field unterminated'],
    ['Report,\nname,제목\nAda,a\n', 'the header on line 1 names 1. The first row names the columns'],
    ['name,Name\na,b\n', 'two columns have the same name'],
    ['name,제목\n', 'no rows under its header'],
  ])('is refused with the cause: %j', (content, message) =>
    expect(refusalOf(() => rowsOf(content))).toContain(message),
  );

  test('gives back any cells that a spreadsheet has quoted', () => {
    const cell = fc.array(fc.constantFrom('a', '한', ',', ';', '"', '\n', ' ')).map((parts) => `x${parts.join('')}`);
    const property = fc.property(
      fc.array(fc.tuple(cell, cell), { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      (rows, separator) => {
        const quoted = rows.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join(separator));
        const pieces = parseCsv('m.csv', [`a${separator}b`, ...quoted].join('\n'));
        expect(pieces.map(({ fields }) => [fields.get('a')?.(), fields.get('b')?.()])).toEqual(rows);
        expect(new Set(pieces.map(({ id }) => id)).size).toBe(rows.length);
      },
    );
    fc.assert(property, SEEDED);
  });
});

test('shards share out the rounds, and each round keeps its index and its time', () => {
  const schedule = { start: '2031-03-01T23:00:00+09:00', everyMs: 1_800_000 };
  const shards = ['1/2', '2/2'].map((shard) =>
    typed(`${$('index')} ${$('schedule')}`, {}, { times: 3, shard, schedule }),
  );
  expect(shards).toEqual([['1 2031-03-01 23:00', '3 2031-03-02 00:00'], ['2 2031-03-01 23:30']]);
  expect(refusalOf(() => typed('x', {}, { shard: '3/2' }))).toContain('There is no shard 3/2');
});
