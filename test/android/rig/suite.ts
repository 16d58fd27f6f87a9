import { afterAll, afterEach, beforeAll } from 'vitest';
import type { Cli } from '../../rig/cli.ts';
import { Bench } from './bench.ts';
import type { Phone } from './phone.ts';

export interface Rig {
  bench: Bench;
  phone: Phone;
  cli: Cli;
}

/** One phone and one session for a file of tests. The phone is back at its home screen after each. */
export function onePhone(ready: (rig: Rig) => unknown): void {
  const rig: Partial<Rig> = {};
  beforeAll(async () => {
    rig.bench = await Bench.start();
    rig.phone = await rig.bench.phone();
    rig.cli = rig.bench.cli();
    await ready(rig as Rig);
  });
  afterEach(() => rig.phone?.reset());
  afterAll(async () => {
    await rig.cli?.close();
    await rig.bench?.close();
  });
}
