// What `init` writes: a first flow, and a CI job that runs it.
import { existsSync, readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PAGE_FAILED } from '../../core/audit/error-lines.ts';
import { badArgs } from '../../core/errors.ts';
import { mapTexts } from '../../core/texts.ts';
import { writeWhole } from '../../session/files.ts';
import { invalidFile } from '../../session/stored.ts';
import { literally } from '../file/placeholders.ts';
import { launchFault } from '../file/step.ts';
import { FLOW_VERSION } from '../file/vocabulary.ts';
import { yamlOf } from '../record/save.ts';

const FLOW = join('flows', 'first.yaml');
const JOB = join('.github', 'workflows', 'tapsight.yml');

export interface Subject {
  /** A program, a phone app's package or a URL. With none, the flow fills in a sample page. */
  readonly program?: string | undefined;
  readonly args: readonly string[];
  readonly device?: string | undefined;
}

const template = (name: string): string =>
  readFileSync(fileURLToPath(import.meta.resolve(`#templates/${name}`)), 'utf8');

function flowFor({ program = '', args, device }: Subject): string {
  const isPage = /^(https?|file):/i.test(program) || /\.html?$/i.test(program);
  const fault = isPage ? undefined : launchFault({ program: literally(program), args });
  if (fault) throw badArgs(`A flow ${fault}.`, 'Name the program itself.');
  if (isPage && (args.length > 0 || /^[^/]*\/\/[^/]*@/.test(program)))
    throw badArgs("A page's address takes no arguments and no password.", 'Give the address alone.');
  const isPhone = device?.startsWith('android');
  const start = isPage
    ? { open: program }
    : { launch: program, ...(args.length > 0 && { args }), ...(!isPhone && { private: true }) };
  const flow = {
    version: FLOW_VERSION,
    name: `${isPage ? 'The page' : basename(program, isPhone ? '' : extname(program))} shows something`,
    tags: ['smoke'],
    ...((device ?? isPage) && { device: device ?? 'browser' }),
    start: [mapTexts(start, literally)],
    steps: [isPage ? { audit: 'log-error', saying: PAGE_FAILED } : { audit: 'crash' }, { audit: 'blank-screen' }],
  };
  return `${yamlOf(flow)}  # Go on with your own steps, such as:\n  # - click: Play\n  # - expect: Level 1\n`;
}

/** Gives the paths of what it wrote. It writes nothing if one of them is taken. */
export function writeStarter(folder: string, subject: Subject): string[] {
  const own = subject.program
    ? { [FLOW]: flowFor(subject) }
    : { [FLOW]: template('first.yaml'), [join('flows', 'sample.html')]: template('sample.html') };
  // A hosted runner has no phone.
  const files = Object.entries({
    ...own,
    ...(!subject.device?.startsWith('android') && { [JOB]: template('job.yml') }),
  });
  const taken = files.find(([path]) => existsSync(join(folder, path)));
  if (taken)
    throw invalidFile(`${join(folder, taken[0])} is there already. Nothing was written.`, 'Move it away first.');
  for (const [path, text] of files) writeWhole(join(folder, path), text);
  return files.map(([path]) => path);
}
