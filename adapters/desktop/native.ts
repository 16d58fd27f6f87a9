// Declaring a C function with a TypeScript type.
import koffi from 'koffi';

type Library = ReturnType<typeof koffi.load>;

const libraries = new Map<string, Library>();

/** Kept, since koffi unloads a library that nothing refers to. */
export function libraryAt(path: string): Library {
  const library = libraries.get(path) ?? koffi.load(path);
  libraries.set(path, library);
  return library;
}

/** The function is looked up at its first call, so a file of declarations loads on any system, and can be checked there. */
export function declareIn(
  library: string,
): <Signature extends (...args: never[]) => unknown>(prototype: string) => Signature {
  return <Signature>(prototype: string) => {
    let bound: ((...args: unknown[]) => unknown) | undefined;
    const call = (...args: unknown[]): unknown => {
      bound ??= libraryAt(library).func(prototype);
      return bound(...args);
    };
    return Object.assign(call, { declaration: prototype }) as Signature;
  };
}

/** The memory itself, and not a copy. */
export const bytesAt = (address: bigint, length: number): Buffer => Buffer.from(koffi.view(address, length));
