// Airtest's image matching, in a Python process of its own. It is installed from PyPI on first use.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Point } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { scratchFolder } from '../measure.ts';
import { opened } from './template-trials.ts';

const VERSION = '1.4.3';
const ENVIRONMENT = fileURLToPath(new URL('../../.cache/airtest', import.meta.url));
const PYTHON = join(ENVIRONMENT, 'bin', 'python');
const SCRIPT = fileURLToPath(new URL('airtest_peer.py', import.meta.url));

export interface Answer {
  /** The middle of each match. */
  readonly places: readonly Point[];
  readonly wallMs: number;
  readonly cpuMs: number;
}

export interface Airtest {
  search(picture: Picture, template: Picture): Promise<Answer>;
  stop(): void;
}

function install(): void {
  const { stdout } = spawnSync(PYTHON, ['-c', 'import airtest; print(airtest.__version__)'], { encoding: 'utf8' });
  if (stdout?.trim() === VERSION) return;
  execFileSync('python3', ['-m', 'venv', ENVIRONMENT], { stdio: 'inherit' });
  execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', `airtest==${VERSION}`], { stdio: 'inherit' });
}

export function startAirtest(): Airtest {
  install();
  const scratch = scratchFolder();
  const child = spawn(PYTHON, [SCRIPT], { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /** Airtest reads a template from its file in every search. With no compression, that costs next to nothing. */
  async function saved(picture: Picture, name: string): Promise<string> {
    await opened(picture).removeAlpha().png({ compressionLevel: 0 }).toFile(join(scratch, name));
    return join(scratch, name);
  }

  return {
    async search(picture, template) {
      const files = [await saved(picture, 'screen.png'), await saved(template, 'template.png')];
      child.stdin.write(`${JSON.stringify(files)}\n`);
      const { done, value } = await answers.next();
      if (done) throw new Error('The process that times Airtest has ended.');
      return JSON.parse(value);
    },
    stop() {
      child.kill();
      rmSync(scratch, { recursive: true });
    },
  };
}
