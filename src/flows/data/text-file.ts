// Text files of input data, in the encoding that the user names. Nothing is guessed.
import { decodeText } from '../../core/decode-text.ts';
import { badArgs } from '../../core/errors.ts';
import { invalidFile, readBytes } from '../../session/stored.ts';

/** Gives the text with `\n` for every line break. */
export type ReadText = (file: string, maxBytes: number) => string;

/** Undefined if the bytes are not text in its encoding. */
type Decode = (bytes: Buffer) => string | undefined;

const EXAMPLES = 'cp949, shift_jis, gbk or windows-1252';

function decodeUnicode(bytes: Buffer): string | undefined {
  try {
    return decodeText(bytes, 'The file');
  } catch {
    return undefined;
  }
}

/** Node's own decoder lacks most of CP949's Hangul, and some versions of it read Windows-1252 as Latin-1. */
async function decoderOf(encoding: string): Promise<Decode> {
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(encoding))
    throw badArgs(`There is no encoding "${encoding}".`, `Give --encoding a name such as ${EXAMPLES}.`);
  return (bytes) => {
    const text = iconv.decode(bytes, encoding);
    return text.includes('\ufffd') ? undefined : text;
  };
}

export async function textReader(encoding: string | undefined): Promise<ReadText> {
  const decode = encoding === undefined ? decodeUnicode : await decoderOf(encoding);
  return (file, maxBytes) => {
    const text = decode(readBytes(file, maxBytes));
    // UTF-16 with no byte order mark is often valid UTF-8, with a zero between the letters from its first line on.
    if (text === undefined || text.split('\n', 1)[0]?.includes('\0')) {
      const hint = `Name its encoding with --encoding, such as ${EXAMPLES}. Or save it as UTF-8.`;
      throw invalidFile(`${file} is not ${encoding ?? 'UTF-8'} text.`, hint);
    }
    return text.replace(/\r\n?/g, '\n');
  };
}
