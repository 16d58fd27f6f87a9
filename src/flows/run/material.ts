// What a flow is repeated over: the items of a folder, or the rows of a CSV file. They are only ever read.
import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import Papa from 'papaparse';
import { decodeText } from '../../core/decode-text.ts';
import { invalidFile, readBytes, reading, tooMuch } from '../../session/stored.ts';
import { plainName, type Value } from '../file/placeholders.ts';
import { MAX_ROUNDS } from '../file/vocabulary.ts';

const MAX_CSV_BYTES = 20 << 20;
const MAX_COLUMNS = 20_000;
const MAX_TEXT_BYTES = 1 << 20;
/** What file managers and editors leave behind. */
const LITTER = /^(\.|~\$)|~$|^(thumbs\.db|desktop\.ini|__macosx)$/i;
const TEXT_FILE = /\.(txt|md)$/i;

/** A field that an item cannot give, and why. */
export interface Lack {
  readonly lacks: string;
}

/** Each is read only if a flow asks for it. */
export interface Fields {
  get(name: string): (() => Value | Lack) | undefined;
  keys(): Iterable<string>;
}

export interface Piece {
  /** It stays the same when other pieces come or go. A row's is a hash of its cells, so it is never stored as it is. */
  readonly id: string;
  readonly label: string;
  readonly fields: Fields;
}

export interface Material {
  readonly kind: 'folder' | 'csv';
  readonly pieces: readonly Piece[];
}

/** A fixed locale, so that every machine of a sharded run finds the same order. */
const collator = new Intl.Collator('en', { numeric: true });
const naturally = (a: string, b: string): number => collator.compare(a, b) || Number(a > b) - Number(a < b);

const tooManyItems = (path: string): Error => tooMuch(`${path} has more than ${MAX_ROUNDS} items.`, 'Split it.');

const stemOf = (path: string): string => basename(path, extname(path)).normalize('NFC');
const textOf = (file: string, limit: number): string =>
  decodeText(readBytes(file, limit), file).replace(/\r\n?/g, '\n');

function contentsOf(folder: string): { files: string[]; folders: string[] } {
  const paths = reading(folder, () => readdirSync(folder))
    .filter((name) => !LITTER.test(name))
    .sort(naturally)
    .map((name) => join(folder, name));
  const folders = new Set(paths.filter((path) => reading(path, () => statSync(path)).isDirectory()));
  return { files: paths.filter((path) => !folders.has(path)), folders: [...folders] };
}

