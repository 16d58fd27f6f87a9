// Parses one workbook in a thread of its own, which bounds its memory and keeps the session answering meanwhile.
import { parentPort, workerData } from 'node:worker_threads';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import AdmZip from 'adm-zip';
import { readXlsx } from 'hucre/xlsx';
import { messageOf } from '../../core/errors.ts';
import { plainName } from '../file/placeholders.ts';
import type { Row } from './row.ts';
import { rowsOfSheet } from './sheet-rows.ts';

export interface Request {
  readonly bytes: Uint8Array;
  readonly sheet: string | undefined;
  readonly maxUnpackedBytes: number;
}

export interface SheetRows {
  readonly name: string;
  readonly rows: readonly Row[];
}

export type Answer =
  | { readonly kind: 'unreadable' }
  | { readonly kind: 'too-large'; readonly why: string }
  | {
      readonly kind: 'read';
      readonly shown: readonly string[];
      readonly hidden: readonly string[];
      /** The one that was asked for, or else all that show. */
      readonly sheets: readonly SheetRows[];
    };

/** Deflate makes no more than this of one byte. */
const MAX_RATIO = 1032;

/** hucre stops unpacking a part at the size that it declares, unless that is 0. Nothing is unpacked here. */
const unpackedSize = (zip: AdmZip): number =>
  zip.getEntries().reduce((sum, { header }) => sum + (header.size || header.compressedSize * MAX_RATIO), 0);

/** The number formats that the workbook spells out. hucre does not tell them from the built-in ones. */
function declaredFormats(zip: AdmZip): Set<string> {
  const styles = zip.readAsText('xl/styles.xml');
  const childrenOf = (parent: XmlElement | null | undefined): XmlElement[] =>
    parent?.children.filter((child) => child instanceof XmlElement) ?? [];
  const list = styles ? childrenOf(parseXml(styles).root).find(({ name }) => name.endsWith('numFmts')) : undefined;
  return new Set(childrenOf(list).flatMap(({ attributes }) => attributes.formatCode ?? []));
}

async function read({ bytes, sheet, maxUnpackedBytes }: Request): Promise<Answer> {
  const zip = new AdmZip(Buffer.from(bytes));
  if (unpackedSize(zip) > maxUnpackedBytes)
    return { kind: 'too-large', why: `it unpacks to more than ${maxUnpackedBytes >> 20} MiB` };
  const [shown, hidden]: [string[], string[]] = [[], []];
  await readXlsx(bytes, {
    sheets(info) {
      (info.hidden || info.veryHidden ? hidden : shown).push(info.name);
      return false;
    },
  });
  const byName = [...shown, ...hidden].find((name) => plainName(name) === plainName(sheet ?? ''));
  const wanted = sheet === undefined ? shown : [byName ?? shown[Number(sheet) - 1]];
  const workbook = await readXlsx(bytes, { readStyles: true, sheets: ({ name }) => wanted.includes(name) });
  const display = { is1904: workbook.dateSystem === '1904', declaredFormats: declaredFormats(zip) };
  const sheets = workbook.sheets.map((one) => ({ name: one.name, rows: rowsOfSheet(one, display) }));
  return { kind: 'read', shown, hidden, sheets };
}

/** The libraries' messages are not passed on, since they may quote a cell. */
const answerTo = (error: unknown): Answer =>
  /spans \d+ rows x \d+ columns/.test(messageOf(error))
    ? { kind: 'too-large', why: 'a sheet spans more than 20 million cells' }
    : { kind: 'unreadable' };

parentPort?.postMessage(await read(workerData).catch(answerTo));
