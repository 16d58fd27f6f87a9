// The folder of a run: its map, its report, and the pictures and flows that they name.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeWhole } from '../../session/files.ts';
import { invalidFile, parseStored, readBytes } from '../../session/stored.ts';
import { type AppMap, type Finding, MAP, mapSchema, originalOf, type Screen } from './format.ts';

const MAX_MAP_BYTES = 100 << 20;
const NAMES = { map: 'map.json', report: 'report.html', screens: 'screens', findings: 'findings', crops: 'crops' };

export class RunFolder {
  readonly path: string;

  /** `path` is the folder, or the map in it. */
  constructor(path: string) {
    this.path = basename(path) === NAMES.map ? dirname(path) : path;
  }

  get map(): string {
    return join(this.path, NAMES.map);
  }

  get report(): string {
    return join(this.path, NAMES.report);
  }

  crop = (name: string): string => join(this.path, NAMES.crops, name);

  /** As a finding's flow names it. */
  cropFromFlow = (name: string): string => `../${NAMES.crops}/${name}`;

  picture = (screen: Screen): string => join(this.path, NAMES.screens, `${originalOf(screen)}.jpg`);

  finding = ({ number, kind }: Finding, suffix: 'yaml' | 'jpg' | 'webp'): string =>
    join(this.path, NAMES.findings, `${number}-${kind}.${suffix}`);

  load(): AppMap {
    if (!existsSync(this.map))
      throw invalidFile(`There is no map in ${this.path}.`, 'Name the --out folder of an earlier `explore`.');
    return parseStored(this.map, new TextDecoder().decode(readBytes(this.map, MAX_MAP_BYTES)), MAP, mapSchema);
  }

  /** The map to go on with. A new run never overwrites files that are not its own. */
  loadIfBegun(): AppMap | undefined {
    if (existsSync(this.map)) return this.load();
    if (existsSync(this.path) && !statSync(this.path).isDirectory())
      throw invalidFile(`${this.path} is a file.`, 'Give --out a folder.');
    const taken = Object.values(NAMES).find((name) => existsSync(join(this.path, name)));
    if (taken) throw invalidFile(`${this.path} has no map, but holds a ${taken}.`, 'Give --out another folder.');
    return undefined;
  }

  save(map: AppMap): void {
    writeWhole(this.map, JSON.stringify({ ...MAP, ...map }));
  }
}
