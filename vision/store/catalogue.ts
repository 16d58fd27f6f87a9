// Which recognisers exist: built in, known from models/optional.json, and installed in the user's folder.
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ModelEntry } from '../../src/core/model-store.ts';
import { shippedFile } from '../onnx.ts';
import type { PaddleFiles } from '../read/paddle-recogniser.ts';

export const NETWORK_FILE = 'inference.onnx';
export const SETTINGS_FILE = 'inference.yml';
export const DICTIONARY_FILE = 'dictionary.txt';
/** A name is a folder's too. Folders of unfinished installs start with a dot, and so never match. */
export const MODEL_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export type ModelFile = typeof NETWORK_FILE | typeof SETTINGS_FILE;

export interface KnownModel extends Pick<ModelEntry, 'name' | 'description' | 'languages'> {
  readonly repository: string;
  readonly revision: string;
  readonly sha256: Readonly<Record<ModelFile, string>>;
}

export interface InstalledModel extends PaddleFiles {
  readonly name: string;
  readonly bytes: number;
  /** Changes when the model is replaced. */
  readonly stamp: string;
}

const DEFAULT_MODEL: ModelEntry = {
  name: 'default',
  state: 'built-in',
  description:
    "tapsight's own, for Latin letters and Hangul, pixel fonts included; hands other scripts to the next two",
  languages: ['en', 'english', 'ko', 'korean', 'de', 'es', 'fi', 'fr', 'id', 'it', 'nl', 'pt', 'sv'],
};
export const WORLD_MODEL: ModelEntry = {
  name: 'world',
  state: 'built-in',
  description: "tapsight's own, for Japanese, Traditional Chinese, Cyrillic and more Latin letters",
  languages: 'ja zh-hant ru uk be bg sr pl cs sk sl hr hu ro tr vi lt lv da no is'.split(' '),
};
export const CHINESE_MODEL: ModelEntry = {
  name: 'chinese',
  state: 'built-in',
  description: 'PP-OCRv4, for Simplified Chinese and English',
  languages: ['zh'],
};
export const BUILT_IN = [DEFAULT_MODEL, WORLD_MODEL, CHINESE_MODEL];

export async function knownModels(): Promise<KnownModel[]> {
  return JSON.parse(await readFile(shippedFile('#models/optional.json'), 'utf8'));
}

export async function installedModel(modelsFolder: string, name: string): Promise<InstalledModel | undefined> {
  if (!MODEL_NAME.test(name)) return undefined;
  const [network, settings, plain] = await Promise.all(
    [NETWORK_FILE, SETTINGS_FILE, DICTIONARY_FILE].map(async (file) => {
      const path = join(modelsFolder, name, file);
      const found = await stat(path).catch(() => undefined);
      return found && { path, size: found.size, changed: found.ctimeMs };
    }),
  );
  const dictionary = settings ?? plain;
  if (!network || !dictionary) return undefined;
  const stamp = `${network.path} ${network.changed}`;
  return { name, network: network.path, dictionary: dictionary.path, bytes: network.size + dictionary.size, stamp };
}

export async function installedModels(modelsFolder: string): Promise<InstalledModel[]> {
  const names = await readdir(modelsFolder).catch(() => []);
  const models = await Promise.all(names.sort().map((name) => installedModel(modelsFolder, name)));
  return models.filter((model) => model !== undefined);
}
