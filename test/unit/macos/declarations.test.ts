// What only runs on a Mac is at least well formed.
import { Script } from 'node:vm';
import koffi from 'koffi';
import { expect, test, vi } from 'vitest';
import { macDesktop } from '../../../adapters/macos/adapter.ts';

const prototypes = vi.hoisted((): string[] => []);
vi.mock('../../../adapters/desktop/native.ts', () => ({
  declareIn: () => (prototype: string) => prototypes.push(prototype),
}));

test('koffi understands every prototype', () => {
  expect(prototypes).toContain('void CGEventPost(uint32_t, void *)');
  for (const [at, prototype] of prototypes.entries())
    expect(() => koffi.proto(prototype.replace('(', `${at}(`)), prototype).not.toThrow();
});

test("the specimen's script parses", () => {
  expect(() => new Script(macDesktop.specimen?.args.at(-1) ?? '(')).not.toThrow();
});
