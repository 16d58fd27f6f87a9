import { Cli } from '../rig/cli.ts';

/** A virtual desktop whose trees are read through xa11y. */
export async function startOverXa11y(): Promise<Cli> {
  const cli = new Cli({ NODE_OPTIONS: `--import=${new URL('./preload.mjs', import.meta.url)}` });
  await cli.ok('session', 'start', '--virtual');
  return cli;
}
