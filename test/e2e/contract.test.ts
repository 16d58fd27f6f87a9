import { describeContract } from '../contract/suite.ts';
import { Cli } from '../rig/cli.ts';
import { Fixture } from '../rig/fixture.ts';

describeContract('X11 with AT-SPI', {
  start: () => Cli.virtual(),
  game: (cli) => Fixture.launch(cli, 'game.py'),
  form: (cli) => Fixture.launch(cli, 'form.py'),
  quit: (cli) => cli.ok('close-app', '--force'),
});
