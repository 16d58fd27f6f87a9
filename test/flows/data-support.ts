// Input data, read from files that a test gives. Their paths all start with the folder or file that is read.
import { join, sep } from 'node:path';
import { type DataItem, type DataOptions, readItems } from '../../src/flows/data/items.ts';
import { type Files, refusalOf, scratch } from './support.ts';

type Options = Omit<DataOptions, 'inputs'>;

export async function itemsIn(files: Files, inputs: string[], options: Options = {}): Promise<readonly DataItem[]> {
  const [name = ''] = Object.keys(files)[0]?.split('/') ?? [];
  return (await readItems(join(scratch(files), name), { inputs, ...options })).items;
}

/** A line for each item, with its fields between bars. Or the refusal. */
export async function valuesIn(files: Files, inputs: string[], options: Options = {}): Promise<string[] | string> {
  const textOf = ({ fields }: DataItem, name: string): string => {
    const value = fields.get(name)?.();
    if (typeof value === 'object' && 'lacks' in value) return value.lacks;
    return `${[value].flat().map((text) => text?.split(`${sep}m${sep}`).at(-1))}`;
  };
  try {
    const items = await itemsIn(files, inputs, options);
    return items.map((item) => inputs.map((name) => textOf(item, name)).join('|'));
  } catch (error) {
    return refusalOf(() => {
      throw error;
    });
  }
}
