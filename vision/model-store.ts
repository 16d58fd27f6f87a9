// Adds, lists and removes the user's recognisers. A model is put together in a hidden folder and renamed into place.
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, TapsightError } from '../src/core/errors.ts';
import { whole } from '../src/core/geometry.ts';
import type { AddModelOptions, ModelEntry, ModelStore } from '../src/core/model-store.ts';
import { openPaddleRecogniser, type PaddleFiles } from './read/paddle-recogniser.ts';
import {
  BUILT_IN,
  DICTIONARY_FILE,
  installedModel,
  installedModels,
  type KnownModel,
  knownModels,
  MODEL_NAME,
  NETWORK_FILE,
  SETTINGS_FILE,
} from './store/catalogue.ts';
import { DEADLINES, type Deadlines, download, MAX_MODEL_BYTES, tooLarge, verify } from './store/hub.ts';

const FOLDER_HINT = `The folder must hold one PP-OCR recogniser (.onnx), and its ${SETTINGS_FILE} or one dictionary (.txt).`;
const STAGING = '.adding-';
/** An install cannot take this long, so a hidden folder of this age was left by a process that was killed. */
const ABANDONED_AFTER_MS = 24 * 3_600_000;

interface Contents {
  readonly network: Uint8Array;
  readonly dictionary: Uint8Array;
  readonly dictionaryFile: string;
}

async function fromFolder(
  folder: string,
  known: KnownModel | undefined,
  { onProgress }: AddModelOptions,
): Promise<Contents> {
  try {
    const files = await readdir(folder);
    const read = async (usualName: string, extension: string): Promise<Uint8Array> => {
      const [file, ...others] = files.includes(usualName)
        ? [usualName]
        : files.filter((name) => name.endsWith(extension));
      if (!file || others.length > 0) throw new Error(`it holds ${file ? 'more than one' : 'no'} ${extension} file`);
      const found = await stat(join(folder, file));
      if (!found.isFile()) throw new Error(`${file} is not a regular file`);
      if (found.size > MAX_MODEL_BYTES) throw tooLarge(file);
      const bytes = await readFile(join(folder, file));
      const pinned = (usualName === NETWORK_FILE || usualName === SETTINGS_FILE) && known?.sha256[usualName];
      if (pinned) verify(file, bytes, pinned);
      onProgress?.({ file, receivedBytes: bytes.length, totalBytes: bytes.length });
      return bytes;
    };
    const dictionaryFile = files.includes(SETTINGS_FILE) ? SETTINGS_FILE : DICTIONARY_FILE;
    return {
      network: await read(NETWORK_FILE, '.onnx'),
      dictionary: await read(dictionaryFile, '.txt'),
      dictionaryFile,
    };
  } catch (cause) {
    if (cause instanceof TapsightError) throw cause;
    throw new TapsightError('INVALID_FILE', `No model can be added from ${folder}: ${messageOf(cause)}.`, {
      hint: FOLDER_HINT,
      cause,
    });
  }
}

/** Reads a blank line, which shows that the network runs and that the dictionary is its own. */
async function tryOut(files: PaddleFiles): Promise<void> {
  const blank = { width: 96, height: 32, data: new Uint8Array(4 * 96 * 32) };
  const recogniser = await openPaddleRecogniser(files, FOLDER_HINT);
  await recogniser.read(blank, whole(blank)).finally(recogniser.release);
}

async function storing(folder: string, change: () => Promise<void>): Promise<void> {
  await change().catch((cause) => {
    if (cause instanceof TapsightError) throw cause;
    throw new TapsightError('STORAGE_FAILED', `${folder} could not be changed: ${messageOf(cause)}.`, {
      hint: 'Make sure that you can write there and that the disk has room, or set TAPSIGHT_HOME.',
      cause,
    });
  });
}

