// Whole commands on gtk3-widget-factory, beside xa11y's and beside Node's own start.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { connect } from '../../src/index.ts';
import { BIN } from '../../test/rig/cli.ts';
import { quantiles, type Row, race, scratchFolder } from '../measure.ts';

const ROUNDS = 40;
const XA11Y = fileURLToPath(new URL('../../node_modules/@crowecawcaw/xa11y/bin/xa11y.js', import.meta.url));

/** From the call to its answer, on a connection that is open already. */
async function timeThroughMcp(env: NodeJS.ProcessEnv, pid: number): Promise<number> {
  const client = new Client({ name: 'bench', version: '1' });
  const args = [BIN, 'mcp', '--session', 'bench'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: env as Record<string, string> }),
  );
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    const start = performance.now();
    if ((await client.callTool({ name: 'snapshot', arguments: { pid } })).isError)
      throw new Error('The snapshot failed.');
    times.push(performance.now() - start);
  }
  await client.close();
  return quantiles(times, 0.5)[0] ?? 0;
}

export async function benchSnapshot(): Promise<Row[]> {
  const home = scratchFolder();
  const own = { ...process.env, TAPSIGHT_HOME: home, TAPSIGHT_SESSION: 'bench' };
  const tap = await connect({ session: 'bench', virtual: true, env: own });
  try {
    const { pid } = (await tap.launch('gtk3-widget-factory')).launched;
    const env = { ...own, ...(await tap.session()).env };
    const node = process.execPath;
    const [snapshot, peer] = race(
      [
        [node, BIN, 'snapshot', '--pid', `${pid}`],
        [node, XA11Y, 'tree', '--pid', `${pid}`],
      ],
      env,
      ROUNDS,
    );
    const throughMcp = await timeThroughMcp(env, pid);
    // The app's spinners would take their share of the shortest commands.
    await tap.closeApp({ force: true });
    const [idle, bare] = race(
      [
        [node, BIN, 'release'],
        [node, '-e', '0'],
      ],
      env,
      3 * ROUNDS,
    );
    if (!snapshot || !peer || !idle || !bare) throw new Error('A command did not run.');
    const ratio = (a: number, b: number): string => `${(a / b).toFixed(2)} times`;
    return [
      {
        figure: 'snapshot, ms',
        tapsight: snapshot.ms,
        peer: peer.ms,
        ratio: ratio(peer.ms, snapshot.ms),
        target: 'at least 5 times as fast',
      },
      {
        figure: 'snapshot through MCP, ms',
        tapsight: throughMcp,
        peer: peer.ms,
        ratio: ratio(peer.ms, throughMcp),
        target: '',
      },
      {
        figure: 'snapshot, bytes',
        tapsight: Buffer.byteLength(snapshot.output),
        peer: Buffer.byteLength(peer.output),
        ratio: '',
        target: 'at most 4,300',
      },
      {
        figure: 'empty command beside node -e 0, ms',
        tapsight: idle.ms,
        peer: bare.ms,
        ratio: ratio(idle.ms, bare.ms),
        target: 'at most 1.3 times',
      },
    ];
  } finally {
    await tap.session({ action: 'stop' });
    rmSync(home, { recursive: true, force: true });
  }
}
