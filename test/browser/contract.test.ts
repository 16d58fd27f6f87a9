import { afterAll } from 'vitest';
import { describeContract } from '../contract/suite.ts';
import { Cli } from '../rig/cli.ts';
import { pageFile, Site } from './support/site.ts';

const site = await Site.start();
afterAll(() => site.close());

describeContract('Chromium', {
  start: async () => new Cli(),
  game: (cli) => site.open(cli, pageFile('game.html')),
  form: (cli) => site.open(cli, pageFile('form.html')),
  // The next page takes this one's tab.
  quit: async () => {},
});
