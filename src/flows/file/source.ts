// A flow's YAML, with the line of everything in it.
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { messageOf, type TapsightError } from '../../core/errors.ts';
import { invalidFile } from '../../session/stored.ts';

export type Path = readonly PropertyKey[];

const SEE_DOCS = 'See docs/flows.md, or `tapsight flow schema`.';

type Issue = z.core.$ZodIssue;

/** The faults of each thing that a union allows, with those of a union inside it. */
const branchesOf = (issues: readonly Issue[]): (readonly Issue[])[] =>
  issues[0]?.code === 'invalid_union' && issues[0].path.length === 0 ? issues[0].errors.flatMap(branchesOf) : [issues];

const straysIn = (issues: readonly Issue[]): number =>
  issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : [])).length;

/** Of the ways that a union can fail, the one that knows the most keys says best what was meant. */
function deepest(issue: Issue): Issue {
  if (issue.code !== 'invalid_union') return issue;
  const [closest = []] = issue.errors
    .flatMap(branchesOf)
    .filter((issues) => !issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0))
    .sort((a, b) => straysIn(a) - straysIn(b) || a.length - b.length);
  const [inner] = closest;
  return inner ? deepest({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

export class Source {
  readonly file: string;
  /** Every scalar is text, so that `007`, `1.10` and `no` are typed as they were written. */
  readonly data: unknown;
  readonly #document: Document;
  readonly #lines = new LineCounter();

  constructor(file: string, text: string) {
    this.file = file;
    // The pretty errors quote the line, which may hold a password.
    this.#document = parseDocument(text.replace(/\r\n?/g, '\n'), {
      schema: 'failsafe',
      lineCounter: this.#lines,
      prettyErrors: false,
      logLevel: 'error',
    });
    const [error] = [...this.#document.errors, ...this.#document.warnings];
    const hint = 'Indent with spaces, and put text with a colon, a # or braces in quotes.';
    if (error?.code === 'MULTIPLE_DOCS')
      throw invalidFile(`${file} holds several YAML documents.`, 'Keep one flow in a file.');
    if (error) throw invalidFile(`${file}:${this.#lines.linePos(error.pos[0]).line}: ${error.message}.`, hint);
    try {
      this.data = this.#document.toJS();
      // An alias can make a node hold itself, and no walk of that would end.
      JSON.stringify(this.data);
    } catch (thrown) {
      throw invalidFile(`${file}:1: ${messageOf(thrown).split('\n')[0]}.`, 'Check its anchors and aliases.');
    }
  }

  /** As in `post.yaml:12`. What is missing has the line of what should hold it. */
  place(path: Path): string {
    let [node, offset]: [unknown, number] = [this.#document.contents, 0];
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const start = pair?.key ?? node;
      offset = (isNode(start) ? start.range?.[0] : undefined) ?? offset;
    }
    return `${this.file}:${this.#lines.linePos(offset).line || 1}`;
  }

  fault(path: Path, message: string, hint = SEE_DOCS): TapsightError {
    return invalidFile(`${this.place(path)}: ${message}`, hint);
  }

  unknownKey(path: Path, key: string, known?: readonly string[]): TapsightError {
    const hint = key === key.toLowerCase() ? known && `Known here: ${known.join(', ')}.` : 'Keys are in lower case.';
    return this.fault([...path, key], `unknown key ${JSON.stringify(key.slice(0, 40))}.`, hint);
  }

  /** `value` is what stands at `path`. */
  parse<T>(schema: z.ZodType<T>, value: unknown, path: Path): T {
    const { data, error } = schema.safeParse(value, {
      error: ({ input }) => (input === undefined ? 'is missing' : undefined),
    });
    if (!error) return data;
    // A misspelt key is also a missing one, and the spelling is what needs fixing.
    const issues = error.issues.map(deepest);
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue);
    const at = [...path, ...issue.path];
    if (issue.code === 'unrecognized_keys') throw this.unknownKey(at, issue.keys[0] ?? '');
    throw this.fault(at, `${String(at.findLast((key) => typeof key === 'string') ?? 'the flow')}: ${issue.message}.`);
  }
}
