// Local pages that are fixtures: pages/probe.js takes their orders and logs their input through this server.
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll } from 'vitest';
import { Cli, ROOT, type Word } from '../../rig/cli.ts';
import { Fixture } from '../../rig/fixture.ts';

export const pageFile = (name: string): string => readFileSync(join(ROOT, 'test', 'browser', 'pages', name), 'utf8');

/** A function is called for each request, and may take its time, or fail to have the server hang up. */
type Content = string | (() => Promise<string>);

export class Page extends Fixture {
  url = '';
  contents: Record<string, Content> = {};
  ordersSent = 0;

  /** Runs code in the page, and returns once that has been drawn. */
  async run(code: string): Promise<unknown> {
    return (await this.order({ run: code })).result;
  }
}

export class Site {
  readonly #pages = new Map<string, Page>();
  readonly #server = createServer((request, response) => void this.#answer(request, response));

  static async start(): Promise<Site> {
    const site = new Site();
    await once(site.#server.listen(0, '127.0.0.1'), 'listening');
    return site;
  }

  /** `others` stand beside the page. `OTHER_SITE/` in any of them is their folder on a site that gets its own process. */
  add(cli: Cli, html: Content, others: Record<string, Content> = {}): Page {
    const page = new Page(cli.folder);
    page.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/${basename(page.folder)}/`;
    page.contents = { '': html, ...others };
    this.#pages.set(basename(page.folder), page);
    return page;
  }

  async open(cli: Cli, html: Content, others: Record<string, Content> = {}, ...options: Word[]): Promise<Page> {
    const page = this.add(cli, html, others);
    page.look = await cli.ok('open', page.url, ...(options.length > 0 ? options : ['--device', 'browser']));
    return page;
  }

  close(): void {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const [, folder = '', ...rest] = new URL(request.url ?? '', 'http://host').pathname.split('/');
    const [page, name] = [this.#pages.get(folder), rest.join('/')];
    response.setHeader('content-type', `text/${name.endsWith('.js') ? 'javascript' : 'html'}; charset=utf-8`);
    if (folder === 'modules') return response.end(readFileSync(join(ROOT, 'node_modules', name)));
    if (page && name === 'orders') return sendOrders(page, response);
    if (page && name === 'events') {
      appendFileSync(join(page.folder, 'events'), `${await text(request)}\n`);
      return response.end();
    }
    const content = page?.contents[name];
    if (!page || content === undefined) return response.writeHead(folder === 'favicon.ico' ? 204 : 404).end();
    const body = typeof content === 'string' ? content : await content().catch(() => undefined);
    if (body === undefined) return response.destroy();
    const head = name.includes('.') ? '' : `<!doctype html><script>${pageFile('probe.js')}</script>`;
    return response.end(head + body.replaceAll('OTHER_SITE/', page.url.replace('127.0.0.1', 'localhost')));
  }
}

function sendOrders(page: Page, response: ServerResponse): void {
  const file = join(page.folder, 'control');
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  const timer = setInterval(() => {
    const orders = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(page.ordersSent, -1) : [];
    page.ordersSent += orders.length;
    for (const order of orders) response.write(`data: ${order}\n\n`);
  }, 10);
  response.on('close', () => clearInterval(timer));
}

export interface Bench {
  cli: Cli;
  site: Site;
  open(html: Content, others?: Record<string, Content>): Promise<Page>;
}

/** One session and one site for all the tests of a file. */
export function useBrowser(start: () => Cli | Promise<Cli> = () => new Cli()): Bench {
  const bench = { open: (html, others) => bench.site.open(bench.cli, html, others) } as Bench;
  beforeAll(async () => {
    [bench.cli, bench.site] = await Promise.all([start(), Site.start()]);
  });
  afterAll(async () => {
    await bench.cli?.close();
    bench.site?.close();
  });
  return bench;
}
