import { createHash } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCsv } from '../../src/flows/data/csv.ts';
import { itemsOfTable } from '../../src/flows/data/table.ts';
import { SEEDED } from '../unit/support.ts';
import { itemsIn, valuesIn } from './data-support.ts';

describe('a folder', () => {
  test('gives its files in natural order, without what file managers leave there', async () => {
    const names = ['사진 10.png', '사진 2.png', 'b1.png', 'A2.png', 'A2.jpg', '.DS_Store', 'Thumbs.db'];
    const files = Object.fromEntries(names.map((name) => [`m/${name}`, '']));
    expect(await valuesIn(files, ['file'])).toEqual(['A2.jpg', 'A2.png', 'b1.png', '사진 2.png', '사진 10.png']);
  });

  test('takes title and body from the text file of a subfolder, or from the one beside a file', async () => {
    const files = {
      'm/1/글.TXT': '\ufeff\r\n봄 소풍 \r\n\r\n첫 줄\r\n\r\n둘째 줄\r\n',
      'm/1/b.png': '',
      'm/1/a.png': '',
      'm/2.md': '# Costs\nBody',
      'm/2.png': '',
      'm/3.txt': 'Alone',
    };
    expect(await valuesIn(files, ['title', 'body', 'files'])).toEqual([
      `봄 소풍|첫 줄\n\n둘째 줄|${join('1', 'a.png')},${join('1', 'b.png')}`,
      'Costs|Body|2.png',
      'Alone||3.txt',
    ]);
  });

  test('says what an item lacks', async () => {
    expect(await valuesIn({ 'm/1.png': '', 'm/2/a.png': '', 'm/2/b.png': '' }, ['file', 'title'])).toEqual([
      expect.stringMatching(/^1.png\|it has 0 text files/),
      expect.stringMatching(/^it has 2 files, and needs exactly one/),
    ]);
    expect(await valuesIn({ 'm/.hidden': '' }, [])).toContain('has no items');
  });
});

describe('an encoding', () => {
  test.each([
    ['cp949', '8c6397cdc7d1', '똠쀍한'],
    ['Windows-1252', '8093e994', '€“é”'],
    ['Shift_JIS', '955c8740', '表①'],
  ])('%s is read where it is named, and refused where it is not', async (encoding, hex, text) => {
    const bytes = Buffer.from(hex, 'hex');
    for (const files of [{ 'm.csv': Buffer.concat([Buffer.from('title\r\n'), bytes]) }, { 'm/1.txt': bytes }]) {
      expect(await valuesIn(files, ['title'], { encoding })).toEqual([text]);
      expect(await valuesIn(files, ['title'])).toMatch(/is not UTF-8 text.*--encoding/);
    }
  });

  test('that does not fit the bytes is refused', async () => {
    expect(await valuesIn({ 'm.csv': Buffer.from('a\nJosé\n', 'latin1') }, ['a'], { encoding: 'cp949' })).toContain(
      'is not cp949 text',
    );
    expect(await valuesIn({ 'm.csv': Buffer.from('a\nb', 'utf16le') }, ['a'])).toContain('--encoding');
  });
});

test.each([
  [{ 'm.csv': 'a\n1' }, { encoding: 'klingon' }, 'There is no encoding "klingon"'],
  [{ 'm.csv': 'a\n1' }, { sheet: '1' }, '--sheet does not apply to m.csv, which is a CSV file'],
  [{ 'm/1.txt': '' }, { rows: '1' }, '--rows does not apply'],
  [{ 'm.xlsx': '' }, { encoding: 'cp949' }, '--encoding does not apply'],
  [{ 'm.ods': '' }, {}, 'Save it as .xlsx'],
  [{ 'm.csv': 'a\n1' }, { rows: '5-2' }, '--rows cannot take "5-2"'],
  [{ 'm.csv': 'a\n1' }, { rows: '2,' }, '--rows cannot take ""'],
  [{ 'm.csv': 'a\n1\n2' }, { rows: '2,7-' }, '--rows 7- names no row of data in m.csv. Its data is in lines 2 to 3'],
])('%j with %j is refused', async (files, options, message) =>
  expect(await valuesIn(files, ['a'], options)).toContain(message),
);

