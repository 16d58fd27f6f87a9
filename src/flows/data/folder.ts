// The items of a folder: its subfolders and its files.
import { readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { invalidFile, reading } from '../../session/stored.ts';
import type { Value } from '../file/placeholders.ts';
import { MAX_ROUNDS } from '../file/vocabulary.ts';
import { type DataItem, type Lack, tooManyItems } from './item.ts';
import type { ReadText } from './text-file.ts';

const MAX_TEXT_BYTES = 1 << 20;
/** What file managers and editors leave behind. */
const LITTER = /^(\.|~\$)|~$|^(thumbs\.db|desktop\.ini|__macosx)$/i;
const TEXT_FILE = /\.(txt|md)$/i;

/** A fixed locale, so that every machine of a sharded run finds the same order. */
const collator = new Intl.Collator('en', { numeric: true });
const naturally = (a: string, b: string): number => collator.compare(a, b) || Number(a > b) - Number(a < b);

const stemOf = (path: string): string => basename(path, extname(path)).normalize('NFC');

function contentsOf(folder: string): { files: string[]; folders: string[] } {
  const paths = reading(folder, () => readdirSync(folder))
    .filter((name) => !LITTER.test(name))
    .sort(naturally)
    .map((name) => join(folder, name));
  const folders = new Set(paths.filter((path) => reading(path, () => statSync(path)).isDirectory()));
  return { files: paths.filter((path) => !folders.has(path)), folders: [...folders] };
}

function itemOf(path: string, folder: string, all: readonly string[], readText: ReadText): DataItem {
  const texts = all.filter((file) => TEXT_FILE.test(file));
  const files = all.length > texts.length ? all.filter((file) => !TEXT_FILE.test(file)) : all;
  const fromText = (pick: (lines: string[]) => string) => (): Value | Lack =>
    texts[0] && texts.length === 1
      ? pick(readText(texts[0], MAX_TEXT_BYTES).trim().split('\n'))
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
export function readFolder(folder: string, readText: ReadText): DataItem[] {
  const { files, folders } = contentsOf(folder);
  const described = new Set(files.filter((file) => TEXT_FILE.test(file)).map(stemOf));
  const groups = new Map<string, string[]>();
  for (const file of files) {
    const key = described.has(stemOf(file)) ? stemOf(file) : file;
    groups.set(key, [...(groups.get(key) ?? []), file]);
  }
  if (groups.size + folders.length === 0) throw invalidFile(`${folder} has no items.`, 'Check the path.');
  if (groups.size + folders.length > MAX_ROUNDS) throw tooManyItems(folder);
  const leader = (group: readonly string[]): string => group.find((file) => !TEXT_FILE.test(file)) ?? group[0] ?? '';
  return [
    ...[...groups.values()].map((group) => itemOf(leader(group), folder, group, readText)),
    ...folders.map((inner) => itemOf(inner, inner, contentsOf(inner).files, readText)),
  ].sort((a, b) => naturally(stemOf(a.id), stemOf(b.id)) || naturally(a.id, b.id));
}