function pieceOf(path: string, folder: string, all: readonly string[]): Piece {
  const texts = all.filter((file) => TEXT_FILE.test(file));
  const files = all.length > texts.length ? all.filter((file) => !TEXT_FILE.test(file)) : all;
  const fromText = (pick: (lines: string[]) => string) => (): Value | Lack =>
    texts[0] && texts.length === 1
      ? pick(textOf(texts[0], MAX_TEXT_BYTES).trim().split('\n'))
      : { lacks: `it has ${texts.length} text files (.txt or .md), and needs exactly one` };
  const name = basename(path).normalize('NFC');
  const fields = new Map<string, () => Value | Lack>([
    [
      'title',
      fromText(([first = '']) =>
        first.replace(TEXT_FILE.exec(texts[0] ?? '')?.[1]?.toLowerCase() === 'md' ? /^#+\s+/ : '', '').trim(),
      ),
    ],
    ['body', fromText(([, ...rest]) => rest.join('\n').replace(/^\s*\n/, ''))],
    ['folder', () => folder],
    [
      'file',
      () =>
        files[0] && files.length === 1 ? files[0] : { lacks: `it has ${files.length} files, and needs exactly one` },
    ],
    ['files', () => (files.length > 0 ? files : { lacks: 'it has no files' })],
  ]);
  return { id: name, label: name, fields };
}

/** An item is a subfolder or a file. A text file and the files that share its name are one item. */
function readFolder(folder: string): Piece[] {
  const { files, folders } = contentsOf(folder);
  const described = new Set(files.filter((file) => TEXT_FILE.test(file)).map(stemOf));
  const groups = new Map<string, string[]>();
  for (const file of files) {
    const key = described.has(stemOf(file)) ? stemOf(file) : file;
    groups.set(key, [...(groups.get(key) ?? []), file]);
  }
  const leader = (group: readonly string[]): string => group.find((file) => !TEXT_FILE.test(file)) ?? group[0] ?? '';
  return [
    ...[...groups.values()].map((group) => pieceOf(leader(group), folder, group)),
    ...folders.map((inner) => pieceOf(inner, inner, contentsOf(inner).files)),
  ].sort((a, b) => naturally(stemOf(a.id), stemOf(b.id)) || naturally(a.id, b.id));
}

/** The rows that are not empty, each with the line that it starts on. */
function rowsOf(file: string, text: string): { line: number; cells: string[] }[] {
  const rows: { line: number; cells: string[] }[] = [];
  let [counted, line] = [0, 1];
  Papa.parse<string[]>(text, {
    newline: '\n',
    delimitersToGuess: [',', ';', '\t'],
    skipEmptyLines: 'greedy',
    // The fast mode would split the whole text before the first row could be counted.
    fastMode: false,
    step({ data: cells, errors, meta: { cursor } }) {
      const breaksIn = (part: string): number => part.split('\n').length - 1;
      line += breaksIn(text.slice(counted, cursor - 1));
      counted = cursor - 1;
      const start = line - breaksIn(cells.join(''));
      const fault = errors.find(({ type }) => type === 'Quotes');
      if (fault)
        throw invalidFile(`${file}:${Math.max(1, start)}: ${fault.message}.`, 'Inside quotes, write a quote twice.');
      if (rows.length > MAX_ROUNDS) throw tooManyItems(file);
      if (cells.length > MAX_COLUMNS)
        throw tooMuch(`${file}:${start}: more than ${MAX_COLUMNS} cells.`, 'Remove some.');
      rows.push({ line: start, cells });
    },
  });
  return rows;
}

/** The rows share one map of the columns. A map for each would take gigabytes for a wide file. */
const fieldsOfRow = (positions: ReadonlyMap<string, number>, cells: readonly string[]): Fields => ({
  get(name) {
    const index = positions.get(name);
    return index === undefined ? undefined : () => cells[index] ?? '';
  },
  keys: () => positions.keys(),
});

export function parseCsv(file: string, text: string): Piece[] {
  const [header, ...rows] = rowsOf(file, text.replace(/\n$/, ''));
  const columns = header?.cells.map(plainName) ?? [];
  const positions = new Map(columns.flatMap((name, index) => (name ? [[name, index] as const] : [])));
  if (positions.size < columns.filter(Boolean).length)
    throw invalidFile(`${file}:${header?.line}: two columns have the same name.`, 'The first row names the columns.');
  const copies = new Map<string, number>();
  const width = columns.findLastIndex(Boolean) + 1;
  return rows.map(({ line, cells }) => {
    if (cells.length < width || cells.slice(width).some((cell) => cell.trim())) {
      const message = `${file}:${line}: the row has ${cells.length} cells, and the header on line ${header?.line} names ${width}.`;
      throw invalidFile(message, 'The first row names the columns. Put a cell that holds the separator in quotes.');
    }
    const named = [...positions].map(([name, index]) => [name, cells[index] ?? '']);
    // A row is known by what it holds, since its number changes when another is put in above it.
    const digest = createHash('sha256').update(JSON.stringify(named)).digest('hex').slice(0, 12);
    copies.set(digest, (copies.get(digest) ?? 0) + 1);
    return {
      id: `${digest}-${copies.get(digest)}`,
      label: `line ${line}`,
      fields: fieldsOfRow(positions, cells),
    };
  });
}

export function readMaterial(path: string): Material {
  const kind = reading(path, () => statSync(path)).isDirectory() ? 'folder' : 'csv';
  if (/\.(xlsx?|ods|numbers)$/i.test(path))
    throw invalidFile(`${path} is a workbook.`, 'Save its sheet as "CSV UTF-8".');
  const pieces = kind === 'folder' ? readFolder(path) : parseCsv(path, textOf(path, MAX_CSV_BYTES));
  if (pieces.length === 0)
    throw invalidFile(`${path} has no ${kind === 'folder' ? 'items' : 'rows under its header'}.`, 'Check the path.');
  if (pieces.length > MAX_ROUNDS) throw tooManyItems(path);
  return { kind, pieces };
}