async function sweep(modelsFolder: string): Promise<void> {
  for (const name of (await readdir(modelsFolder)).filter((entry) => entry.startsWith(STAGING))) {
    const found = await stat(join(modelsFolder, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > ABANDONED_AFTER_MS)
      await rm(join(modelsFolder, name), { recursive: true, force: true });
  }
}

async function install(modelsFolder: string, name: string, contents: Contents): Promise<void> {
  await mkdir(modelsFolder, { recursive: true });
  await sweep(modelsFolder);
  const staging = await mkdtemp(join(modelsFolder, STAGING));
  try {
    const [fresh, target] = [join(staging, name), join(modelsFolder, name)];
    const files = { network: join(fresh, NETWORK_FILE), dictionary: join(fresh, contents.dictionaryFile) };
    await mkdir(fresh);
    await writeFile(files.network, contents.network, { flush: true });
    await writeFile(files.dictionary, contents.dictionary, { flush: true });
    await tryOut(files);
    if (await stat(target).catch(() => undefined)) await rename(target, join(staging, '.replaced'));
    await rename(fresh, target);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

function checkName(name: string): void {
  if (BUILT_IN.some((model) => model.name === name)) {
    throw new TapsightError('INVALID_ARGS', `The model ${name} is built in, and cannot be added or removed.`, {
      hint: '`tapsight models list` shows the others.',
    });
  }
  if (!MODEL_NAME.test(name)) {
    throw new TapsightError('INVALID_ARGS', `${JSON.stringify(name)} cannot be a model's name.`, {
      hint: 'Use up to 64 lower-case letters, digits, - and _.',
    });
  }
}

function entryOf(name: string, known: KnownModel | undefined, bytes?: number): ModelEntry {
  const { description = 'Added from a folder', languages = [] } = known ?? {};
  return {
    name,
    description,
    languages,
    ...(bytes === undefined ? { state: 'available' } : { state: 'installed', bytes }),
  };
}

export interface ModelStoreOptions {
  readonly modelsFolder: string;
  readonly deadlines?: Deadlines;
  /** The models that can be downloaded; by default those of models/optional.json. */
  readonly catalogue?: () => Promise<KnownModel[]>;
}

export function createModelStore({
  modelsFolder,
  deadlines = DEADLINES,
  catalogue = knownModels,
}: ModelStoreOptions): ModelStore {
  return {
    async list() {
      const [known, installed] = await Promise.all([catalogue(), installedModels(modelsFolder)]);
      const named = (wanted: string) => (model: { name: string }) => model.name === wanted;
      return [
        ...BUILT_IN,
        ...installed.map(({ name, bytes }) => entryOf(name, known.find(named(name)), bytes)),
        ...known.filter(({ name }) => !installed.some(named(name))).map((model) => entryOf(model.name, model)),
      ];
    },

    async add(name, options = {}) {
      checkName(name);
      const models = await catalogue();
      const known = models.find((model) => model.name === name);
      let contents: Contents;
      if (options.from !== undefined) contents = await fromFolder(options.from, known, options);
      else if (known) {
        const dictionary = await download(known, SETTINGS_FILE, options, deadlines);
        contents = {
          dictionary,
          dictionaryFile: SETTINGS_FILE,
          network: await download(known, NETWORK_FILE, options, deadlines),
        };
      } else {
        throw new TapsightError('INVALID_ARGS', `No model named ${name} is known.`, {
          hint: `Choose one of ${models.map((model) => model.name).join(', ')}, or add your own from a folder.`,
        });
      }
      options.signal?.throwIfAborted();
      await storing(modelsFolder, () => install(modelsFolder, name, contents));
      return entryOf(name, known, contents.network.length + contents.dictionary.length);
    },

    async remove(name) {
      checkName(name);
      if (!(await installedModel(modelsFolder, name))) {
        throw new TapsightError('MODEL_UNAVAILABLE', `The model ${name} is not installed.`, {
          hint: '`tapsight models list` shows those that are.',
        });
      }
      await storing(modelsFolder, () => rm(join(modelsFolder, name), { recursive: true }));
    },
  };
}
