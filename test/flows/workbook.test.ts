// The workbooks are written as XML here, so that the library that reads them does not also write them.
import AdmZip from 'adm-zip';
import { expect, test } from 'vitest';
import { itemsIn, valuesIn } from './data-support.ts';

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONSHIP = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** Text, a number, or the XML of a cell from its attributes on. */
type Cell = string | number | { readonly xml: string };

interface Sheet {
  readonly rows: readonly (readonly Cell[])[];
  readonly state?: string;
  readonly hiddenRow?: number;
  readonly merge?: string;
}

interface Extras {
  /** A cell's `s` counts these from 1. A number is a built-in format. */
  readonly formats?: readonly (string | number)[];
  readonly strings?: string;
  readonly is1904?: boolean;
}

function cellXml(cell: Cell): string {
  if (typeof cell === 'object') return cell.xml;
  return typeof cell === 'number' ? `><v>${cell}</v>` : cell ? `t="inlineStr"><is><t>${cell}</t></is>` : '>';
}

function sheetXml({ rows, hiddenRow, merge }: Sheet): string {
  const data = rows.map((cells, index) => {
    const row = index + 1;
    const inner = cells.map((cell, column) => `<c r="${'ABCD'[column]}${row}" ${cellXml(cell)}</c>`);
    return `<row r="${row}" hidden="${row === hiddenRow}">${inner.join('')}</row>`;
  });
  const merges = merge ? `<mergeCells><mergeCell ref="${merge}"/></mergeCells>` : '';
  return `<worksheet ${MAIN}><sheetData>${data.join('')}</sheetData>${merges}</worksheet>`;
}