describe('a CSV file', () => {
  const clean = 'name,제목\nAda,"1,5; ok"\n007,"두\n줄"\n';
  const semicolons = 'name;제목\nAda;"1,5; ok"\n007;"두\n줄"';
  const inputs = ['name', '제목'];
  const idsOf = async (content: string | Buffer, wanted: string[], rows?: string) =>
    (await itemsIn({ 'm.csv': content }, wanted, { rows })).map(({ id }) => id);

  test.each([
    ['as written', clean],
    ['from Excel', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['with semicolons', semicolons],
    ['as Unicode text', Buffer.from('\ufeffname\t제목\r\nAda\t1,5; ok\r\n007\t"두\n줄"\r\n', 'utf16le')],
    ['as big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['with empty rows and columns', '\nname,제목,\n,,\nAda,"1,5; ok",\n\n007,"두\n줄",\n,,\n'],
    ['with capitals and decomposed Hangul', clean.replace('name,제목', ` NAME ,${'제목'.normalize('NFD')}`)],
    ['under titles', `Report,\nName\n\n${clean}`],
    ['under a title, with semicolons', `Report\n${semicolons}`],
    ['under a sep line', `sep=|\r\n${semicolons.replace(/;(?! )/g, '|')}`],
  ])('gives the same rounds %s, also before the inputs are known', async (_, content) => {
    expect(await valuesIn({ 'm.csv': content }, inputs)).toEqual(['Ada|1,5; ok', '007|두\n줄']);
    expect(await idsOf(content, inputs)).toEqual(await idsOf(clean, inputs));
    expect(await idsOf(content, [])).toEqual(await idsOf(clean, inputs));
  });

  test('has its header where the inputs are named, and its rows keep their lines', async () => {
    const items = await itemsIn({ 'm.csv': `sep=;\nSales, by name;2031\nby;Ada\n${semicolons}` }, [...inputs, 'more']);
    expect(items.map(({ label }) => label)).toEqual(['line 5', 'line 6']);
    expect(await idsOf('kind,size\ntitle,1\nbody,2', ['title', 'note'])).toHaveLength(2);
  });

  test('knows a row by its cells with their spaces, as stored journals do', async () => {
    const cells = '[["a","x"],["b"," \\"y\\""]]';
    const digest = createHash('sha256').update(cells).digest('hex').slice(0, 12);
    const content = 'a, b\nx, "y"\nx, "y"\n';
    expect(await valuesIn({ 'm.csv': content }, ['b'])).toEqual(['y', 'y']);
    expect(await idsOf(content, ['b'])).toEqual([`${digest}-1`, `${digest}-2`]);
    expect(await idsOf(content, ['b'], '3')).toEqual([`${digest}-2`]);
  });

  test.each([
    [`${clean}\nBo,a,b\n`, 'm.csv:6: the row has 3 cells'],
    ['name,제목\nAda,"open\n', 'm.csv:2: Quoted field unterminated'],
    ['name,Name\na,b\n', 'two columns have the same name'],
    ['name,제목\n', 'no rows under its header'],
    ['', 'no rows under its header'],
    [`name\n${'a\n'.repeat(10_001)}`, 'more than 10000 items'],
  ])('is refused with the cause, case %#', async (content, message) =>
    expect(await valuesIn({ 'm.csv': content }, inputs)).toContain(message),
  );

  test('gives back any quoted cells, under any titles and with any spaces after its separators', () => {
    const text = fc.array(fc.constantFrom('a', '한', ',', ';', '\t', '"', '\n', ' ')).map((parts) => parts.join(''));
    const cell = fc.tuple(text, text).map((parts) => parts.join('x'));
    const property = fc.property(
      fc.array(fc.tuple(cell, cell), { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      fc.constantFrom('', ' ', '   '),
      fc.array(fc.constantFrom('Report', '', 'By: Ada, Bo; Cy', 'one')),
      (rows, separator, spaces, titles) => {
        const quoted = rows.map((row) => row.map((one) => `"${one.replaceAll('"', '""')}"`));
        const lines = [['one', 'two'], ...quoted].map((row) => row.join(separator + spaces));
        const table = readCsv('m.csv', () => [...titles, ...lines].join('\n'), ['one', 'two']);
        const items = itemsOfTable(table, ['one', 'two'], undefined);
        expect(items.map(({ fields }) => [fields.get('one')?.(), fields.get('two')?.()])).toEqual(rows);
        expect(new Set(items.map(({ id }) => id)).size).toBe(rows.length);
        expect(items[0]?.label).toBe(`line ${titles.length + 2}`);
      },
    );
    fc.assert(property, SEEDED);
  });
});

describe('a row that may not be data', () => {
  const [header, ...data] = ['name;pin;amount', 'Ada;hunter2;1.200,50', 'Bo;swordfish;30,25', 'Cy;opensesame;4'];
  const read = (lines: (string | undefined)[], rows?: string) =>
    valuesIn({ 'm.csv': lines.join('\n') }, ['name'], { rows });

  test.each([
    ['Total;;1.234,75', 'totals'],
    ['TOTAL:;3 people;1.234,75', 'totals'],
    ['합 계;;99', 'totals'],
    [';合計;99', 'totals'],
    ['Gesamtsumme (EUR);;99', 'totals'],
    ['Total général;-;99 €', 'totals'],
    ['Итого;;99', 'totals'],
    ['계;;1234,75', 'totals'],
    ['East total;;1.234,75', 'totals'],
    [';;1.234,75', 'totals'],
    ['Name;PIN;Amount', 'repeats the header'],
    ['* Prices without tax;;', 'a note'],
    ['※ 부가세 별도', 'a note'],
    ['Quelle: Destatis;;', 'a note'],
    ['All of these amounts are only estimates;;', 'a note'],
  ])('is refused, and --rows settles it: %s', async (line, why) => {
    const refusal = await read([header, ...data, line]);
    expect(refusal).toMatch(new RegExp(`^m.csv:5: .*${why}.*--rows 2- takes all, or --rows 2-4 leaves it out`));
    for (const cell of line.split(';').filter((text) => text.length > 1)) expect(refusal).not.toContain(cell);
    expect(await read([header, ...data, line], '2-4')).toEqual(['Ada', 'Bo', 'Cy']);
  });

  test.each([';;EUR', '단위;;원', '-;-;(千円)', ';;widgets', ';;-', '(text);;[per head]'])(
    'may hold units: %s',
    async (line) => {
      expect(await read([header, line, ...data])).toMatch(/^m.csv:2: this looks like a units row.*--rows 3-5 /);
    },
  );

  test('is named with all the others, and is data if --rows says so', async () => {
    const lines = [header, ';;€', data[0], data[1], 'Subtotal;;1230,75', '', data[2], 'Sum;;1234,75'];
    expect(await read(lines)).toMatch(/^m.csv:2: .* m.csv:5: .* m.csv:8: .*--rows 3-4,7 leaves them out/);
    expect(await read(lines, '3, 5-')).toEqual(['Ada', 'Subtotal', 'Cy', 'Sum']);
  });

  test.each([
    'name,year\nAlien,1979\nHeat,1995\nTotal Recall,1990',
    'name,age\nAda,36\nBo,41\nSum,29\n계,31\nSuma,40',
    'name,country,staff\nShell,UK,90\nBP,UK,70\nTotal,France,100',
    'name,meaning\nPart,some\nTotal,all\n합계,모두',
    'name\nTotal\nSum\n* star\nA long line of text that is only data.',
    'name,b\n1,1\n2,2\n3,3',
    'name,count\nAda,1\nBo,2\nCy,3',
    'name,size\nAda,M\nBo,L\nCy,S',
    'name,age\nAda,abc\nBo,41\nCy,7',
    'name,age\nAda,(none)\nBo,41\nCy,7',
    'name,phone\nAda,555\nBo,556\n\nMaria Ruiz,',
    'name,code\n総計子,1\n合計太郎,5\n#1001,',
  ])('is not seen in ordinary data: %j', async (content) =>
    expect(await valuesIn({ 'm.csv': content }, ['name'])).toHaveLength(content.split(/\n+/).length - 1),
  );
});
