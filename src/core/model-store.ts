// The port for the text recognisers that a user can add.
import type { Fetch } from './download.ts';

export interface ModelEntry {
  /** What `--lang`, `models add` and `models remove` take. */
  readonly name: string;
  readonly state: 'built-in' | 'installed' | 'available';
  readonly description: string;
  /** The codes by which `--lang` also finds it. */
  readonly languages: readonly string[];
  /** The size on disk, for one that was added. */
  readonly bytes?: number;
}

export interface ModelProgress {
  readonly file: string;
  readonly receivedBytes: number;
  /** Unknown when the server does not say. */
  readonly totalBytes: number | undefined;
}

export interface AddModelOptions {
  /** Copy the model from this folder, with no network call. */
  readonly from?: string | undefined;
  /** A mirror of huggingface.co. */
  readonly baseUrl?: string | undefined;
  /** The default makes a direct connection. */
  readonly fetch?: Fetch | undefined;
  readonly onProgress?: ((progress: ModelProgress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface ModelStore {
  list(): Promise<ModelEntry[]>;
  /** Installs the whole model, verified and tried out, or nothing. An earlier copy is replaced. */
  add(name: string, options?: AddModelOptions): Promise<ModelEntry>;
  remove(name: string): Promise<void>;
}
