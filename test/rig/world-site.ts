// Serves a world as a page on this machine, and keeps the events that the page posts.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Data } from './cli.ts';
import { fixturePath } from './fixture.ts';
import type { World } from './world.ts';

export interface WorldSite extends Disposable {
  readonly url: string;
  /** The paths that were asked for. */
  readonly requests: readonly string[];
  events(kind: string): Data[];
}

/** `world` is read at each load, so that it can be mended between two. */
export async function serveWorld(world: () => World, scripts: Record<string, string> = {}): Promise<WorldSite> {
  const [events, requests]: [Data[], string[]] = [[], []];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '', 'http://localhost');
    requests.push(pathname);
    if (pathname === '/events') events.push(JSON.parse(await text(request)));
    const file = pathname === '/' ? fixturePath('world.html') : scripts[pathname];
    response.setHeader('content-type', pathname === '/' ? 'text/html' : 'text/javascript');
    response.end(pathname === '/world.json' ? JSON.stringify(world()) : file && readFileSync(file));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    requests,
    events: (kind) => events.filter((event) => event.kind === kind),
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