function zipOf(sheets: Record<string, Sheet>, { formats = [], strings = '', is1904 = false }: Extras = {}): AdmZip {
  const links = (targets: string[][]): string =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
      .map(([type, target], id) => `<Relationship Id="r${id}" Type="${RELATIONSHIP}/${type}" Target="${target}"/>`)
      .join('')}</Relationships>`;
  const all = Object.entries(sheets);
  const tabs = all.map(
    ([name, { state = 'visible' }], id) => `<sheet name="${name}" sheetId="${id + 1}" state="${state}" r:id="r${id}"/>`,
  );
  const codes = formats.map((code, at) =>
    typeof code === 'string' ? `<numFmt numFmtId="${164 + at}" formatCode='${code}'/>` : '',
  );
  const styles = formats.map((code, at) => `<xf numFmtId="${typeof code === 'string' ? 164 + at : code}"/>`);
  const parts = {
    '[Content_Types].xml': '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONSHIP}"><workbookPr date1904="${is1904}"/><sheets>${tabs.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links([
      ...all.map((_, id) => ['worksheet', `worksheets/${id}.xml`]),
      ['styles', 'styles.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
    ]),
    'xl/styles.xml': `<styleSheet ${MAIN}><numFmts>${codes.join('')}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst ${MAIN}>${strings}</sst>`,
    ...Object.fromEntries(all.map(([, sheet], id) => [`xl/worksheets/${id}.xml`, sheetXml(sheet)])),
  };
  const zip = new AdmZip();
  for (const [name, xml] of Object.entries(parts)) zip.addFile(name, Buffer.from(xml));
  return zip;
}

const workbook = (...given: Parameters<typeof zipOf>) => ({ 'm.xlsx': zipOf(...given).toBuffer() });

async function expectDisplayed(cases: [number, string | number, string][], is1904 = false): Promise<void> {
  const rows = [['value'], ...cases.map(([value], at) => [{ xml: `s="${at + 1}"><v>${value}</v>` }])];
  const files = workbook({ Data: { rows } }, { formats: cases.map(([, code]) => code), is1904 });
  expect(await valuesIn(files, ['value'])).toEqual(cases.map(([, , text]) => text));
}

test('numbers and dates are read as they are displayed', async () => {
  await expectDisplayed([
    [7, '000', '007'],
    [1234.5, 4, '1,234.50'],
    [0.125, '0.0%', '12.5%'],
    [1.005, 2, '1.01'],
    [-12, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', '$(12.00)'],
    [1012345678, '000\\-0000\\-0000', '010-1234-5678'],
    [880123456789, 0, '880123456789'],
    [0.1 + 0.2, 0, '0.3'],
    [45352, 'dd\\.mm\\.yyyy', '01.03.2024'],
    [45352, 'yyyy"년" m"월" d"일"', '2024년 3월 1일'],
    [45352.75, 18, '6:00 PM'],
    [1.5, 46, '36:00:00'],
  ]);
  await expectDisplayed(
    [
      [43890, 'm/d/yyyy', '3/1/2024'],
      [1.5, '[h]:mm', '36:00'],
    ],
    true,
  );
});

test("a date whose order depends on the reader's region is read as ISO 8601", () =>
  expectDisplayed([
    [45352, 14, '2024-03-01'],
    [45352.75, 22, '2024-03-01 18:00'],
    [45352, 31, '2024-03-01'],
    [45352, '[$-F800]dddd, mmmm dd, yyyy', '2024-03-01'],
  ]));

test('rich text, booleans and the saved results of formulas are read', async () => {
  const strings =
    '<si><r><t xml:space="preserve">Bold </t></r><r><t>and plain</t></r></si><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>';
  const cells = [
    't="s"><v>0</v>',
    't="s"><v>1</v>',
    't="b"><v>1</v>',
    '><f>2*3</f><v>6</v>',
    't="str"><f>B1</f><v>a</v>',
  ];
  const files = workbook({ Data: { rows: [['value'], ...cells.map((xml) => [{ xml }])] } }, { strings });
  expect(await valuesIn(files, ['value'])).toEqual(['Bold and plain', '東京', 'TRUE', '6', 'a']);
});

test('a cell with no value of its own is refused only where it is used', async () => {
  const rows = [
    ['name', 'value'],
    ['Ada', { xml: 't="e"><f>NA()</f><v>#N/A</v>' }],
    ['Bo', { xml: '><f>1+1</f>' }],
    ['Cy', 4111111111111110],
    ['Di', 'East'],
    ['Ed', ''],
  ];
  const items = await itemsIn(workbook({ Data: { rows, merge: 'B5:B6' } }), ['name']);
  expect(items.map(({ fields }) => fields.get('name')?.())).toEqual(['Ada', 'Bo', 'Cy', 'Di', 'Ed']);
  const [error, unsaved, long, first, merged] = items.map(({ fields }) => fields.get('value'));
  expect(error).toThrow('sheet "Data": the cell B2 holds the error #N/A');
  expect(unsaved).toThrow('B3 has a formula with no saved result');
  expect(long).toThrow('B4 holds a number of more than 15 digits');
  expect(first?.()).toBe('East');
  expect(merged).toThrow('B6 is merged into B5');
});

test('titles and notes beside the table are passed over, and hidden rows and sums need --rows', async () => {
  const sum = { xml: '><f>SUM(B4:B6)</f><v>12</v>' };
  const rows = [['Report'], [], ['Name', 'n'], ['Ada', 1, '', 'Ask Bo'], ['Bo', 4], ['Cy', 7], ['Kopā', sum]];
  const files = workbook({ Data: { rows, hiddenRow: 5, merge: 'A1:B1' } });
  expect(await valuesIn(files, ['name'])).toMatch(/row 5: this row is hidden.*row 7: .*totals.*--rows 4,6 leaves/);
  const items = await itemsIn(files, ['name'], { rows: '4,6' });
  const fromCsv = await itemsIn({ 'm.csv': 'name,n\nAda,1\nCy,7' }, ['name']);
  expect(items.map(({ id, label }) => [id, label])).toEqual([
    [fromCsv[0]?.id, 'row 4'],
    [fromCsv[1]?.id, 'row 6'],
  ]);
});

test('a header cell that is merged over two columns of data is refused', async () => {
  const rows = [['name'], ['Ada', 'Lovelace']];
  expect(await valuesIn(workbook({ Data: { rows, merge: 'A1:B1' } }), ['name'])).toContain('B1 is merged into A1');
});

test('the sheet is the one that is asked for, or the only one that names the inputs', async () => {
  const files = workbook({
    Old: { rows: [['name'], ['Zed']], state: 'hidden' },
    Notes: { rows: [['city'], ['Oslo']] },
    People: { rows: [['name'], ['Ada']] },
    Towns: { rows: [['city'], ['Bern']] },
  });
  expect(await valuesIn(files, ['name'])).toEqual(['Ada']);
  expect(await valuesIn(files, ['name'], { sheet: 'old' })).toEqual(['Zed']);
  expect(await valuesIn(files, ['city'], { sheet: '3' })).toEqual(['Bern']);
  expect(await valuesIn(files, ['city'])).toMatch(/"Notes", "Towns" name the flow's inputs.*--sheet/);
  expect(await valuesIn(files, [], { sheet: '4' })).toMatch(/no sheet "4".*"People", "Towns". Hidden: "Old"/);
});

test('a file that is no workbook, or that unpacks to too much, is refused', async () => {
  expect(await valuesIn({ 'm.xlsx': 'name\nAda' }, [])).toContain('cannot be read as an .xlsx workbook');
  const zip = zipOf({ Data: { rows: [['name'], ['Ada']] } });
  zip.updateFile('xl/sharedStrings.xml', Buffer.alloc(65 << 20, ' '));
  expect(await valuesIn({ 'm.xlsx': zip.toBuffer() }, [])).toContain('it unpacks to more than 64 MiB');
});
